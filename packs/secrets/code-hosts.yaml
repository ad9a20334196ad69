description: Tokens of code hosts, build services and code analysis. GitHub's are in kept-prefixes.yaml.

definitions:
  # A routable token ends in a version and a checksum, after dots.
  gitlab_body: '[\w-]{20,}(?:(?:\.\w{2})?\.\w{9,})?'

rules:
  - id: gitlab-personal-token
    description: GitLab personal, project or group access token.
    pattern: "glpat-{{gitlab_body}}"
    word_start: true
    examples: ["glpat-{{A51}}.01.{{L9}}"]
    counter_examples: ["glpat-example"]

  - id: gitlab-oauth-secret
    description: GitLab OAuth application secret.
    pattern: "gloas-{{gitlab_body}}"
    word_start: true
    examples: ["gloas-{{H64}}"]
    counter_examples: ["gloas-example"]

  - id: gitlab-deploy-token
    description: GitLab deploy token.
    pattern: "gldt-{{gitlab_body}}"
    word_start: true
    examples: ["gldt-{{A20}}"]
    counter_examples: ["gldt-example"]

  - id: gitlab-runner-token
    description: GitLab runner authentication or registration token.
    pattern: "(?:glrtr?-|GR1348941){{gitlab_body}}"
    word_start: true
    examples: ["glrt-t1_{{A20}}"]
    counter_examples: ["glrt-example"]

  - id: gitlab-job-token
    description: GitLab CI job token.
    pattern: "glcbt-{{gitlab_body}}{{dotted}}"
    word_start: true
    examples: ["glcbt-64_{{A20}}"]
    counter_examples: ["glcbt-example"]

  - id: gitlab-trigger-token
    description: GitLab pipeline trigger token.
    pattern: "glptt-{{gitlab_body}}"
    word_start: true
    examples: ["glptt-{{H40}}"]
    counter_examples: ["glptt-example"]

  - id: gitlab-feed-token
    description: GitLab feed token.
    pattern: "glft-{{gitlab_body}}"
    word_start: true
    examples: ["glft-{{A20}}"]
    counter_examples: ["glft-example"]

  - id: gitlab-mail-token
    description: GitLab incoming mail token.
    pattern: "glimt-{{gitlab_body}}"
    word_start: true
    examples: ["glimt-{{L25}}"]
    counter_examples: ["glimt-example"]

  - id: gitlab-agent-token
    description: GitLab agent for Kubernetes token.
    pattern: "glagent-{{gitlab_body}}"
    word_start: true
    examples: ["glagent-{{A50}}"]
    counter_examples: ["glagent-example"]

  - id: gitlab-scim-token
    description: GitLab SCIM token.
    pattern: "glsoat-{{gitlab_body}}"
    word_start: true
    examples: ["glsoat-{{A20}}"]
    counter_examples: ["glsoat-example"]

  - id: gitlab-feature-flag-token
    description: GitLab feature flags client token.
    pattern: "glffct-{{gitlab_body}}"
    word_start: true
    examples: ["glffct-{{A20}}"]
    counter_examples: ["glffct-example"]

  - id: atlassian-api-token
    description: "Atlassian API or access token: Jira, Confluence, Bitbucket."
    pattern: 'AT[AC]TT3[\w-]{30,}(?:=\w+)?'
    word_start: true
    examples: ["ATATT3xFfGF0{{A171}}={{H8}}"]
    counter_examples: ["ATATT3x..."]

  - id: bitbucket-app-password
    description: Bitbucket app password.
    pattern: 'ATBB[[:alnum:]]{28}\w*'
    word_start: true
    examples: ["ATBB{{A32}}"]
    counter_examples: ["ATBB_PASSWORD"]

  - id: bitbucket-server-token
    description: Bitbucket Data Center HTTP access token.
    pattern: "BBDC-{{base64}}{24,}{{padding}}"
    word_start: true
    examples: ["BBDC-{{A44}}"]
    counter_examples: ["BBDC-1234"]

  - id: sourcegraph-token
    description: Sourcegraph access token.
    pattern: 'sgp_(?:local_|[0-9a-f]{16}_)?[0-9a-f]{32}\w*'
    word_start: true
    examples: ["sgp_{{H16}}_{{H40}}"]
    counter_examples: ["sgp_example"]

  - id: circleci-token
    description: CircleCI personal or project token.
    pattern: 'CCI(?:PAT|PRJ)_\w{30,}'
    word_start: true
    examples: ["CCIPAT_{{A22}}_{{H40}}"]
    counter_examples: ["CCIPAT_TOKEN"]

  - id: buildkite-api-token
    description: Buildkite API access token.
    pattern: 'bk(?:ua|wi)_[\w-]{30,}{{dotted}}'
    word_start: true
    examples: ["bkua_{{H40}}"]
    counter_examples: ["bkua_example"]

  - id: buildkite-agent-token
    description: Buildkite agent, session or job token.
    pattern: 'bk(?:ct|ar|aa|aj)_(?:\w{1,12}\.)?[\w-]{30,}{{dotted}}'
    word_start: true
    examples: ["bkaa_{{A75}}"]
    counter_examples: ["bkct_example"]

  - id: harness-token
    description: Harness personal or service account token.
    pattern: '(?:pat|sat)\.[\w-]{22}\.[0-9a-f]{24}\.\w{20,}'
    word_start: true
    examples: ["pat.{{A22}}.{{H24}}.{{A20}}"]
    counter_examples: ["pat.match"]

  - id: sonar-token
    description: SonarQube user, project or global analysis token.
    pattern: 'sq[upa]_[0-9a-f]{32}\w*'
    word_start: true
    examples: ["squ_{{H40}}"]
    counter_examples: ["sqa_session"]

  - id: gitlab-workspace-token
    description: GitLab workspace token.
    pattern: "glwt-{{gitlab_body}}"
    word_start: true
    examples: ["glwt-{{A20}}"]
    counter_examples: ["glwt-example"]

  - id: buildkite-registry-token
    description: Buildkite package registry token.
    pattern: 'bkpt_(?:\w{1,12}\.)?[[:alnum:]]{8}[\w-]{22,}{{dotted}}'
    word_start: true
    validator: random
    examples: ["bkpt_{{A199}}"]
    counter_examples: ["bkpt_set_hardware_breakpoint_at_address"]

  - id: buildkite-portal-token
    description: Buildkite portal token or secret.
    pattern: 'bkp(?:at|s)_[\w-]{30,}{{dotted}}'
    word_start: true
    examples: ["bkpat_{{A54}}"]
    counter_examples: ["bkps_example"]

  - id: sonar-organization-token
    description: SonarQube Cloud scoped organization token.
    pattern: 'sqco_[[:alnum:]]{30}\w*'
    word_start: true
    examples: ["sqco_{{A59}}"]
    counter_examples: ["sqco_keys"]

  - id: bitrise-token
    description: Bitrise personal or workspace token.
    pattern: 'bit[pw]at_[\w-]{50,}'
    word_start: true
    examples: ["bitpat_{{A86}}_{{A6}}"]
    counter_examples: ["bitpat_or_nil"]

  - id: chromatic-token
    description: Chromatic project token.
    pattern: 'chpt_[0-9a-f]{15}\w*'
    word_start: true
    examples: ["chpt_{{H15}}"]
    counter_examples: ["chpt_params"]

  - id: mergify-key
    description: Mergify application key.
    pattern: 'mergify_application_key_[\w-]{36,}'
    word_start: true
    examples: ["mergify_application_key_{{A43}}"]
    counter_examples: ["mergify_application_key_name"]

  - id: snyk-token
    description: Snyk personal or service account token.
    pattern: 'snyk_[us]at\.\w{8}\.[\w-]{16,}{{dotted}}'
    word_start: true
    examples: ["snyk_uat.{{H8}}.{{A90}}.{{A86}}"]
    counter_examples: ["snyk_uat.12345678.payload"]

  - id: socket-token
    description: Socket API token.
    pattern: 'sktsec_[\w-]{30,}'
    word_start: true
    examples: ["sktsec_{{A44}}_api"]
    counter_examples: ["sktsec_example"]

  - id: aikido-secret
    description: Aikido client secret, or CI or runtime token.
    pattern: 'AIK_(?:SECRET|CI|RUNTIME)_[\w-]{30,}'
    word_start: true
    examples: ["AIK_SECRET_{{A64}}"]
    counter_examples: ["AIK_SECRET_KEY"]

  - id: jetbrains-token
    description: JetBrains YouTrack, Hub or Marketplace permanent token.
    pattern: 'perm[:-][[:alnum:]]{2,60}={0,2}\.[[:alnum:]]{4,60}={0,2}\.[[:alnum:]]{28}\w*'
    word_start: true
    examples: ["perm:{{A8}}.{{A7}}=.{{A30}}"]
    counter_examples: ["perm:read.user.profile"]

  - id: depot-token
    description: Depot project or organization token.
    pattern: 'depot_(?:project|org)_[0-9a-f]{40}\w*'
    word_start: true
    examples: ["depot_project_{{H64}}"]
    counter_examples: ["depot_project_id"]
