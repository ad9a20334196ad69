description: Keys and tokens of cloud and hosting providers.

rules:
  - id: aws-access-key-id
    description: AWS access key id, long-term or temporary.
    pattern: "(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}[[:alnum:]]*"
    word_start: true
    examples: ["AKIA{{U16}}"]
    counter_examples: ["ASIAPACIFIC"]

  - id: aws-secret-access-key
    description: AWS secret access key, where it directly follows its id. With a name, it is found as any credential is.
    pattern: '(?:AKIA|ASIA)[A-Z0-9]{16}[\s"'',:;|]{1,16}([A-Za-z0-9+/]{40}{{base64}}*)'
    capture: 1
    word_start: true
    examples: ["AKIA{{U16}},{{A20}}/{{A19}}"]
    counter_examples: ["AKIA..., {{A40}}"]

  - id: aws-session-token
    description: AWS STS session token.
    pattern: "(?:IQoJb3JpZ2lu|AgoJb3JpZ2lu|F[Qw]oGZXIvYXdz|FQoDYXdz|AQoDYXdz){{base64}}{20,}{{padding}}"
    word_start: true
    examples: ["IQoJb3JpZ2luX2Vj{{A90}}//+{{A200}}=="]
    counter_examples: ["IQoJb3JpZ2luX2Vj..."]

  - id: aws-bedrock-key
    description: Amazon Bedrock API key, long-term or short-term.
    pattern: "(?:ABSKQmVkcm9j|ABSK{{base64}}{80}|bedrock-api-key-(?:YmVkcm9j|[[:alnum:]]{20}))(?:{{base64}}|[_-]){20,}{{padding}}"
    word_start: true
    examples: ["ABSKQmVkcm9ja0FQSUtleS{{A100}}=", "bedrock-api-key-YmVkcm9jay5hbWF6b25hd3MuY29t{{A900}}=="]
    counter_examples: ["bedrock-api-key-rotation"]

  - id: aws-appsync-key
    description: AWS AppSync API key.
    pattern: 'da2-[a-z0-9]{26}\w*'
    word_start: true
    examples: ["da2-{{L26}}"]
    counter_examples: ["da2-example"]

  - id: amazon-mws-token
    description: Amazon Marketplace Web Service token.
    pattern: 'amzn\.mws\.{{uuid}}'
    word_start: true
    examples: ["amzn.mws.{{H8}}-{{H4}}-{{H4}}-{{H4}}-{{H12}}"]
    counter_examples: ["amzn.mws.client"]

  - id: amazon-oauth-token
    description: Login with Amazon access or refresh token.
    pattern: 'Atz[ar]\|[\w-]{20,}'
    word_start: true
    examples: ["Atzr|{{A300}}"]
    counter_examples: ["Atza|..."]

  - id: amazon-client-secret
    description: Login with Amazon client secret.
    pattern: 'amzn1\.oa2-cs\.v1\.\w{20,}'
    word_start: true
    examples: ["amzn1.oa2-cs.v1.{{H64}}"]
    counter_examples: ["amzn1.application-oa2-client.{{H32}}"]

  - id: google-api-key
    description: "Google API key: Cloud, Maps, Firebase, Gemini."
    pattern: 'AIza[\w-]{30,}'
    word_start: true
    examples: ["AIza{{A35}}"]
    counter_examples: ["AIzaSy..."]

  - id: google-access-token
    description: Google OAuth access token.
    pattern: 'ya29\.(?:[a-z]\.)?[\w-]{20,}{{dotted}}'
    word_start: true
    examples: ["ya29.c.{{A160}}"]
    counter_examples: ["ya29.example"]

  - id: google-refresh-token
    description: Google OAuth refresh token.
    pattern: '1//0[\w-]{40,}'
    word_start: true
    examples: ["1//0g{{A28}}-L9Ir{{A66}}"]
    counter_examples: ["1//0"]

  - id: google-client-secret
    description: Google OAuth client secret.
    pattern: 'GOCSPX-[\w-]{20,}'
    word_start: true
    examples: ["GOCSPX-{{A28}}"]
    counter_examples: ["GOCSPX-secret"]

  - id: firebase-messaging-key
    description: Firebase Cloud Messaging server key or device token, after its public id.
    pattern: 'APA91b[\w-]{100,}'
    word_start: true
    examples: ["APA91b{{A134}}"]
    counter_examples: ["APA91b..."]

  - id: azure-subscription-id
    description: The UUID after `/subscriptions/` in an Azure resource path.
    pattern: "(?i)/subscriptions/({{uuid}})"
    capture: 1
    examples:
      - in: "/SUBSCRIPTIONS/{{H8}}-{{H4}}-{{H4}}-{{H4}}-{{H12}}/resourceGroups"
        out: "/SUBSCRIPTIONS/[REDACTED:azure-subscription-id]/resourceGroups"
    counter_examples: ["/subscriptions/list", "/tenants/{{H8}}-{{H4}}-{{H4}}-{{H4}}-{{H12}}"]

  - id: azure-client-secret
    description: Microsoft Entra client secret, from its `8Q~` signature on. Holding back the three characters before it would delay every word of a stream.
    pattern: '(?:7Q~|8Q~)[\w~.-]{30}(?:[\w~.-]*[\w~-])?'
    examples: ["x 8Q~{{A20}}.~{{A12}}"]
    counter_examples: ["8Q~short"]

  - id: alibaba-access-key-id
    description: Alibaba Cloud access key id.
    pattern: 'LTAI[[:alnum:]]{12}\w*'
    word_start: true
    examples: ["LTAI5t{{A18}}"]
    counter_examples: ["LTAI5t"]

  - id: tencent-secret-id
    description: Tencent Cloud secret id.
    pattern: 'AKID[[:alnum:]]{32}[\w-]*'
    word_start: true
    examples: ["AKID{{A32}}"]
    counter_examples: ["AKIDEXAMPLE"]

  - id: yandex-api-key
    description: Yandex Cloud API key.
    pattern: 'AQVN[\w-]{35,}'
    word_start: true
    examples: ["AQVN{{A36}}"]
    counter_examples: ["AQVN1"]

  - id: yandex-iam-token
    description: Yandex Cloud IAM token.
    pattern: 't1\.9eu[\w-]{20,}{{padding}}\.[\w-]{80,}{{padding}}'
    word_start: true
    examples: ["t1.9eu{{A120}}.{{A86}}"]
    counter_examples: ["t1.user_id"]

  - id: digitalocean-token
    description: DigitalOcean personal, OAuth or refresh token.
    pattern: 'do[por]_v1_\w{20,}'
    word_start: true
    examples: ["dop_v1_{{H64}}"]
    counter_examples: ["dop_v1_example"]

  - id: scaleway-access-key
    description: Scaleway access key.
    pattern: "SCW[A-Z0-9]{17}[[:alnum:]]*"
    word_start: true
    examples: ["SCW{{U17}}"]
    counter_examples: ["SCW_DEFAULT_ORGANIZATION_ID"]

  - id: cloudflare-api-token
    description: Cloudflare user or account API token.
    pattern: 'cf[ua]t_[[:alnum:]]{30}[\w-]*'
    word_start: true
    examples: ["cfut_{{A40}}{{H8}}"]
    counter_examples: ["cfat_example"]

  - id: cloudflare-global-key
    description: Cloudflare global API key.
    pattern: 'cfk_[[:alnum:]]{30}[\w-]*'
    word_start: true
    examples: ["cfk_{{A40}}{{H8}}"]
    counter_examples: ["cfk_example"]

  - id: cloudflare-origin-ca-key
    description: Cloudflare Origin CA key.
    pattern: 'v1\.0-[0-9a-f]{24}-?[0-9a-f]{40}[\w-]*'
    word_start: true
    examples: ["v1.0-{{H24}}-{{H146}}"]
    counter_examples: ["v1.0-{{H40}}"]

  - id: akamai-token
    description: Akamai EdgeGrid client or access token.
    pattern: 'akab-[a-z0-9]{16}-[a-z0-9]{16}\w*'
    word_start: true
    examples: ["akab-{{L16}}-{{L16}}"]
    counter_examples: ["akab-client-token"]

  - id: heroku-token
    description: Heroku API token.
    pattern: 'HRKU-[\w-]{30,}'
    word_start: true
    examples: ["HRKU-AA{{A58}}"]
    counter_examples: ["HRKU-example"]

  - id: fly-token
    description: Fly.io macaroon, alone or in a list.
    pattern: "fm(?:1[ar]|2)_{{base64}}{24,}{{padding}}"
    word_start: true
    examples: ["fm2_{{A90}}+/{{A300}}=="]
    counter_examples: ["fm2_config"]

  - id: fly-personal-token
    description: Fly.io personal access token.
    pattern: 'fo1_[\w-]{40,}'
    word_start: true
    examples: ["fo1_{{A43}}"]
    counter_examples: ["fo1_example"]

  - id: netlify-token
    description: Netlify personal, CLI, OAuth, app or build token.
    pattern: 'nf[pcoub]_[[:alnum:]]{32}\w*'
    word_start: true
    examples: ["nfp_{{A36}}"]
    counter_examples: ["nfc_normalize_string_with_options_and_flags"]

  - id: vercel-token
    description: Vercel personal, integration, app or refresh token, or API key.
    pattern: 'vc[piark]_[[:alnum:]]{32}\w*'
    word_start: true
    examples: ["vcp_{{A56}}"]
    counter_examples: ["vcr_cassette_directory"]

  - id: vercel-blob-token
    description: Vercel Blob read-write token.
    pattern: 'vercel_blob_rw_[[:alnum:]]{12,32}_[[:alnum:]]{20}\w*'
    word_start: true
    examples: ["vercel_blob_rw_{{A16}}_{{A30}}"]
    counter_examples: ["vercel_blob_rw_token"]

  - id: render-api-key
    description: Render API key.
    pattern: 'rnd_[[:alnum:]]{28}\w*'
    word_start: true
    examples: ["rnd_{{A28}}"]
    counter_examples: ["rnd_seed"]

  - id: deno-deploy-token
    description: Deno Deploy personal or organization token.
    pattern: 'dd[po]_[[:alnum:]]{36}\w*'
    word_start: true
    examples: ["ddp_{{A36}}"]
    counter_examples: ["ddp_find_unused_parameters"]

  - id: gemini-key
    description: Google API key in its newer form, as Gemini and Vertex AI issue.
    pattern: 'AQ\.[\w-]{40,}'
    word_start: true
    examples: ["AQ.Ab8RN6{{A44}}"]
    counter_examples: ["AQ.Ab8RN6..."]

  - id: google-authorization-code
    description: Google OAuth authorization code.
    pattern: '4/0A[\w-]{60,}'
    word_start: true
    examples: ["4/0A{{A69}}"]
    counter_examples: ["4/0AX..."]

  - id: google-hmac-key-id
    description: Google Cloud Storage HMAC access id.
    pattern: 'GOOG1[A-Z0-9]{50}\w*'
    word_start: true
    examples: ["GOOG1E{{U55}}"]
    counter_examples: ["GOOG123"]

  - id: entra-refresh-token
    description: Microsoft Entra refresh token or authorization code.
    pattern: '(?:0\.A|1\.A)(?:[\w-]{20,99}\.[\w-]{40,}|[\w-]{100,}){{dotted}}'
    word_start: true
    examples: ["1.AXEA{{A50}}.AgAB{{A400}}"]
    counter_examples: ["1.Architecture"]

  - id: microsoft-account-token
    description: Refresh token of a personal Microsoft account.
    pattern: 'M\.[CR]\d{1,3}_[A-Z0-9]{3}\.[\w.!*-]{30,}[\w!*$-]\$?'
    word_start: true
    examples: ["M.C519_BAY.0.U.-C{{A90}}!{{A40}}*{{A200}}$$"]
    counter_examples: ["M.C519_BAY.2.U."]

  - id: yandex-oauth-token
    description: Yandex OAuth token.
    pattern: 'y[0-3]_[A_][\w-]{50,}'
    word_start: true
    examples: ["y0__x{{A56}}"]
    counter_examples: ["y0_offset"]

  - id: volcengine-access-key-id
    description: Volcengine access key id.
    pattern: 'AKLT[[:alnum:]]{40}\w*'
    word_start: true
    examples: ["AKLT{{A43}}"]
    counter_examples: ["AKLTModel"]

  - id: upcloud-token
    description: UpCloud API token.
    pattern: 'ucat_[0-9A-Z]{26}\w*'
    word_start: true
    examples: ["ucat_{{U26}}"]
    counter_examples: ["ucat_signup"]

  - id: tigris-secret-key
    description: Tigris secret access key.
    pattern: 'tsec_[\w+-]{60,}'
    word_start: true
    examples: ["tsec_{{A30}}+{{A39}}"]
    counter_examples: ["tsec_key"]

  - id: zuplo-key
    description: Zuplo API key.
    pattern: 'zpka_[[:alnum:]]{32}\w*'
    word_start: true
    examples: ["zpka_{{H32}}_{{H8}}"]
    counter_examples: ["zpka_example"]

  - id: kong-konnect-token
    description: Kong Konnect personal or system account token.
    pattern: '(?:kpat|spat)_[[:alnum:]]{40}\w*'
    word_start: true
    examples: ["kpat_{{A49}}"]
    counter_examples: ["spat_example"]

  - id: inngest-signing-key
    description: Inngest signing key.
    pattern: 'signkey-[a-z]{4,8}-[0-9a-f]{32}\w*'
    word_start: true
    examples: ["signkey-prod-{{H64}}"]
    counter_examples: ["signkey-prod-example"]

  - id: trigger-dev-key
    description: Trigger.dev personal token or secret key.
    pattern: 'tr_(?:pat|dev|stg|prod|preview)_(?:sk_)?[[:alnum:]]{20}\w*'
    word_start: true
    examples: ["tr_pat_{{L40}}"]
    counter_examples: ["tr_dev_example"]
