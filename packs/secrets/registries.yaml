description: Tokens of package and image registries.

rules:
  - id: npm-token
    description: npm access token.
    pattern: 'npm_[[:alnum:]]{32}\w*'
    word_start: true
    examples: ["npm_{{A36}}"]
    counter_examples: ["npm_config_registry_fetch_retry_maxtimeout"]

  - id: pypi-token
    description: PyPI or TestPyPI upload token.
    pattern: 'pypi-AgE[\w-]{30,}'
    word_start: true
    examples: ["pypi-AgEIcHlwaS5vcmc{{A150}}"]
    counter_examples: ["pypi-publish-release-action-for-trusted-publishers"]

  - id: rubygems-key
    description: RubyGems API key.
    pattern: 'rubygems_[0-9a-f]{32}\w*'
    word_start: true
    examples: ["rubygems_{{H48}}"]
    counter_examples: ["rubygems_mfa_required"]

  - id: nuget-key
    description: NuGet API key.
    pattern: 'oy2[a-z0-9]{43}\w*'
    word_start: true
    examples: ["oy2{{L43}}"]
    counter_examples: ["oy2{{L8}}"]

  - id: crates-io-token
    description: crates.io API token.
    pattern: 'cio[[:alnum:]]{32}\w*'
    word_start: true
    validator: random
    examples: ["cio{{A32}}"]
    counter_examples: ["cioCoroutineEngineConfigurationBuilderFactory"]

  - id: docker-hub-token
    description: Docker Hub personal or organization access token.
    pattern: 'dckr_[po]at_[\w-]{20,}'
    word_start: true
    examples: ["dckr_pat_{{A27}}"]
    counter_examples: ["dckr_pat_example"]

  - id: artifactory-api-key
    description: JFrog Artifactory API key.
    pattern: 'AKCp[[:alnum:]]{60}\w*'
    word_start: true
    examples: ["AKCp{{A69}}"]
    counter_examples: ["AKCp8..."]

  - id: artifactory-reference-token
    description: JFrog reference token.
    pattern: 'cmVmdGtuOjAx[[:alnum:]]{30}\w*'
    word_start: true
    examples: ["cmVmdGtuOjAx{{A52}}"]
    counter_examples: ["cmVmdGtuOjAx..."]

  - id: clojars-token
    description: Clojars deploy token.
    pattern: 'CLOJARS_[0-9a-f]{40}\w*'
    word_start: true
    examples: ["CLOJARS_{{H60}}"]
    counter_examples: ["CLOJARS_USERNAME"]

  - id: jsr-token
    description: JSR personal, web or device token.
    pattern: 'jsr[pwd]_[[:alnum:]]{30}\w*'
    word_start: true
    examples: ["jsrp_{{A35}}"]
    counter_examples: ["jsrp_example"]

  - id: packagist-token
    description: Private Packagist API key, secret or token.
    pattern: 'packagist_[a-z]{3}_[0-9a-f]{28}\w*'
    word_start: true
    examples: ["packagist_acs_{{H68}}"]
    counter_examples: ["packagist_api_key"]

  - id: open-vsx-token
    description: Open VSX access token.
    pattern: 'ovsx(?:at|p)_[\w-]{32,}'
    word_start: true
    examples: ["ovsxat_{{H8}}-{{H4}}-{{H4}}-{{H4}}-{{H12}}"]
    counter_examples: ["ovsxat_xxxxx"]
