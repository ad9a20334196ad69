// The *gap* between a name and its value shows in what form the two are written. This is the table of gaps.
import type { Form } from "./compile.js";
import { ahead, behind, type Cursor } from "./cursor.js";
import { Sign } from "./judge.js";
import { Strength } from "./names.js";

const { Tight, Variable, Argument, Call, Prose, Statement, WordsFollow, Quoted } = Sign;
const { Lone, Faint, Weak, Secret, Password } = Strength;

interface Gap {
  /** `none` where the text only looks like a name and a value. */
  readonly form: Form | "part" | "none";
  readonly signs: number;
  readonly gap: RegExp;
  /** What must stand before the end of the name. */
  readonly lead: RegExp | undefined;
  readonly least: Strength;
}

function row(form: Gap["form"], signs: number, least: Strength, gap: RegExp | RegExp[], lead?: RegExp): Gap {
  return { form, signs, least, gap: ahead(...[gap].flat()), lead: lead && behind(lead) };
}

const none = (gap: RegExp, lead?: RegExp): Gap => row("none", 0, Lone, gap, lead);

const FLAG = /(?<![\w\\-])--?\w[\w.-]*/;
const CONSTANT = /\b[A-Z\d]+(?:_[A-Z\d]+)+|PGPASSWORD/;
const LABEL = /(?:[:=>][ \t]*|variable |--name )["']?[\w./#@:-]+/;
const CLOSING = /["'`]?\]?(?:\*\*|\[\d*\])?/;
const COMPARED = /["']?[\])]? *(?:[=!]==?|\|\||\?[?:]) *| or /;
const NOTE = / (?:\d\d?|again|confirm\w*|value|hash|\([^()\n]{1,40}\)|\[[^[\]\n]{1,40}\])/;
/** The full-width colon, and the words for "is" that Chinese and Japanese write with no blank. */
const WIDE_COLON = /(?:\xef\xbc\x9a|\xe6\x98\xaf|\xe4\xb8\xba|\xe3\x81\xaf){1,2}/;
/** To the next member of a map or a tag, on this line or behind the prefix of the next. */
const NEXT = /[ ,]*\r?\n(?:[^\r\n"']{0,64}?[^\w\r\n"'])?|[ ,]+(?:[a-z]+:)?/;
const OTHER_MEMBERS = new RegExp(`(?:(?:${NEXT.source})["']?[A-Za-z-]+["']? *[:=] *(?:"[^"\\n]*"|\\w+)){0,3}?`);
const VALUE_MEMBER = /["']?(?:(?:Parameter)?[Vv]alue|content|default)["']? *(?:=>|[:=]) *|--value /;
const LINKS = /(?:'s| (?:is|was|to|be|has|been|now|still|set|changed|reset|ist|lautet|est?|ascii-text|ENC|\d):?)+ +/;
const RULING = / +(?:\||\xe2\x94\x82|\xe2\x95\x91) +|\t+| {2,}| ?\.{8,} ?/;
const LAST_WORD = /([^\s|]+(?:[ \t]*[\r\n\0]| +(?:\||\xe2\x94\x82)))/;

/** The first row that fits decides. `=` and `: ` right after a name are read without the table. */
const GAPS: readonly Gap[] = [
  // ${PASSWORD:-x}
  row("assignment", Tight | Variable, Lone, /:[-=]|:([^?+\d])/, /\$\{[\w.]+/),
  // ${PASSWORD:?x}   /etc/passwd:1   arn:aws:…:secret:x   'Net::Pass' => x
  // [REDACTED:credential]   a ? "pass" : "x"   {{ .password | x }}
  none(/:/, /(?:\$\{|[\w.~*/]\/|(?<!(?:^|[^\d])\d{1,6}):)[\w.-]+/),
  none(/["']/, /\w::\w+/),
  none(/\]/, /REDACTED:[\w-]+/),
  none(/["'] :/, /[?=] ?["']\w+/),
  none(/ \|/, /\{[{%][^}\n]*/),
  // "passwd:shell" is a name in two parts.
  row("assignment", Prose, Lone, /:([a-z])/, /(?:^|["'])(?:passwd|secret)/),
  // password == "x"   env.PASSWORD || "x"
  row("call", Quoted, Secret, COMPARED),
  row("call", Call | Quoted, Lone, COMPARED),
  none(/["']?\]? *(?:==[ =]|::[^ ]|=~)| ::/),
  // password := x   password string = "x"   Key 1: x   "Password" [ref=e12]: x   ['password'] => x   密码是x
  row("assignment", Statement, Lone, / *:=/, /[a-z]\w*/),
  row("assignment", Quoted, Lone, / (?:string|As String|\{ get; (?:set; )?\}) ?=/),
  row("assignment", 0, Lone, [CLOSING, NOTE, /:(?:\*\* )?/]),
  row("assignment", 0, Lone, [CLOSING, /[ \t]*(?:=>|[?:]?=|::?(?:\*\* )?)|[ \t]+(?:->|<-) /]),
  row("assignment", 0, Lone, WIDE_COLON),
  // --password x   "--password", "x"   and either with each on its own line
  none(/["']?[\s,]+(?:- )?["']?(?:--?[A-Za-z_]+[\s="'-]|id=|type=)|["'], [a-z_]+=/, FLAG),
  row("argument", Argument, Lone, / \\\r?\n\s*|[ \t]([^\s])|["'],\s*(["'])|["']?\r?\n[^\r\n]{0,64}? - /, FLAG),
  row("argument", Argument | Prose, Lone, /["'`]?,? +|\r?\n[ \t]+/, FLAG),
  // <password>x<   <key>password</key><string>x<   <string name="api_key">x<
  row("element", 0, Lone, /(?: [^<>\r\n]*[^<>\r\n/])?>/, /<(?:\w+:)?[\w.-]+/),
  row("element", 0, Lone, /(?:<\/[\w-]+|"[^<>\n]*)>\s*<(?:[\w-]*[Vv]alue|string)>|["']>/, LABEL),
  // name="password" in a form's part   name: PASSWORD, and then value: x
  row("part", 0, Lone, /"\r?\n/, /[\w-]+: form-data; name="[^"]+/),
  row("pair", Argument, Lone, [/["']?(?: \{)?/, OTHER_MEMBERS, NEXT, VALUE_MEMBER, /(?:\{"stringValue": ?)?/], LABEL),
  // define('PASSWORD', 'x')   put("password", "x")   setPassword("x")   s:8:"password";s:1:"x"   ('#password').type('x')
  row(
    "call",
    Quoted,
    Lone,
    /["'],\s*/,
    /\( ?["'][A-Z\d_]+|(?:\bput|\bdefine|\.[Ss]et|Property|[Hh]eader)\(["'][\w.-]+/,
  ),
  row("call", Quoted, Lone, /\(|";|,/, /\b(?:[Ss]et|with)[A-Z_]\w+|\.password|s:\d+:"\w+|\{[a-z_]+/),
  row("call", Quoted, Weak, /["'\]]+\)\.(?:type|fill|send_?[Kk]eys|setValue)\(/),
  // ("password", "x")   strcmp(password, "x")   and less surely   ["password", "x"]   check_password("x")
  row("call", Call | Quoted, Lone, /["']?,\s*/, /(?:\(|[[,] ?\[)\s*(?:b?["'])?[\w.#-]+/),
  row("call", Call | Quoted | WordsFollow, Lone, /["'],\s*|\(|\.equals\(/),
  // Kubernetes names its objects so: secret "db-v2" not found
  none(/ (?:"[a-z][a-z\d.-]*" |[a-z][a-z\d]*(?:[.-][a-z\d]+)+\s)/, /\b[Ss]ecrets?/),
  // PASSWORD 'x'   #define API_TOKEN "x"   ENV DB_PASSWORD x   | password | x |   auth_password x
  row("pair", 0, Password, [/ (?:is |was |to |FOR [^\s]+ = )?/, /(["'])/]),
  row("pair", 0, Faint, /[ \t]+(["'])/, new RegExp(`${CONSTANT.source}| PSK`)),
  row("argument", Argument, Lone, [/[ \t]+/, LAST_WORD], /(?:ENV|setx?|[Ss]et[Ee]nv|_header) [\w:/.-]+/),
  row("prose", 0, Secret, [RULING, LAST_WORD]),
  row("prose", 0, Password, [/ /, LAST_WORD], /\b[a-z]+[_-][a-z]+/),
  // the password is x   with password x
  none(/[ \t]/, /[Bb]earer|BEARER/),
  row("prose", Prose, Weak, LINKS),
  row("prose", Prose, Weak, [new RegExp(`${RULING.source}| `), /([^\s([*])/]),
];

const gapsByOpening = new Map<number, readonly Gap[]>();

/** The rows that could fit at the cursor, going by its next two bytes. */
export function gapsAt({ text, at, end }: Cursor): readonly Gap[] {
  if (at + 2 > end) return GAPS;
  const key = text[at] * 256 + text[at + 1];
  const known = gapsByOpening.get(key);
  if (known) return known;
  const gaps = GAPS.filter(({ gap }) => `${String.fromCharCode(text[at], text[at + 1])}\0`.search(gap) === 0);
  gapsByOpening.set(key, gaps);
  return gaps;
}
