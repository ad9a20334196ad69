description: Values given to a sensitive name. One reader finds them all, and each rule stands for a way of writing them.

rules:
  - id: credential-number
    description: A number under a sensitive key of a JSON text. Its marker is a string, so that the text stays valid.
    reader: credentials
    replace: '"[REDACTED:credential]"'
    examples: [{ in: '{"password": 553201}', out: '{"password": "[REDACTED:credential]"}' }]
    counter_examples: ['{"token": 553201, "min_password": 1024}']

  - id: credential
    description: A value that is assigned to a sensitive name, or listed under it.
    reader: credentials
    examples:
      - { in: "export DB_PASSWORD=wren5520x", out: "export DB_PASSWORD=[REDACTED:credential]" }
      - { in: '"{\"password\":\"a\\\"b\"}"', out: '"{\"password\":\"[REDACTED:credential]\"}"' }
      - { in: "PASSWORD: ${PW:-wren5520x}", out: "PASSWORD: ${PW:-[REDACTED:credential]}" }
    counter_examples: ["const token = lexer.next();", "api_key=<your-key> max_tokens=640"]

  - id: credential-setting
    description: A plain word or a phrase that is assigned to a sensitive name without quotes.
    reader: credentials
    examples: [{ in: "password: red fig tree # old", out: "password: [REDACTED:credential-setting] # old" }]
    counter_examples: ["password: The password of the user", "Invalid password: too short"]

  - id: credential-word
    description: A value with punctuation in it that is assigned to a sensitive name without quotes. Closing punctuation stays.
    reader: credentials
    examples: [{ in: "password=k9)Lm&page=2", out: "password=[REDACTED:credential-word]&page=2" }]
    counter_examples: ["password=$PW&page=2", "{password:e,user:t}"]

  - id: credential-block
    description: Each line of a YAML block scalar or a here-document under a sensitive name.
    reader: credentials
    examples: [{ in: "password: >-\n  {{A20}}\nport: 1", out: "password: >-\n  [REDACTED:credential-block]\nport: 1" }]
    counter_examples: ["password: |\n  The password to log in with.\n"]

  - id: credential-element
    description: The text of an XML element with a sensitive name, or whose `name` attribute is one.
    reader: credentials
    examples: [{ in: "<password>red fig</password>", out: "<password>[REDACTED:credential-element]</password>" }]
    counter_examples: ["login <user> <password>", '<label for="password">Password</label>']

  - id: named-credential
    description: A `value` beside a sensitive `name`, a form's part, and a string that follows a name with no `=`.
    reader: credentials
    examples: ["- name: DB_PASSWORD\r\n  value: wren\r\n", "ALTER ROLE app WITH PASSWORD 'wren5520x'"]
    counter_examples: ["- name: DB_PASSWORD\n  valueFrom:\n", '["enter your password ", "x"]']

  - id: credential-call
    description: A string that is passed with a sensitive name or to its setter, is its fallback, or is compared with it.
    reader: credentials
    examples: ["define('DB_PASSWORD', 'wren');", 'source.setPassword("wren5520x")']
    counter_examples: ['fields = ["password", "email2"]', 'getSecret("db-main")']

  - id: random-credential
    description: A generated value under a name that has other uses, such as `key`, `auth`, `sig` or a session cookie's.
    reader: credentials
    examples: ["APP_KEY=base64:{{A43}}=", "?sv=2024&sig={{A20}}%2B{{A22}}%3D&sp=r"]
    counter_examples: ["cache_key={{H32}}", '"key": "{{H32}}"', "key: notifications_enabled"]

  - id: nearby-credential
    description: What is plainly a chosen password or a key, soon after a word such as `login` or among the strings of a call that connects or signs.
    # The search waits for a cue's first bytes. So `connect` and `authenticate`, which open many words in logs, are cut short.
    pattern: '(?i:log[io]n|identify|wi-?fi|(?:en|de)crypt|createuser)([ :,%])|(?: -[uUn] \S+ (?:\S+ ){0,4}-[pP]|(?i:admin|root) /)( )|%20-[uUn]%20\S{1,120}?%20-[pP](%)20|(?i:log[io]n|ticate|crypt(?:\.hash)?|nnect|hmac|cipher|\bsign|unlock|(?:te|dd)_?user)(\()'
    capture: first
    reader: nearby
    examples:
      [
        { in: "a1 LOGIN kim Seoulmate88", out: "a1 LOGIN kim [REDACTED:nearby-credential]" },
        'db.connect(host, "app", "Dj4ngoUnch")',
      ]
    counter_examples: ["login failed for JohnDoe85", 'connect("db01.example", 5432, "utf8mb4")']

  - id: stated-password
    description: A password or a key that a sentence or a table gives away.
    reader: credentials
    examples: [{ in: "The password is wren5520x.", out: "The password is [REDACTED:stated-password]." }]
    counter_examples: [The password is incorrect., The token is base64-encoded]
