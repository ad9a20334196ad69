# The same as the built-in default profile. The other built-in profiles serve too.
profiles:
  default:
    use: [secrets, platform]
