- id: scrubd
  name: scrubd
  description: Fails a commit that holds a secret, and says where it is.
  entry: scrubd filter --check
  language: node
  types: [text]
  # One process spreads the files over the cores by itself.
  require_serial: true
