description: Keys whose only fixed text comes after their random part.

definitions:
  azure_character: '[\w+/-]'
  # Each signature is followed by metadata and a checksum.
  azure_signature: "JQQJ9[9DH][[:alnum:]]{20}[[:alnum:]]*{{padding}}\
    |(?:\\+ASt|ACDb|\\+ABa|\\+AMC|APIM|AzFu){{azure_character}}{6}==\
    |(?:\\+ASb|\\+AEh|\\+ARm|AIoT|AzCa|AZEG){{azure_character}}{6}=\
    |(?:\\+ACR|AzSe){{azure_character}}{6}\\b"
  azure_word: '[A-Z]?[a-z]{1,16}|[A-Z]{1,16}|\d{1,16}'
  azure_rest: "{{azure_character}}{16,76}{{azure_signature}}"

rules:
  - id: azure-key
    description: >-
      Azure identifiable key: the common form (AI services, DevOps and others), Storage, Cosmos DB, Batch, Machine
      Learning, API Management, Functions, Service Bus, Event Hubs, Relay, IoT, Redis, Event Grid, Container Registry
      and AI Search. What could be a word or a number at its start stays, two characters on average.
    # To wait for a signature at every word would delay all prose in a stream. So the key is hidden from its first
    # capital, digit or small letter that the word before it would not have.
    # It starts only where a run of such characters does: starts within one would make base64 slow to read.
    pattern: '(?:(?m:^)|[^\w+/-])(?:{{azure_word}}?[/_-]|\+){0,3}(?:[A-Z]?[a-z]{1,16}([A-Z\d+]{{azure_rest}})|[A-Z]([\d+]{{azure_rest}})|[A-Z]{2,16}([a-z\d+]{{azure_rest}})|\d{1,16}([A-Za-z+]{{azure_rest}}))'
    capture: first
    release_on_silence: 12
    examples:
      - { in: "key {{A52}}JQQJ99BAACYeBjFXJ3w3AAABACOG{{A4}}.", out: "key Qm[REDACTED:azure-key]." }
      - { in: "{{U40}}/{{A35}}+ASt{{A5}}w==", out: "Q[REDACTED:azure-key]" }
      - "{{A76}}ACDb{{A5}}Q=="
      - "{{A20}}-{{A23}}AzFu{{A5}}g=="
      - "{{N2}}{{A31}}+ASbC{{A5}}="
      - "{{A42}}+ACRB{{A5}}"
    counter_examples: [JQQJ99, "{{A42}}+ACRB{{A20}}", "{{A76}}ACDb{{A20}}"]

  - id: new-relic-license-key
    description: New Relic licence key.
    pattern: '(?:eu01xx[0-9a-f]{26}|[0-9a-f]{32})[[:xdigit:]]{4}NRAL\w*'
    word_start: true
    release_on_silence: 12
    examples: ["{{H32}}FFFFNRAL", "eu01xx{{H26}}FFFFNRAL"]
    counter_examples: ["{{H36}}"]

  - id: mailchimp-key
    description: Mailchimp API key.
    pattern: '[0-9a-f]{32}-us\d{1,2}\b'
    word_start: true
    release_on_silence: 12
    examples: ["{{H32}}-us21"]
    counter_examples: ["{{H32}}-us-east-1", "{{H32}}-user"]

  - id: mailgun-sending-key
    description: Mailgun API or sending key, in its newer form.
    pattern: '([0-9a-f]{32}-[0-9a-f]{8}-[0-9a-f]{8})(?:[^\w-]|\z)'
    capture: 1
    word_start: true
    release_on_silence: 12
    examples: ["api:{{H32}}-{{H8}}-{{H8}}"]
    counter_examples: ["00-{{H32}}-{{H16}}-01"]
