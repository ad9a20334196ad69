description: Password hashes, which can be cracked offline.

definitions:
  crypt: '[\w.+/]'
  # Compose files double the sign, and shells escape it.
  dollar: '\$\$?|\\{1,2}\$'

rules:
  - id: bcrypt-hash
    description: A bcrypt hash.
    pattern: '{{dollar}}2[abxy]?{{dollar}}\d\d{{dollar}}{{crypt}}{22,}'
    examples: [{ in: "bob:$2b$12${{A30}}./{{A21}}:", out: "bob:[REDACTED:bcrypt-hash]:" }, "$$2y$$05$${{A53}}"]
    counter_examples: ["$2b$12$..."]

  - id: argon2-hash
    description: An Argon2, scrypt or PBKDF2 hash in the PHC string format.
    pattern: '\$(?:argon2(?:id|i|d)|scrypt|pbkdf2(?:-sha\d{1,3})?)(?:\$[\w=,]+){1,2}\${{crypt}}{8,}={0,2}\${{crypt}}{16,}={0,2}'
    examples: ["$argon2id$v=19$m=65536,t=3,p=4${{A22}}${{A43}}", "$pbkdf2-sha256$29000${{A22}}${{A43}}"]
    counter_examples: ["$argon2id$v=19$m=65536,t=3,p=4$salt$hash"]

  - id: crypt-hash
    description: An MD5, SHA or yescrypt hash as in `/etc/shadow` and `.htpasswd`.
    pattern: '\$(?:(?:[156]|apr1)\$(?:rounds=\d{1,9}\$)?|g?y\$[\w./]{1,16}\$){{crypt}}+\${{crypt}}{22,}'
    examples:
      - { in: "root:$6${{A16}}${{A86}}:19000:0", out: "root:[REDACTED:crypt-hash]:19000:0" }
      - "$y$j9T${{A22}}${{A43}}"
    counter_examples: ['replace(pattern, "$1$2$3")']

  - id: phpass-hash
    description: A WordPress, phpBB or Drupal hash.
    pattern: '\$[PHS]\${{crypt}}{31,}'
    examples: ["$P$B{{A30}}"]
    counter_examples: ["$P$G"]

  - id: framework-hash
    description: A Django or Werkzeug hash.
    pattern: '(?:pbkdf2_sha(?:1|256)\$\d{1,9}|pbkdf2:sha\d{1,3}:\d{1,9}|scrypt:\d{1,9}:\d{1,3}:\d{1,3})\$\w+\${{crypt}}{20,}={0,2}'
    examples: ["pbkdf2_sha256$600000${{A22}}${{A43}}=", "scrypt:32768:8:1${{A16}}${{H128}}"]
    counter_examples: ["pbkdf2_sha256$<iterations>$<salt>$<hash>"]

  - id: ldap-hash
    description: An LDAP `userPassword` hash.
    pattern: '\{(?:S?SHA(?:256|384|512)?|S?MD5)\}{{crypt}}{22,}={0,2}'
    examples: ["{SSHA}{{A32}}"]
    counter_examples: ["${SHA}.tar.gz"]

  - id: scram-verifier
    description: A PostgreSQL SCRAM verifier.
    pattern: 'SCRAM-SHA-256\$\d{1,9}:{{crypt}}{8,}={0,2}\$(?:{{crypt}}|[:=]){40,}'
    examples: ["SCRAM-SHA-256$4096:{{A22}}==${{A43}}=:{{A43}}="]
    counter_examples: [SCRAM-SHA-256-PLUS]
