// Tells what people write (words, names, sentences) from what generators make.

const WORD = /[A-Z]+(?![a-z])|[A-Z]?[a-z]+/g;
/** Numbers that are part of a name: `Uint8Array`, `sha256Hex`, `u32`. */
const NUMBERED_TERM =
  /(?:int|float|utf-?|base|b(?=64)|sha-?|md|aes|rsa|pkcs|oauth|ipv|https?|bytes|win|ed|\b[iufxv])(?:25519|1024|2048|4096|128|256|384|509|512|12|16|32|58|64|[1-8])(?!\d)/gi;
const NAME_CHARACTERS = /^[A-Za-z_$][\w$./:-]*$/;
const UNPRONOUNCEABLE = /[^aeiouy]{6}|.{21}/i;
/** Pairs of letters that words hardly have. One may be an abbreviation's, as in `sqlite`. */
const ODD_PAIR = /q[^u]|[jv][^aeiouy]|[^aeiounbd]j|[^aeiouy]x|[^aeiouscn]q|[^aeiouytnzl]z|z[^aeiouyzl]/g;
const LEAST_MEAN_WORD_LENGTH = 2.6;

/** Words that sentences are made of and passphrases are not. */
const SENTENCE_WORDS = new Set(
  `a an the this that these those it its you your we our they their is are was were be been has have had do does did
  can cannot could must may should will would not no if when or and but of to for from in on at by with as than
  please enter type confirm forgot reset change new old current required optional invalid incorrect wrong missing
  expired empty unknown failed error denied default used using see only none null true false string`.split(/\s+/),
);

export function wordsOf(name: string): string[] {
  return (name.match(WORD) ?? []).map((word) => word.toLowerCase());
}

function oddPairsIn(word: string): number {
  return word.length > 3 ? (word.match(ODD_PAIR)?.length ?? 0) : 0;
}

/** Words, alone or joined as in a name or a path: `letmein`, `userToken`, `config.api_key`. */
export function isWordy(value: string): boolean {
  if (!NAME_CHARACTERS.test(value)) return false;
  const name = /\d/.test(value) ? value.replace(NUMBERED_TERM, "term") : value;
  if (/\d/.test(name)) return false;
  const words = wordsOf(name);
  if (words.some((word) => UNPRONOUNCEABLE.test(word))) return false;
  if (words.reduce((pairs, word) => pairs + oddPairsIn(word), 0) > 1) return false;
  return words.length <= 3 || words.join("").length / words.length >= LEAST_MEAN_WORD_LENGTH;
}

/** A message or a label, as opposed to a passphrase. Text that holds an assignment of its own is neither. */
export function isSentence(value: string): boolean {
  if (!value.includes(" ") || /\w(?:=|: ?)["']?[^\s"']*\d/.test(value)) return false;
  const words = value.toLowerCase().split(/[\s,.:;!?()"'`]+/);
  const common = words.filter((word) => SENTENCE_WORDS.has(word)).length;
  return common > (words.length > 2 && /^[a-z ]+$/.test(value) && !SENTENCE_WORDS.has(words[0]) ? 1 : 0);
}

const MESSAGE_WORD =
  /\b(?:must|should|cannot|can't|please|enter|your|required|invalid|incorrect|wrong|missing|too|forgot|confirm|expired|failed|at least|not (?:be|match|valid|set))\b/i;
const ABOUT_A_SECRET = /^[A-Z].*\b(?:[Pp]ass(?:word|phrase)|token|key|secret)s?\b/;

/** A sentence that speaks to a user. Between quotes any other sentence may well be a passphrase. */
export function isMessage(value: string): boolean {
  return isSentence(value) && (MESSAGE_WORD.test(value) || ABOUT_A_SECRET.test(value));
}

const RUN = /[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g;
const SNAKE_CASE = /^[a-z\d]{1,8}(?:_[a-z\d]{1,8}){3,}$/;
const HEX_OR_UUID = /^(?:0x)?[0-9a-f-]{16,}$/i;
const MOST_MEAN_RUN_LENGTH = 3.3;
const LEAST_DISTINCT_CHARACTERS = 7;

function hasVariety(value: string): boolean {
  let distinct = 0;
  for (let at = 0; at < value.length; at++) {
    if (value.indexOf(value[at]) === at && ++distinct === LEAST_DISTINCT_CHARACTERS) return true;
  }
  return false;
}

/** Generated: hex, or a text that changes between digits, small letters and capitals more often than names do. */
export function isRandom(value: string): boolean {
  if (!hasVariety(value) || /(.)\1{7}/.test(value)) return false;
  if (HEX_OR_UUID.test(value)) return /[a-f]/i.test(value);
  if (isWordy(value) || SNAKE_CASE.test(value)) return false;
  const runs = value.match(RUN) ?? [];
  const letters = runs.join("").length;
  if (letters / runs.length <= MOST_MEAN_RUN_LENGTH) return true;
  // With one case of letters the runs are longer, but they are not words.
  return /^[^\W_]+=*$/.test(value) && (runs.length >= 5 || !isWordy(value.replace(/[\d=]/g, "")));
}
