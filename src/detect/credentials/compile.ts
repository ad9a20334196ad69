// Turns the packs' word lists and tables of commands into plain data for the reader, and into the patterns of its cues.
import type { MatchSpec } from "../../search/rules/match-spec.js";
import {
  compileVocabulary,
  SENSITIVE,
  type Vocabulary,
  type VocabularySpec,
  WORD_LISTS,
  type WordList,
} from "./vocabulary.js";

export const READER = "credentials";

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

/** One way to give a program a secret. For `curl -u USER:SECRET`, the word is `-u` and the separator `:`. */
export interface Usage {
  /** What must come first, in this order. `_` is any word but a flag. */
  readonly words: readonly string[];
  /** What the secret's own word opens with, and what parts a user's name from it there. */
  readonly opening: string;
  readonly separator: string;
  readonly detector: number;
}

export interface Credentials {
  readonly vocabulary: Vocabulary;
  /** -1 where the profile lacks the rule. */
  readonly detectors: Readonly<Record<Form, number>>;
  /** By the one or two words that a command opens with. */
  readonly programs: ReadonlyMap<string, readonly Usage[]>;
  /** The detector of the cues that are programs' names. */
  readonly programCue: number;
}

type Rule = MatchSpec & { readonly commands?: readonly string[] };

export const NAME_CUE = "name cue";
export const PROGRAM_CUE = "program cue";
/** A second word that is no flag belongs to the program's name, unless `...` stands before it. */
export const USAGE = /^([\w.-]+(?: [A-Za-z][\w-]*(?= ))?)((?: \S+)*) (\S*?)(?:USER(\W))?SECRET$/;

/** `{db,root}_pass` stands for `db_pass` and `root_pass`, as in the shell. */
export function expandBraces(text: string): string[] {
  const [, before, choices, after] = /^(.*?)\{([^{}]*)\}(.*)$/s.exec(text) ?? [];
  if (choices === undefined) return [text];
  return choices.split(",").flatMap((choice) => expandBraces(after).map((ending) => before + choice.trim() + ending));
}

function programsOf(rules: readonly Rule[]): Map<string, Usage[]> {
  const programs = new Map<string, Usage[]>();
  for (const [detector, { commands = [] }] of rules.entries()) {
    for (const line of commands.flatMap(expandBraces)) {
      const [, program, words, opening, separator = ""] = USAGE.exec(line) as RegExpExecArray;
      const usage = {
        words: words.split(" ").filter((word) => word !== "" && word !== "..."),
        opening,
        separator,
        detector,
      };
      programs.set(program, [...(programs.get(program) ?? []), usage]);
    }
  }
  return programs;
}

/** `rules` end with those from `cueRules`, and each one's index is its detector. */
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
    programCue: detectorOf(PROGRAM_CUE),
  };
}

/** A word of this many bytes is rare enough to be a cue with more letters after it. */
const LEAST_RARE_BYTES = 6;
const literal = (text: string): string => text.replace(/[!-/:-@[-^`{-~]/g, "\\$&");

/** What may follow a short word in a name or open a gap, and what follows a parameter's name in a URL or in JSON's list of them. */
const AFTER_WORD = String.raw`[^a-z);/\]\x{80}-\x{10FFFF}]|\][ =:&%]|[：是为]`;
const AFTER_PARAMETER = String.raw`(?:[=%\\]|"[,}\s])`;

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
      parts.map(literal).join("[-_. ]?"),
    );
  }
  return { rare: [...stems.rare.values()], short: [...stems.short.values()] };
}

/** Matches each word that a sensitive name must hold. Its stems decide the speed on text that holds no secret. */
function nameCue({ words, keys }: VocabularySpec): string {
  const lists = (Object.keys(words) as WordList[]).filter(
    (list) => WORD_LISTS[list] & SENSITIVE && list !== "parameter",
  );
  const added = keys.flatMap(({ name, added }) => (added ? name : []));
  const { rare, short } = stemsOf([...lists.flatMap((list) => words[list] ?? []), ...added]);
  const choice = (stems: readonly string[], after: string): string[] =>
    stems.length > 0 ? [`(?i:${stems.join("|")})${after}`] : [];
  const choices = [
    ...choice(rare, ""),
    ...choice(short, `[Ss]?(?:${AFTER_WORD})`),
    ...choice(words.parameter?.map(literal) ?? [], AFTER_PARAMETER),
  ];
  return choices.length > 0 ? `(?:${choices.join("|")})()` : "";
}

/** Matches each program's name, and the character after it. */
function programCue(rules: readonly Rule[]): string {
  const names = [...programsOf(rules).keys()].map((name) => literal(name).replace(" ", `(?: +|["'], ?["'])`));
  return names.length > 0 ? `(?:${names.join("|")})[ "'\\\\]()` : "";
}

/** The rules that wake the reader for these rules. Their captures are empty, so that they hold nothing back. */
export function cueRules(spec: VocabularySpec, rules: readonly Rule[]): MatchSpec[] {
  const cues = [
    { id: NAME_CUE, pattern: rules.some(({ reader }) => reader === READER) ? nameCue(spec) : "" },
    { id: PROGRAM_CUE, pattern: programCue(rules), wordStart: true },
  ];
  return cues.flatMap((cue) => (cue.pattern ? { ...cue, capture: 1, reader: READER } : []));
}
