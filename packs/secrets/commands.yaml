description: Passwords on command lines, and in lists of arguments.

definitions:
  echoed: '(?:echo (?:-n )?|printf (?:{{quote}}%s{{quote}} )?)(?:{{quote}}([ !#-&(-\[\]-{}~]{3,128}){{quote}}|([!#-&(-\[\]-{}~]{3,128}))'
  reads_password: 'sudo -S|(?:sudo )?(?:chpasswd|cryptsetup|kinit|vncpasswd|docker secret create)|passwd --stdin|(?:[\w./:@$-]+ ){1,8}--(?:password-stdin|with-token)'

rules:
  - id: curl-password
    description: The password after the user's name for curl and HTTPie, or a key that stands as the user.
    commands:
      - curl {-u,-U,--user,--proxy-user} USER:SECRET
      - curl {-u,--user=}USER:SECRET
      - "{http,https,httpie,xh} {-a,--auth} USER:SECRET"
    examples: [{ in: "curl -s -u bob:wren5520x a.example", out: "curl -s -u bob:[REDACTED:curl-password] a.example" }]
    counter_examples: ['curl -u "$USER:$PASS" a.example', "docker run -u 1000:1000 alpine"]

  - id: mysql-password
    description: The password joined to `-p` for a MySQL or MariaDB client, 7-Zip or RAR.
    commands:
      [
        "{mysql,mysqldump,mysqladmin,mysqlimport,mysqlcheck,mysqlsh,mariadb,mariadb-dump,mariadb-admin,7z,7za,unrar} -pSECRET",
      ]
    examples: [{ in: "mysql -u root -pwren5520x shop", out: "mysql -u root -p[REDACTED:mysql-password] shop" }]
    counter_examples: ["mysql -u root -p shop", 'mysql -p"$PW"', "docker run --name mysql -p3306:3306"]

  - id: command-password
    description: The argument of a short flag that takes a password, for the programs that the pack lists.
    commands:
      - "{docker,podman,buildah,skopeo,nerdctl,oras,crane,az,oc,cf,registry} login -p SECRET"
      - "{sshpass,twine,mongo,mongosh,mongodump,mongorestore,mongoexport,mongoimport,cqlsh,cypher-shell} -p SECRET"
      - "{couchbase-cli,rabbitmqadmin,mcrcon,certutil,racadm,rdesktop,psexec,evil-winrm,smbmap,veracrypt,steghide} -p SECRET"
      - sshpass -pSECRET
      - "{redis-cli,valkey-cli} ... {-a,AUTH,auth} SECRET"
      - "{useradd,usermod} -p SECRET"
      - nmcli ... {password,wifi-sec.psk} SECRET
      - server create -p SECRET
      - "{sqlcmd,osql,isql,bcp,mosquitto_pub,mosquitto_sub,ipmitool,zip,unzip} -P SECRET"
      - ldap{search,add,modify,delete,whoami,passwd} -w SECRET
      - "{ldappasswd,slappasswd} -s SECRET"
      - "{unlock-keychain,create-keychain} -p SECRET"
      - set-key-partition-list -k SECRET
      - add-{generic,internet}-password -w SECRET
      - security import -P SECRET
      - ssh-keygen {-N,-P} SECRET
      - snmp{walk,get,set,bulkwalk} {-A,-X,-c} SECRET
      - "{xfreerdp,signtool} /p:SECRET"
      - signtool /p SECRET
      - schtasks {/rp,/RP} SECRET
      - "{wandb login,snyk auth,rclone obscure,encrypt_string,openssl passwd} SECRET"
      - hash-password --plaintext SECRET
      - rootpw --plaintext SECRET
      - nuget push {-k,-ApiKey} SECRET
    examples:
      - { in: "sshpass -p wren ssh -p 22 a", out: "sshpass -p [REDACTED:command-password] ssh -p 22 a" }
      - "['docker', 'login', '-u', 'bob', '-p', 'red fig']"
    counter_examples: ["docker login -u bob -p $TOKEN", "redis-cli -p 6379", "docker login; mkdir -p out"]

  - id: account-password
    description: The password after a user's name, for the programs that the pack lists, `net use` and Redis's `AUTH`.
    commands:
      - htpasswd {-b,-bc,-cb,-bB,-Bb,-bBc,-Bbc,-bcB,-cbB,-bm,-bs} _ _ SECRET
      - htpasswd {-nb,-bn,-nbB,-Bbn,-bnB,-nbm} _ SECRET
      - htpasswd {-nbBC,-bnBC,-BbnC} _ _ SECRET
      - "{redis-cli,valkey-cli} ... {AUTH,auth} _ SECRET"
      - mosquitto_passwd -b _ _ SECRET
      - rabbitmqctl {add_user,change_password,authenticate_user} _ SECRET
      - smbclient {-U USER%SECRET,-UUSER%SECRET}
      - lftp -u USER,SECRET
      - "{wpa_passphrase,sentinel auth-pass,drush upwd,user-secrets set} _ SECRET"
      - samba-tool user {create,add} _ SECRET
      - networksetup -setairportnetwork _ _ SECRET
      - "{db2,DB2} ... {using,USING} SECRET"
      - createUser _ {MD5,SHA,SHA-256,SHA-512} SECRET
      - createUser ... {AES,DES} SECRET
      - neighbor _ password SECRET
      - net user _ SECRET
      - mc alias set _ _ _ SECRET
      - stats auth USER:SECRET
      - "{isakmp key,radius-server key,tacacs-server key,key-string,vault login,operator unseal} SECRET"
      - "{message-digest-key,authentication-key} _ md5 SECRET"
    pattern: '/user:[\w@\\][\w@\\.-]* {{argument}}|\] {{quote}}AUTH{{quote}} (?:{{quote}}\w+{{quote}} )?{{quoted}}'
    capture: first
    validator: literal
    allow: { patterns: ["[-/>|].*"] }
    examples:
      - { in: "htpasswd -bc .users bob wren", out: "htpasswd -bc .users bob [REDACTED:account-password]" }
      - "net use z: /user:bob wren5520x"
    counter_examples: ["htpasswd -c .htpasswd bob", "net use z: /user:bob /persistent:yes"]

  - id: stored-secret
    description: A value that a command stores as a secret, a CI job asks to mask, or Terraform's output marks as sensitive.
    commands: ["secret set {--value,--body,-b} SECRET", "ConvertTo-SecureString SECRET"]
    pattern: '(?:::add-mask::|(?i:issecret=true);?\]|"sensitive": ?true,\s*"type": ?"string",\s*"value": ?){{argument}}'
    capture: first
    validator: literal
    examples: ["gh secret set DB --body wren", "::add-mask::{{A20}}"]
    counter_examples: ['echo "::add-mask::$TOKEN"']

  - id: keystore-password
    description: The passwords and keys that OpenSSL and keytool take.
    commands:
      ["openssl pass:SECRET", "openssl {-k,-K,-hmac} SECRET", "{keytool,jarsigner} {-storepass,-keypass,-new} SECRET"]
    examples: ["openssl rsa -passin pass:wren5520x", "keytool -list -storepass wren5520x"]
    counter_examples: ["openssl rsa -passin env:PW", 'keytool -storepass "$PW"']

  - id: piped-password
    description: A password that is echoed or given as a here-string to `sudo -S`, `chpasswd` or a login, also in a shell's trace.
    pattern: '{{echoed}} ?\| ?{{reads_password}}|\+ {{echoed}}{{line_break}}\++ {{reads_password}}|(?:password-stdin|with-token|chpasswd) (?:[\w./:-]+ ){0,2}<<< ?{{argument}}'
    capture: first
    word_start: true
    validator: literal
    examples:
      - 'echo "wren5520x" | docker login -u bob --password-stdin'
      - "gh auth login --with-token <<< wren5520x"
      - "+ echo wren5520x\n+ docker login -u bob --password-stdin"
    counter_examples: ['echo "$TOKEN" | docker login --password-stdin', "echo hello | sudo tee a"]

  - id: credential-argument
    description: The argument of a flag with a sensitive name, or the value after such a name in `ENV` and `set` commands.
    reader: credentials
    examples:
      - { in: "deploy --db-password wren5520x -v", out: "deploy --db-password [REDACTED:credential-argument] -v" }
      - '["--token", "{{A20}}"]'
    counter_examples: ["  --password string   Password of the user", "Use --password to set it, or --token TOKEN"]
