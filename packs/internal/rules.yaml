# Packs `internal` and `platform` both include this file. Each defines how much the four rules that differ take.
description: Pack `platform` has the same rules, less what a row gives to pack `internal` alone.

definitions:
  # Letters of any script, by whole blocks: the Unicode class for letters would take hundreds of states.
  letter: '[\w\x{C0}-\x{1FFF}\x{3040}-\x{D7FF}\x{F900}-\x{FDFF}\x{20000}-\x{3FFFF}]'
  file_name: "(?:{{letter}}|[.-])+"
  stem: "(?:{{letter}}|-)+"
  number: '\d+(?:[._]\d+|,\d{3})*'
  model_choice: '(?:Opus\s+(?:high|medium|low)|Haiku)\s+{{number}}K\s+thinking'
  wave: 'Wave\s+\d+/\d+\s*[:.][^\r\n]{0,512}?agents?\s*[:.]'

rules:
  - id: ai-decision
    description: A decision line, from its marker to the line's end. Blanks before a marker that opens its line go too.
    pattern: '(?i)(?:(?m:^)\x{FEFF}?|\r)([ \t]+\[AI-DECISION\][^\r\n]*)|(\[AI-DECISION\][^\r\n]*)'
    capture: first
    replace: "[Analysis point]"
    examples:
      - { in: "  [AI-DECISION] first\nb", out: "[Analysis point]\nb" }
      - { in: "a\n\n \t[ai-decision] x\r\nb", out: "a\n\n[Analysis point]\r\nb" }
      - { in: "40%\r  [AI-DECISION] x\r\n", out: "40%\r[Analysis point]\r\n" }
      - { in: "\uFEFF  [AI-DECISION] x", out: "\uFEFF[Analysis point]" }
      - { in: "12:00:01 [AI-DECISION] skip it", out: "12:00:01 [Analysis point]" }
    counter_examples: ["an AI-DECISION without brackets"]

  - id: knowledge-file
    description: A knowledge file under `helpers/`, and in pack `internal` its name alone too.
    pattern: '(?i){{knowledge_folder}}knowledge-{{stem}}\.md'
    word_start: true
    replace: "[internal-ref]"
    examples:
      - { in: "read helpers/KNOWLEDGE-b-c.md ok", out: "read [internal-ref] ok" }
      - { in: "“helpers/knowledge-größe-雪.md”", out: "“[internal-ref]”" }
    counter_examples: [acknowledge-receipt.md, knowledge-base]

  - id: skill-path
    description: The path of a skill or of one of its helpers, however deep.
    pattern: '(?i)\.claude/skills/{{stem}}/(?:SKILL\.md|helpers(?:/{{file_name}})+)'
    replace: "[internal-ref]"
    examples:
      - { in: "at .claude/skills/recon/SKILL.md now", out: "at [internal-ref] now" }
      - { in: '"/app/.claude/skills/x/helpers/sub/tête.py", line 3', out: '"/app/[internal-ref]", line 3' }
    counter_examples: [.claude/skills/, .claude/settings.json]

  - id: platform-file
    description: The platform's own documents and schema folder.
    pattern: '(?i)codex-schemas/|(?:skill-boilerplate|agent-dispatch|stealth-config|hacker-heuristics|kill-signals|research-escalation|safety-validator|codex-dispatch)\.md'
    replace: "[internal-ref]"
    examples:
      - { in: "see Kill-Signals.md and codex-schemas/a", out: "see [internal-ref] and [internal-ref]a" }
    counter_examples: [agent-dispatch failed]

  - id: nuclei-template
    description: The path of a Nuclei template.
    pattern: '(?i)(?:/opt/|~/)?nuclei-templates/(?:{{letter}}|[./-])+\.ya?ml'
    replace: "[template]"
    examples:
      - { in: "-t /opt/nuclei-templates/http/a-b.yaml -v", out: "-t [template] -v" }
      - { in: "~/nuclei-templates/v1.2/é.yml", out: "[template]" }
    counter_examples: [nuclei-templates/README.md]

  - id: model-routing
    description: A choice of model and thinking budget, and in pack `internal` the `thinking_budget` setting.
    pattern: "(?i){{model_routing}}"
    replace: "[config]"
    examples:
      - { in: "Opus high\r\n32K thinking, haiku 1.5k thinking", out: "[config], [config]" }
    counter_examples: [a haiku about thinking, "thinking_budget: none"]

  - id: research-event
    description: An event of the research engine.
    pattern: '(?i)\[RRE\]\s+(?:budget|escalation|trigger|gate|remaining)'
    replace: "[research]"
    examples: [{ in: "[RRE] budget 3 left", out: "[research] 3 left" }]
    counter_examples: ["[RRE] started"]

  - id: codex-event
    description: An event of the Codex dispatcher.
    pattern: '(?i)\[CODEX\]\s+(?:dispatch|budget|P[0-7]|tiebreaker|wave[^\r\n]review|coverage[^\r\n]audit)'
    replace: "[analysis]"
    examples: [{ in: "[CODEX] P3 then [codex] wave-review", out: "[analysis] then [analysis]" }]
    counter_examples: ["[CODEX] P8", "[CODEX] wave\rreview"]

  - id: stealth-setting
    description: The pacing setting and `stealth_curl(`, and in pack `internal` also `count_request(` and `check_timeout(`.
    pattern: '(?i)JITTER_MULT={{number}}|{{stealth_helper}}\('
    word_start: true
    replace: "[config]"
    examples: [{ in: "JITTER_MULT=1.5 stealth_curl(u)", out: "[config] [config]u)" }]
    counter_examples: ["discount_request(x); healthcheck_timeout(5)"]

  - id: kill-signal
    description: A kill signal with its reason, endpoint and action.
    pattern: '(?i)\[KILL-SIGNAL\]\s+reason=\S+\s+endpoint=\S+\s+action=\S+'
    replace: "[signal]"
    examples: [{ in: "[KILL-SIGNAL] reason=slow endpoint=/a/b action=skip then", out: "[signal] then" }]
    counter_examples: ["[KILL-SIGNAL] ignored"]

  - id: agent-wave
    description: The announcement of a wave of agents, and in pack `internal` the name of an agent's result file.
    pattern: "(?i){{agent_wave}}"
    replace: "[phase]"
    examples:
      - { in: "Wave 2/5: launching 4 agents. Go", out: "[phase] Go" }
    counter_examples: ["Wave 2/5: done\nagents: 3", "Wave 2/5: {{N513}}agents."]
