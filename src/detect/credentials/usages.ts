// Which argument of which program is a secret. The packs' usages become the patterns of cues, so the search follows a
// command line at its own speed, and wakes the reader only at the secret. A cue spans what opens the secret's word, or
// else the blanks before it:
//
//   curl -u USER:SECRET        curl -s -u 'bob:wren 5520' a.example        the cue is `'bob:`

/** A second word that is no flag belongs to the program's name, unless `...` stands before it. */
export const USAGE = /^([\w.-]+(?: [A-Za-z][\w-]*(?= ))?)((?: \S+)*) (\S*?)(?:USER(\W))?SECRET$/;

export const literal = (text: string): string => text.replace(/[!-/:-@[-^`{-~]/g, "\\$&");

const QUOTE = String.raw`(?:\\*["'])?`;
/** A command goes on over a line break after a backslash, or in a list. */
const TO_WORD = String.raw`(?:[ \t,]|\\\r?\n|\\{3}n |,\r?\n|\r?\n *- )+`;
const STRING = String.raw`"(?:[^"\\\r\n]|\\.)*"`;
/** A string in single quotes, a string within a string, or an escape. No text is two of these, which keeps threads few. */
const QUOTED = String.raw`'[^'\r\n]*'|\\"(?:[^"\\\r\n]|\\[^"\\]|\\\\(?:\\.|[^"\\]))*\\"|\\[^n"\s]`;
/** Within a word, a quote with `,` after it closes a string of JSON around the command, unless it follows `=`. */
const WORD_REST = String.raw`(?:=","|"(?:(?:[^"\\,\]}\r\n]|\\.)(?:[^"\\\r\n]|\\.)*)?"|${QUOTED}|[^\s;|&"',\\]|,[^\s"',])*`;

/** After a comma a string is a list's item only if no more follows it, since JSON's next key has a colon. */
function nextWord(notFirst: string): string {
  const opening = String.raw`[ \t]${STRING}|${TO_WORD}(?:${QUOTED}|[^\s;|&"',\\)\]>#${notFirst}])`;
  return `(?:(?:${opening})${WORD_REST}|${TO_WORD}${STRING})`;
}

const OTHER_WORDS = `${nextWord("")}*?`;
/** Flags, and the digit by which a router says how a key is encoded. */
const OPTIONS = String.raw`(?:${TO_WORD}${QUOTE}(?:-[^\s,]*|\d))*?`;

/** The pattern for all of a usage but its program. */
function tailOf(words: readonly string[], opening: string, separator: string): string {
  const before = words.map((word) =>
    word === "_" ? OPTIONS + nextWord("-") : OTHER_WORDS + TO_WORD + QUOTE + literal(word) + QUOTE,
  );
  const user = separator && String.raw`(?:${QUOTE}[\w.@+$\\{}/-]+)?${literal(separator)}`;
  const secret = opening + user && QUOTE + literal(opening) + user;
  const followsFlag = words.at(-1)?.startsWith("-");
  if (secret) return `${before.join("")}${followsFlag ? "" : OTHER_WORDS}${TO_WORD}(${secret})`;
  return (
    before.join("") + (followsFlag ? `(${TO_WORD})[^\\s,]` : String.raw`${OPTIONS}(${TO_WORD})(?:[^\s\d,;|&>#-]|\d\S)`)
  );
}

/** Matches what follows a program in any of these ways. They share their other words, so that the earliest wins. */
function anyTail(tails: readonly string[]): string {
  const later = tails.filter((tail) => tail.startsWith(OTHER_WORDS)).map((tail) => tail.slice(OTHER_WORDS.length));
  const choices = tails.filter((tail) => !tail.startsWith(OTHER_WORDS));
  return `(?:${[...choices, ...(later.length > 0 ? [`${OTHER_WORDS}(?:${later.join("|")})`] : [])].join("|")})`;
}

/** A pattern finds one secret in a command, so each flag has its own, for all the programs that take it alike. */
export function commandCues(usages: readonly string[]): string[] {
  const tailsByProgram = new Map<string, Record<string, string[]>>();
  for (const usage of usages) {
    const [, program, middle, opening, separator = ""] = USAGE.exec(usage) as RegExpExecArray;
    const words = middle.split(" ").filter((word) => word !== "" && word !== "...");
    const flag = `flag ${opening.replace(/=$/, "") || words.at(-1)}`;
    const byFlag = tailsByProgram.get(program) ?? {};
    tailsByProgram.set(program, { ...byFlag, [flag]: [...(byFlag[flag] ?? []), tailOf(words, opening, separator)] });
  }
  const programsByTail = new Map<string, string[]>();
  for (const [program, byFlag] of tailsByProgram) {
    const name = literal(program).replace(" ", `(?: +|["'], ?["'])`);
    for (const tail of Object.values(byFlag).map(anyTail))
      programsByTail.set(tail, [...(programsByTail.get(tail) ?? []), name]);
  }
  return Array.from(programsByTail, ([tail, programs]) => `(?:${programs.join("|")})${QUOTE}${tail}`);
}
