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

/** A blank, a comma or a quote, or how one opens under any escaping. The reader sees what it is. */
const BETWEEN_WORDS = String.raw`[ \t,"'\\]|%(?:2[0257Cc]|5[Cc])|&(?:quot|apos|amp|#\w{2,3});`;

/** A cue is at the end of a program's name. Any program may end in `.exe`, which is rare enough to be a cue by itself. */
export function programCues(programs: Programs): { pattern: string; wordStart: boolean }[] {
  const longestFirst = [...programs.keys()].sort((one, other) => other.length - one.length);
  const names = longestFirst.map((name) =>
    literal(name).replace(" ", String.raw`(?:${BETWEEN_WORDS})(?:${BETWEEN_WORDS}|[\dxu]|2[Cc])*`),
  );
  return programs.size === 0
    ? []
    : [
        { pattern: String.raw`(?:${names.join("|")})(${BETWEEN_WORDS}|\r?\n *- )`, wordStart: true },
        { pattern: String.raw`\.exe(${BETWEEN_WORDS})`, wordStart: false },
      ];
}
