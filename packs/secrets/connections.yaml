description: Passwords in URLs, connection strings and the files that clients log in from.

definitions:
  url_user: '[\w.~%+$=-]'
  windows_domain: '[A-Z][A-Z\d-]*\\+'
  # A backslash that escapes a quote or a line's end is no part of the URL.
  url_symbol: '(?:[^\x00-\x20"`\\/@<>]|\\+[^\x00-\x20"''`\\/@<>nrtux])'
  # People paste passwords into URLs unescaped. The last `@` before the host ends one.
  url_password: '{{url_symbol}}+(?:@[^\x00-\x20"''`\\/@<>?,;]*)*'
  url_password_with_slash: '(?:\d|\d*[A-Za-z+!$*^][\w+=!$*^&-]*)(?:/[\w+=!$*^&:-]+){1,4}'

rules:
  - id: url-password
    description: The password in a URL, or a token that stands as its user.
    pattern: '://(?:([[:alnum:]]{32,128})(?::|:x-oauth-basic)?|(?:{{windows_domain}})?{{url_user}}*(?:@[\w.-]+)?:({{url_password}})|{{url_user}}*:({{url_password_with_slash}}))@(?:sha256:|[\w\[$<{%(/])'
    capture: first
    validator: literal
    allow: { patterns: ['\d{1,5}[?#,;)].*'], matches: ["@sha256:$"] }
    examples:
      - { in: "amqp://svc:fig@77#tree@mq.example/v", out: "amqp://svc:[REDACTED:url-password]@mq.example/v" }
      - { in: "redis://:{{A9}}/{{A9}}@cache:6379", out: "redis://:[REDACTED:url-password]@cache:6379" }
      - { in: 'http://CORP\ana:fig\77@proxy:3128', out: 'http://CORP\ana:[REDACTED:url-password]@proxy:3128' }
      - { in: "https://{{H40}}@git.example/a", out: "https://[REDACTED:url-password]@git.example/a" }
    counter_examples:
      - "redis://app:${PW}@cache"
      - "http://localhost:3000/@vite/client and http://localhost:3000?to=a@b.example"
      - 'see http://localhost:3000\nmail:ana@example.com https://example.com\nmailto:ana@example.com'
      - "ssh://git@git.example:org/repo@v1"
      - "docker://alpine:3.20@sha256:{{H64}}"

  - id: connection-password
    description: The password in an ADO.NET, ODBC or JDBC connection string, whatever it holds up to the next `;`.
    reader: credentials
    examples:
      - in: "Server=db;Password=red fig&7;User Id=sa"
        out: "Server=db;Password=[REDACTED:connection-password];User Id=sa"
      - { in: "UID=sa;PWD={a;b};DSN=x", out: "UID=sa;PWD=[REDACTED:connection-password];DSN=x" }
    counter_examples: ["Server=db;Password=$(DbPassword);", "a = 1; password = read();"]

  - id: dsn-password
    description: The password in a Go MySQL, an Oracle or a Neo4j login.
    pattern: '(?:(?i:dsn|database_url|db_url){{assign}}|"mysql", |(?:dial|open|connect(?:ing)? to|dsn):? ){{quote}}?[\w.-]+:({{url_symbol}}+)@(?:tcp|unix)\(|(?:jdbc:oracle:(?:thin|oci):|(?:sqlplus|sqlldr|expdp|impdp|rman target) (?:-\w )?)\w+/({{url_symbol}}+)@|NEO4J_AUTH{{assign}}{{quote}}?neo4j/({{shell_word}})'
    capture: first
    validator: literal
    examples: ["DSN=app:wren5520x@tcp(db:3306)/shop", "jdbc:oracle:thin:scott/wren5520x@db:1521"]
    counter_examples: ['dsn = "%s:%s@tcp(%s)/shop"', "jdbc:oracle:thin:@db:1521"]

  - id: netrc-password
    description: The password in a `.netrc` entry.
    pattern: 'login[ \t]+[^\s"\\]+(?:\s|\\[nr])+password[ \t]+{{argument}}'
    capture: first
    word_start: true
    validator: literal
    allow: { matches: ['^login\s+(?:and|or|with|name)\s'] }
    keywords: ["machine ", "default login", "default\n", "default\r"]
    examples:
      - in: "machine a.example login bob password wren"
        out: "machine a.example login bob password [REDACTED:netrc-password]"
      - "machine a.example\r\n  login bob\r\n  password wren5520x\r\n"
    counter_examples: [the machine asks for a login and password to go on]

  - id: pgpass-password
    description: The password in a `.pgpass` line for PostgreSQL's usual ports.
    pattern: ':[56]43[23]:(?:[A-Za-z_][\w-]*|\*):[A-Za-z_][\w.@-]*:({{shell_word}})'
    capture: 1
    validator: literal
    examples: [{ in: "db:5432:*:app:wren5520x", out: "db:5432:*:app:[REDACTED:pgpass-password]" }]
    counter_examples: ["-p 127.0.0.1:5432:5432", "fe80:1:5432:1:2:3"]

  - id: server-password
    description: The password in a Redis, LDAP, keepalived or SNMP directive.
    pattern: '(?:requirepass|masterauth|auth_pass|bindpw|rootpw|enable secret(?: \d)?|snmp-server community|r[ow]community)[ \t]+{{argument}}'
    capture: first
    word_start: true
    validator: literal
    allow: { patterns: ["(?i)is|in|to|and|or|option|directive|setting|--[a-z]+"] }
    examples: ["requirepass wren5520x"]
    counter_examples: ["requirepass <password>", "if requirepass is set"]

  - id: mysql-temporary-password
    description: The first root password, as the MySQL server and its container image log it.
    pattern: '(?:temporary password is generated for root@localhost|GENERATED ROOT PASSWORD): ((?:[^\s"\\]|\\[^nrt"\s])+)'
    capture: 1
    examples: ["A temporary password is generated for root@localhost: k9+Lm;2x>Qz"]
    counter_examples: ["grep 'temporary password' mysqld.log"]

  - id: sql-password
    description: The password after SQL's `IDENTIFIED BY`.
    pattern: '(?i:identified (?:with \w+ )?by (?:password )?){{quoted}}|IDENTIFIED BY ({{shell_word}})|identified by ({{shell_word}});'
    capture: first
    validator: literal
    keywords: ["user ", "grant ", "role "]
    allow: { values: [RANDOM, VALUES] }
    examples:
      - { in: "CREATE USER a IDENTIFIED BY 'o''ak';", out: "CREATE USER a IDENTIFIED BY '[REDACTED:sql-password]';" }
    counter_examples: ['nodes are identified by "name"', "CREATE USER a IDENTIFIED BY '%s'"]

  - id: login-pair
    description: The password among the strings of a login call, and the key of a call that signs a JWT.
    pattern: '(?:(?:(?:auth ?= ?|(?:Basic|Digest)Auth|NetworkCredential|PasswordCredentials|(?:\.|->)login|db\.auth)\(|getConnection\((?:[\w.]+|{{quote}}jdbc:[!#-~]+{{quote}}), ?|(?:PDO|PDO->__construct)\({{quote}}[!#-&(-~]+{{quote}}, ?){{quote}}[\w.@+-]+{{quote}}|jwt\.(?:sign|verify|encode|decode)\(\w+), ?{{quoted}}|auth: {{quote}}[\w.@-]+:([^"''\\\s]+)'
    capture: first
    validator: literal
    examples: [{ in: 'auth=("bob", "wren")', out: 'auth=("bob", "[REDACTED:login-pair]")' }]
    counter_examples: ['auth=("bob", password)']
