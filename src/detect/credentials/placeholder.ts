// What stands where a secret would, and is none: variables, templates, masks, hints and pointers.

import { anyOf } from "../validator.js";
import { isJumble } from "./jumble.js";
import { isRandom, isWordy } from "./words.js";

/** Taken out of a value before the rest is judged. A span stops short of a closing bracket, so each is optional. */
const SUBSTITUTION = new RegExp(
  anyOf(
    /\[REDACTED:[\w-]*\]?|(?:sk-(?:proj-)?|gh[pousr]_|github_pat_)\*{3,}/,
    /[$#%]?\{\{.*?(?:\}\}|$)|<%.*?(?:%>|$)|\{%.*?(?:%\}|$)/,
    /[$#%]\{[^}]*\}|\$\([^)]*\)|^[$#%]\{[\w.(:[-].*|^\$\([\w<].*|[$#]\{[A-Za-z_.]*$/,
    /\$(?:env:)?[A-Z_][A-Z0-9_]+(?![^\s/:.@$\\-])|^\$[\d@*]$/,
    /%[A-Z_][A-Z0-9_]+%|%\(\w+\)?s?|%[sdvqr](?![A-Za-z0-9])|\{\d?\}/,
  ).source,
  "g",
);
const SIGN_OF_SUBSTITUTION = /[[*{%$#]/;
const LETTERS_AND_DIGITS = /^[A-Za-z]*\d[A-Za-z0-9]*$/;
const HAS_CONTENT = /[^\s!-/:-@[-`{-~]/;
const MASK = anyOf(
  /^(?:[x*#._ -]|\xe2\x80[\xa2\xa6]|\xe2\x97\x8f)+$/i,
  /^[a-z_-]{0,16}(?:x{4,}[x-]*|\*{4,}\w{0,4})$/i,
  /^[\w-]{0,16}(?:\.{3}|\xe2\x80\xa6)\w{0,4}$/i,
);
const NO_VALUE =
  /^[(<[*]*(?:null|nil|none|undefined|true|false|yes|no|on|off|n\/a|nan|empty|unset|not[ _-]?set|todo|tbd|fixme|redacted|filtered|hidden|masked|scrubbed|removed|omitted|sensitive|required|optional|enabled|disabled)[)>\]*.:]*$/i;
const HINT = /^(?:your|insert|replace|enter|paste|put)[ _-]|^your[a-z]+$|[ _-]here$|placeholder/i;
/** `<your key>`, `{name}`, `[hidden]`, `$name`, `:param`, `!Ref`, `*anchor`, `__NAME__`. */
const NAMED_SLOT = /^(?:[<{[(]+|[$:!*&@%]|__)([\w .:|/$-]*?)(?:[>}\])@%]*|![rs]\}?)$/;
const CONSTANT =
  /^(?=.*(?:PASS|PW|TOKEN|SECRET|KEY|AUTH|CRED|VALUE|CHANGE|NONE))[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+$|^(?:PASS(?:WORD|WD|PHRASE)?|PWD|(?:MY)?(?:TOKEN|SECRET|(?:API)?KEY)|VALUE|STRING|FILE|PATH)$/;
const POINTER = anyOf(
  /^(?:~|\.\.?|[A-Z]:)?(?:[/\\]+[\w.@-]+)+[/\\]?$/,
  /^[\w./-]+\.(?:pem|key|crt|p12|pfx|jks|json|txt|ya?ml|env|[jt]s|py|md|html)$/,
);
const REFERENCE = /^(?:[a-z][a-z+]*:\/\/[^@?]*$|arn:aws|(?:env|file|vault|secretref|ssm):|projects\/[\w-]+\/secrets\/)/;

/** How Java prints an object or an array that has no text of its own. */
const OBJECT_IDENTITY = /^(?:(?:[a-z]\w*\.)+[A-Z][\w$]*|\[[BC])@[0-9a-f]{5,8}$/;

/** A manual page's source sets the name of an argument in its own font. */
const FONT_CHANGE = /^\\f[BIR]|^[^\d\\]+\\f[PR]$/;

function isSlot(value: string): boolean {
  const name = NAMED_SLOT.exec(value)?.[1];
  return name !== undefined && (name === "" || isWordy(name.trim().replace(/[ |]/g, "_")));
}

function isConstant(value: string): boolean {
  return CONSTANT.test(value) && !/\d{3}|\d[A-Z]+\d/.test(value);
}

function readsAsPlaceholder(value: string): boolean {
  const rest = SIGN_OF_SUBSTITUTION.test(value) ? value.replace(SUBSTITUTION, "") : value;
  if (rest !== value) return !HAS_CONTENT.test(rest) || isWordy(rest.replace(/^\W+|\W+$/g, "").replace(/[ @=]/g, "_"));
  return (
    (!HAS_CONTENT.test(value) && value.length < 8) ||
    MASK.test(value) ||
    NO_VALUE.test(value) ||
    (HINT.test(value) && isWordy(value.replaceAll(" ", "_"))) ||
    isSlot(value) ||
    isConstant(value) ||
    REFERENCE.test(value) ||
    FONT_CHANGE.test(value) ||
    OBJECT_IDENTITY.test(value) ||
    (POINTER.test(value) && !(/[A-Z].*[A-Z]/.test(value) && isRandom(value)))
  );
}

export function isPlaceholder(value: string): boolean {
  return !LETTERS_AND_DIGITS.test(value) && readsAsPlaceholder(value) && !isJumble(value);
}
