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

  - id: seed-phrase
    description: The 12 or 24 words of a wallet's recovery phrase.
    pattern: '(?i:(?:seed|recovery|secret) (?:phrase|words)|mnemonic)(?: is)?[:=\s"'']+((?:[a-z]{3,8} ){11}(?:(?:[a-z]{3,8} ){12})?[a-z]{3,8})\b'
    capture: 1
    allow: { patterns: ["(?:.* )?(?:the|and|for|with|your|are|not|was|from)(?: .*)?"] }
    examples: ["My seed phrase is fig wren oak elm ash yew fir bay box lime plum pear, sadly"]
    counter_examples: ["a seed phrase gives anyone who has seen the words full control over your funds"]
