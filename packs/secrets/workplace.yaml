description: Tokens of document, design, content and sales tools.

rules:
  - id: notion-token
    description: Notion integration token.
    pattern: 'ntn_\d{8}[[:alnum:]]{30}\w*'
    word_start: true
    examples: ["ntn_{{N11}}{{A35}}"]
    counter_examples: ["ntn_example"]

  - id: notion-legacy-token
    description: Notion integration token in its older form.
    pattern: 'secret_[[:alnum:]]{43}\w*'
    word_start: true
    examples: ["secret_{{A43}}"]
    counter_examples: ["secret_access_key"]

  - id: linear-key
    description: Linear API key or OAuth token.
    pattern: 'lin_(?:api|oauth)_[[:alnum:]]{32}\w*'
    word_start: true
    examples: ["lin_api_{{A40}}"]
    counter_examples: ["lin_api_example"]

  - id: figma-token
    description: Figma personal, plan or OAuth token.
    pattern: 'fig[dup]_[\w-]{36,}'
    word_start: true
    examples: ["figd_{{A40}}", "figp_{{A40}}"]
    counter_examples: ["figd_example"]

  - id: airtable-token
    description: Airtable personal access token, after its public id.
    pattern: 'pat[[:alnum:]]{14}\.([0-9a-f]{64}\w*)'
    capture: 1
    word_start: true
    examples: ["pat{{A14}}.{{H64}}"]
    counter_examples: ["pat{{A14}}"]

  - id: postman-key
    description: Postman API key.
    pattern: 'PMAK-[0-9a-f]{24}-\w{20,}'
    word_start: true
    examples: ["PMAK-{{H24}}-{{H34}}"]
    counter_examples: ["PMAK-example"]

  - id: postman-collection-key
    description: Postman collection access key.
    pattern: 'PMAT-[A-Z0-9]{26}\w*'
    word_start: true
    examples: ["PMAT-{{U26}}"]
    counter_examples: ["PMAT-example"]

  - id: dropbox-token
    description: Dropbox short-lived access token.
    pattern: 'sl\.(?:u\.)?[A-Z][\w-]{100,}'
    word_start: true
    examples: ["sl.u.A{{A400}}"]
    counter_examples: ["sl.Length"]

  - id: hubspot-token
    description: HubSpot private app token.
    pattern: 'pat-(?:na|eu|ap)\d-{{uuid}}'
    word_start: true
    examples: ["pat-na1-{{H8}}-{{H4}}-{{H4}}-{{H4}}-{{H12}}"]
    counter_examples: ["pat-na1-example"]

  - id: salesforce-access-token
    description: Salesforce session id or access token, after the organization's id.
    pattern: '00D[[:alnum:]]{12}\\?!([\w.]{60,}\w)'
    capture: 1
    word_start: true
    examples: ["00D{{A12}}!AQ{{A40}}.{{A52}}"]
    counter_examples: ["00D{{A12}}"]

  - id: salesforce-refresh-token
    description: Salesforce refresh token.
    pattern: '5Aep861[\w.]{40,}\w{{padding}}'
    word_start: true
    examples: ["5Aep861{{A40}}.{{A39}}"]
    counter_examples: ["5Aep861..."]

  - id: contentful-token
    description: Contentful personal access token.
    pattern: 'CFPAT-[\w-]{36,}'
    word_start: true
    examples: ["CFPAT-{{A43}}"]
    counter_examples: ["CFPAT-example"]

  - id: typeform-token
    description: Typeform personal access token.
    pattern: 'tfp_[[:alnum:]]{36}\w*'
    word_start: true
    examples: ["tfp_{{A44}}_{{A13}}"]
    counter_examples: ["tfp_distributions"]

  - id: mapbox-secret-token
    description: Mapbox secret or temporary token.
    pattern: '(?:sk|tk)\.eyJ[\w-]{20,}\.[\w-]{20,}'
    word_start: true
    examples: ["sk.eyJ{{A70}}.{{A22}}"]
    counter_examples: ["sk.eyJ..."]

  - id: adobe-client-secret
    description: Adobe OAuth client secret.
    pattern: 'p8e-[\w-]{32,}'
    word_start: true
    examples: ["p8e-{{A32}}"]
    counter_examples: ["p8e-example"]

  - id: readme-key
    description: ReadMe API key.
    pattern: 'rdme_[a-z0-9]{60}\w*'
    word_start: true
    examples: ["rdme_{{L70}}"]
    counter_examples: ["rdme_example"]

  - id: trello-token
    description: Trello API token.
    pattern: 'ATTA[[:xdigit:]]{64}\w*'
    word_start: true
    examples: ["ATTA{{H72}}"]
    counter_examples: ["ATTACHMENT"]

  - id: asana-token
    description: Asana personal access token.
    pattern: '(?:1/|2/)\d{13,16}(?:/\d{13,16})?:[0-9a-f]{32}\w*'
    word_start: true
    examples: ["2/{{N16}}/{{N16}}:{{H32}}"]
    counter_examples: ["1/{{N16}}"]

  - id: clickup-token
    description: ClickUp personal token.
    pattern: 'pk_\d{4,12}_[A-Z0-9]{32}\w*'
    word_start: true
    examples: ["pk_{{N8}}_{{U32}}"]
    counter_examples: ["pk_2027_orders"]

  - id: zoho-token
    description: Zoho OAuth token.
    pattern: '1000\.[0-9a-f]{32}\.[0-9a-f]{32}\w*'
    word_start: true
    examples: ["1000.{{H32}}.{{H32}}"]
    counter_examples: ["1000.{{U30}}"]

  - id: canva-client-secret
    description: Canva Connect client secret.
    pattern: 'cnvca[\w-]{48,}'
    word_start: true
    examples: ["cnvca{{A51}}"]
    counter_examples: ["cnvcaller"]

  - id: frame-io-token
    description: Frame.io developer token.
    pattern: 'fio-u-[\w-]{50,}'
    word_start: true
    examples: ["fio-u-{{A64}}"]
    counter_examples: ["fio-u-example"]

  - id: cal-com-key
    description: Cal.com API key.
    pattern: 'cal_(?:live_)?[0-9a-f]{32}\w*'
    word_start: true
    examples: ["cal_live_{{H32}}"]
    counter_examples: ["cal_live_test"]

  - id: outline-key
    description: Outline API key.
    pattern: 'ol_api_[[:alnum:]]{32}\w*'
    word_start: true
    examples: ["ol_api_{{A38}}"]
    counter_examples: ["ol_api_key"]

  - id: plane-key
    description: Plane API key or webhook secret.
    pattern: 'plane_(?:api|wh)_[0-9a-f]{32}\w*'
    word_start: true
    examples: ["plane_api_{{H32}}"]
    counter_examples: ["plane_api_key"]

  - id: miro-token
    description: Miro access token.
    pattern: 'eyJtaXJvLm9yaWdpbiI6[\w-]{30,}'
    word_start: true
    examples: ["eyJtaXJvLm9yaWdpbiI6{{A10}}_{{A27}}"]
    counter_examples: ["eyJtaXJvLm9yaWdpbiI6..."]
