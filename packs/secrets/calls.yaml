description: Passwords and keys among the arguments of well-known functions.

definitions:
  # The functions, by which of their arguments is the secret.
  takes_first: 'Fernet|hmac\.new|password_hash|SecretKeySpec|SecurityKey\([\w.]+|= crypt'
  joins_network: 'WiFi\.(?:begin|softAP)|(?:wlan|sta_if|wifi)\.connect'
  signs_data: 'jwt\.(?:sign|verify|encode|decode)|(?i:(?:pgp_sym_|aes[_.])(?:en|de)crypt)|createHmac|HmacSHA256'
  logs_in: 'simple_bind_s|BasicAuth|basic_auth|(?:AuthTokens|auth|Credentials)\.basic|PlainCredentials|PasswordAuthentication|oci_connect'
  takes_second: '{{joins_network}}|{{signs_data}}|{{logs_in}}|[Ss]tore\.load|X509Certificate2'
  opens_database: "mysqli?_connect|new (?:mysqli|PDO|Sequelize)|getConnection|DBI->connect|odbc_connect"
  takes_third: "{{opens_database}}|create_(?:super)?user|ldap_bind|ftp_login|imap_open|PlainAuth|WithEmailAndPassword|hash_hmac|openssl_(?:en|de)crypt"
  # Any other argument, and the comma after it.
  passed: '(?:"[^"\r\n]*"|''[^''\r\n]*''|\([^()\r\n]*\)|\{[^{}\r\n]*\}|[^,"''(){}\r\n])+,\s*'

rules:
  - id: call-password
    description: A string in the place where a well-known function takes a password or a key.
    pattern: '(?:{{takes_first}}\(\s*|{{takes_second}}\(\s*{{passed}}|{{takes_third}}\(\s*{{passed}}{{passed}})b?{{quoted}}'
    capture: first
    validator: literal
    # Ansible's `password_hash` takes the name of an algorithm.
    allow: { patterns: ['sha\d+|md5|bcrypt'] }
    examples:
      - in: 'mysqli_connect($host, "bob", "wren", "shop")'
        out: 'mysqli_connect($host, "bob", "[REDACTED:call-password]", "shop")'
      - "jwt.sign({ id: 1, role: 2 }, 'red fig')"
      - 'hmac.new(b"wren", body)'
    counter_examples: ['mysqli_connect($host, "bob", $password, "shop")']
