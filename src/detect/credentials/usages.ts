// Which argument of which program is a secret. The packs list *usages*, which become plain data for commands.ts:
//
//   curl -u USER:SECRET        after `curl` comes `-u`, and the next word has the secret after its colon

/** A second word that is no flag belongs to the program's name, unless `...` stands before it. */
export const USAGE = /^([\w.-]+(?: [A-Za-z][\w-]*(?= ))?)((?: \S+)*) (\S*?)(?:USER(\W))?SECRET$/;
/** In a usage, any word but a flag. */
export const OPERAND = "_";

export interface Usage {
  /** The words that come before the secret's, in this order. */
  readonly words: readonly string[];
  /** What the secret's word opens with, and what parts a user's name from the secret. Either may be empty. */
  readonly opening: string;
  readonly separator: string;
  readonly detector: number;
}

/** By a program's name, of one word or two. */
export type Programs = ReadonlyMap<string, readonly Usage[]>;

export const literal = (text: string): string => text.replace(/[!-/:-@[-^`{-~]/g, "\\$&");

/** `usages` has those of each detector. */
export function compilePrograms(usages: readonly (readonly string[])[]): Programs {
  const programs = new Map<string, Usage[]>();
  for (const [detector, sources] of usages.entries())
    for (const source of sources) {
      const [, program, middle, opening, separator = ""] = USAGE.exec(source) as RegExpExecArray;
      const words = middle.split(" ").filter((word) => word !== "" && word !== "...");
      programs.set(program, [...(programs.get(program) ?? []), { words, opening, separator, detector }]);
    }
  // The cue of `openssl passwd` takes the place of those of its words, so it brings their usages too.
  const pairs = [...programs].filter(([name]) => name.includes(" "));
  for (const [name, own] of pairs)
    programs.set(name, [...own, ...name.split(" ").flatMap((word) => programs.get(word) ?? [])]);
  return programs;
}

/** The cue is at the end of a program's name. What parts its words may be escaped in any way, which the reader checks. */
export function programCue(programs: Programs): string {
  const longestFirst = [...programs.keys()].sort((one, other) => other.length - one.length);
  const names = longestFirst.map((name) => literal(name).replace(" ", String.raw`(?:[ ,"';\\]|[%&\\][#\w]{2,5})+`));
  return String.raw`(?:${names.join("|")})(?:\.exe)?([ \t,"'\\%&]|\r?\n *- )`;
}
