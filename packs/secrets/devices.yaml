description: Keys of device, fleet and map services.

rules:
  - id: samsara-token
    description: Samsara API token.
    pattern: 'samsara_api_[[:alnum:]]{28}\w*'
    word_start: true
    examples: ["samsara_api_{{A30}}"]
    counter_examples: ["samsara_api_key"]

  - id: things-stack-key
    description: The Things Stack API key.
    pattern: 'NNSXS\.[A-Z2-7]{30,50}\.[A-Z2-7]{40}\w*'
    word_start: true
    examples: ["NNSXS.{{U39}}.{{U52}}"]
    counter_examples: ["NNSXS.XXXXXXXX"]

  - id: adafruit-io-key
    description: Adafruit IO key.
    pattern: 'aio_[[:alpha:]]{4}\d\d[[:alnum:]]{22}\w*'
    word_start: true
    examples: ["aio_Qmzt27{{A22}}"]
    counter_examples: ["aio_read"]

  - id: radar-secret-key
    description: Radar secret key.
    pattern: 'prj_(?:live|test)_sk_[0-9a-f]{32}\w*'
    word_start: true
    examples: ["prj_live_sk_{{H40}}"]
    counter_examples: ["prj_live_pk_{{H40}}"]

  - id: arcgis-key
    description: ArcGIS API key.
    pattern: 'AAP(?:K[0-9a-f]{32}[\w-]{40,}|Txy8BH1VEs[\w.-]{100,}[\w-])'
    word_start: true
    examples: ["AAPK{{H32}}{{A64}}"]
    counter_examples: ["AAPK..."]
