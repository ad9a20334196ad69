description: Private keys, whole or clipped.

definitions:
  # A space, as a file, a URL or the shell writes it.
  key_space: '[ +]|%(?:25)?2[0Bb]|\\ '
  # Enough to tell a key from a mention of how it opens. Some of it may be escaped.
  key_goes_on: '[A-Za-z0-9+/%\\]{16}'
  key_kind: "(?:[A-Z0-9]+{{key_space}})*(?:PRIVATE|SECRET){{key_space}}KEY(?:{{key_space}}BLOCK)?|OpenVPN Static key V1"

rules:
  - id: private-key
    description: A private key of any PEM kind, or of PGP, SSH2 or OpenVPN. Also indented, escaped, on one line, clipped, behind line prefixes or one line to a record.
    pattern: "-{4}(?:-|{{key_space}})BEGIN{{key_space}}{{key_kind}}(?:-|{{key_space}})-{4}"
    reader: private-keys
    examples:
      - { in: "a\r\n{{BEGIN EC}}\r\n{{A64}}\r\n{{A6}}==\r\n{{END EC}}\r\nb", out: "a\r\n[REDACTED:private-key]\r\nb" }
      - {
          in: "k: |\n  {{BEGIN OPENSSH}}\n  {{A70}}\n  {{A4}}\n  {{END OPENSSH}}\nn: 1",
          out: "k: |\n  [REDACTED:private-key]\nn: 1",
        }
      - { in: '{"k":"{{BEGIN}}\n{{A30}}\/{{A33}}\n{{END}}\n"}', out: '{"k":"[REDACTED:private-key]\n"}' }
      - { in: "{{BEGIN}} {{A64}} {{A64}} {{A8}} {{END}} ok", out: "[REDACTED:private-key] ok" }
      - { in: "{{BEGIN}}\n{{A64}}\n{{A20}}\nbuild finished", out: "[REDACTED:private-key]\nbuild finished" }
      - in: "{{BEGIN}}\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,{{H32}}\n\n{{A64}}\n{{END}}"
        out: "[REDACTED:private-key]"
      - in: "web | {{BEGIN}}\nweb | {{A64}}\ndb  | ready\nweb | {{A9}}\nweb | {{END}}"
        out: "web | {{BEGIN}}\nweb | [REDACTED:private-key]\ndb  | ready\nweb | [REDACTED:private-key]\nweb | {{END}}"
    counter_examples:
      - 'if (pem.startsWith("{{BEGIN}}")) return;'
      - "between {{BEGIN}} and {{END}}"
      - "{{BEGIN}}\n...\n{{END}}"
      - "-----BEGIN PUBLIC KEY-----\n{{A64}}\n-----END PUBLIC KEY-----"

  - id: private-key-body
    description: An RSA, elliptic curve or OpenSSH private key in base64 without its PEM lines, known by how its encoding opens.
    pattern: "(?:MII[A-Za-z0-9+/]{3}IBA(?:AK[BC]|DANBgkqhkiG9w0BAQEFAAS)|MHcCAQEEI|MHQCAQEEI|MIGkAgEBBD|MIGHAgEAMBMGByqGSM49|MIGTAgEAMBMGByqGSM49|MC4CAQAwBQYDK2V[uw]BCIEI|b3BlbnNzaC1rZXktdjEA){{key_goes_on}}"
    word_start: true
    reader: private-keys
    examples:
      - { in: "MIIEvQIBADANBgkqhkiG9w0BAQEFAASC{{A32}}\n{{A64}}\n{{A6}}== ok", out: "[REDACTED:private-key-body] ok" }
    counter_examples: ["MIIBIjANBgkqhkiG9w0BAQEFAAOCAQ8A{{A32}}"]

  - id: encoded-private-key
    description: A PEM private key encoded in base64 once more, as in a kubeconfig or a Kubernetes Secret.
    # After "-----BEGIN ", the kinds: none, RSA, DSA, EC, OPENSSH, ENCRYPTED and PGP.
    pattern: "LS0tLS1CRUdJTiB(?:QUklWQVRF|SU0EgUFJJ|EU0EgUFJJ|FQyBQUklW|PUEVOU1NI|FTkNSWVBU|QR1AgUFJJ){{key_goes_on}}"
    reader: private-keys
    examples: ["client-key-data: LS0tLS1CRUdJTiBSU0EgUFJJ{{A200}}=="]
    counter_examples: ["client-certificate-data: LS0tLS1CRUdJTiBDRVJUSUZJ{{A200}}=="]

  - id: putty-private-key
    description: The private lines of a PuTTY key file.
    pattern: 'Private-Lines: \d{1,3}\b'
    reader: private-keys
    examples:
      - in: "Private-Lines: 2\r\n{{A64}}\r\n{{A22}}==\r\nPrivate-MAC: 1"
        out: "Private-Lines: 2\r\n[REDACTED:putty-private-key]\r\nPrivate-MAC: 1"
    counter_examples: ["Public-Lines: 1\n{{A64}}"]

  - id: jwk-private-part
    description: A private member of a JSON Web Key.
    pattern: '"(?:[dkpq]|d[pq]|qi)\\?": ?\\?"([\w-]{43,})'
    capture: 1
    validator: random
    allow: { patterns: ["[[:xdigit:]-]+"] }
    examples: ['{"kty":"EC","x":"{{A43}}","d":"{{A43}}"}', '{"n":"{{A342}}","d":"{{A342}}"}']
    counter_examples: ['{"kty":"EC","x":"{{A43}}"}', '{"d":"{{H64}}"}']

  - id: wallet-seed-phrase
    description: The twelve or more words that a cryptocurrency wallet's keys derive from, after their name.
    pattern: '(?i:mnemonic|(?:seed|recovery)[ _-]?phrase){{assign}}(?:{{quote}}|(?:[>|]|&gt;)[+-]?{{line_break}}[^\r\n]{0,80}? )?((?:[a-z]{3,8} ){11,}[a-z]{3,8})'
    capture: 1
    examples: ['MNEMONIC="fig elm oak fern moss kelp dune wren tern plum otter heron"']
    counter_examples: ["mnemonic: mov"]
