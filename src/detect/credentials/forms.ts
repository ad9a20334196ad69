// From a cue: reads the name, and then the *gap* between it and a value, which shows in what form that is written.
import {
  AMPERSAND,
  BACKSLASH,
  CLOSE_BRACE,
  COLON,
  COMMA,
  isContinuation,
  PERCENT,
  QUOTE,
  SEMICOLON,
  SPACE,
} from "../../bytes.js";
import { collect, NUMBER, openCollection } from "./collections.js";
import type { Form } from "./compile.js";
import { ahead, BLANKS, behind, bytesOf, type Cursor, QUOTES, WORD_ENDS } from "./cursor.js";
import { Sign } from "./judge.js";
import { noteEscape } from "./layers.js";
import { rateName, Strength } from "./names.js";
import type { Task } from "./reader.js";
import { type Entry, entryOf, readElement, readValue } from "./values.js";
import { WORD_LISTS } from "./vocabulary.js";

const { Tight, Variable, Query, Argument, Call, Prose, Statement, WordsFollow, Quoted } = Sign;
const { parameter, header, cookie } = WORD_LISTS;

interface Gap {
  /** None where the text only looks like a name and a value. */
  readonly form: Form | "part" | undefined;
  readonly signs: number;
  readonly gap: RegExp;
  /** What must stand before the end of the name. */
  readonly lead: RegExp | undefined;
  readonly least: Strength;
}

function row(
  form: Gap["form"],
  signs: number,
  gap: RegExp | RegExp[],
  lead?: RegExp,
  least: Strength = Strength.Lone,
): Gap {
  return { form, signs, gap: ahead(...[gap].flat()), lead: lead && behind(lead), least };
}

const FLAG = /(?<![\w\\-])--?\w[\w.-]*/;
const CONSTANT = /\b[A-Z\d]+(?:_[A-Z\d]+)+|PGPASSWORD/;
const LABEL = /(?:[:=>][ \t]*|variable |--name )["']?[\w./#@:-]+/;
const CLOSING = /["'`]?\]?(?:\*\*|\[\])?/;
/** The next member of a map or a tag, on this line or behind the prefix of the next. */
const NEXT = /[ ,]*\r?\n(?:[^\r\n"']{0,64}?[^\w\r\n"'])?|[ ,]+/;
const OTHER_MEMBERS = new RegExp(`(?:(?:${NEXT.source})["']?[A-Za-z-]+["']? *[:=] *(?:"[^"\\n]*"|\\w+)){0,3}?`);
const VALUE_MEMBER =
  /["']?(?:(?:Parameter)?[Vv]alue|content|default)["']? *(?:=>|[:=]) *(?:\{"stringValue": ?)?|--value /;
const LINKS = /(?: (?:is|was|to|be|has|been|now|still|set|changed|reset|ascii-text|\d):?)+ +/;
const SUBJECT = / (?:for|of|on)(?: [^\s:]+){1,4}?/;
const LAST_WORD = /([^\s|]+(?:[ \t]*[\r\n\0]| +(?:\||\xe2\x94\x82)))/;

/** The first row that fits decides. `=` and `: ` right after a name are read without the table. */
const GAPS: readonly Gap[] = [
  // ${PASSWORD:-x}. Its other operators, a path, an ARN and a URL's user give no value.
  row("assignment", Tight | Variable, /:[-=]?([^?+\d=-])|:[-=]/, /\$\{[\w.]+/),
  row(undefined, 0, /:/, /[/:{][\w.-]+(?<!^\{\w+|[^$]\{\w+|\d:[\w.-]+)/),
  row(undefined, 0, /\]/, /REDACTED:[\w-]+/),
  row(undefined, 0, /["'] :/, /\? ["']\w+/),
  row("call", Quoted, /["']?[\])]? *(?:[=!]==?|\|\||\?\?) *| or /, undefined, Strength.Secret),
  row("call", Call | Quoted, /["']?[\])]? *(?:[=!]==?|\|\||\?\?) *| or /),
  row(undefined, 0, /["']?\]? *(?:==[ =]|::|=~)/),
  row("assignment", Statement, / *:=/),
  // password string = "x"   Key 1: x   "Password" [ref=e12]: x   密码是x
  row("assignment", Quoted, / (?:string|\{ get; (?:set; )?\}) ?=/),
  row("assignment", 0, [
    CLOSING,
    /(?: (?:\d\d?|again|confirm\w*|value|hash|\([^()\n]{1,40}\)|\[[^[\]\n]{1,40}\]))?:(?:\*\* )?/,
  ]),
  row("assignment", 0, [
    CLOSING,
    /[ \t]*(?:=>|\??=|:)|[ \t]+(?:->|<-) |(?:\xef\xbc\x9a|\xe6\x98\xaf|\xe4\xb8\xba|\xe3\x81\xaf){1,2}/,
  ]),
  // --password x   "--password", "x"   and either with each on its own line
  row(undefined, 0, /["']?[\s,]+(?:- )?["']?(?:--?[A-Za-z_]+[\s="'-]|id=|type=)/, FLAG),
  row("argument", Argument, / \\\r?\n\s*|[ \t]([^\s])|["'],\s*(["'])|["']?\r?\n[^\r\n]{0,64}? - /, FLAG),
  row("argument", Argument | Prose, /["'`]?,? +|\r?\n[ \t]+/, FLAG),
  // <password>x<   <string name="api_key">x<   <key>password</key><string>x<
  row("element", 0, /(?: [^<>\r\n]*[^<>\r\n/])?>/, /<(?:\w+:)?[\w.-]+/),
  row("element", 0, /["']>|<\/(?:name|key)>\s*<(?:value|string)>/, LABEL),
  row("part", 0, /"\r?\n/, /[\w-]+: form-data; name="[^"]+/),
  // - name: PASSWORD, and then value: x
  row("pair", Argument, [/["']?(?: \{)?/, OTHER_MEMBERS, NEXT, VALUE_MEMBER], LABEL),
  // define('PASSWORD', 'x')   ("password", "x")   setPassword("x")   s:8:"password";s:1:"x"
  row("call", Quoted, /["'],\s*/, /(?:\( ?|env\w*\[)["'][A-Z\d_]+|(?:\bput|\.[Ss]et|Property|[Hh]eader)\(["'][\w.-]+/),
  row("call", Call | Quoted, /["'],\s*/, /(?:\(|[[,] ?\[)\s*b?["'][\w.#-]+/),
  row("call", Quoted, /\(|";/, /\b(?:[Ss]et|with)[A-Z_]\w+|s:\d+:"\w+/),
  row("call", Call | Quoted | WordsFollow, /["'],\s*|\(|\.equals\(/),
  // PASSWORD 'x'   ENV DB_PASSWORD x   | password | x |   the password for staging is x
  row("pair", 0, [/(?: is| was| to)? +/, /(["'])/], undefined, Strength.Password),
  row("pair", 0, /[ \t]+(["'])/, CONSTANT, Strength.Faint),
  row("argument", Argument, [/[ \t]+/, LAST_WORD], /(?:ENV|setx?|[Ss]et[Ee]nv|_header) [\w:/.-]+/),
  row("prose", 0, [/ +(?:\||\xe2\x94\x82) +|\t+| {2,}/, LAST_WORD], undefined, Strength.Secret),
  row("prose", Prose, [SUBJECT, /: +| (?:is|was|set to|changed to):? +/], undefined, Strength.Weak),
  row(undefined, 0, / (?:for|of|on) /),
  row(undefined, 0, /[ \t]/, /[Bb]earer|BEARER/),
  row("prose", Prose, LINKS, undefined, Strength.Weak),
  row("prose", Prose, /(?: +(?:\||\xe2\x94\x82) +|[ \t]+|\.{8,})([^\s([*])/, undefined, Strength.Weak),
];

/** By the two bytes after a name, the rows that could fit. */
const gapsByOpening = new Map<number, readonly Gap[]>();

function gapsAt(cursor: Cursor): readonly Gap[] {
  if (cursor.at + 2 > cursor.end) return GAPS;
  const bytes = [cursor.glance(), Math.min(cursor.glance(1), 0xff)];
  const key = bytes[0] * 256 + bytes[1];
  const known = gapsByOpening.get(key);
  if (known) return known;
  const gaps = GAPS.filter(({ gap }) => String.fromCharCode(...bytes).search(gap) === 0);
  gapsByOpening.set(key, gaps);
  return gaps;
}

const MAX_NAME_BYTES = 100;
/** How far before a name an entry of several words may begin. */
const QUALIFIER_BYTES = 16;
/** Letters of two bytes are part of a name. Longer characters are punctuation, or of scripts that part no words. */
const NAME = bytesOf(/[\w.\x80-\xdf-]/);
const NAME_BEHIND = bytesOf(/[\w.\x80-\xe1\xe3-\xee-]/);
const NO_LOWER_CASE = bytesOf(/[A-Z\d_.-]/);
const QUALIFIERS = bytesOf(/[\w \x80-\xff]/);
const [DOT, HYPHEN, EQUALS, GREATER, QUESTION_MARK, STAR] = Buffer.from(".-=>?*");
const PARAMETER = behind(/(?:[?&;]|, ?)[\w-]+/);
/** What a prompt shows for each key. It is skipped and never held back, so that a live terminal keeps up. */
const STARS = ahead(/(?:\*|\xe2\x80[\xa2\xba]|\xe2\x97\x8f|\xe2\x9d\xaf|\xc2\xbb)+ */);
const END_OF_MASK = ahead(/\w{1,4}[^\w]/);
const TYPE = ahead(/(?:&(?:'static )?str|[Ss]tring|str|bytes|SecretStr|Optional\[str\])(?: \| \w+)? ?= ?([bru]?["'`])/);
const CHANGE = ahead(/ -> (")/);

/** The cursor is at a byte of a name. */
export function readName(cursor: Cursor): Task | undefined {
  const { text, credentials } = cursor;
  const cue = cursor.at++;
  for (let byte = cursor.glance(); NAME[byte] && cursor.at - cue < MAX_NAME_BYTES; byte = cursor.glance()) {
    if (
      byte === DOT
        ? !NAME[cursor.glance(1)] || cursor.glance(1) === DOT
        : byte === HYPHEN && cursor.glance(1) === GREATER
    )
      break;
    cursor.at++;
  }
  const end = cursor.at;
  let start = cursor.runStart(cue, NAME_BEHIND);
  while (start < cue && isContinuation(text[start])) start++;
  const before = cursor.before(start);
  const quotes = QUOTES[cursor.glance()];
  cursor.anchor = end + quotes;
  if (before === BACKSLASH || before === PERCENT) noteEscape(cursor, start - 1);
  noteEscape(cursor, end);
  if (before === QUOTE && cursor.glance() === QUOTE && cursor.glance(1) === QUOTE) cursor.layer = "cell";
  // `PRIVATE KEY-----` is no name.
  if (cursor.starved || cursor.layer || text[end - 1] === HYPHEN) return undefined;

  const from = before === SPACE ? Math.max(start - QUALIFIER_BYTES, cursor.floor) : start;
  const name = rateName(
    credentials.vocabulary,
    text,
    start,
    end,
    from < start && QUALIFIERS[text[start - 2]] ? from : start,
  );
  if (name === undefined || name.strength === Strength.Harmless) return undefined;
  const entry = entryOf(name, name.strength <= Strength.Faint ? "faint" : "assignment", 0, start, end);
  const [separator, next] = [cursor.glance(quotes), cursor.glance(quotes + 1)];
  if (name.lists & parameter && (separator !== EQUALS || cursor.behind(PARAMETER, end) === undefined)) return undefined;

  if (separator === EQUALS && quotes === 0 && next !== GREATER && !(next === EQUALS && cursor.sees(COMPARISON))) {
    const isVariable = cursor.runStart(end, NO_LOWER_CASE) === start;
    // After an empty value comes the next name, or a command.
    if (WORD_ENDS[next] && (isVariable || !BLANKS[next])) return undefined;
    entry.signs = WORD_ENDS[next] ? 0 : isVariable ? Tight | Variable : Tight;
    if (before === AMPERSAND || before === QUESTION_MARK || name.lists & parameter)
      [entry.signs, entry.delimiter] = [Tight | Query, AMPERSAND];
    if (cursor.before(cursor.runStart(start, BLANKS)) === SEMICOLON)
      [entry.form, entry.delimiter] = ["connection", SEMICOLON];
    cursor.at++;
    return readAssigned(cursor, entry);
  }
  if (separator === COLON && (quotes > 0 || WORD_ENDS[next])) {
    cursor.at += quotes + 1;
    return readAssigned(cursor, entry);
  }
  return readGap(cursor, entry);
}

const COMPARISON = ahead(/==[ ="']|==[\w$.]+[)&|;,?]/);

function readGap(cursor: Cursor, entry: Entry): Task | undefined {
  const strength = entry.name.vague && entry.name.strength < Strength.Password ? Strength.Lone : entry.name.strength;
  // Within a string, a gap may hold escapes.
  if (cursor.glance() !== SPACE) cursor.raiseDoubt();
  for (const { form, signs, gap, lead, least } of gapsAt(cursor)) {
    if (strength < least) continue;
    const before = lead ? cursor.behind(lead, entry.nameEnd) : "";
    if (before === undefined || cursor.skip(gap) === undefined) continue;
    if (form === undefined) return undefined;
    if (form === "part") return collect(cursor, entry.name, entry.nameEnd - before.length, 0, "--");
    entry.signs = signs;
    if (signs & Variable) entry.delimiter = CLOSE_BRACE;
    if (form === "assignment") return readAssigned(cursor, entry);
    entry.form = form;
    return form === "element" ? readElement(cursor, entry) : readValue(cursor, entry);
  }
  return undefined;
}

function readAssigned(cursor: Cursor, entry: Entry): Task | undefined {
  const { name, signs } = entry;
  if (name.lists & (header | cookie)) entry.form = name.lists & header ? "header" : "cookie";
  if (QUOTES[cursor.text[entry.nameEnd]]) entry.delimiter = COMMA;
  cursor.skipAll(BLANKS);
  const first = cursor.glance();
  if (!(signs & Tight) && (first === STAR || first >= 0x80)) {
    const stars = cursor.skip(STARS);
    if (cursor.starved || (stars?.startsWith("***") && cursor.sees(END_OF_MASK))) return undefined;
    if (stars) entry.signs |= Prose;
  }
  cursor.holdHere();
  if (!(signs & Tight) && cursor.text[entry.nameEnd] === COLON) cursor.skip(TYPE);
  if (cursor.text[entry.nameEnd] === QUOTE && first !== QUOTE && cursor.sees(NUMBER))
    [entry.form, entry.signs] = ["number", Sign.Literal];
  const next = openCollection(cursor, entry) ?? readValue(cursor, entry);
  // Terraform plans a change as `"old" -> "new"`.
  const isChange =
    !next && first === QUOTE && cursor.judged?.secret && cursor.glance() === SPACE && cursor.skip(CHANGE);
  return isChange ? { ...collect(cursor, name, entry.nameStart, 1), left: 1 } : next;
}
