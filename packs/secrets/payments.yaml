description: Keys of payment, shop and shipping services. Publishable keys stay.

rules:
  - id: stripe-secret-key
    description: Stripe secret key. Clerk, Paystack and WorkOS use the same prefixes.
    pattern: 'sk_(?:org_)?(?:live|test|prod)_[[:alnum:]]{10}\w*'
    word_start: true
    examples: ["sk_live_{{A99}}"]
    counter_examples: ["pk_live_{{A24}}"]

  - id: stripe-restricted-key
    description: Stripe restricted key.
    pattern: 'rk_(?:live|test|prod)_[[:alnum:]]{10}\w*'
    word_start: true
    examples: ["rk_live_{{A99}}", "rk_prod_{{A24}}"]
    counter_examples: ["rk_live_example"]

  - id: webhook-signing-secret
    description: Webhook signing secret of Stripe, Svix and Standard Webhooks.
    pattern: "whsec_{{base64}}{24,}{{padding}}"
    word_start: true
    examples: ["whsec_{{A20}}+/{{A10}}"]
    counter_examples: ["whsec_example"]

  - id: square-access-token
    description: Square access token.
    pattern: 'sq0at[pb]-[\w-]{20,}'
    word_start: true
    examples: ["sq0atp-{{A22}}"]
    counter_examples: ["sq0idp-{{A22}}"]

  - id: square-oauth-token
    description: Square OAuth access token.
    pattern: 'EAAA[El][\w-]{59,}'
    word_start: true
    validator: random
    examples: ["EAAAl{{A59}}"]
    counter_examples: ["EAAAE{{N9}}AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA"]

  - id: square-client-secret
    description: Square application secret.
    pattern: 'sq0cs[pb]-[\w-]{30,}'
    word_start: true
    examples: ["sq0csp-{{A43}}"]
    counter_examples: ["sq0csp-example"]

  - id: paypal-access-token
    description: PayPal OAuth access token.
    pattern: 'A2[13]AA[\w-]{80,}'
    word_start: true
    examples: ["A21AA{{A92}}"]
    counter_examples: ["A21AA..."]

  - id: braintree-access-token
    description: Braintree access token.
    pattern: 'access_token\$(?:production|sandbox)\$\w{16}\$\w{20,}'
    word_start: true
    examples: ["access_token$production${{L16}}${{H32}}"]
    counter_examples: ["access_token$production$id"]

  - id: plaid-access-token
    description: Plaid access token.
    pattern: "access-(?:production|development|sandbox)-{{uuid}}"
    word_start: true
    examples: ["access-production-{{H8}}-{{H4}}-{{H4}}-{{H4}}-{{H12}}"]
    counter_examples: ["access-production-logs"]

  - id: paddle-api-key
    description: Paddle API key.
    pattern: 'pdl_(?:live|sdbx)_apikey_\w{30,}'
    word_start: true
    examples: ["pdl_live_apikey_{{L26}}_{{A22}}_{{A3}}"]
    counter_examples: ["pdl_live_apikey_01jkdpbhaz****"]

  - id: paddle-webhook-secret
    description: Paddle notification secret.
    pattern: "pdl_ntfset_[a-z0-9]{26}_{{base64}}{20,}{{padding}}"
    word_start: true
    examples: ["pdl_ntfset_{{L26}}_{{A32}}"]
    counter_examples: ["ntfset_{{L26}}"]

  - id: polar-token
    description: Polar organization or personal access token.
    pattern: 'polar_[op]at_[\w-]{30,}'
    word_start: true
    examples: ["polar_oat_{{A43}}"]
    counter_examples: ["polar_oat_example"]

  - id: flutterwave-secret-key
    description: Flutterwave secret key.
    pattern: 'FLWSECK(?:_TEST)?-?[[:alnum:]]{12}[\w-]*'
    word_start: true
    examples: ["FLWSECK_TEST-{{H32}}-X"]
    counter_examples: ["FLWPUBK_TEST-{{H32}}-X"]

  - id: mercado-pago-token
    description: Mercado Pago access token.
    pattern: 'APP_USR-\d{10,20}-\d{6}-[0-9a-f]{32}[\w-]*'
    word_start: true
    examples: ["APP_USR-{{N16}}-{{N6}}-{{H32}}-{{N9}}"]
    counter_examples: ["APP_USR-{{H8}}-{{H4}}-{{H4}}-{{H4}}-{{H12}}"]

  - id: midtrans-server-key
    description: Midtrans server key.
    pattern: '(?:SB-)?Mid-server-[\w-]{20,}'
    word_start: true
    examples: ["SB-Mid-server-{{A24}}"]
    counter_examples: ["SB-Mid-client-{{A16}}"]

  - id: xendit-secret-key
    description: Xendit secret key.
    pattern: "xnd_(?:production|development)_{{base64}}{24,}{{padding}}"
    word_start: true
    examples: ["xnd_production_{{A63}}"]
    counter_examples: ["xnd_public_production_{{A63}}"]

  - id: checkout-secret-key
    description: Checkout.com sandbox secret key.
    pattern: 'sk_sbox_[a-z0-9]{20}\w*'
    word_start: true
    examples: ["sk_sbox_{{L27}}"]
    counter_examples: ["pk_sbox_{{L27}}"]

  - id: shopify-access-token
    description: Shopify admin, custom app or private app access token.
    pattern: 'shp(?:at|ca|pa|ua)_[[:xdigit:]]{24}\w*'
    word_start: true
    examples: ["shpat_{{H32}}"]
    counter_examples: ["shpat_example"]

  - id: shopify-shared-secret
    description: Shopify app shared secret.
    pattern: 'shpss_[[:xdigit:]]{24}\w*'
    word_start: true
    examples: ["shpss_{{H32}}"]
    counter_examples: ["shpss_example"]

  - id: woocommerce-secret
    description: WooCommerce consumer secret.
    pattern: 'cs_[0-9a-f]{40}\w*'
    word_start: true
    examples: ["cs_{{H40}}"]
    counter_examples: ["cs_test_{{A58}}"]

  - id: shippo-token
    description: Shippo API token.
    pattern: 'shippo_(?:live|test)_[[:xdigit:]]{32}\w*'
    word_start: true
    examples: ["shippo_live_{{H40}}"]
    counter_examples: ["shippo_test_token"]

  - id: easypost-key
    description: EasyPost API key.
    pattern: 'EZ[AT]K[[:alnum:]]{50}\w*'
    word_start: true
    examples: ["EZAK{{H32}}{{A22}}"]
    counter_examples: ["EZAK123"]

  - id: duffel-token
    description: Duffel access token.
    pattern: 'duffel_(?:live|test)_[\w-]{36,}'
    word_start: true
    examples: ["duffel_live_{{A43}}"]
    counter_examples: ["duffel_test_token"]

  - id: stripe-client-secret
    description: Client secret of a Stripe payment, setup or checkout session.
    pattern: '(?:pi|seti|cs_(?:live|test))_[[:alnum:]]{14,80}_secret_[[:alnum:]]{16}\w*'
    word_start: true
    examples: ["pi_{{A24}}_secret_{{A25}}"]
    counter_examples: ["pi_{{A24}}"]

  - id: stripe-ephemeral-key
    description: Stripe ephemeral key.
    pattern: 'ek_(?:live|test)_[[:alnum:]]{20}[\w-]*'
    word_start: true
    examples: ["ek_live_{{A90}}"]
    counter_examples: ["ek_test_example"]

  - id: shopify-theme-token
    description: Shopify Theme Access password.
    pattern: 'shptka_[[:xdigit:]]{24}\w*'
    word_start: true
    examples: ["shptka_{{H32}}"]
    counter_examples: ["shptka_example"]

  - id: shopify-refresh-token
    description: Shopify refresh token.
    pattern: 'shprt_[[:xdigit:]]{24}\w*'
    word_start: true
    examples: ["shprt_{{H32}}"]
    counter_examples: ["shprt_example"]

  - id: shopify-partner-token
    description: Shopify Partner API token.
    pattern: 'prtapi_[[:xdigit:]]{24}\w*'
    word_start: true
    examples: ["prtapi_{{H32}}"]
    counter_examples: ["prtapi_test"]

  - id: mercury-token
    description: Mercury API token.
    pattern: 'mercury_(?:production|sandbox)_[a-z]{3}_[[:alnum:]]{30}\w*'
    word_start: true
    examples: ["mercury_production_wma_{{A45}}_yrucrem"]
    counter_examples: ["mercury_production_api_token"]

  - id: asaas-key
    description: Asaas API key.
    pattern: "aact_(?:prod_|hmlg_)?{{base64}}{40,}{{padding}}"
    word_start: true
    examples: ["$aact_prod_{{A150}}"]
    counter_examples: ["$aact_hmlg_..."]

  - id: ramp-client-secret
    description: Ramp client secret.
    pattern: 'ramp_sec_[[:alnum:]]{40}\w*'
    word_start: true
    examples: ["ramp_sec_{{A48}}"]
    counter_examples: ["ramp_sec_per_week"]

  - id: klarna-key
    description: Klarna API key.
    pattern: "klarna_(?:live|test)_api_{{base64}}{30,}{{padding}}"
    word_start: true
    examples: ["klarna_live_api_{{A150}}="]
    counter_examples: ["klarna_live_api_key"]

  - id: omise-secret-key
    description: Omise secret key.
    pattern: 'skey_(?:test_)?[56][a-z0-9]{18}\w*'
    word_start: true
    examples: ["skey_test_5{{L18}}"]
    counter_examples: ["skey_test_REPLACE_ME"]

  - id: creem-key
    description: Creem API key.
    pattern: 'creem_(?:test_)?[[:alnum:]]{20}\w*'
    word_start: true
    examples: ["creem_test_{{A22}}"]
    counter_examples: ["creem_test_mode"]

  - id: circle-key
    description: Circle API key.
    pattern: '(?:TEST|LIVE)_API_KEY:([0-9a-f]{32}:\w{20,})'
    capture: 1
    word_start: true
    examples: ["TEST_API_KEY:{{H32}}:{{H32}}"]
    counter_examples: ["TEST_API_KEY:..."]

  - id: ebay-token
    description: eBay OAuth token.
    pattern: 'v\^1\.1#i\^1#(?:[A-Za-z]\^\d#){2,6}t\^{{base64}}{20,}{{padding}}'
    word_start: true
    examples: ["v^1.1#i^1#f^0#I^3#r^0#p^3#t^H4sI{{A90}}/{{A300}}=="]
    counter_examples: ["v^1.1#i^1#..."]
