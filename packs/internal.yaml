description: The inner workings of an AI agent platform, as they show in runner and terminal output.

include: [./internal/rules.yaml]

definitions:
  knowledge_folder: "(?:helpers/)?"
  model_routing: '{{model_choice}}|thinking_budget[=:]\s*{{number}}'
  stealth_helper: stealth_curl|count_request|check_timeout
  agent_wave: '{{wave}}|agent-{{letter}}+\.json'
