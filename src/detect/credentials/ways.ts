// The ways of writing a name and its value. Each is known by its *lead*, which ends with the name and its closing quote,
// and by the *gap* from there to the value. phrases.ts explains the notation.
import { AMPERSAND, CLOSE_BRACE, END, LINE_FEED, SEMICOLON } from "../../bytes.js";
import type { Form } from "./compile.js";
import type { Cursor } from "./cursor.js";
import { Sign } from "./judge.js";
import { Strength } from "./names.js";
import { fittedBefore, leads, mayOpen, type Phrases, phrases, sees } from "./phrases.js";

const { Tight, Variable, Query, Argument, Call, Prose, Statement, WordsFollow, Quoted, Cell } = Sign;
const { Member, Dense, Indented, InSentence, Operand } = Sign;
const { Lone, Faint, Weak, Ambiguous, Secret, Password } = Strength;

/** `none` only looks like a name and a value. A `member` has its value in another member, and a `part` in its body. */
type Kind = Form | "none" | "member" | "part" | "query" | "default";
type Row = readonly [kind: Kind, lead: string, gap: string, signs?: number, least?: Strength];

const ANY = "N|'";
const FLAG = "B-N";
const QUOTED_FLAG = "B-N'";
const TAG = "<‹|N:›N";
const LABEL = "‹name|key|type|Bid|variable›‹|'›‹ |:|: | : |=| = |=>| => |>›‹|'›P‹|'›";
/** As in JSON Patch, and in the errors of forms. */
const JSON_LABEL = "'‹path|field|param|parameter|property|attribute|label|header|setting|option|column›':‹| ›'P'";
/** How the names end of functions that take a name and then its value, or its default. */
const SETTER =
  "‹put|define|set|.add|append|insert|env|property|header|option|setting|config|param|parameter|variable|item|value|string|default|.get›";
const COMPARISON = "‹|]|)›‹| ›‹== |==^'|===|?: ›|‹|]|)›‹| ›‹!=|!==|¦¦|??›^‹ |'|A'›";
const TYPE = "‹: | ›‹str|string|string?|&str|&'static str|bytes|secretstr|optional[str]|as string›‹| ¦ W›‹| ›=‹| ›";
const IS =
  "‹ | is | was | has been | will be ›‹set|reset|changed› to‹ |: ›| ‹is|was|is now|is still|to|ist|lautet|es|est›‹ |: ›|'s ";

/** The first that fits decides, if the name has the least strength that the row asks for. */
const ROWS: readonly Row[] = [
  // ${PASSWORD:?x}   ${PASSWORD:-x}
  ["none", "${N", ":‹?|+|0:›"],
  ["default", "${N", ":|:-|:=", Tight | Variable],
  // 'Net::Pass' => x   a ? "pass" : "x"   [REDACTED:credential]   {{ .password | x }}   https://token:x@   arn:…:secret:x
  ["none", "W::N'", " |,|:|="],
  ["none", "?‹| ›'N'", " :"],
  ["none", "='N'", " :W"],
  ["none", "redacted:N", "]"],
  ["none", ANY, " [redacted:"],
  ["none", "‹{{|{%›‹|-›‹| ›‹|$›N", " ¦"],
  ["none", "://N|W-W-0:0:N", ":^S"],
  // {{resolve:…:SecretString:password}}   set /p PASSWORD=Enter it:
  ["none", ":secretstring|set /p N", ":|="],
  ["none", ANY, " ::|=~ | =~"],
  // Token::Comma, or a value that opens with a colon
  ["argument", ANY, "::^W", Tight | Operand, Weak],
  ["none", ANY, "::W"],

  // password == "x"   env.PASSWORD || "x"   add_argument("--password", default="x")
  ["call", ANY, " ‹¦¦|??›= ", Quoted, Weak],
  ["call", QUOTED_FLAG, ",‹|…› default=^'", Quoted],
  ["call", ANY, `${COMPARISON}|‹]|)› or `, Quoted, Weak],
  ["call", "N", " or ^'", Quoted, Weak],
  ["call", ANY, COMPARISON, Quoted | Call],
  // String KEY_PASSWORD = "password"
  ["call", "‹string|val|const› ‹key|header|param|field|extra|pref|column›_N", " = ", Quoted | Call | WordsFollow],
  // user, password = "bob", "x"   DB-PASSWORD PIC X(8) VALUE 'x'   and git's id of a signing key
  ["assignment", "‹user|username|login|email›,‹| ›‹|$›N", "‹|)›‹| ›=‹| ›‹|(›'P',‹| ›^'"],
  ["assignment", "BU", " pic T value ^'"],
  ["none", "Bsigningkey", ` = ‹|0x›${"H".repeat(16)}E`],
  // password: str = "x"   PASSWORD := x   password => x
  ["assignment", "N", `${TYPE}^‹|A›'| { get; ‹|set; ›} =‹| ›^'`],
  ["assignment", "N", `${TYPE}^A`, Statement],
  ["assignment", "BU", "‹| ›:=", Variable],
  ["assignment", ANY, "‹|, _|, err›‹| ›:=", WordsFollow],
  ["assignment", ANY, "‹|]›‹| ›=>"],
  // ?token=x   a=1;Password=x   PASSWORD=x   password=x
  ["query", "‹?|&|&amp;›N|‹;|,|, ›‹sig|signature|session›|_session|Bsessionid", "=^S", Tight | Query],
  ["connection", ";‹| ›N", "=^S", Tight],
  ["assignment", "BU|Bx-N", "=^S", Tight | Variable],
  ["assignment", "N", "=^S", Tight],
  ["none", "BU", "="],
  ["none", "N", "=E"],
  // --- PASS: TestLogin   /etc/passwd:1   "passwd:shell"   DB_PASSWORD: x   X-Token: x
  ["assignment", "--- pass", ": ", Prose | Statement],
  ["assignment", "‹W|0|.|~|*›/N", ":^S", Prose | Statement],
  ["assignment", "‹W:|'›N", ":^W", Prose],
  ["assignment", "BU_U|Bx-N", ":", Variable],
  ["prose", "Bpass", " 0: ", Prose | Statement],
  // login / password: bob / x
  ["prose", "‹login|user|username|email›‹ / |/›N", ":‹| ›‹T / |N/›", 0, Weak],
  // Password: <b>x</b>   Password ....: x
  ["assignment", ANY, ":‹| ›<‹b|strong|code›>|‹| ›..D: "],
  // password = x   ['password'] = x   **Password:** x   密码是x   Key 1: x   "Password" [ref=e12]: x
  ["assignment", ANY, "‹|]|**|[]|[0]›‹| ›‹=|?=|:|::|:** |:</b>|:</strong>|-> |<- |：›"],
  ["assignment", ANY, "‹是|为|は|는 |是：|为：›‹| ›^‹I|'›"],
  ["assignment", ANY, " ‹again|confirmation|value|hash|(…)|[…]›‹:|:** ›| 0‹: |:** ›"],

  // --password --next   --password x   "--password", "x"   and either with each on its own line
  ["none", `${FLAG}|${QUOTED_FLAG}`, "‹ |,|, |\n|\n |\n - |,\n ›‹|'›‹--W|-L |-L'|id=|type=›|, L='"],
  ["none", QUOTED_FLAG, ", L="],
  ["argument", QUOTED_FLAG, ",‹| |\n|\n ›^'|\n… - ", Argument],
  ["argument", QUOTED_FLAG, " a0=^'", Argument],
  ["argument", FLAG, " \\\n‹| ›|\n… - |\n- ", Argument],
  ["argument", FLAG, "  |\t|, |\n ", Argument | Prose],
  ["argument", FLAG, " ", Argument],
  ["argument", QUOTED_FLAG, " |, ", Argument | Prose],

  // <password>x<   <key>password</key><string>x<   <string name="api_key">x<
  ["none", TAG, "‹| …›/>"],
  ["element", TAG, "‹| …›>‹|\n›‹| ›<value>"],
  ["element", TAG, "‹| …›>"],
  ["element", TAG, " N='P:P'>"],
  ["element", LABEL, "‹</…| …|›>‹|\n›‹| ›<‹value|string|param-value›>"],
  ["element", "='P'", ">"],
  // name="password" in a form's part   name: PASSWORD, and then value: x
  ["part", "form-data; name='P'", "\n"],
  ["member", `${LABEL}|${JSON_LABEL}`, " |,|\n", Variable],

  // define('PASSWORD', 'x')   put("password", "x")   s:8:"password";s:1:"x"   setPassword("x")   ('#password').type('x')
  // password.equals("x")
  ["call", `(‹| ›'U'|${SETTER}(‹| ›'N'|s:0:'N'|{N|‹[|), ›('N'`, ",‹|\n|\n ›|;", Quoted],
  ["call", "‹B|.›‹set|with›‹C|_›N|.password", "(", Quoted],
  ["call", "'", "‹)|))›.‹type|fill|sendkeys|send_keys|setvalue›(", Quoted, Weak],
  ["call", ".equals‹|ignorecase›", "(", Quoted, Weak],
  // ("password", "x")   strcmp(password, "x")   and less surely   ["password", "x"]   check_password("x")
  ["call", "‹(|( |[[|[ [|,[|, [›‹P|'P'|b'P'›", ",", Quoted | Call],
  ["call", ANY, "(", Quoted | Call | WordsFollow],
  ["call", "'", ",‹|\n|\n ›", Quoted | Call | WordsFollow],

  // PASSWORD 'x'   {:pass "x"}   #define API_TOKEN "x"   ENV DB_PASSWORD x
  ["pair", "‹ |{›:N", " ^'", 0, Weak],
  ["none", "secret", " 'P' ‹not found|already exists|created|deleted›"],
  ["pair", ANY, " ‹enc|ascii-text› ^'", 0, Secret],
  ["pair", "set N", " for … = ^'", 0, Password],
  ["pair", "N", " ‹|is |was |to ›^'", 0, Password],
  // A macro's short string most often spells its own name.
  ["pair", "define N", " ^'IIIIIIII", 0, Ambiguous],
  ["pair", "define N", " ^'", Prose, Faint],
  ["pair", "BU", " ^'", 0, Faint],
  ["argument", "‹Benv|B-env|setx|setenv|set -L|_header|_param› N|‹B|B-›set ‹N_N|N-N|P:N›", " ", Argument],
  // Bearer x   struct passwd *p   GET /api/token 200 x   kubectl get secret x
  ["none", "bearer|define N|struct N|W/‹|.›N|‹get|describe|delete|edit|patch|pull› secret", " "],
  ["none", ANY, " ‹**|*)|*N.C|*L0,|[|(W |((›"],
  // | password | x |   the password is x   the password for the db is x   password 7 x   auth_password x   with password x
  ["none", "N", " ‹¦|│|║›\n"],
  ["prose", "N", "‹|:| ›‹|</b>|</strong>›</‹td|th|dt›>‹|\n›‹| ›<‹td|dd›‹| …›>‹|<code>|<b>›", Prose, Weak],
  ["prose", "W  N", "  ", Prose, Weak],
  ["prose", "N", " ‹¦|│|║› |‹| ›.....D|  |\t", Cell, Secret],
  ["prose", ANY, IS, Prose, Weak],
  ["prose", ANY, " ‹for|of› ‹T|T T|T T T|T T T T›‹: | is | is: | was | to | is set to ›", Prose, Weak],
  ["prose", ANY, " ‹0|enc|ascii-text|¦|│|║› ", Prose, Weak],
  ["none", ANY, " for | of "],
  ["prose", "W‹_|-›L", " ", Cell, Password],
  ["prose", ANY, " |‹| ›.....D", Prose, Weak],
];

/** What else the lead of an assignment may show, if its gap opens in one of these ways. */
const CONTEXTS: readonly (readonly [sign: number, lead: string, gap: string])[] = [
  [Member, "'", "S| |E"],
  [Statement, "W['N'", "] "],
  [Statement, "B‹const|let|var|val|final|return|if|while|def|define|type|pub|class|struct› N", "S| "],
  [Statement, "‹$|@| *|(*|W*|->|W ? |Bself.|Bthis.|Bcls.›N", "S| "],
  [Dense, "‹(|{|,|, |!|;|}|&&|¦¦|\n ›‹L|LN›|BA.N", "‹=|:›S"],
  [Dense, "‹,|{›N", ":S"],
  [Indented, "‹  |B\t|, ›N", " ="],
  [Indented, "'", ":"],
  [InSentence, "B‹|C›L N", ":"],
  [WordsFollow, "W(‹|G, ›N", ": "],
];

export interface Way {
  readonly kind: Kind;
  readonly signs: number;
  readonly least: Strength;
  /** Its place among `LEADS`. */
  readonly lead: number;
  readonly gap: Phrases;
  readonly delimiter: number;
}

const DELIMITERS: Partial<Record<Kind, number>> = { query: AMPERSAND, connection: SEMICOLON, default: CLOSE_BRACE };
const LEAD_SOURCES = [...new Set([...ROWS, ...CONTEXTS].map((row) => row[1]))];
const LEADS = leads(LEAD_SOURCES);
const wayOf = ([kind, lead, gap, signs = 0, least = Lone]: Row): Way => ({
  kind,
  signs,
  least,
  lead: LEAD_SOURCES.indexOf(lead),
  gap: phrases(gap),
  delimiter: DELIMITERS[kind] ?? END,
});
const WAYS = ROWS.map(wayOf);
const CONTEXT_WAYS = CONTEXTS.map(([sign, lead, gap]) => wayOf(["none", lead, gap, sign]));
const waysByOpening: (readonly Way[])[][] = new Array(END);

/** A flag for each lead that ends at the cursor. */
export const leadsAt = (cursor: Cursor): Uint8Array => fittedBefore(cursor, LEADS, cursor.at);

/** The ways that could fit at the cursor, going by its next two characters. */
export function waysAt(cursor: Cursor): readonly Way[] {
  const char = cursor.peek();
  if (char === END || cursor.starved) return [];
  // What follows a line break may be a prefix.
  const isPlain = char !== LINE_FEED && cursor.at + 1 < cursor.end;
  const next = isPlain ? cursor.text[cursor.at + 1] : END;
  waysByOpening[char] ??= new Array(END + 1);
  waysByOpening[char][next] ??= WAYS.filter(({ gap }) => mayOpen(gap, isPlain ? [char, next] : [char]));
  return waysByOpening[char][next];
}

/** The signs of an assignment whose gap starts at the anchor. */
export function contextOf(cursor: Cursor, fitted: Uint8Array, anchor: number): number {
  let signs = 0;
  for (const way of CONTEXT_WAYS) if (fitted[way.lead] && sees(cursor, way.gap, anchor)) signs |= way.signs;
  return signs;
}
