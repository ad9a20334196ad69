// What stands where a secret would, and is none. Each pattern is for a whole value, one character a byte.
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
/** What may stand between substitutions: `Bearer ${TOKEN}`, `${USER}:${PASS}`. */
const JOINING = /^(?:[ -/:-@[-`{-~]|[A-Za-z][a-z]+(?![A-Za-z])|[A-Z]{2,}(?![A-Za-z]))*$/;
/** Anyone can write a marker, so only a scheme or a cookie's name may come with one. */
const AROUND_MARKER = /^(?:[A-Za-z]+ (?= )|[\w.-]+=)?[ -/:-@[-`{-~]*$/;

const EXACT = anyOf(
  // Masks, with at most the opening and the last characters of what they cover.
  /^(?:[xX*#._ -]|\xe2\x80[\xa2\xa6]|\xe2\x97\x8f)+$|^[!-/:-@[-`{-~ ]{0,7}$/,
  /^[A-Za-z_-]{0,16}(?:[xX]{4}[xX-]*|\*{4,}\w{0,4})$|^[\w-]{0,16}(?:\.{3}|\xe2\x80\xa6)\w{0,4}$/,
  // Pointers: paths, files, addresses and the entries of secret stores.
  /^(?:~|\.\.?|[A-Z]:)?[/\\]+(?:\.?[a-z]{3,}|Users)(?:[/\\]+[\w.@-]+)+[/\\]?$|^[\w./-]+\.(?:pem|key|crt|p12|pfx|jks|json|txt|ya?ml|env|[jt]s|py|sh|md|html)$/,
  /^[a-z][a-z+]*:\/\/[^@?]*$|^(?:arn:aws|(?:env|file|vault|secretref|ssm|ref\+\w+):|ENC[[(][A-Z]|os\.environ\/|projects\/[\w-]+\/secrets\/|@Microsoft\.KeyVault\()/,
  // A manual page's source sets the name of an argument in its own font.
  /^(?:\\f|\f)[BIR].*(?:\\f|\f)|^[\\A-Za-z_<>-]+\\f[PR]"?$/,
  // Objects, as Java and Python print them.
  /^(?:(?:[a-z]\w*\.)+[A-Z][\w$]*|\[[BC])@[\da-f]{5,8}$|^[A-Z][A-Za-z]{3,}\{[\da-f]{5}|^<[\w.]+ object at|^#\/[\w$]+\//,
);
const NO_VALUE =
  /^[(<[*_]*(?:null|nil|none|undefined|true|false|yes|no|on|off|n\/a|nan|empty|unset|not[ _-]?set|todo|tbd|fixme|redacted|filtered|hidden|masked|scrubbed|removed|omitted|sensitive|required|optional|enabled|disabled)[)>\]*_.:]*(?:\/g?)?$/i;
const LIKELY = anyOf(
  // Hints.
  /^(?:(?:[Yy]our|YOUR|[Ii]nsert|INSERT|[Rr]eplace|REPLACE|[Ee]nter|[Pp]aste)[ _-]|your|YOUR)[A-Za-z _.-]+$|^[A-Za-z _-]+[ _-](?:here|HERE)$|^\w*name=\w*value\w*$|[Pp]laceholder|PLACEHOLDER/,
  /^(?=.*(?:PASS|PW|TOKEN|SECRET|KEY|AUTH|CRED|VALUE|CHANGE|NONE))[A-Z]+\d?(?:_[A-Z]+\d{0,2})+$|^(?:PASS(?:WORD|WD|PHRASE)?|PWD|(?:MY)?(?:TOKEN|SECRET|(?:API)?KEY)|VALUE|STRING|FILE|PATH)$/,
  // Slots: `<your key>`, `{name}`, `[hidden]`, `$name`, `:param`, `!Ref`, `*anchor`, `__NAME__`, and a template's opening.
  /^(?:[<{[(]+|[$:!*&@%]|__)[A-Za-z _.:|/$>-]*(?:[>}\])@%]*|![rs]\}?)$|^<(?!\d[A-Z][a-z])[\w .:|/-]+>$|^\$[\d@*]$|^[$#%]?\{[{%]|^[$#%]\{[\w.]|^\$\([\w<]|^<%|^&(?:lt|#x3C|#60);/,
  /^(?:~|\.\.?)?(?:\/[a-z._-][\w.-]*)+\/?$/,
);

/** A variable, a template, a mask, a hint, or a pointer to where the secret is. */
export function isPlaceholder(value: string, rarity: number): boolean {
  const rest = value.replace(SUBSTITUTION, " ");
  if (rest !== value && (value.includes("[REDACTED:") ? AROUND_MARKER : JOINING).test(rest)) return true;
  return EXACT.test(value) || NO_VALUE.test(value) || (rarity < NOISE_BITS && LIKELY.test(value));
}

/** Opens a variable whose default follows, in the shell or in Spring. `${env:NAME}` and `${NAME:0:4}` have none. */
export const BEFORE_DEFAULT = /\$\{(?:[\w.]+:[-=]|(?:[A-Z\d_]+|[a-z]+\.[\w.-]+):([A-Za-z]))/;

/** A call, an index or an operator after a name, or what opens a literal of another kind. */
export const EXPRESSION = anyOf(
  /^[!&*+(<[{@$-]{0,2}(?:(?:[a-z]{1,2}\d*\.[A-Z]?)?[a-z_$][a-z_\d]{2}[\w$]*|(?:[A-Z]+[a-z]{2,})+|[A-Z][A-Z\d]+_\w+|ENV)(?:(?:[?!]?\.#?|->|::)[A-Za-z_$][\w$]*)*(?:!?[(<[{](?!\d{3}|\W\)\w)(?:[^#%^~@]*$|r?["'])|(?:\|\||\?\?)[\w.]*$|[-+]\d$|\+\+$|\?$)/,
  /^[a-z_$]{1,2}(?:\.[a-z]\w+)*[([](?:[\w.,]*|-?\d?:-?\d?)[)\]]?$|^[([{!]+(?:[^\w\s]*$|["'][\w ]{3})|^\\[a-z].{0,3}$|^q[qrw][{(]$|^qr\/|^\(\*?[\w.]+\*?\)[(&*.][\w.()]*$|^\((?:0x[\da-fA-F]+U?L?\)?|[A-Z\d]+_\w+)$/,
);
export const CONSTANT = /^(?:[A-Z]{3,}|_[a-z]{3,})_[\w#,]+$/;
export const MEMBER = /^[A-Za-z_]+\d?(?:(?:[?!]?\.|->|::)[A-Za-z_]\w*)+[!),:]*$/;
/** A short name or a literal, and then more code. */
export const MINIFIED =
  /^[!-]?(?:[\w$]{1,2}|null|true|false|void|this)(?:(?:\.[A-Za-z_$][\w$]+)+|[,;)}\]?(&|+[=])|^\(\w?\)=>|^=|^\[\w=/;
export const TYPE = /^(?:string|str|text|number|boolean|object|_[A-Z]\w+[a-z]{2})!?$/i;
export const PATTERN =
  /\[\^?[aA0]-[zZ9fF]|\(\?[:i]|^\/[\^([\\].*\/[a-z]*$|^\.[*+](?:$|[/$])|^[(^]*\\[dwsbS][*+]|^\w+\|\w+\|[\w|]*$|(?:\|[A-Z]{2}){2}\||\[\^?\\[wWdDsS]\\/;

/** Versions, small numbers with or without a unit, dates, colours, and addresses in memory. */
export const QUANTITY = anyOf(
  /^(?:[\^~<>=v]+\d+\.[\w.*-]+|\d+\.\d+\.[\dx][\w.-]*)$/,
  /^(?:[-+]?\d{1,3}(?:[.,/*<]+\d+)*[a-zA-Z%]{0,3}|\d{1,4}[-*][a-z]+|\d+\.(?:second|minute|hour|day|week|month|year)s?|\d{4}-\d\d-\d\d.*|0[xX][\da-fA-F]{1,16}[UL]*|#[\da-fA-F]{6}|(?:RFC|GPIO)\d+|[\d.]+:[\d:]+)\.?$/,
);

/** What a map's key most often is: a digest, a UUID, or a path of words. */
export const IDENTIFIER = /^[\da-f-]+$|^[A-Za-z][a-z]{2,}[-/:_.]|^(?:AAAA[BC]3NzaC1|AAAAE2VjZHNh|MFkwEwYH|MIIBIjAN)/;
