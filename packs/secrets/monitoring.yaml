description: Tokens of monitoring, analytics and feature flag services.

rules:
  - id: grafana-service-token
    description: Grafana service account token.
    pattern: 'glsa_[[:alnum:]]{30}\w*'
    word_start: true
    examples: ["glsa_{{A32}}_{{H8}}"]
    counter_examples: ["glsa_example"]

  - id: grafana-cloud-token
    description: Grafana Cloud access policy token.
    pattern: "glc_eyJ{{base64}}{20,}{{padding}}"
    word_start: true
    examples: ["glc_eyJ{{A120}}=="]
    counter_examples: ["glc_context"]

  - id: grafana-api-key
    description: Grafana API key.
    pattern: "eyJrIjoi{{base64}}{24,}{{padding}}"
    word_start: true
    examples: ["eyJrIjoi{{A80}}="]
    counter_examples: ["eyJrIjoiYSJ9"]

  - id: sentry-organization-token
    description: Sentry organization token.
    pattern: "sntrys_(?:{{base64}}|[_=]){24,}"
    word_start: true
    examples: ["sntrys_eyJ{{A120}}==_{{A20}}/{{A22}}"]
    counter_examples: ["sntrys_example"]

  - id: sentry-user-token
    description: Sentry user or application token.
    pattern: 'sntry[uai]_[0-9a-f]{40}\w*'
    word_start: true
    examples: ["sntryu_{{H64}}"]
    counter_examples: ["sntryu_example"]

  - id: new-relic-user-key
    description: New Relic user or admin key.
    pattern: 'NRA[KA]-[[:alnum:]]{24}\w*'
    word_start: true
    examples: ["NRAK-{{U27}}"]
    counter_examples: ["NRAK-EXAMPLE"]

  - id: new-relic-insights-key
    description: New Relic Insights insert or query key.
    pattern: 'NRI[IQ]-[\w-]{28,}'
    word_start: true
    examples: ["NRII-{{A32}}"]
    counter_examples: ["NRII-EXAMPLE"]

  - id: dynatrace-token
    description: Dynatrace API, platform or OAuth token.
    pattern: 'dt0[cs]\d\d\.[A-Z0-9]{8,24}\.[A-Z0-9]{32}\w*'
    word_start: true
    examples: ["dt0c01.{{U24}}.{{U64}}"]
    counter_examples: ["dt0c01.{{U24}}"]

  - id: honeycomb-key
    description: Honeycomb ingest or management key.
    pattern: 'hc[a-z](?:i[kc]_\w{40,}|mk_\w{26}:\w{20,})'
    word_start: true
    examples: ["hcaik_{{L58}}"]
    counter_examples: ["hcaik_{{L26}}"]

  - id: posthog-personal-key
    description: PostHog personal API key.
    pattern: 'phx_[[:alnum:]]{36}\w*'
    word_start: true
    examples: ["phx_{{A47}}"]
    counter_examples: ["phc_{{A43}}"]

  - id: axiom-token
    description: Axiom API or personal token.
    pattern: "xa[ap]t-{{uuid}}"
    word_start: true
    examples: ["xaat-{{H8}}-{{H4}}-{{H4}}-{{H4}}-{{H12}}"]
    counter_examples: ["xaat-your-token"]

  - id: logfire-token
    description: Pydantic Logfire token.
    pattern: 'pylf_v\d_[a-z]{2}_[\w-]{30,}'
    word_start: true
    examples: ["pylf_v1_us_{{A44}}"]
    counter_examples: ["pylf_v1_us_example"]

  - id: launchdarkly-key
    description: LaunchDarkly SDK key or API token.
    pattern: '(?:sdk|api)-[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[0-9a-f]{4}-[0-9a-f]{12}\w*'
    word_start: true
    validator: whole-name
    examples: ["sdk-{{H8}}-{{H4}}-4{{H3}}-{{H4}}-{{H12}}"]
    counter_examples: ["pod/orders-api-{{H8}}-{{H4}}-4{{H3}}-{{H4}}-{{H12}}"]

  - id: datadog-access-token
    description: Datadog personal or service access token.
    pattern: 'dd[ps]at_[[:alnum:]]{2,40}_[[:alnum:]]{24}\w*|dd[ps]at_[[:alnum:]]{24}\w*'
    word_start: true
    examples: ["ddpat_{{A22}}_{{A49}}"]
    counter_examples: ["ddpat_light_large"]

  - id: datadog-application-key
    description: Datadog application key.
    pattern: 'ddapp_(?:[[:alnum:]]{2,40}_)?[[:alnum:]]{24}\w*'
    word_start: true
    examples: ["ddapp_{{A34}}"]
    counter_examples: ["ddapp_key"]

  - id: new-relic-rest-key
    description: New Relic REST API key.
    pattern: 'NRRA-[[:xdigit:]]{40}\w*'
    word_start: true
    examples: ["NRRA-{{H42}}"]
    counter_examples: ["NRRA-EXAMPLE"]

  - id: coralogix-key
    description: Coralogix team or personal API key.
    pattern: 'cx[tu]p_[[:alnum:]]{28}\w*'
    word_start: true
    examples: ["cxtp_{{A30}}"]
    counter_examples: ["cxtp_example"]

  - id: rootly-key
    description: Rootly API key.
    pattern: 'rootly_[0-9a-f]{40}\w*'
    word_start: true
    examples: ["rootly_{{H64}}"]
    counter_examples: ["rootly_service"]

  - id: pagerduty-token
    description: PagerDuty OAuth token.
    pattern: 'pd(?:us|eu)\+_[\w-]{30,}'
    word_start: true
    examples: ["pdus+_{{A7}}_{{H8}}-{{H4}}-{{H4}}-{{H4}}-{{H12}}"]
    counter_examples: ["pdus+_example"]

  - id: posthog-secret-key
    description: PostHog project secret key or OAuth token.
    pattern: 'ph[sar]_[[:alnum:]]{36}\w*'
    word_start: true
    examples: ["phs_{{A47}}"]
    counter_examples: ["phs_simulation_summary"]

  - id: devcycle-server-key
    description: DevCycle server SDK key.
    pattern: 'dvc_server_[[:alnum:]]{8}[\w-]{22,}'
    word_start: true
    examples: ["dvc_server_{{H8}}-{{H4}}-{{H4}}-{{H4}}-{{H12}}_{{H7}}"]
    counter_examples: ["dvc_server_key"]

  - id: configcat-sdk-key
    description: ConfigCat SDK key.
    pattern: 'configcat-sdk-1/[\w-]{22}/[\w-]{22,}'
    word_start: true
    examples: ["configcat-sdk-1/{{A22}}/{{A22}}"]
    counter_examples: ["configcat-sdk-1/key"]

  - id: growthbook-key
    description: GrowthBook secret key.
    pattern: 'secret_(?:admin|user|readonly)_[[:alnum:]]{36}\w*'
    word_start: true
    examples: ["secret_admin_{{A42}}"]
    counter_examples: ["secret_admin_password"]

  - id: segment-token
    description: Segment public API token.
    pattern: 'sgp_[[:alnum:]]{64}\w*'
    word_start: true
    examples: ["sgp_{{A64}}"]
    counter_examples: ["sgp_example"]

  - id: wakatime-key
    description: WakaTime API key or OAuth token.
    pattern: 'waka_(?:{{uuid}}|(?:tok|ref|sec)_[[:alnum:]]{40}\w*)'
    word_start: true
    examples: ["waka_{{H8}}-{{H4}}-{{H4}}-{{H4}}-{{H12}}"]
    counter_examples: ["waka_xxxx"]
