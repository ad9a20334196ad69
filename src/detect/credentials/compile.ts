// Turns the packs' word lists and tables of commands into plain data for the reader, and into the patterns of its cues.
import type { MatchSpec } from "../../search/rules/match-spec.js";
import { compilePrograms, literal, type Programs, programCues } from "./usages.js";
import {
  compileVocabulary,
  SENSITIVE,
  type Vocabulary,
  type VocabularySpec,
  WORD_LISTS,
  type WordList,
} from "./vocabulary.js";

export const READER = "credentials";
export const COMMAND_READER = "commands";

/** The rule that reports each way of writing a value. */
const RULES = {
  assignment: "credential",
  words: "credential-setting",
  punctuated: "credential-word",
  number: "credential-number",
  faint: "random-credential",
  connection: "connection-password",
  block: "credential-block",
  element: "credential-element",
  pair: "named-credential",
  call: "credential-call",
  argument: "credential-argument",
  prose: "stated-password",
  header: "authorization",
  cookie: "cookie",
} as const;

export type Form = keyof typeof RULES;

export interface Credentials {
  readonly vocabulary: Vocabulary;
  /** -1 where the profile lacks the rule. */
  readonly detectors: Readonly<Record<Form, number>>;
  readonly programs: Programs;
}

type Rule = MatchSpec & { readonly commands?: readonly string[] };

export const NAME_CUE = "name cue";
export const PROGRAM_CUE = "program cue";

/** `{db,root}_pass` stands for `db_pass` and `root_pass`, as in the shell. */
export function expandBraces(text: string): string[] {
  const [, before, choices, after] = /^(.*?)\{([^{}]*)\}(.*)$/s.exec(text) ?? [];
  if (choices === undefined) return [text];
  return choices.split(",").flatMap((choice) => expandBraces(after).map((ending) => before + choice.trim() + ending));
}

const programsOf = (rules: readonly Rule[]): Programs =>
  compilePrograms(rules.map(({ commands = [] }) => commands.flatMap(expandBraces)));

/** Each rule's index is its detector. */
export function compileCredentials(
  spec: VocabularySpec,
  rules: readonly Rule[],
  detectorOfGroup: (id: string) => number | undefined,
): Credentials {
  const detectorOf = (id: string): number => rules.findIndex((rule) => rule.id === id && rule.reader === READER);
  const detectors = Object.fromEntries(Object.entries(RULES).map(([form, id]) => [form, detectorOf(id)])) as Record<
    Form,
    number
  >;
  // Without its own rule, such a value is still an assignment's.
  if (detectors.punctuated < 0) detectors.punctuated = detectors.assignment;
  if (detectors.connection < 0) detectors.connection = detectors.assignment;
  return {
    vocabulary: compileVocabulary(spec, detectorOfGroup),
    detectors,
    programs: programsOf(rules),
  };
}

/** A word of this many bytes is rare enough to be a cue with more letters after it. */
const LEAST_RARE_BYTES = 6;

/** The rest of a name. Letters of two bytes are part of it, and a dot only between others. */
const NAME_REST = String.raw`(?:\.?[\w\x{80}-\x{7FF}-])*`;
/** What a gap of ways.ts may open with. It takes no letter, which could begin the next name. */
const GAP = String.raw`[\s=:,"'\x60\\%&<>：是为は는]|\](?:[ =:&%\\)]|["'][)"\\])|\(["'\x60\\%&]|[?!|*][=?:|*]|\?[\s\\%]|\}[ \t]|\[[\d\]]|\.\.\.`;
/** What follows a parameter's name in a URL, or in JSON's list of them. */
const AFTER_PARAMETER = String.raw`[=%\\]|"[,}\s]`;

const inJsonEscapes = (word: string): string =>
  word.replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);

/** Each layer around an escape writes its backslash again. */
const atAnyDepth = (part: string): string => literal(part).replaceAll("\\\\u", String.raw`(?:\\+|%5C|\\x5C)u`);

/** The search sees a name as it is written, and URLs and JSON may escape the letters outside ASCII, a first capital too. */
function spellingsOf(parts: readonly string[]): (readonly string[])[] {
  if (!/[^ -~]/.test(parts.join(""))) return [parts];
  const capitalized = parts.with(
    0,
    parts[0].replace(/^[^ -~]/, (letter) => letter.toUpperCase()),
  );
  const cases = capitalized[0] === parts[0] ? [parts] : [parts, capitalized];
  return [parts, ...cases.flatMap((each) => [each.map(encodeURIComponent), each.map(inJsonEscapes)])];
}

/** A pattern for each word that does not hold another, and so needs a cue of its own. */
function stemsOf(words: readonly string[]): { rare: string[]; short: string[] } {
  const spellings = words.map((word) => word.toLowerCase().match(/[^-_.\s]+/g) ?? []);
  const stems = { rare: new Map<string, string>(), short: new Map<string, string>() };
  for (const parts of spellings.sort((one, other) => one.join("").length - other.join("").length)) {
    const letters = parts.join("");
    if ([...stems.rare.keys()].some((stem) => letters.includes(stem))) continue;
    if ([...stems.short.keys()].some((stem) => letters.endsWith(stem))) continue;
    stems[Buffer.byteLength(letters) < LEAST_RARE_BYTES ? "short" : "rare"].set(
      letters,
      spellingsOf(parts)
        .map((spelled) => spelled.map(atAnyDepth).join("(?:[-_. ]|%20)?"))
        .join("|"),
    );
  }
  return { rare: [...stems.rare.values()], short: [...stems.short.values()] };
}

/** A cue is at the end of each name that holds a sensitive word. Its stems decide the speed on text that holds no secret. */
function nameCues({ words, keys }: VocabularySpec): string[] {
  const lists = (Object.keys(words) as WordList[]).filter(
    (list) => WORD_LISTS[list] & SENSITIVE && list !== "parameter",
  );
  const added = keys.flatMap(({ name, added }) => (added ? name : []));
  const { rare, short } = stemsOf([...lists.flatMap((list) => words[list] ?? []), ...added]);
  const anyOf = (stems: readonly string[], rest: string): string[] =>
    stems.length > 0 ? [`(?i:${stems.join("|")})${rest}`] : [];
  const names = [...anyOf(rare, NAME_REST), ...anyOf(short, String.raw`[Ss]?(?:(?:[A-Z\d_-]|\.\w)${NAME_REST})?`)];
  return [
    ...(names.length > 0 ? [`(?:${names.join("|")})(${GAP})`] : []),
    // The last column that pg_dump lists.
    String.raw`\w(\))(?: FROM stdin;|%20FROM)`,
    // A cell of a header. Short words alone end too many clauses and statements.
    ...anyOf(rare, "([;|])"),
    ...anyOf(
      short.map((stem) => `_(?:${stem})`),
      String.raw`([;|])\w`,
    ),
    ...anyOf(words.parameter?.map(literal) ?? [], `(${AFTER_PARAMETER})`),
  ];
}

/** The rules that wake the reader for these rules. A live terminal may show the opening of a gap at once. */
export function cueRules(spec: VocabularySpec, rules: readonly Rule[]): Rule[] {
  const names = rules.some(({ reader }) => reader === READER) ? nameCues(spec) : [];
  const program = { id: PROGRAM_CUE, capture: 1, reader: COMMAND_READER, silenceBytes: 3 };
  // No cue is looked for in a decoded line, since the reader decodes the text around each.
  return [
    ...names.map((pattern) => ({ id: NAME_CUE, pattern, capture: 1, reader: READER, silenceBytes: 3 })),
    ...programCues(programsOf(rules)).map((cue) => ({ ...program, ...cue })),
  ];
}
