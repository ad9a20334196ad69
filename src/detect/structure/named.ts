// What structure asks of the credentials' judge. A key, a column or a pair gives a value its name, with no syntax to read.
import { latin1 } from "../../bytes.js";
import { JUDGED_BYTES, judge, measure, Sign } from "../credentials/judge.js";
import { type Name, rateName, Strength } from "../credentials/names.js";
import { BEFORE_DEFAULT, isPlaceholder, TYPE } from "../credentials/placeholders.js";
import { WORD_LISTS } from "../credentials/vocabulary.js";
import type { Detection } from "../detection.js";

/** As a package's dependencies give them: `^0.7.1`, `~1.2`, `>=1.0.0 <2`. */
const VERSION_RANGE = /^(?:[~^<>=]+ ?v?\d+(?:\.[\dx]+){0,2}|\d+\.\d+\.[\dx]+)(?:-[a-z]+[.\d]*)?(?: [\d.x~^<>=| ]+)?$/;

/** Text may skip these as noise, but a field holds them on purpose: `x`, or `!@#$%`. A mask repeats one character. */
const NO_STAND_IN = /^.{1,2}$|^(?!(.)\1+$)[ -/:-@[-`{-~]+$/s;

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

/** Under one of the profile's sensitive keys, all is a secret but what only stands for one. Other names are judged. */
export function isSecretUnder({ credentials }: Detection, name: Name, text: Uint8Array): boolean {
  if (text.length === 0) return false;
  const value = measure(text, 0, text.length);
  const signs = name.lists & WORD_LISTS.parameter ? Sign.Literal | Sign.Query : Sign.Literal;
  if (judge(credentials.vocabulary, name, signs, value)) return true;
  const written = latin1(text, 0, Math.min(text.length, JUDGED_BYTES));
  const variable = BEFORE_DEFAULT.exec(written);
  if (variable?.index === 0) {
    const start = variable[0].length - (variable[1]?.length ?? 0);
    return judge(credentials.vocabulary, name, signs, measure(text, start, Math.max(start, text.length - 1)));
  }
  if (name.detector === undefined) return false;
  if (text.length > JUDGED_BYTES || NO_STAND_IN.test(written)) return true;
  return !(isPlaceholder(written, value.rarity) || VERSION_RANGE.test(written) || TYPE.test(written));
}

/** The detector that reports a value under the name. Negative if the profile has left its rule out. */
export function detectorUnder({ credentials }: Detection, name: Name): number {
  return name.detector ?? credentials.detectors[name.strength <= Strength.Faint ? "faint" : "assignment"];
}
