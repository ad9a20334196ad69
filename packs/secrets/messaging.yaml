description: Tokens of chat, mail and social services.

rules:
  - id: slack-bot-token
    description: Slack bot token.
    pattern: '(?:xoxe\.)?xoxb-\d[\w-]{12,}'
    word_start: true
    examples: ["xoxb-{{N12}}-{{N13}}-{{A24}}"]
    counter_examples: ["xoxb-your-bot-token"]

  - id: slack-user-token
    description: Slack user, workspace or browser session token.
    pattern: '(?:xoxe\.)?xox[pacrso]-\d[\w-]{12,}'
    word_start: true
    examples: ["xoxp-{{N12}}-{{N12}}-{{N13}}-{{H32}}"]
    counter_examples: ["xoxp-your-user-token"]

  - id: slack-refresh-token
    description: Slack refresh token.
    pattern: 'xoxe-\d[\w-]{20,}'
    word_start: true
    examples: ["xoxe-1-{{A146}}"]
    counter_examples: ["xoxe-1-..."]

  - id: slack-app-token
    description: Slack app-level token.
    pattern: 'xapp-\d-[\w-]{20,}'
    word_start: true
    examples: ["xapp-1-{{U11}}-{{N13}}-{{H64}}"]
    counter_examples: ["xapp-status-applet"]

  - id: slack-session-cookie
    description: Slack browser session cookie.
    pattern: "xoxd-{{base64}}{24,}{{padding}}"
    word_start: true
    examples: ["xoxd-{{A40}}%2F{{A40}}%3D"]
    counter_examples: ["xoxd-example"]

  - id: discord-bot-token
    description: Discord bot or user token.
    # The account's number in base64, then a timestamp and a signature.
    pattern: '(?:M[Tjz]|N[DTjz]|O[DT])[AEIMQUYcgk][w-z0-5][MNO][DTjz][AEIMQUYcgk][w-z0-5][[:alnum:]]{15,20}\.[\w-]{6}\.[\w-]{27,}'
    word_start: true
    examples: ["MTA4NzY1{{A18}}.G{{A5}}.{{A38}}"]
    counter_examples: ["MTA4NzY1{{A18}}"]

  - id: telegram-bot-token
    description: Telegram bot token. Outside a URL, the bot's public id before it stays.
    pattern: '/bot(\d{5,12}:AA[\w-]{32,})|\d{5}:(AA[\w-]{32,})'
    capture: first
    examples: ["/bot{{N10}}:AA{{A33}}/getMe"]
    counter_examples: ["12345:AABB"]

  - id: twilio-api-key
    description: Twilio API key SID.
    pattern: 'SK[0-9a-f]{32}\w*'
    word_start: true
    examples: ["SK{{H32}}"]
    counter_examples: ["SK{{H8}}"]

  - id: sendgrid-key
    description: SendGrid API key.
    pattern: 'SG\.[\w-]{20,24}\.[\w-]{20,}'
    word_start: true
    examples: ["SG.{{A22}}.{{A43}}"]
    counter_examples: ["SG.example"]

  - id: mailgun-key
    description: Mailgun private API key.
    pattern: 'key-[0-9a-f]{32}\w*'
    word_start: true
    validator: whole-name
    examples: ["api:key-{{H32}}"]
    counter_examples: ["cache-key-{{H32}}"]

  - id: brevo-key
    description: Brevo API or SMTP key.
    pattern: 'x(?:key|smtp)sib-[0-9a-f]{32}[\w-]*'
    word_start: true
    examples: ["xkeysib-{{H64}}-{{A16}}"]
    counter_examples: ["xkeysib-example"]

  - id: resend-key
    description: Resend API key.
    pattern: 're_[[:alnum:]]{8}_[[:alnum:]]{24}\w*'
    word_start: true
    validator: random
    examples: ["re_{{A8}}_{{A24}}"]
    counter_examples: ["re_compiled_patternForMatchingHeaderNames"]

  - id: mailersend-token
    description: MailerSend API token.
    pattern: 'mlsn\.[0-9a-f]{40}\w*'
    word_start: true
    examples: ["mlsn.{{H64}}"]
    counter_examples: ["mlsn.example"]

  - id: matrix-token
    description: Matrix access or refresh token, as Synapse issues.
    pattern: 'sy[tr]_[[:alnum:]]{2,80}_[[:alpha:]]{20}_\w{6,}'
    word_start: true
    examples: ["syt_YWxpY2U_QmZtLwXcVbNrKdHyPaEs_{{A6}}"]
    counter_examples: ["syt_example"]

  - id: meta-access-token
    description: Facebook, Instagram or WhatsApp Graph API access token.
    pattern: '(?:EAA[A-Za-z]|IGQ[VW]|IGAA)[[:alnum:]]{100}[\w-]*'
    word_start: true
    validator: random
    examples: ["EAAG{{A180}}"]
    counter_examples: ["EAAGAAAA{{N100}}"]

  - id: slack-workflow-token
    description: Slack workflow token.
    pattern: 'xwfp-[\w-]{20,}'
    word_start: true
    examples: ["xwfp-{{N13}}-{{N13}}-{{N13}}-{{H32}}"]
    counter_examples: ["xwfp-111"]

  - id: onesignal-key
    description: OneSignal app or organization API key.
    pattern: 'os_v2_(?:app|org)_[[:alnum:]]{40}\w*'
    word_start: true
    examples: ["os_v2_app_{{L103}}"]
    counter_examples: ["os_v2_app_example"]

  - id: telnyx-key
    description: Telnyx API key.
    pattern: 'KEY[0-9A-F]{32}_\w{20,}'
    word_start: true
    examples: ["KEY01{{N30}}_{{A22}}"]
    counter_examples: ["KEY_NAME"]

  - id: matrix-auth-token
    description: Matrix Authentication Service access or refresh token.
    pattern: 'm[ac][tr]_[[:alnum:]]{30}_[[:alnum:]]{6}\w*'
    word_start: true
    examples: ["mct_{{A30}}_{{A6}}"]
    counter_examples: ["mat_transpose"]

  - id: intercom-token
    description: Intercom access token.
    pattern: "dG9rO[gi-nw-z2-5]{{base64}}{40,}{{padding}}"
    word_start: true
    examples: ["dG9rOj{{A53}}="]
    counter_examples: ["dG9rOjE..."]

  - id: pinterest-token
    description: Pinterest access or refresh token.
    pattern: 'pin(?:a_[A-Z0-9]{60}\w*|r[_.][\w-]{60,}{{dotted}})'
    word_start: true
    examples: ["pina_{{U96}}"]
    counter_examples: ["pina_lint_driver"]

  - id: linkedin-client-secret
    description: LinkedIn client secret.
    pattern: 'WPL_AP\d\.[[:alnum:]]{16}\.{{base64}}{6,}{{padding}}'
    word_start: true
    examples: ["WPL_AP1.{{A16}}.{{A6}}=="]
    counter_examples: ["WPL_AP1.xxx"]

  - id: vk-token
    description: VK access token.
    pattern: 'vk[12]\.a\.[\w-]{60,}'
    word_start: true
    examples: ["vk1.a.{{A214}}"]
    counter_examples: ["vk1.a.xxxxx"]

  - id: twitch-stream-key
    description: Twitch stream key.
    pattern: 'live_\d{6,12}_[[:alnum:]]{30}\w*'
    word_start: true
    examples: ["live_{{N9}}_{{A30}}"]
    counter_examples: ["live_20270102_backup"]

  - id: klaviyo-key
    description: Klaviyo private API key.
    pattern: 'pk_(?:[[:alnum:]]{6}_)?[0-9a-f]{34}\b'
    word_start: true
    examples: ["pk_{{H34}}"]
    counter_examples: ["pk_{{H32}}"]

  - id: roblox-cookie
    description: Roblox session cookie, after its warning.
    pattern: 'ROBUX-and-items\.\|_([\w.-]{60,})'
    capture: 1
    word_start: true
    examples: ["steal-your-ROBUX-and-items.|_{{U600}}"]
    counter_examples: ["steal-your-ROBUX-and-items.|_"]
