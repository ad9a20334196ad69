description: Personal data. Versions, timestamps and ids that look alike stay.

definitions:
  # With accented Latin, Greek and Cyrillic letters. Scripts without blanks between words would join the address.
  letter: '[A-Za-z\x{C0}-\x{52F}]'
  alphanumeric: '[A-Za-z0-9\x{C0}-\x{52F}]'
  mailbox: "(?:{{alphanumeric}}|_)(?:\\.?(?:{{alphanumeric}}|[_+-]|'[A-Za-z])){0,63}\\.?"
  domain: '{{alphanumeric}}(?:{{alphanumeric}}|[.-]){0,80}\.{{letter}}{2,24}'
  iban_character: " ?[A-Z0-9]"
  # A country fixes the length, so a word after a spaced IBAN is never taken for its last group.
  iban: "NO\\d\\d{{iban_character}}{11}\
    |BE\\d\\d{{iban_character}}{12}\
    |(?:DK|FI|FK|FO|GL|NL|SD)\\d\\d{{iban_character}}{14}\
    |(?:MK|SI)\\d\\d{{iban_character}}{15}\
    |(?:AT|BA|EE|KZ|LT|LU|MN|XK)\\d\\d{{iban_character}}{16}\
    |(?:CH|HR|LI|LV)\\d\\d{{iban_character}}{17}\
    |(?:BG|BH|CR|DE|GB|GE|IE|ME|RS|VA)\\d\\d{{iban_character}}{18}\
    |(?:AE|GI|IL|IQ|OM|SO|TL)\\d\\d{{iban_character}}{19}\
    |(?:AD|CZ|ES|MD|PK|RO|SA|SE|SK|TN|VG)\\d\\d{{iban_character}}{20}\
    |(?:LY|PT|ST)\\d\\d{{iban_character}}{21}\
    |(?:IS|TR)\\d\\d{{iban_character}}{22}\
    |(?:BI|DJ|FR|GR|IT|MC|MR|SM)\\d\\d{{iban_character}}{23}\
    |(?:AL|AZ|BY|CY|DO|GT|HN|HU|LB|NI|PL|SV)\\d\\d{{iban_character}}{24}\
    |(?:BR|EG|PS|QA|UA)\\d\\d{{iban_character}}{25}\
    |(?:JO|KW|MU|YE)\\d\\d{{iban_character}}{26}\
    |(?:MT|SC)\\d\\d{{iban_character}}{27}\
    |LC\\d\\d{{iban_character}}{28}\
    |RU\\d\\d{{iban_character}}{29}"
  # A form sends a blank as `+`.
  separator: '[ \x{A0}+-]'
  phone_label: "(?i:(?:tele|cell|mobile)?phone|mobile|tel|fax|whatsapp|msisdn|telefone?|tel[eé]fono|téléphone|celular)"
  # Words with other meanings, after which only digits in groups count.
  weak_phone_label: "(?i:call|dial|text|contact|reach|cell|sms)"
  phone_link: '(?i:s?(?:[ _-]?(?:number|num|no|nr))?\d?(?: me| us)?(?: is| at| on)?)[ \t"''\\:=#.>]{1,8}'
  phone_digit: '[ .()/\x{A0}-]{0,2}\d'

rules:
  - id: email
    description: An e-mail address.
    # An escape before the address is matched first, so that its letters do not become part of it.
    pattern: '(?:\\[bfnrt]|\\u[[:xdigit:]]{4}|%[0-7][[:xdigit:]])?({{mailbox}}@{{domain}})'
    capture: 1
    validator: email
    # OData writes an annotation of a property as `property@namespace.term`.
    allow: { patterns: ['(?i)\w+@(?:odata|org\.odata|microsoft\.(?:graph|dynamics))\.(?:\w+\.)*[a-z]{4,}'] }
    examples:
      - { in: "mail <a.b+c@mail.example>.", out: "mail <[REDACTED:email]>." }
      - { in: '"to:\njosé@bücher.example"', out: '"to:\n[REDACTED:email]"' }
      - { in: "?to=o'neil%40a.example&x", out: "?to=[REDACTED:email]&x" }
    counter_examples:
      - pkg@1.2.3
      - pkg@1.0.0-rc.final
      - logo@2x.png
      - "git@git.example:a/b"
      - root@localhost
      - getty@tty1.service
      - members@odata.nextLink

  - id: iban
    description: An IBAN of its country's length that passes mod 97, spaced or not.
    pattern: '(?i){{iban}}\b'
    word_start: true
    validator: iban
    examples:
      - { in: "BE68 5390 0754 7034 THEN", out: "[REDACTED:iban] THEN" }
      - GB82WEST12345698765432
    counter_examples: [GB83WEST12345698765432]

  - id: payment-card
    description: A card number of 14 to 16 digits with a known issuer's prefix that passes the Luhn check, unless it is named as an id.
    pattern: '(?:[2-6]\d{13,15}|[2-6]\d{3}(?:{{separator}}\d{4}){3}|3\d{3}{{separator}}\d{6}{{separator}}\d{4,5})\b'
    word_start: true
    validator: card-not-id
    examples:
      - { in: "4000 4111-1111-1111-1111 123", out: "4000 [REDACTED:payment-card] 123" }
      - 3782 822463 10005
    counter_examples: [4111 1111 1111 1112, "0.4111111111111111", blk_4111111111111111, "1735689600000"]

  - id: payment-card-other-length
    description: A card number of 13 or of 17 to 19 digits, on the same terms.
    # Apart from the rule above, so that a card of 16 digits is still found before its security code.
    pattern: '(?:[2-6]\d{16,18}|4\d{12}|[2-6]\d{3}(?:{{separator}}\d{4}){3}{{separator}}\d{1,3}|4\d{3}(?:{{separator}}\d{4}){2}{{separator}}\d|4\d{3}(?:{{separator}}\d{3}){3})\b'
    word_start: true
    validator: card-not-id
    examples: [6205 5000 0000 0000 004, paid with 6205500000000000004, "4222222222222", 4222 2222 2222 2]
    counter_examples: [id 6205500000000000004]

  - id: us-ssn
    description: A US social security number with its hyphens, or in any form after its name.
    pattern: '(\d{3}-\d\d-\d{4})(?:[^\w-]|-\D|-?\z)|(?i:ssn|social[ _-]?security(?:[ _-]?(?:number|no))?)(?: is)?[ \t"''\\:=#.]{1,8}(\d{3} ?\d\d ?\d{4})\b'
    capture: first
    word_start: true
    validator: ssn
    examples: [{ in: "(536-90-4399)", out: "([REDACTED:us-ssn])" }, '"ssn": "536904399"']
    counter_examples: [000-90-4399, 536-90-4399-1, part 7-536-90-4399, order 536904399]

  - id: phone-number
    description: A phone number in international form, with `+` and a country code.
    pattern: '\+[1-9](?:[ .()\x{A0}-]{0,2}\d){7,14}\b'
    word_start: true
    validator: phone-number
    examples:
      - { in: "call +1 (415) 555-0132.", out: "call [REDACTED:phone-number]." }
      - "+44 (0)20 7946 0958"
      - "To=%2B14155550132"
    counter_examples: ["+2024-01-15 10:30", "+3.14159265358", "10:00:00 +1000 20240115", "+10000000"]

  - id: north-american-phone-number
    description: A North American phone number, with its area code in brackets or with hyphens or dots between its groups.
    pattern: '((?:(?:00)?1[ .-]?)?(?:\([2-9]\d\d\)[ \x{A0}-]?\d{3}[ .-]|[2-9]\d\d[ -]\d{3}-|[2-9]\d\d\.\d{3}\.)\d{4}(?:x\d{1,5})?)(?:[^\w.-]|[.-]\D|[.-]?\z)'
    capture: 1
    word_start: true
    validator: whole-name
    replace: "[REDACTED:phone-number]"
    examples:
      - { in: "on (541) 555-0138.", out: "on [REDACTED:phone-number]." }
      - { in: "1-800-555-0199, 541.555.0138", out: "[REDACTED:phone-number], [REDACTED:phone-number]" }
    counter_examples: [541 555 0138, 100-200-3000, 7-541-555-0138, 541-555-0138-2, 541.555.0138.7]

  - id: labelled-phone-number
    description: A phone number in any national form, after a word such as `phone`, `tel` or `fax`.
    pattern: '(?:(?:\b[nrt]?|_){{phone_label}}|[a-z]{2}(?:Phone|Mobile|Fax)){{phone_link}}(\(?\d{{phone_digit}}{6,14})\b|\b{{weak_phone_label}}{{phone_link}}(\(?\d{2,5}\)?[ .-]\d{2,4}[ .-]\d{{phone_digit}}{1,7})\b'
    capture: first
    validator: national-phone-number
    replace: "[REDACTED:phone-number]"
    examples:
      - { in: "Phone: 07700 900 966, ok", out: "Phone: [REDACTED:phone-number], ok" }
      - '{"homePhone": "5415550138"}'
      - call me on 020 7946 0958
      - "Tel. (030) 901820"
    counter_examples: ["phone: 2027-01-02", "call 12345678", "hotel 12345678", "mobile 12.3456789", "iPhone 1234567"]

  - id: ipv6
    description: A global, unique local or link-local IPv6 address.
    pattern: '(?:[23][[:xdigit:]]{3}|[Ff][C-Ec-e][[:xdigit:]]{2})(?:(?:(?::[[:xdigit:]]{1,4}){7}|(?::[[:xdigit:]]{1,4}){0,5}:(?::[[:xdigit:]]{1,4}){1,6}(?:(?:\.\d{1,3}){3})?)\b|(?::[[:xdigit:]]{1,4}){1,6}::)'
    word_start: true
    validator: ipv6
    allow: { patterns: ['\d{4}::\d*'] }
    examples:
      - { in: "[2001:db8::8a2e:7334]:443", out: "[[REDACTED:ipv6]]:443" }
      - { in: "fe80::1%eth0", out: "[REDACTED:ipv6]%eth0" }
      - "2001:0db8:85a3:0000:0000:8a2e:0370:7334"
    counter_examples: ["04/Dec/2005:04:47:44", "::1", "rows[2000::2]", "std::face::add", "00:1a:2b:3c:4d:5e"]

  - id: ipv6-other-range
    description: Any other IPv6 address that opens with three long groups, as invented ones do. Short ones such as `::1` stay.
    pattern: '(?:[014-9A-Ea-e][[:xdigit:]]{3}|[Ff][0-9ABFabf][[:xdigit:]]{2})(?::[[:xdigit:]]{3,4}){2}(?:::?[[:xdigit:]]{1,4}){1,5}\b'
    word_start: true
    validator: ipv6
    examples: ["d5e7:7214:2b78::3906:85e6"]
    counter_examples: ["d5e7:7214:2b78:3906"]

  - id: ipv4
    description: An IPv4 address. Loopback, `0.0.0.0` and network masks name nobody, and stay. So does a version, where its line shows it to be one.
    pattern: '((?:[1-9]\d?|1[013-9]\d|12[0-689]|2[0-4]\d|25[0-4])\.\d{1,3}\.\d{1,3}\.\d{1,3})(?:[^[:alnum:].]|\.\D|\.?\z)'
    capture: 1
    word_start: true
    validator: ipv4-not-version
    examples: [{ in: "from 203.0.113.9:22,10.0.0.1.", out: "from [REDACTED:ipv4]:22,[REDACTED:ipv4]." }]
    counter_examples: [1.3.6.1.4.1, version 1.2.3.4, Chrome/120.0.0.0, 127.0.0.1, 10.0.19041.1]
