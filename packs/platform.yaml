description: Pack `internal`, less the five forms that are ordinary text outside an agent platform.

include: [./internal/rules.yaml]

definitions:
  knowledge_folder: helpers/
  model_routing: "{{model_choice}}"
  stealth_helper: stealth_curl
  agent_wave: "{{wave}}"
