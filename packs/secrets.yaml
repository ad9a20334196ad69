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
  - ./secrets/protocols.yaml
  - ./secrets/calls.yaml
  - ./secrets/commands.yaml
  - ./secrets/assignments.yaml
  - ./secrets/structures.yaml
  - ./secrets/words.yaml

# In JSON, any value under these is hidden. The lists in words.yaml make more names sensitive, whose values are judged.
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

  # For the few credentials that a pattern finds by their context. In a JSON string, a backslash ends them.
  # A nested quote is CSV's `""`, or the shell's `'\''` or `'"'"'`.
  nested_quote: '""\b|''\\''''|''"''"'''
  quote: '{{nested_quote}}|\b""|\\*["''`]'
  assign: '{{quote}}?[ \t]*(?:=>|[:=])[ \t]*'
  quoted: '(?:{{nested_quote}}|\\*["''])((?:[^"''\\\r\n]|'''')+)'
  line_break: '\r?\n|(?:\\+r)?\\+n'
  shell_word: '(?:[^\x00-\x20"''`\\<]|\\[^nrt"''\s\\])*[^\x00-\x20"''`\\;,)<]'
  argument: "{{quoted}}|({{shell_word}})"
