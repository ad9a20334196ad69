// What structure asks of the credentials' judge. A key, a column or a pair gives a value its name, with no syntax to read.
import { isDigit, latin1 } from "../../bytes.js";
import { Cursor } from "../credentials/cursor.js";
import { judge, Sign } from "../credentials/judge.js";
import { JUDGED_BYTES, measure } from "../credentials/measure.js";
import { type Name, rateName, Strength } from "../credentials/names.js";
import { isReference, SHAPES } from "../credentials/stand-ins.js";
import { skipToDefault } from "../credentials/values.js";
import { WORD_LISTS } from "../credentials/vocabulary.js";
import type { Detection } from "../detection.js";

const DOLLAR = 0x24;
/** The keys that a pair has its name under. */
export const NAME_KEY =
  /^(?:(?:parameter|option)?_?(?:name|key)|path|field|param(?:eter)?|property|attribute|header|setting|option|column)$/i;
/** The keys that only wrap a pair's value, as OTLP's `arrayValue`, `values` and `stringValue` do. */
export const WRAPPER_KEY = /values?$/i;

/** The rating of a key or a column, if it is sensitive. `code` and `sig` are so only among parameters. */
export function rateField(
  { credentials }: Detection,
  text: Uint8Array,
  start = 0,
  end = text.length,
  isParameter = false,
): Name | undefined {
  const name = rateName(credentials.vocabulary, text, start, end);
  if (name?.detector !== undefined)
    return name.strength === Strength.Harmless ? { ...name, strength: Strength.Secret, lists: 0 } : name;
  if (name === undefined || (name.lists & WORD_LISTS.parameter && !isParameter)) return undefined;
  return name.strength === Strength.Harmless ? undefined : name;
}

/** Where the default starts in a variable that has one, or else 0. */
function defaultStart(text: Uint8Array): number {
  const cursor = Object.assign(new Cursor(), { text, end: text.length });
  return skipToDefault(cursor) ? cursor.at : 0;
}

/** Under one of the profile's sensitive keys, all is a secret but an exact reference. Other names are judged. */
export function isSecretUnder({ credentials }: Detection, name: Name, text: Uint8Array): boolean {
  if (text.length === 0) return false;
  const signs = Sign.Member | Sign.Literal | (name.lists & WORD_LISTS.parameter ? Sign.Query : 0);
  if (judge(credentials.vocabulary, name, signs, measure(text, 0, text.length))) return true;
  if (name.detector === undefined && text[0] !== DOLLAR) return false;
  const written = latin1(text, 0, Math.min(text.length, JUDGED_BYTES));
  const start = text[0] === DOLLAR ? defaultStart(text) : 0;
  if (start) return judge(credentials.vocabulary, name, signs, measure(text, start, Math.max(start, text.length - 1)));
  // A package may be called `cookie`, and have a version.
  const isWeak = name.strength < Strength.Secret;
  const isVersion = SHAPES.version.test(written) ? isWeak || !isDigit(text[0]) : isWeak && written === "latest";
  return name.detector !== undefined && (text.length > JUDGED_BYTES || !(isVersion || isReference(written, false)));
}

/** The detector that reports a value under the name. Negative if the profile has left its rule out. */
export function detectorUnder({ credentials }: Detection, name: Name): number {
  return name.detector ?? credentials.detectors[name.strength <= Strength.Faint ? "faint" : "assignment"];
}
