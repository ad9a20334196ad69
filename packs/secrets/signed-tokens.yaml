description: Self-contained tokens in open formats.

definitions:
  jwt_segment: '[\w-]+={0,2}'
  # An encrypted token has five segments, of which the second may be empty.
  jwt_rest: '\.\.?{{jwt_segment}}(?:\.{{jwt_segment}}{{dotted}})?'

rules:
  - id: jwt
    description: A JSON Web Token, signed or encrypted, whole or clipped.
    # A header that opens with "alg" or "typ":"JWT" needs no dot to tell it from other JSON in base64.
    pattern: '(?:eyJhbGciOi|eyJ0eXAiOiJKV1Qi)[\w-]{8,}={0,2}{{jwt_rest}}?|(?:eyJ|eyAi|ewog)[\w-]{8,300}={0,2}\.(?:e[wy]{{jwt_segment}}(?:\.{{jwt_segment}})?|[\w-]{0,64}\.[\w-]{16,}){{dotted}}'
    word_start: true
    examples:
      - { in: "got eyJhbGciOi{{A26}}.eyJ{{A60}}.{{A43}}.", out: "got [REDACTED:jwt]." }
      - { in: "eyJraWQiOi{{A60}}.eyJ{{A60}}", out: "[REDACTED:jwt]" }
      - { in: "eyJhbGciOi{{A30}}..{{A16}}.{{A80}}.{{A22}} ok", out: "[REDACTED:jwt] ok" }
    counter_examples: ["base64,eyJ2ZXJzaW9uIjoz{{A900}}", "eyJhbGciOi..."]

  - id: paseto
    description: A PASETO token, after its version and purpose.
    pattern: 'v[1-4]\.(?:local|public)\.([\w-]{60,}{{dotted}})'
    capture: 1
    word_start: true
    examples: ["v4.local.{{A120}}"]
    counter_examples: [v2.public.example.com]

  - id: fernet-token
    description: A Fernet token, as OpenStack Keystone issues. One of over 256 characters, or a model's `encrypted_content`, is data and stays.
    pattern: 'encrypted_content\W{1,8}gAAAAA|(gAAAAA[B-D][\w-]{90,249}{{padding}})(?:[^\w=-]|\z)'
    capture: 1
    word_start: true
    validator: random
    examples: ["gAAAAAB{{A176}}="]
    counter_examples:
      - gAAAAABAAAAAAAAAAAA{{A90}}
      - gAAAAAB{{A400}}
      - '"encrypted_content": "gAAAAAB{{A176}}="'
