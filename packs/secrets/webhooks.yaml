description: Addresses that are themselves the credential. The host stays.

rules:
  - id: slack-webhook
    description: Slack incoming webhook, workflow or trigger.
    pattern: 'hooks\.slack(?:-gov)?\.com/(?:services|workflows|triggers)/([A-Z0-9]{8,14}(?:/\w+){2,})'
    capture: 1
    examples: ["https://hooks.slack.com/services/T{{U10}}/B{{U10}}/{{A24}}"]
    counter_examples: ["https://hooks.slack.com/services/YOUR/WEBHOOK/URL"]

  - id: discord-webhook
    description: Discord webhook.
    pattern: 'discord(?:app)?\.com/api(?:/v\d\d?)?/webhooks/\d{15,22}/([\w-]{20,})'
    capture: 1
    examples: ["https://discord.com/api/webhooks/{{N19}}/{{A68}}"]
    counter_examples: ["https://discord.com/api/webhooks/ID/TOKEN"]

  - id: teams-webhook
    description: Microsoft Teams incoming webhook.
    pattern: '/IncomingWebhook/([0-9a-f]{32}(?:/[\w-]+)*)'
    capture: 1
    examples:
      ["https://a.webhook.office.com/webhookb2/x/IncomingWebhook/{{H32}}/{{H8}}-{{H4}}-{{H4}}-{{H4}}-{{H12}}/V2{{A44}}"]
    counter_examples: ["/IncomingWebhook/setup"]

  - id: zapier-webhook
    description: Zapier catch hook.
    pattern: 'hooks\.zapier\.com/hooks/catch/(\d{1,12}/\w{5,})'
    capture: 1
    examples: ["https://hooks.zapier.com/hooks/catch/{{N7}}/{{L7}}/"]
    counter_examples: ["https://hooks.zapier.com/hooks/catch/ID/"]

  - id: ifttt-webhook
    description: IFTTT webhook key.
    pattern: '/with/key/([\w-]{20,})'
    capture: 1
    examples: ["https://maker.ifttt.com/trigger/door/with/key/{{A22}}"]
    counter_examples: ["https://maker.ifttt.com/trigger/door/with/key/KEY"]

  - id: feishu-webhook
    description: Feishu or Lark bot webhook.
    pattern: "/bot/v2/hook/({{uuid}})"
    capture: 1
    examples: ["https://open.feishu.cn/open-apis/bot/v2/hook/{{H8}}-{{H4}}-{{H4}}-{{H4}}-{{H12}}"]
    counter_examples: ["https://open.feishu.cn/open-apis/bot/v2/hook/xxxx"]

  - id: netlify-build-hook
    description: Netlify build hook.
    pattern: 'netlify\.com/build_hooks/([0-9a-f]{24}\w*)'
    capture: 1
    examples: ["https://api.netlify.com/build_hooks/{{H24}}"]
    counter_examples: ["https://api.netlify.com/build_hooks/ID"]

  - id: vercel-deploy-hook
    description: Vercel deploy hook.
    pattern: 'integrations/deploy/prj_\w{20,40}/(\w{8,})'
    capture: 1
    examples: ["https://api.vercel.com/v1/integrations/deploy/prj_{{A28}}/{{A10}}"]
    counter_examples: ["https://api.vercel.com/v1/integrations/deploy/"]

  - id: healthchecks-ping
    description: Healthchecks.io ping address.
    pattern: 'hc-ping\.com/({{uuid}})'
    capture: 1
    examples: ["https://hc-ping.com/{{H8}}-{{H4}}-{{H4}}-{{H4}}-{{H12}}"]
    counter_examples: ["https://hc-ping.com/your-uuid-here"]

  - id: infura-endpoint
    description: Infura endpoint key.
    pattern: '\.infura\.io(?:/ws)?/v3/([0-9a-f]{32}\w*)'
    capture: 1
    examples: ["https://mainnet.infura.io/v3/{{H32}}"]
    counter_examples: ["https://mainnet.infura.io/v3/YOUR-API-KEY"]

  - id: alchemy-endpoint
    description: Alchemy endpoint key.
    pattern: '\.alchemy(?:\.com|api\.io)/v2/([\w-]{21,})'
    capture: 1
    examples: ["https://eth-mainnet.g.alchemy.com/v2/{{A32}}"]
    counter_examples: ["https://eth-mainnet.g.alchemy.com/v2/demo"]
