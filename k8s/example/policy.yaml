known_values:
  files: [/var/run/secrets/scrubd/known-values]

profiles:
  default:
    use: [secrets, platform]
    rules:
      - id: internal-host
        pattern: '[a-z0-9-]+\.lan\.example'
        replace: "[internal-ref]"
