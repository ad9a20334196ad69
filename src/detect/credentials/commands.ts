// Follows a command line word by word, against the usages that the packs give for its program.
import type { Usage } from "./compile.js";
import { ahead, behind, type Cursor, QUOTES } from "./cursor.js";
import { entryOf, report } from "./entry.js";
import { measure, Sign } from "./judge.js";
import { type Name, Strength } from "./names.js";
import type { Command, Rest, Task } from "./tasks.js";
import { readString, readValue } from "./values.js";

/** What a program's secret argument is judged under. */
const ARGUMENT: Name = { strength: Strength.Password, lists: 0, vague: false, detector: undefined };
const KEY_AS_USER: Name = { ...ARGUMENT, strength: Strength.Faint };

/** One or two words, as a shell or a printed list parts them. A folder of the program's name is not the program. */
const PROGRAM = behind(/(?:[\w.-]+["', ]+)?(?<=^|[^\w./-]|bin\/|\.\/|\\[nrt])[\w.-]+/);
/** A command goes on over a line break after a backslash, or in a list. */
const TO_WORD = ahead(/(?:[ \t]*\\\r?\n|,[ \t]*\r?\n|\r?\n *- |[ \t,])+([^\s;|&)\]>#,])/);
const WORD = ahead(/(?:"[^"\r\n\0]*"|'[^'\r\n\0]*'|[^\s;|&"',]|,[^\s"'])+/);
const USER = ahead(/[\w.@+$\\{}/-]*/);
/** A flag, or the digit by which a router says how a key is encoded. */
const OPTION = ahead(/-|\/[a-z]+[\s:]|\d /);
const NO_PASSWORD = ahead(/["']?[\s,]/);

/** The cursor is at the last byte of a program's name. */
export function readProgram(cursor: Cursor): Task | undefined {
  const { programs } = cursor.credentials;
  const words =
    cursor
      .behind(PROGRAM, ++cursor.at)
      ?.replace(/\\[nrt]/, "")
      .split(/["', ]+/) ?? [];
  const program = programs.has(words.join(" ")) ? words.join(" ") : (words.at(-1) ?? "");
  cursor.anchor = cursor.at += QUOTES[cursor.glance()];
  const met = programs.get(program)?.map(() => 0);
  return met && { step: "word", program, met };
}

/** Reads the word here as the usage's secret. Null if it does not have that shape. */
function readSecret(cursor: Cursor, { opening, separator, detector }: Usage): Rest | undefined | null {
  const skipQuote = (): number | undefined => (QUOTES[cursor.glance()] ? cursor.text[cursor.at++] : undefined);
  const outer = skipQuote();
  if (opening === "" ? cursor.sees(OPTION) : !cursor.skipText(opening) || cursor.sees(NO_PASSWORD)) return null;
  const quote = outer ?? skipQuote();
  if (separator !== "") {
    cursor.holdHere();
    const user = cursor.at;
    if (cursor.skip(USER) === undefined || !cursor.skipText(separator)) return null;
    if (cursor.sees(NO_PASSWORD))
      return report(cursor, entryOf(KEY_AS_USER, detector, Sign.Literal), measure(cursor.text, user, cursor.at - 1));
  }
  const entry = entryOf(ARGUMENT, detector, opening + separator === "" ? Sign.Argument : Sign.Argument | Sign.Tight);
  return quote === undefined ? readValue(cursor, entry) : readString(cursor, entry, quote);
}

export function readWord(cursor: Cursor, task: Command): Task | undefined {
  const usages = cursor.credentials.programs.get(task.program) as readonly Usage[];
  if (cursor.skip(TO_WORD) === undefined) return undefined;
  const start = cursor.at;
  const met = task.met.slice();
  const next = (): Command | undefined =>
    met.some((count) => count >= 0) ? { step: "word", program: task.program, met } : undefined;
  for (const [index, usage] of usages.entries()) {
    if (met[index] !== usage.words.length) continue;
    const rest = readSecret(cursor, usage);
    if (rest !== null) {
      met[index] = -1;
      return rest ? { ...rest, next: next() } : next();
    }
    cursor.at = start;
    // A flag's argument comes right after it.
    if (usage.words.at(-1)?.startsWith("-")) met[index]--;
  }
  const word = cursor.skip(WORD)?.replace(/["']/g, "");
  if (word === undefined) return undefined;
  for (const [index, { words }] of usages.entries())
    if (words[met[index]] === word || (words[met[index]] === "_" && !word.startsWith("-"))) met[index]++;
  return next();
}
