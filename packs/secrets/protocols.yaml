description: Passwords that only the syntax of one protocol or program marks.

definitions:
  # A line break, as it is or in a string, and any prefix after it.
  next_line: '{{line_break}}(?:[^\\\r\n]{0,80} )?'
  irc: '(?i:nickserv :?identify) (?:\S+ )?({{shell_word}})'
  imap: '\d LOGIN \S+@\S+ {{quote}}?({{shell_word}})'
  ftp: '331 (?:Pass|Please|User)[^\\\r\n]*{{next_line}}PASS ({{shell_word}})'
  smtp: "AUTH PLAIN ({{base64}}{12,}=*)"
  fix: '[|\x01]554=([^|"\\\x01\r\n]+)'
  modem: 'CWJAP\w*={{quote}}[^"\r\n]*{{quote}},{{quoted}}'

  postfix: ':(?:587|465|2525)[ \t]+[\w.+@-]+:((?:[a-z]{4} ){3}[a-z]{4}|{{shell_word}})'
  redis_acl: '(?:SETUSER (?:\S+ )+?| on )>({{shell_word}}) (?:[~+&]|all)'
  nut: 'MONITOR \S+@\S+ \d \S+ ({{shell_word}})'
  ipsec: ": (?:EAP|XAUTH) {{quoted}}"
  openwrt: "option key {{quoted}}"
  sqlcipher: "(?i:pragma (?:re)?key) ?= ?{{quoted}}"
  composer: 'config (?:-\S+ )?http-basic\.\S+ \S+ {{quote}}?({{shell_word}})'
  libcurl: 'USERPWD, {{quote}}[^:"\r\n]*:([^"\\\r\n]+)'
  elastic: 'successfully reset\.{{next_line}}New value: ({{shell_word}})'
  wifi_code: 'WIFI:(?:[A-Z]:[^;\r\n]*;){1,3}P:([^;"\\\r\n]+)'

rules:
  - id: protocol-password
    description: The password in a login of IRC, IMAP, FTP, SMTP or FIX, or in a modem's command.
    pattern: "{{irc}}|{{imap}}|{{ftp}}|{{smtp}}|{{fix}}|{{modem}}"
    capture: first
    validator: literal
    examples:
      - { in: "/msg NickServ IDENTIFY bob wren", out: "/msg NickServ IDENTIFY bob [REDACTED:protocol-password]" }
      - "a1 LOGIN bob@a.example wren"
      - "331 Password required\r\nPASS wren\r\n"
      - "AUTH PLAIN AGJvYgB3cmVu"
      - "35=A|553=bob|554=wren|10=092|"
      - 'AT+CWJAP="Loft","wren"'
    counter_examples: ["/msg NickServ IDENTIFY <password>", "250 AUTH PLAIN LOGIN", "PASS src/a.test.js"]

  - id: setting-password
    description: The password in a setting of Postfix, Redis, NUT, strongSwan, OpenWrt, SQLCipher, Composer or libcurl, in Elasticsearch's report of a reset, or in a Wi-Fi QR code.
    pattern: "{{postfix}}|{{redis_acl}}|{{nut}}|{{ipsec}}|{{openwrt}}|{{sqlcipher}}|{{composer}}|{{libcurl}}|{{elastic}}|{{wifi_code}}"
    capture: first
    validator: literal
    examples:
      - { in: "[mx.example]:587 bob@a.example:wren", out: "[mx.example]:587 bob@a.example:[REDACTED:setting-password]" }
      - "user app on >wren ~* +@all"
      - "MONITOR ups@localhost 1 bob wren primary"
      - 'bob : EAP "wren"'
      - "option key 'red fig'"
      - "PRAGMA key = 'red fig';"
      - "composer config http-basic.a.example bob wren"
      - 'curl_easy_setopt(h, CURLOPT_USERPWD, "bob:wren");'
      - "Password for the [elastic] user successfully reset.\nNew value: wren"
      - "WIFI:T:WPA;S:Loft;P:wren;;"
    counter_examples: ["relayhost = [mx.example]:587", "option key '${KEY}'", "click on >Settings and save"]
