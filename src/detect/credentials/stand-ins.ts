// The shapes of what stands where a secret would, and is none. Each is for a whole value, one character a byte.
import { anyOf } from "../validator.js";
import { NOISE_BITS } from "./rarity.js";

const SUBSTITUTION = new RegExp(
  anyOf(
    /\[REDACTED:[\w.-]*\]?|(?:sk-(?:proj-)?|gh[pousr]_|github_pat_)\*{3,}/,
    /[$#%]?\{\{[-\s]*[\w.$"'(].*?\}\}|<%[= ].*?%>|\{% .*?%\}|[$#%]\{[\w.[\]"' -]+(?:[:(?][^}]*)?\}|\$\([\w<][\w.]+(?: [^)]*)?\)/,
    /\$(?![A-Z]+\d{2})(?:env:)?[A-Z_][A-Z\d_]+(?![^\s/:.@$\\-])|%[A-Z_][A-Z\d_]+%|%env\([\w:]+\)%|%\(\w+\)s|%[sdvqr](?![A-Za-z\d])|\{\d?\}/,
  ).source,
  "g",
);
/** What may stand around substitutions, each of which has become a NUL: a scheme or a cookie's name, and punctuation. */
const BESIDE = /^(?:[A-Za-z]+ (?=\0)|[\w.-]+=)?[\0 -/:-@[-`{-~]*$/;
/** Words may too, as in `${ENV}-db`. But anyone can write a marker, and it must not vouch for them. */
const WORDS_BESIDE = /^(?:[\0 -/:-@[-`{-~]|[A-Za-z][a-z]+(?![A-Za-z])|[A-Z]{2,}(?![A-Za-z]))*$/;
/** A password may hold `{}` or `%s` by chance. No template has two such signs side by side. */
const MIXED_SIGNS = /([!#$%&*?@^~])(?!\1)[!#$%&*?@^~]/;
const STORE_OR_MASK = anyOf(
  /^(?:arn:aws|(?:env|file|vault|secretref|ssm|ref\+\w+):|op:\/\/|ENC[[(][A-Z]|os\.environ\/|projects\/[\w-]+\/secrets\/|@Microsoft\.KeyVault\()/,
  /^(?:[xX*#._ -]|\xe2\x80[\xa2\xa6]|\xe2\x97\x8f){3,}$/,
);

/** Variables, templates, the entries of secret stores, and masks. No password is written so by chance. */
export function isReference(value: string, allowsWords: boolean): boolean {
  const rest = value.replace(SUBSTITUTION, "\0");
  if (rest === value) return STORE_OR_MASK.test(value);
  if (value.includes("[REDACTED:")) return BESIDE.test(rest);
  return !MIXED_SIGNS.test(rest) && (allowsWords ? WORDS_BESIDE : BESIDE).test(rest);
}

/** What is left of a masked value, one character, a file, an address, a manual page's font, a printed object, and a certificate. */
const POINTER = anyOf(
  /^[!-/:-@[-`{-~ ]{0,7}$|^[\xe0-\xf4][\x80-\xbf]+$|^[A-Za-z_-]{0,16}(?:[xX]{4}[xX-]*|\*{4,}\w{0,4})$|^[\w-]{0,16}(?:\.{3}|\xe2\x80\xa6)\w{0,4}$/,
  /^(?:~|\.\.?|[A-Z]:)?[/\\]+(?:\.?[a-z]{3,}|Users)(?:[/\\]+[\w.@-]+)+[/\\]?$|^[a-z][a-z+]*:\/\/[^@?]*$|^urn:[a-z:-]+$|^#\/[\w$]+\/|^(?:\.\.\/)+[\w./#-]+$/,
  /^[\w./-]+\.(?:pem|key|crt|p12|pfx|jks|json|txt|ya?ml|env|[jt]s|py|sh|md|html)$|^(?:[\w-]+\/){2,}[\w-]+\.[A-Za-z]\w{1,3}$/,
  /^(?:\\f|\f)[BIR].*(?:\\f|\f)|^[\\A-Za-z_<>-]+\\f[PR]"?$/,
  /^(?:(?:[a-z]\w*\.)+[A-Z][\w$]*|\[[BC])@[\da-f]{5,8}$|^[A-Z][A-Za-z]{3,}\{[\da-f]{5}|^<[\w.]+ object at/,
  /^-----BEGIN (?:CERTIFICATE|(?:RSA )?PUBLIC KEY)-----(?:$|(?:\s|\\[rn])+M[\w+/]{40})/,
);

/** `<your key>`, `{name}`, `$name`, `:param`, `!Ref`, `*anchor`, `__NAME__`, a template's opening, and a short path. */
const SLOT = anyOf(
  /^(?:[<{[(]+|[$:!*&@%]|__)[A-Za-z _.:|/$>-]*(?:[>}\])@%]*|![rs]\}?)$|^<(?!\d[A-Z][a-z])[\w .:|/-]+>$|^(?:\$|%~?)[\d@*]$/,
  /^[$#%]?\{[{%]|^[$#%]\{[\w.]|^\$\([\w<]|^<%|^&(?:lt|#x3C|#60);|^(?:~|\.\.?)?(?:\/[a-z._-][\w.-]*)+\/?$|^\w*name=\w*value\w*$/,
);

const NO_VALUE =
  /^[(<[*_]*(?:null|nil|none|undefined|true|false|yes|no|on|off|n\/a|nan|empty|unset|not[ _-]?set|todo|tbd|fixme|redacted|filtered|hidden|masked|scrubbed|sanitized|removed|omitted|sensitive|required|optional|enabled|disabled|string!?|str|text|number|boolean|object|function)[)>\]*_.:]*(?:\/g?)?$/i;
/** `your-key-here`, `DB_PASSWORD`. */
const HINT = anyOf(
  /^(?:(?:[Yy]our|YOUR|[Ii]nsert|INSERT|[Rr]eplace|REPLACE|[Ee]nter|[Pp]aste)[ _-]|your|YOUR)[A-Za-z _.-]+$|^[A-Za-z _-]+[ _-](?:here|HERE)$|[Pp]laceholder|PLACEHOLDER/,
  /^(?=.*(?:PASS|PW|TOKEN|SECRET|KEY|AUTH|CRED|VALUE|CHANGE|NONE|_LEN|_SIZE))[A-Z]+\d?(?:_[A-Z]+\d{0,2})+$|^(?:PASS(?:WORD|WD|PHRASE)?|PWD|CV[CV]|(?:MY)?(?:TOKEN|SECRET|(?:API)?KEY)|VALUE|STRING|FILE|PATH)$/,
);

/** `!@#$%^` is a common password, and neither code nor a placeholder opens so. */
export const opensWithSigns = (value: string): boolean => /^(?:([!#$%&*?@^~])(?!\1)){3}(?![{(]\w)/.test(value);

/** A reference, or what is likely to be one. Without `allowsWords`, words in a slot or a hint count as a password's. */
export function isPlaceholder(value: string, rarity: number, allowsWords = true): boolean {
  if (isReference(value, allowsWords) || POINTER.test(value) || NO_VALUE.test(value)) return true;
  return rarity < NOISE_BITS && allowsWords && (SLOT.test(value) || HINT.test(value));
}

/** `sha256`, `utf-8` and the like, anywhere in a word. */
export const STANDARD =
  /(?:base|sha|md|aes|rsa|utf|int|float|win|windows|auth|pkcs|kdf|argon|ipv|tlsv?|sslv?|http|rfc|iso|wpa|krb|socks|chacha|poly|\bed|fido|\bec|\bx|sqlite|html|web|log|neo|\bs|\bk|\bi|\bh)[-#]?\d{1,5}(?![\d!@#$])(?<=\D(?:[1-8]|1[0-268]|32|64|128|256|264|384|509|512|20|1305|25519|8601))/i;

/** A word and a number, as people end a password. */
export const isChosen = (value: string): boolean =>
  /^[^()[\]{},;"']*[A-Za-z]{3}[_.!@#$%&*]?\d{2,}[!-&*+>-@^_~]{0,2}$/.test(value) && !STANDARD.test(value);

/** What the judge takes points away for. */
export const SHAPES = {
  /** Signs alone, of which one repeats, or the characters that draw boxes. */
  ruled: /^(?=.*(.)\1{3})[ -/:-@[-`{-~]+$|^(?:\xe2[\x94-\x97].)+$/,
  /** The string may be the secret, which expressions.ts looks for. */
  callWithString: /^[!&*(]?(?:[\w$]|\.|::|->|\(\)\.){3,}[([][br]?["']/,
  /** A call, an index or an operator after a name, or what opens a literal of another kind. */
  expression: anyOf(
    /^[!&*+(<[{@$-]{0,2}(?:(?:[a-z]{1,2}\d*\.[A-Z]?)?[a-z_$][a-z_\d]{2}[\w$]*|(?:[A-Z]+[a-z]{2,})+|[A-Z][A-Z\d]+_\w+|ENV)(?:(?:[?!]?\.#?|->|::)[A-Za-z_$][\w$]*)*(?:(?:!|->)?[(<[{](?!\d{3}|\W\)\w)[^#%^~@]*$|(?:\|\||\?\?)[\w.]*$|[-+]\d$|\+\+$|\?$)/,
    /^(?:\w|\.|::){6,}[a-z]{2}(?:\((?!\d{3}|\W\)\w)|\)\.\w+\()[^#%^~@]*$|^\[\][\w.]+\{|^\[[\w.]+\]::\w|^%r[{(]/,
    /^[a-z_$]{1,2}(?:\.[a-z]\w+)*[([](?:[\w.,]*|["'][\w.]+["']|-?\d?:-?\d?)[)\]]?$|^[([{!]+(?:[^\w\s]*$|["'][\w ]{3})|^\\[a-z].{0,3}$|^\/\*.*\*\/$|^q[qrw][{(/]|^\(\*?[\w.]+\*?\)[(&*.][\w.()]*$|^\((?:0x[\da-fA-F]+U?L?\)?|[A-Z\d]+_\w+)$/,
  ),
  member: /^[A-Za-z_]+\d?(?:(?:[?!]?\.#?|->|::)[A-Za-z_]\w*)+[!),:]*$/,
  /** A short name or a literal, and then more code. Base64 is none, nor what has signs that are rare in code. */
  minified:
    /^(?!.{0,16}[@#^%]|[\w+/]{12,}=*$)(?:[!-]?(?:[\w$]{1,2}|null|true|false|void|this)[.,;)}\]?(&|+[=]|\(\w?\)=>|=|\[\w=)/,
  /** `!a&&b` and `a=!1,` are short enough to measure as noise. */
  logic: /^!?\w&&[\w(]|^(?:\w=)?![01],\w/,
  /** `testRSA2048PrivateKey`, whose digits make it look generated. */
  variable: /^[a-z]{3}\w*(?:[A-Z]{2}\w*|Private)Key(?:Hex)?$/,
  constant: /^(?:[A-Z]{3,}\d*|_[a-z]{3,})_[\w#,]+$/,
  /** `_RSAKey`, `rsa.PrivateKey`, a regular expression, and the format of a date. */
  typeOrPattern: anyOf(
    /^_(?:[A-Z]+[a-z]{2,})+$|^[a-z]\w+\.[A-Z]\w+Keys?$/,
    /\[\^?[aA0]-[zZ9fF]|\(\?[:i]|\(\\[sdw][*+]\)|^\/[\^([\\].*\/[a-z]*$|^\.[*+](?:$|[/$])|^[(^]*\\[dwsbS][*+]|\[\^?\\[wWdDsS]\\/,
    /(?:\|[A-Z]{2}){2}\||^(?:%[A-Za-z][/:.-]){2}/,
  ),
  /** A secret in its query has a name of its own. */
  link: /^https?:\/\/[\w.-]+\/[^@]*$/,
  /** Also a form's rules, as in `required|min:8`. */
  choices: /^\w+\|\w+\|[\w|:]*$|^(?:required|nullable|sometimes)\|[\w|:,]+$/,
  version: anyOf(
    /^(?:[\^~<>=v]+ ?\d+|\d+\.\d+)\.[\dx*]+(?:(?:[-+.]|(?:a|b|rc)\d)[\w.*+-]*)?(?: [\d.x~^<>=| ]+)?$/,
    /^(?:(?:workspace:|npm:[@a-z/-]+@)[\^~]?[\d.*]*|[\^~]\d{1,2}|catalog:[a-z]*)$/,
  ),
  /** Small numbers with or without a unit, dates, colours, ports, addresses in memory, and such as `SHA256`. */
  quantity: anyOf(
    /^(?:[-+]?\d{1,3}(?:[.,/*<]+\d+)*(?:[a-z%]{0,2}|bit|sec|min|day|[kmg]ib)|\d{1,4}[-*.][a-z]+|\d{4}-\d\d-\d\d(?:[T _]\d.*)?|0x[\da-f]{1,16}[UL]*|#[\da-f]{6}|[\d.]+:[\d:]+)\.?$/i,
    /^(?:gpio|cram-md|scram-sha|pbkdf|u?int|float|utf|base|sha|aes|rsa|rfc|pkcs|oauth|ipv|tls|[her]s(?=256))v?-?[\d.]{1,4}[a-z-]*$/i,
  ),
  /** What a map's key most often is: a digest, a UUID, or a path of words. */
  id: /^[\da-f-]+$|^[A-Za-z][a-z]{2,}[-/:_.]/,
  publicKey: /^(?:(?:ssh|ecdsa|sk-ssh|sk-ecdsa)-\S+ |AAAA[BC]3NzaC1|AAAAE2VjZHNh|MFkwEwYH|MIIBIjAN)/,
  /** A word and a number, which people choose for passwords more than for variables. */
  numbered: /^[A-Za-z_]+\d{2,}[a-z]?$|^[A-Z][a-z]+\d$/,
  /** `force=true`, `db-v2`, `git@a.example`, and markup. */
  inProse:
    /^-{0,2}[a-z][A-Za-z_]{2,}=(?:[A-Za-z<]|\d$)|^[a-z]+(?:[.-][a-z]*\d?)+\??$|^[a-z]+@[a-z-]{2,}\.[a-z]|[()[\]{}<>|]/,
  punctuated: /^[a-z][\w.-]*\/[a-z]{2}|^[a-z][a-z.]+\/\d|[()[\]{}<>|\\:;,"'`]|\.{3}/,
};
