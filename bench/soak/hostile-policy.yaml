# Rules that a user could write, each dear in its own way.
profiles:
  dense:
    use: [secrets]
    rules:
      - { id: number, pattern: "[0-9]+" }
      - { id: letter, pattern: "[a-z]" }
      - { id: pair, pattern: "[a-z0-9][a-z,]" }
  numbers:
    use: [secrets]
    rules:
      - { id: number, pattern: "[0-9]+" }
  dear:
    use: [secrets]
    rules:
      - { id: gap, pattern: "[a-f].{1000}[0-9]" }
  pseudonyms:
    use: [secrets]
    rules:
      - { id: word, pattern: "[a-z0-9]+", pseudonym: { key_env: PSEUDONYM_KEY } }
