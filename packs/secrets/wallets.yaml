description: Private keys of wallets, where their text names them as such.

rules:
  - id: extended-private-key
    description: A BIP 32 extended private key.
    pattern: '(?:xprv|yprv|zprv|tprv)[[:alnum:]]{100}\w*'
    word_start: true
    examples: ["xprv9s{{A105}}"]
    counter_examples: ["xpub661"]

  - id: sui-private-key
    description: Sui private key.
    pattern: 'suiprivkey1[a-z0-9]{50}\w*'
    word_start: true
    examples: ["suiprivkey1{{L59}}"]
    counter_examples: ["suiprivkey1q..."]

  - id: aptos-private-key
    description: Aptos private key.
    pattern: '(?:ed25519|secp256k1)-priv-0x[[:xdigit:]]{60}\w*'
    word_start: true
    examples: ["ed25519-priv-0x{{H64}}"]
    counter_examples: ["ed25519-priv-0x..."]

  - id: nostr-private-key
    description: Nostr private key.
    pattern: 'nsec1[a-z0-9]{58}\w*'
    word_start: true
    examples: ["nsec1{{L58}}"]
    counter_examples: ["npub1{{L58}}"]
