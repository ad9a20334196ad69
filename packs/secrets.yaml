description: Credentials, known by their format or by their context.

# Token rules come before context rules, so that the more specific marker wins a tie.
include:
  - ./secrets/kept-prefixes.yaml
  - ./secrets/cloud.yaml
  - ./secrets/infrastructure.yaml
  - ./secrets/code-hosts.yaml
  - ./secrets/registries.yaml
  - ./secrets/ai.yaml
  - ./secrets/payments.yaml
  - ./secrets/messaging.yaml
  - ./secrets/webhooks.yaml
  - ./secrets/monitoring.yaml
  - ./secrets/databases.yaml
  - ./secrets/workplace.yaml
  - ./secrets/identity.yaml
  - ./secrets/devices.yaml
  - ./secrets/wallets.yaml
  - ./secrets/signature-last.yaml
  - ./secrets/private-keys.yaml
  - ./secrets/signed-tokens.yaml
  - ./secrets/password-hashes.yaml
  - ./secrets/http.yaml
  - ./secrets/connections.yaml
  - ./secrets/commands.yaml
  - ./secrets/assignments.yaml

# In JSON, any value under these is hidden. Names with other uses, such as a lone `token`, are not listed: the rules in
# assignments.yaml judge their values.
sensitive_keys:
  credential:
    - password
    - passwd
    - passphrase
    - password_confirmation
    - secret
    - secret_key
    - secret_key_base
    - access_key
    - api_key
    - private_key
    - signing_key
    - encryption_key
    - master_key
    - account_key
    - shared_key
    - access_token
    - refresh_token
    - auth_token
    - api_token
    - bearer_token
    - session_token
    - security_token
    - private_token
    - secret_token
    - cookie
  bearer-token: [authorization, x_api_key]

definitions:
  uuid: "[[:xdigit:]]{8}(?:-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}"
  base64: "[A-Za-z0-9+/]"
  padding: "={0,2}"
  slash: '\\?/'
  dotted: '(?:\.[\w-]{8,})*'

  # Values. None takes a closing quote or half an escape, and none needs its closing quote, so a clipped one is hidden.
  quote: '\\*["''`]'
  in_double_quotes: '[^"\\\r\n]|\\[^\r\n]'
  # Inside a JSON string, where `\"` closes the value and `\\\"` is a quote within it.
  in_escaped_quotes: '[^"\\\r\n]|\\[^"\\nr\r\n]|\\\\(?:[^"\\\r\n]|\\[^\r\n])'
  # A double quote here may close a JSON string around the whole text, unless what follows it rules that out.
  in_single_quotes: '[^''"\\\r\n]|\\[^\r\n]|''''|''\\''''|"[^\s''"\\,:}\]]'
  in_any_quotes: '[^"''`\\\r\n]'
  quoted: '"({{in_double_quotes}}+)|\\"({{in_escaped_quotes}}+)|\\?''({{in_single_quotes}}+)|\\{3,}"({{in_any_quotes}}+)'
  # A written line break ends an unquoted value, and other escapes are part of it.
  escape: '(?:\\\\)*\\[^nrt"''\s\\]|(?:\\\\)+[^"''\s\\]'
  bare_character: '[^\x00-\x20"''`\\&;,<>)\]}]|{{escape}}'
  shell_word: '(?:[^\x00-\x20"''`\\<]|<[^\x00-\x20"''`\\</]|{{escape}})*(?:[^\x00-\x20"''`\\;,)<]|{{escape}})'
  argument: "{{quoted}}|({{shell_word}})"
  assign: '{{quote}}?(?:\]|%5[Dd]|\*\*)?[ \t]*(?::\*\* |:=|=>| -> | <- |[:=])[ \t]*'
  # Between two strings of a list, which a formatter may have put on separate lines.
  comma: '{{quote}},(?:[ \t]|{{line_break}})*'
  # What debug output puts before a string in Rust, Python, Go and PHP.
  wrapper: '(?:Some|String|Secret(?:Str|String)?)\(|\[\]string\{|\(string\) \(len=\d+\) |\s*string\(\d+\) '
  line_break: '\r?\n|(?:\\r)?\\n'
