description: Keys of sign-in, authorization and identity-check services.

rules:
  - id: ory-api-key
    description: Ory Network project or workspace API key.
    pattern: 'ory_(?:pat|wak|apikey)_[[:alnum:]]{24}\w*'
    word_start: true
    examples: ["ory_pat_{{A32}}"]
    counter_examples: ["ory_pat_example"]

  - id: ory-session-token
    description: Ory Kratos session or logout token.
    pattern: 'ory_(?:st|lo)_[[:alnum:]]{24}\w*'
    word_start: true
    examples: ["ory_st_{{A32}}"]
    counter_examples: ["ory_st_example"]

  - id: ory-oauth-token
    description: Ory Hydra access token, refresh token or authorization code.
    pattern: 'ory_(?:at|rt|ac)_[\w-]{40,}{{dotted}}'
    word_start: true
    examples: ["ory_at_{{A43}}.{{A43}}"]
    counter_examples: ["ory_at_example"]

  - id: stytch-secret
    description: Stytch project secret.
    pattern: 'secret-(?:live|test)-[\w-]{35}='
    word_start: true
    examples: ["secret-live-{{A35}}="]
    counter_examples: ["secret-test-fixture"]

  - id: authzed-token
    description: AuthZed service account token.
    pattern: 'sdbst_h256_[[:alnum:]]{20}\w*'
    word_start: true
    examples: ["sdbst_h256_{{H64}}"]
    counter_examples: ["sdbst_h256_123"]

  - id: permit-key
    description: Permit.io API key.
    pattern: 'permit_key_[[:alnum:]]{40}\w*'
    word_start: true
    examples: ["permit_key_{{A86}}"]
    counter_examples: ["permit_key_mismatch"]

  - id: unkey-root-key
    description: Unkey root key.
    pattern: 'unkey_[[:alnum:]]{22}\w*'
    word_start: true
    examples: ["unkey_{{A24}}"]
    counter_examples: ["unkey_root_key"]

  - id: persona-key
    description: Persona API key.
    pattern: 'persona_(?:production|sandbox)_[[:alnum:]]{8}[\w-]{22,}'
    word_start: true
    examples: ["persona_sandbox_{{H8}}-{{H4}}-{{H4}}-{{H4}}-{{H12}}"]
    counter_examples: ["persona_sandbox_overrides"]

  - id: onfido-token
    description: Onfido API token.
    pattern: 'api_(?:live|sandbox)(?:_us|_ca)?\.[\w-]{11}\.[\w-]{24,}'
    word_start: true
    examples: ["api_live_us.{{A11}}.{{A32}}"]
    counter_examples: ["api_live.example.com"]
