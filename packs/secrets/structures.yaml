description: Values that a header or a manifest makes secret, whatever stands next to them.

rules:
  - id: kubernetes-secret
    description: The values under `data` and `stringData` of a Kubernetes Secret, in YAML or JSON. A ConfigMap stays.
    pattern: '(?:(?:api(?:V|_v)ersion\\*["'']?: ?\\*["'']?v1|kind\\*["'']?: ?\\*["'']?Secret(?:List)?)(?:\\*["'']|\b)|stringData\\*["'']?:|\bdata:\r?\n)()'
    capture: 1
    reader: kubernetes-secrets
    examples:
      - in: "apiVersion: v1\ndata:\n  smtp: {{A16}}\nkind: Secret\n"
        out: "apiVersion: v1\ndata:\n  smtp: [REDACTED:kubernetes-secret]\nkind: Secret\n"
      - "kind: Secret\nstringData:\n  greeting: hello there\n"
      - "stringData:\n  greeting: hello there\n"
      - '{"apiVersion":"v1","data":{"smtp":"{{A16}}"},"kind":"Secret"}'
    counter_examples:
      - "apiVersion: v1\ndata:\n  region: {{A16}}\nkind: ConfigMap\n"
      - "stringData:\n  type: object\n  description: Values in plain text.\n"
      - "kind: SecretStore\ndata:\n  smtp: {{A16}}\n"

  - id: sql-insert
    description: The values of an `INSERT` in the columns whose names are sensitive.
    pattern: '(?i:insert|(?:replace|upsert)(?: +\w+){0,2}(?:\s+|%20)into)([\s%])'
    capture: 1
    reader: sql-inserts
    examples:
      - in: "INSERT INTO users (name, password) VALUES ('bob', 'wren'), ('ann', 'o''ak');"
        out: "INSERT INTO users (name, password) VALUES ('bob', '[REDACTED:sql-insert]'), ('ann', '[REDACTED:sql-insert]');"
    counter_examples:
      ["INSERT INTO users (name, password) VALUES ($1, $2)", "INSERT INTO notes (text) VALUES ('password')"]

  - id: cookie-jar
    description: A cookie's value in the file that curl, wget and browsers' exports write. Short settings stay.
    pattern: '\t(?:TRUE|FALSE)\t/\S*\t(?:TRUE|FALSE)\t\d*\t[^\t\r\n]+\t([^\t\r\n]{12,})|\\t(?:TRUE|FALSE)\\t\d*\\t[^\s\\"]+\\t([^\s\\"]{12,})'
    capture: first
    examples:
      - in: "h.example\tFALSE\t/\tTRUE\t0\tsid\t{{A20}}\r\n"
        out: "h.example\tFALSE\t/\tTRUE\t0\tsid\t[REDACTED:cookie-jar]\r\n"
    counter_examples: ["h.example\tFALSE\t/\tTRUE\t0\ttheme\tdark\n"]
