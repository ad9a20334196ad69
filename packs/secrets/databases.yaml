description: Tokens and passwords of hosted databases and data platforms.

rules:
  - id: supabase-access-token
    description: Supabase personal or OAuth access token.
    pattern: 'sbp_(?:oauth_|v0_)?[0-9a-f]{32}\w*'
    word_start: true
    examples: ["sbp_{{H40}}"]
    counter_examples: ["sbp_example"]

  - id: supabase-secret-key
    description: Supabase secret API key.
    pattern: 'sb_secret_[\w-]{24,}'
    word_start: true
    examples: ["sb_secret_{{A22}}_{{A8}}"]
    counter_examples: ["sb_publishable_{{A22}}_{{A8}}"]

  - id: planetscale-password
    description: PlanetScale database password.
    pattern: 'pscale_pw_[\w-]{30,}'
    word_start: true
    examples: ["pscale_pw_{{A43}}"]
    counter_examples: ["pscale_pw_example"]

  - id: planetscale-token
    description: PlanetScale service or OAuth token.
    pattern: 'pscale_(?:tkn|oauth)_[\w-]{30,}'
    word_start: true
    examples: ["pscale_tkn_{{A43}}"]
    counter_examples: ["pscale_tkn_example"]

  - id: neon-api-key
    description: Neon API key.
    pattern: 'napi_[a-z0-9]{56}\w*'
    word_start: true
    examples: ["napi_{{L64}}"]
    counter_examples: ["napi_create_threadsafe_function"]

  - id: neon-password
    description: Neon role password.
    pattern: 'npg_[[:alnum:]]{12}\w*'
    word_start: true
    validator: random
    examples: ["npg_{{A12}}"]
    counter_examples: ["npg_configuration"]

  - id: aiven-password
    description: Aiven service password, also on DigitalOcean's managed databases.
    pattern: 'AVNS_[\w-]{16,}'
    word_start: true
    examples: ["AVNS_{{A19}}"]
    counter_examples: ["AVNS_example"]

  - id: mongodb-atlas-secret
    description: MongoDB Atlas service account secret.
    pattern: 'mdb_sa_sk_[\w-]{30,}'
    word_start: true
    examples: ["mdb_sa_sk_{{A40}}"]
    counter_examples: ["mdb_sa_id_{{H24}}"]

  - id: astra-token
    description: DataStax Astra application token.
    pattern: 'AstraCS:[[:alnum:]]{24}:\w{20,}'
    word_start: true
    examples: ["AstraCS:{{A24}}:{{H64}}"]
    counter_examples: ["AstraCS:..."]

  - id: cockroach-api-key
    description: CockroachDB Cloud API key.
    pattern: 'CCDB1_\w{40,}'
    word_start: true
    examples: ["CCDB1_{{A22}}_{{A40}}"]
    counter_examples: ["CCDB1_example"]

  - id: elastic-cloud-key
    description: Elastic Cloud API key.
    pattern: "essu_(?:{{base64}}|[_-]){24,}{{padding}}"
    word_start: true
    examples: [{ in: "essu_{{A9}}-{{A40}}_{{A40}}== ok", out: "[REDACTED:elastic-cloud-key] ok" }]
    counter_examples: ["essu_example"]

  - id: confluent-api-secret
    description: Confluent Cloud API secret.
    pattern: "cflt{{base64}}{24,}"
    word_start: true
    examples: ["cflt{{A30}}+{{A29}}"]
    counter_examples: ["cflt-managed"]

  - id: databricks-token
    description: Databricks personal access token or OAuth secret.
    pattern: '(?:dapi|dose)[0-9a-f]{32}\w*(?:-\d+)?'
    word_start: true
    examples: ["dapi{{H32}}-2"]
    counter_examples: ["dapi_client"]

  - id: xata-key
    description: Xata API key.
    pattern: 'xau_[[:alnum:]]{30}\w*'
    word_start: true
    examples: ["xau_{{A33}}"]
    counter_examples: ["xau_usd"]

  - id: prefect-key
    description: Prefect Cloud user or service key.
    pattern: 'pn[ub]_[[:alnum:]]{32}\w*'
    word_start: true
    examples: ["pnu_{{A36}}"]
    counter_examples: ["pnu_example"]

  - id: dbt-token
    description: dbt service or personal token.
    pattern: 'dbt[cu]_[\w-]{40,}'
    word_start: true
    examples: ["dbtc_{{A50}}"]
    counter_examples: ["dbtc_per_round"]

  - id: influxdb-token
    description: InfluxDB 3 token.
    pattern: 'apiv3_[\w-]{60,}'
    word_start: true
    examples: ["apiv3_{{A86}}"]
    counter_examples: ["apiv3_auth_key"]

  - id: crunchy-bridge-key
    description: Crunchy Bridge API key.
    pattern: 'cbkey_[[:alnum:]]{28}\w*'
    word_start: true
    examples: ["cbkey_{{A32}}"]
    counter_examples: ["cbkey_ctrl"]

  - id: convex-deploy-key
    description: Convex deploy key, after its deployment's name.
    pattern: '(?:prod|dev):[a-z]{3,20}-[a-z]{3,20}-\d{1,4}\|({{base64}}{40,}{{padding}})'
    capture: 1
    word_start: true
    examples: ["prod:happy-otter-123|{{A60}}="]
    counter_examples: ["prod:happy-otter-123"]

  - id: appwrite-key
    description: Appwrite API key.
    pattern: 'standard_[0-9a-f]{128}\w*'
    word_start: true
    examples: ["standard_{{H256}}"]
    counter_examples: ["standard_deviation"]
