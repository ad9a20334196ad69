description: Credentials in HTTP headers.

definitions:
  # Wider than RFC 6750 allows, since real tokens hold `|`, `:`, `%` and `!`. A last dot is the sentence's.
  header_token: '[\w~+/=-](?:(?:[\w.~+/=|:%!$@#*^-]|,[[:alnum:]]{8})*[\w~+/=!$@#*^-])?'

rules:
  - id: bearer-token
    description: "`Bearer` and its token. After `Authorization` any token counts, and elsewhere no ordinary word."
    pattern: '(?i:bearer)(?:[ \t]|\\t){1,64}(?:\.|\$\d)?{{header_token}}'
    word_start: true
    validator: bearer-token
    examples:
      - { in: "authorization: bearer abc\r\n", out: "authorization: [REDACTED:bearer-token]\r\n" }
      - { in: '\"Bearer 17|{{A40}}\"', out: '\"[REDACTED:bearer-token]\"' }
      - { in: "sent BEARER {{A20}}.", out: "sent [REDACTED:bearer-token]." }
    counter_examples:
      - Bearer of good news; Bearer authentication is token-based.
      - "Authorization: Bearer $TOKEN"
      - 'WWW-Authenticate: Bearer realm="api"'
      - "Authorization: Bearer\nHost: a.example"

  - id: basic-auth
    description: A user and password in base64, after `Basic` or under `auth` as in Docker's and npm's files.
    pattern: "(?:(?:Basic|basic|BASIC) |auth{{assign}}{{quote}}?)([A-Za-z0-9+/]{6,}={0,2})"
    capture: 1
    word_start: true
    validator: basic-credentials
    examples: [{ in: "sent Basic Ym9iOndyZW4=", out: "sent Basic [REDACTED:basic-auth]" }, '"auth": "Ym9iOndyZW41"']
    counter_examples: [Basic arithmetic, "auth: required"]

  - id: authorization
    description: The credentials in an `Authorization` header of any other scheme. The scheme stays.
    reader: credentials
    examples:
      - { in: "Authorization: Token {{H40}}", out: "Authorization: Token [REDACTED:authorization]" }
      - { in: '"authorization": "{{A32}}"', out: '"authorization": "[REDACTED:authorization]"' }
      - "Proxy-Authorization: Zoho-oauthtoken 1000.{{H32}}.{{H32}}"
    counter_examples:
      - "Authorization:\nHost: a.example"
      - "Authorization: Basic <credentials>"
      - "authorization: request.headers.authorization"

  - id: digest-response
    description: The response in a Digest `Authorization` header.
    pattern: "response={{quote}}([0-9a-f]{32,})"
    capture: 1
    keywords: [nonce]
    examples: ['Digest username="bob", nonce="1", response="{{H32}}"']
    counter_examples: ['cached response="{{H32}}"']

  - id: cookie
    description: All cookies in a `Cookie` header or flag, and the cookie in a `Set-Cookie` header, whose attributes stay.
    reader: credentials
    commands: [curl -b SECRET]
    examples:
      - { in: "-H 'Cookie: a=1; b=; sid={{A24}}' -v", out: "-H 'Cookie: [REDACTED:cookie]' -v" }
      - { in: "Set-Cookie: sid={{A24}}; Path=/; Secure", out: "Set-Cookie: [REDACTED:cookie]; Path=/; Secure" }
    counter_examples: ["Cookie: name=value", "Cookie: sid=${id}", "cookie: a small text file"]
