description: Keys of model providers and their tooling. Those that open with `sk-` are in kept-prefixes.yaml.

rules:
  - id: hugging-face-token
    description: Hugging Face user or organization token.
    pattern: '(?:hf_|api_org_)[[:alnum:]]{32}\w*'
    word_start: true
    examples: ["hf_{{A34}}"]
    counter_examples: ["hf_hub_download"]

  - id: groq-key
    description: Groq API key.
    pattern: 'gsk_[[:alnum:]]{40}\w*'
    word_start: true
    examples: ["gsk_{{A52}}"]
    counter_examples: ["gsk_render_node_draw"]

  - id: xai-key
    description: xAI API key.
    pattern: 'xai-(?:token-)?[[:alnum:]]{40}\w*'
    word_start: true
    examples: ["xai-{{A80}}"]
    counter_examples: ["xai-sdk"]

  - id: replicate-token
    description: Replicate API token.
    pattern: 'r8_[[:alnum:]]{32}\w*'
    word_start: true
    examples: ["r8_{{A37}}"]
    counter_examples: ["r8_unorm"]

  - id: perplexity-key
    description: Perplexity API key.
    pattern: 'pplx-[[:alnum:]]{40}\w*'
    word_start: true
    examples: ["pplx-{{A48}}"]
    counter_examples: ["pplx-70b-online"]

  - id: nvidia-key
    description: NVIDIA API key.
    pattern: 'nvapi-[\w-]{40,}'
    word_start: true
    examples: ["nvapi-{{A64}}"]
    counter_examples: ["nvapi-example"]

  - id: cerebras-key
    description: Cerebras API key.
    pattern: 'csk-[a-z0-9]{40}\w*'
    word_start: true
    examples: ["csk-{{L48}}"]
    counter_examples: ["csk-example"]

  - id: fireworks-key
    description: Fireworks AI key.
    pattern: 'fw_[[:alnum:]]{22}\w*'
    word_start: true
    validator: random
    examples: ["fw_{{A24}}"]
    counter_examples: ["fw_updateConfigurationFromServer"]

  - id: together-key
    description: Together AI key.
    pattern: 'tgp_v1_[\w-]{30,}'
    word_start: true
    examples: ["tgp_v1_{{A43}}"]
    counter_examples: ["tgp_v1_example"]

  - id: anyscale-key
    description: Anyscale Endpoints key.
    pattern: 'esecret_[a-z0-9]{24}\w*'
    word_start: true
    examples: ["esecret_{{L26}}"]
    counter_examples: ["esecret_example"]

  - id: elevenlabs-key
    description: ElevenLabs API key.
    pattern: 'sk_[0-9a-f]{40}\w*'
    word_start: true
    examples: ["sk_{{H48}}"]
    counter_examples: ["sk_buff"]

  - id: langsmith-key
    description: LangSmith personal or service key.
    pattern: 'lsv2_(?:pt|sk)_[0-9a-f]{24}\w*'
    word_start: true
    examples: ["lsv2_pt_{{H32}}_{{H10}}"]
    counter_examples: ["lsv2_pt_example"]

  - id: llamacloud-key
    description: LlamaCloud API key.
    pattern: 'llx-[[:alnum:]]{40}\w*'
    word_start: true
    examples: ["llx-{{A48}}"]
    counter_examples: ["llx-example"]

  - id: pinecone-key
    description: Pinecone API key.
    pattern: 'pcsk_\w{40,}'
    word_start: true
    examples: ["pcsk_{{A6}}_{{A63}}"]
    counter_examples: ["pcsk_example"]

  - id: tavily-key
    description: Tavily API key.
    pattern: 'tvly-(?:dev-|prod-)?[[:alnum:]][[:alnum:]-]{27}[\w-]*'
    word_start: true
    examples: ["tvly-dev-{{A32}}"]
    counter_examples: ["tvly-YOUR_API_KEY"]

  - id: firecrawl-key
    description: Firecrawl API key.
    pattern: 'fc-[0-9a-f]{32}\w*'
    word_start: true
    examples: ["fc-{{H32}}"]
    counter_examples: ["fc-cache"]

  - id: jina-key
    description: Jina AI key.
    pattern: 'jina_[0-9a-f]{32}[\w-]*'
    word_start: true
    examples: ["jina_{{H32}}{{A28}}"]
    counter_examples: ["jina_embeddings_v3"]

  - id: wandb-key
    description: Weights & Biases API key.
    pattern: 'wandb_v1_[\w-]{40,}'
    word_start: true
    examples: ["wandb_v1_{{A77}}"]
    counter_examples: ["wandb_v1_example"]

  - id: e2b-key
    description: E2B API key.
    pattern: 'e2b_[0-9a-f]{32}\w*'
    word_start: true
    examples: ["e2b_{{H40}}"]
    counter_examples: ["e2b_code_interpreter"]

  - id: runpod-key
    description: RunPod API key.
    pattern: 'rpa_[[:alnum:]]{40}\w*'
    word_start: true
    examples: ["rpa_{{U40}}{{L6}}"]
    counter_examples: ["rpa_framework"]

  - id: apify-token
    description: Apify API token.
    pattern: 'apify_api_[[:alnum:]]{30}\w*'
    word_start: true
    examples: ["apify_api_{{A36}}"]
    counter_examples: ["apify_api_token"]

  - id: hugging-face-oauth-token
    description: Hugging Face OAuth or Spaces token.
    pattern: 'hf_(?:oauth|jwt)_(?:eyJ[\w-]{8}|[[:alnum:]]{24})[\w-]*{{dotted}}'
    word_start: true
    examples: ["hf_oauth_eyJ{{A40}}.eyJ{{A90}}.{{A86}}"]
    counter_examples: ["hf_oauth_expiration_minutes"]

  - id: cartesia-key
    description: Cartesia API or admin key.
    pattern: 'sk_car_(?:admin_)?[[:alnum:]]{20}\w*'
    word_start: true
    examples: ["sk_car_{{A22}}"]
    counter_examples: ["sk_car_your_key_here"]

  - id: browserbase-key
    description: Browserbase API key.
    pattern: 'bb_(?:live|test)_[\w-]{27,}'
    word_start: true
    examples: ["bb_live_{{A27}}"]
    counter_examples: ["bb_live_target_suite"]

  - id: context7-key
    description: Context7 API key.
    pattern: 'ctx7sk-[\w-]{30,}'
    word_start: true
    examples: ["ctx7sk-{{H8}}-{{H4}}-{{H4}}-{{H4}}-{{H12}}"]
    counter_examples: ["ctx7sk-example"]

  - id: cursor-key
    description: Cursor API key.
    pattern: 'crsr_[[:alnum:]]{40}\w*'
    word_start: true
    examples: ["crsr_{{H64}}"]
    counter_examples: ["crsr_position"]

  - id: kaggle-token
    description: Kaggle API token.
    pattern: 'KGAT_[[:alnum:]]{30}\w*'
    word_start: true
    examples: ["KGAT_{{H32}}"]
    counter_examples: ["KGAT_TOKEN"]

  - id: baidu-qianfan-key
    description: Baidu Qianfan API key.
    pattern: 'bce-v3/ALTAK[\w-]{16,40}/\w{20,}'
    word_start: true
    examples: ["bce-v3/ALTAK-{{A21}}/{{H40}}"]
    counter_examples: ["bce-v3/ALTAK-xxx"]

  - id: voiceflow-key
    description: Voiceflow API key.
    pattern: 'VF\.(?:DM\.|WS\.)?[0-9a-f]{24}\.\w{12,}'
    word_start: true
    examples: ["VF.DM.{{H24}}.{{A16}}"]
    counter_examples: ["VF.DM.xxxx"]

  - id: turbopuffer-key
    description: turbopuffer API key.
    pattern: 'tpuf_[[:alnum:]]{30}\w*'
    word_start: true
    examples: ["tpuf_{{A32}}"]
    counter_examples: ["tpuf_namespace"]

  - id: amp-key
    description: Amp API key.
    pattern: 'sgamp_(?:user|sa)_\w{40,}'
    word_start: true
    examples: ["sgamp_user_{{U26}}_{{H64}}"]
    counter_examples: ["sgamp_user_test"]

  - id: devin-key
    description: Devin personal API key.
    pattern: "apk_user_{{base64}}{40,}{{padding}}"
    word_start: true
    examples: ["apk_user_{{A120}}=="]
    counter_examples: ["apk_user_name"]

  - id: daytona-key
    description: Daytona API key.
    pattern: 'dtn_[0-9a-f]{40}\w*'
    word_start: true
    examples: ["dtn_{{H64}}"]
    counter_examples: ["dtn_first_kernel"]

  - id: scrapegraph-key
    description: ScrapeGraphAI key.
    pattern: "sgai-{{uuid}}"
    word_start: true
    examples: ["sgai-{{H8}}-{{H4}}-{{H4}}-{{H4}}-{{H12}}"]
    counter_examples: ["sgai-allowed-layouts"]

  - id: scrapfly-key
    description: Scrapfly API key.
    pattern: 'scp-(?:live|test)-[0-9a-f]{32}\w*'
    word_start: true
    examples: ["scp-live-{{H32}}"]
    counter_examples: ["scp-live-backup"]

  - id: apify-proxy-password
    description: Apify proxy password or console token.
    pattern: 'apify_(?:proxy|ui)_[[:alnum:]]{30}\w*'
    word_start: true
    examples: ["apify_proxy_{{A36}}"]
    counter_examples: ["apify_proxy_password"]

  - id: chutes-key
    description: Chutes API key.
    pattern: 'cpk_[0-9a-f]{32}\.[0-9a-f]{32}\.\w{20,}'
    word_start: true
    examples: ["cpk_{{H32}}.{{H32}}.{{A32}}"]
    counter_examples: ["cpk_example"]
