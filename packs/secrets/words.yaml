description: The words by which names and values are read.

# Case, `-`, `_`, `.` and camelCase make no difference. `{a,b}_c` stands for `a_c` and `b_c`.
words:
  # In a name the last word that these lists know decides, in the singular or the plural, and the longest entry wins.

  # What a person chooses, so that the value may be anything. A script waits for `assword:`, to match either case.
  password: >-
    password assword passwd userpwd psw pass4symmkey cvv cvc passphrase pass_phrase passcode password{hash,plain,text} {seed,recovery,secret}_phrase
    {db,smtp,mail,email,user,admin,ftp,sql,pg,redis,mongo,rabbit,mq,ssh,sudo,become,root,default,ldap,bind,wifi,vault,store,key,auth,login,app,api,require,http,cert,database,account}_{pass,pwd,pw}
    {new,confirm,set}_pwd passwort kennwort wachtwoord contraseña contrasena senha mot_de_passe hasło haslo lösenord lösenordet salasana şifre parola пароль
    密码 密碼 口令 パスワード 비밀번호
  # What is a secret under any reading.
  secret: >-
    secret basic_auth bind_credential secret_string secure_string sonar_login neo4j_auth psk {auth,in,nonce}_salt {nonce,logged_in}_key proxy_{pwd,pw} authtok masterauth community_string
    {api,access,secret,private,priv,signing,sign,encryption,encrypt,decryption,master,account,shared,preshared,auth,authentication,license,licence,subscription,unseal,recovery,session,hmac,jwt,aes,crypto,cipher,admin,service,role,write,deploy,webhook,consumer,integration}_key
    {access,refresh,auth,oauth,api,bearer,session,security,bot,private,secret,personal,admin,id,sas,deploy,registration,vault,github,gh,gitlab,slack,npm,jwt,root,service,webhook,app}_token
    {recovery,backup}_code security_answer {wifi,wireless,wlan,wpa,wep}_key key_{content,material} 密钥 秘钥 令牌
  # What is often a password, and often something else.
  ambiguous: pass pwd pw mdp clave credential creds cred
  # As ambiguous, and a number is a likely value.
  pin: pin cpin puk otp totp {pin,one_time,verification,door,gate,alarm,keypad,access,unlock}_code
  # The value must have digits or symbols among its letters.
  weak: >-
    token bearer jwt saml_response mnemonic jsessionid phpsessid connect_sid secret_id dockerconfigjson oauth_signature {valid,invalid}_token
    {min,max,has,update}_password {has,is,use,tls}_secret
  # The value must look generated.
  faint: key auth pat salt encrypt {existing,image_pull}_secret
  # As faint, and only among the parameters of a URL or a header.
  parameter: sig signature code session sessionid
  # A scheme may come before the value.
  header: authorization
  # The value may be a list of cookies.
  cookie: cookie

  # A setting about a secret, or a word that only sounds like one.
  harmless: >-
    file filename path dir directory folder url uri endpoint host hostname port address domain link location arn ref
    reference name username user email login id uuid identifier label title text_label hint prompt placeholder message msg
    description error err exception warning help length len size count number num min max minimum maximum limit total age
    ttl timeout time timestamp date at expiry expires expiration expired lifetime validity duration interval period within day hour minute
    second ms sec attempt retry policy rule regex regexp pattern format type kind mode method algorithm alg scheme encoder
    encoding encryption hasher cost round strength complexity history version header field param parameter column attribute
    property selector input env var variable prefix suffix separator enabled enable disabled required allowed flag option
    argument set reset change changed updated created issued valid validation validator check status state source provider
    manager management store storage service server client backend engine driver handler helper command cmd callback
    class style icon form page route template stdin fd authentication issuer audience scope claim usage used budget rate
    index position pos offset start end list map cache mount namespace region project owner role fingerprint thumbprint cert ca const t integrity digest checksum sha256 resolved
    rotation confirm_label protected less mask spec bit byte slot sock socket mechanism alias aliases enum shape documentation
    {page,progress,next,prev,previous,continuation,pagination,cursor,sync,resume,cancel,cancellation,idempotency,bos,eos,pad,unk,sep,cls,mask,stop,start,end,first,last,per,max,min,num,total,input,output,prompt,completion,unexpected,design,syntax}_token
    {public,pub,publishable,site,host,gpg,cache,primary,foreign,partition,sort,row,range,object,dedup,idempotency,lock,index,map,group,project,issue,socket,page,next,start,last,hot,unique,translation}_key
    {fastcgi,uwsgi,grpc,render,debug,first,second,boarding}_pass public_key_token no_password {recv,send,receive,list}_key
  # After a sensitive word these change nothing.
  neutral: >-
    value val data string str hash hashed hex b64 base64 plain plaintext clear cleartext raw text enc encrypted base
    prod production dev development stage staging test qa live local old new current confirm confirmation primary
    secondary main backup replica admin root ro rw json pem now still just equals equals_ignore_case

  # In a value: the words of variables, types and commands.
  code: >-
    string str unicode text char varchar bytes buffer number int integer bool boolean any unknown object void never function async
    await new typeof this self cls return throw raise break yield lambda not optional option list dict map array secretstr securestring
    value val data result res response input arg args argv param params hash hashed options opts opt config conf cfg settings
    env environ process os req request props state ctx context var vars local module exports form body payload kwargs fields field
    database schema type get read parsed entry item row record match parts info url uri ref ptr tmp buf key keys user account client
    content output stdin stdout elem element

  # The words of sentences, and of what programs say of a secret.
  prose: >-
    a an the this that these those it its you we our they their is are was were be been has have had do does did can could
    may will would no if when or and but of to for from in on at by with as than only used using see will which what how
    any all into via then else before after without instead because while until unless
  message: >-
    must should cannot not please enter your required invalid incorrect wrong missing too forgot confirm expired failed
    failure error denied unknown empty none null true false reset change changed updated created deleted found
    match matches mismatch valid accepted rejected revoked success successful successfully unchanged provided supplied
    specified given present absent set unset unavailable available loaded saved stored generated configured verified
    short long weak strong again retype repeat show hide least characters eof timeout closed permission unable such
    connection refused unreachable unexpected exceeded deadline canceled cancelled timed malformed unsupported forbidden
    unauthorized checking loading reading fetching validating verifying updating rotating refreshing generating skipping
    include omit inherit write read auto ask never always done skipped complete unauthorized forbidden sorry bad expected passed fail same origin

  # In a sentence a value comes after one of the first, and whose it is or where it works after one of the second.
  copula: is was be ist lautet es est é è är er jest je
  owner: >-
    for of from by on at in as under when en sent user username login account host server cluster id name named version ticket
