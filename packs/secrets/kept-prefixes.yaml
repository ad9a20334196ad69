description: Tokens whose prefix stays, so that a reader can tell which vault the key came from.

definitions:
  # An installation token ends in a JWT. A short word after a dot is the next sentence or a file's extension.
  github_body: '[\w-]{6,}(?:\.[\w-]{10,})*'

rules:
  - id: openai-project-key
    description: OpenAI project key.
    pattern: 'sk-proj-[\w-]{6,}'
    word_start: true
    replace: "sk-proj-***"
    examples: [{ in: '"sk-proj-{{A74}}-_{{A74}}"', out: '"sk-proj-***"' }]
    counter_examples: [task-proj-planning]

  - id: sk-key
    description: Any `sk-` with six more characters. If it is disabled, the vendors' keys are still hidden by their own rules.
    # The first alternative passes over SSH's key types. An allowlist would make a stream hold every key to its end.
    pattern: 'sk-(?:ssh-ed25519|ecdsa-sha2-nistp256)(?:-cert-v01)?@openssh\.com|(sk-[\w-]{6,})'
    capture: 1
    word_start: true
    replace: "sk-***"
    examples:
      - { in: "use sk-ant-api03-{{A93}}AA now", out: "use sk-*** now" }
      - { in: "task-sk-{{A48}}", out: "task-sk-***" }
      - { in: "sk-ssh-ed25519{{A20}}", out: "sk-***" }
    counter_examples:
      - sk-abcde
      - task-scheduler
      - SK-123456
      - sk-ssh-ed25519@openssh.com,sk-ecdsa-sha2-nistp256-cert-v01@openssh.com

  # These come after `sk-key`, which is certain after six characters, so that a stream need not wait for them.
  - id: anthropic-key
    description: Anthropic API or admin key, or OAuth or session token.
    pattern: 'sk-ant-[a-z]{3,8}\d\d-[\w-]{6,}|sk-ant-[\w-]{32,}'
    word_start: true
    replace: "sk-***"
    examples: ["sk-ant-api03-{{A93}}AA"]
    counter_examples: ["sk-ant"]

  - id: openai-key
    description: OpenAI service account, admin or user key.
    pattern: 'sk-(?:svcacct|admin|None|service)-[\w-]{32,}'
    word_start: true
    replace: "sk-***"
    examples: ["sk-svcacct-{{A74}}-_{{A74}}"]
    counter_examples: ["task-admin-{{A40}}"]

  - id: openrouter-key
    description: OpenRouter API key.
    pattern: 'sk-or-v\d-[\w-]{20,}'
    word_start: true
    replace: "sk-***"
    examples: ["sk-or-v1-{{H64}}"]
    counter_examples: ["sk-or"]

  - id: langfuse-key
    description: Langfuse secret key.
    pattern: 'sk-lf-[\w-]{20,}'
    word_start: true
    replace: "sk-***"
    examples: ["sk-lf-{{H8}}-{{H4}}-{{H4}}-{{H4}}-{{H12}}"]
    counter_examples: ["pk-lf-{{H8}}-{{H4}}-{{H4}}-{{H4}}-{{H12}}"]

  - id: helicone-key
    description: Helicone API key.
    pattern: 'sk-helicone-[\w-]{20,}'
    word_start: true
    replace: "sk-***"
    examples: ["sk-helicone-{{L7}}-{{L7}}-{{L7}}-{{L7}}"]
    counter_examples: ["task-helicone-{{L28}}"]

  - id: kimi-key
    description: Kimi Code key.
    pattern: 'sk-kimi-[\w-]{20,}'
    word_start: true
    replace: "sk-***"
    examples: ["sk-kimi-{{A64}}"]
    counter_examples: ["task-kimi-{{A64}}"]

  - id: minimax-key
    description: MiniMax API or plan key.
    pattern: 'sk-(?:api|cp)-[\w-]{40,}'
    word_start: true
    replace: "sk-***"
    examples: ["sk-cp-{{A119}}"]
    counter_examples: ["task-api-{{A64}}"]

  - id: alibaba-plan-key
    description: Alibaba Model Studio plan key.
    pattern: 'sk-sp-[\w-]{20,}{{dotted}}'
    word_start: true
    replace: "sk-***"
    examples: ["sk-sp-{{H32}}"]
    counter_examples: ["task-sp-{{H32}}"]

  - id: deepseek-key
    description: DeepSeek or Alibaba Model Studio key, which is 32 hex digits.
    pattern: 'sk-[0-9a-f]{32}[\w-]*'
    word_start: true
    replace: "sk-***"
    examples: ["sk-{{H32}}"]
    counter_examples: ["task-{{H32}}"]

  - id: sk-generated-key
    description: An `sk-` key with no vendor's mark, as Moonshot, SiliconFlow and Stability issue, and OpenAI did.
    pattern: 'sk-[[:alnum:]]{20}[\w-]*'
    word_start: true
    replace: "sk-***"
    examples: ["sk-{{A48}}"]
    counter_examples: ["task-{{A48}}"]

  - id: litellm-key
    description: LiteLLM virtual key, or any other generated `sk-` key with hyphens or underscores in it.
    pattern: 'sk-[\w-]{22,}'
    word_start: true
    validator: random
    allow: { values: [sk-ecdsa-sha2-nistp256-cert-v01] }
    replace: "sk-***"
    examples: ["sk-{{A9}}-{{A5}}_{{A6}}"]
    counter_examples: ["task-{{A9}}-{{A12}}"]

  - id: github-personal-token
    description: GitHub personal access token, classic.
    pattern: "ghp_{{github_body}}"
    word_start: true
    replace: "ghp_***"
    examples:
      - { in: "got ghp_{{A36}}.", out: "got ghp_***." }
    counter_examples: [ghp_abc, "highp_{{A36}}"]

  - id: github-fine-grained-token
    description: GitHub personal access token, fine-grained.
    pattern: "github_pat_{{github_body}}"
    word_start: true
    replace: "github_pat_***"
    examples:
      - { in: "got github_pat_{{A36}}.", out: "got github_pat_***." }
    counter_examples: [github_pat_abc, "higithub_pat_{{A36}}"]

  - id: github-oauth-token
    description: GitHub OAuth access token.
    pattern: "gho_{{github_body}}"
    word_start: true
    replace: "gho_***"
    examples:
      - { in: "got gho_{{A36}}.", out: "got gho_***." }
    counter_examples: [gho_abc, "higho_{{A36}}"]

  - id: github-user-token
    description: GitHub App user token.
    pattern: "ghu_{{github_body}}"
    word_start: true
    replace: "ghu_***"
    examples:
      - { in: "got ghu_{{A36}}.", out: "got ghu_***." }
    counter_examples: [ghu_abc, "highu_{{A36}}"]

  - id: github-installation-token
    description: GitHub App installation token, and the token of an Actions job.
    pattern: "ghs_{{github_body}}"
    word_start: true
    replace: "ghs_***"
    examples:
      - { in: "got ghs_{{A36}}.", out: "got ghs_***." }
      - { in: "ghs_7_{{A40}}.{{A70}}-{{A9}}.{{A86}} ok", out: "ghs_*** ok" }
    counter_examples: [ghs_abc, "highs_{{A36}}"]

  - id: github-refresh-token
    description: GitHub App refresh token.
    pattern: "ghr_{{github_body}}"
    word_start: true
    replace: "ghr_***"
    examples:
      - { in: "got ghr_{{A36}}.", out: "got ghr_***." }
    counter_examples: [ghr_abc, "highr_{{A36}}"]
