// A generated password with symbols in it may by chance open as code, a template or a path does. It is told from
// those as a whole, by weighing the neighbours that people rarely write against the words that chance rarely does.
import { anyOf } from "../validator.js";

const LEAST_LENGTH = 8;
const MOST_CHARACTERS_PER_ODDITY = 10;
const MANY_KINDS_OF_PUNCTUATION = 3;
const LETTERS_PER_ODDITY = 1.5;

const SYMBOL = /[^\w./-]/;
const PUNCTUATION = /[^\w.()[\]]/g;
const WRITTEN_FORM = anyOf(
  /[^!-~]|\*{3}|\\(?:x[\da-fA-F]{2}|u[\da-fA-F]{4}|f[BIRP].*\\f)/,
  // Templates and references.
  /\$\{\w+[}:]|\{\{[\w.]+\}\}|\$\([A-Za-z_]{3,}\)|^\$[A-Z_][A-Z\d_]{3}|%[sd]\W%[sd]|&#x?[\dA-F]+;|&[lg]t;/,
  // Objects, as Java prints them.
  /^\[[BC]@[\da-f]+$|^[A-Z][A-Za-z]{3,}\{[\da-f]{5}/,
  // Regular expressions and comparisons.
  /^\/[\^([\\].*\/[gimsuy]*$|\(\?:|\[\^\\|^==|===/,
  // A call with a string, and a call or an index with plain arguments.
  /^[A-Za-z_][a-z_.][\w.]*\(r?["'][\w./-]{2}|^[a-z_$.]{3}[\w$.]*[([][\w$.,]*[)\]]?[,;]?$/,
);
/** The first of two characters that names, numbers and code seldom put side by side. */
const ODDITY = new RegExp(
  anyOf(
    /[A-Za-z](?=\d)|\d(?=[A-Za-z])|[a-z](?=[A-Z])|[A-Z](?=[A-Z][a-z])/,
    /[#%^~@`\\]|\w(?=[!${'"])|[)\]}](?=\w)/,
    /[-+*/=<>&|?:;,.!](?=[*%;,)\]}])|[([{](?=[*%;,=>|?])/,
  ).source,
  "g",
);
const WORD = /[A-Z]?[a-z]{3,}|[A-Z]{4,}/g;

/** Letters in words that have a vowel, past the first two of each. */
function wordLettersIn(value: string): number {
  return (value.match(WORD) ?? []).reduce((sum, word) => sum + (/[aeiou]/i.test(word) ? word.length - 2 : 0), 0);
}

export function isJumble(value: string): boolean {
  if (value.length < LEAST_LENGTH || !SYMBOL.test(value) || WRITTEN_FORM.test(value)) return false;
  const isMixed = new Set(value.match(PUNCTUATION)).size >= MANY_KINDS_OF_PUNCTUATION;
  const oddities = (value.match(ODDITY)?.length ?? 0) + (isMixed ? 1 : 0);
  if (oddities < 2 || oddities * MOST_CHARACTERS_PER_ODDITY < value.length) return false;
  return (oddities - 1) * LETTERS_PER_ODDITY >= wordLettersIn(value);
}
