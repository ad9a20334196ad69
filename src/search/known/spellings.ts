/** The trie has one root for each family of needles. */
export const VERBATIM = 0;
export const BACKSLASHED = 1;
export const ENCODED = 2;
export const ROOT_COUNT = 3;

/** The base64 character before the needle, or after it, mixes bits of the value with bits of its neighbour. */
export const HAS_LEAD = 1;
export const HAS_TAIL = 2;

/** One spelling of a value, as a lane reads it: escapes decoded, and each run of blanks one space. */
export interface Needle {
  readonly root: number;
  /** One character for each byte. */
  readonly text: string;
  readonly edges: number;
}

const BASE64 = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
const BLANKS = /[\t-\r ]+/g;
const CHANGED_BY_QUOTING = /[\0- "'\\]/;

/**
 * Adds the needles of one value. Encoders disagree on which characters to escape, so lanes decode escapes, and only
 * what decoding cannot undo is spelled out here. Marks in `leads` each character that may precede a base64 needle.
 */
export function addNeedles(value: string, needles: Needle[], leads: Uint8Array): void {
  const padded = Buffer.from(`\0\0${value}`);
  addQuotedNeedles(padded.toString("latin1", 2), needles);

  const hex = padded.toString("hex", 2);
  needles.push({ root: ENCODED, text: hex, edges: 0 }, { root: ENCODED, text: hex.toUpperCase(), edges: 0 });

  for (let before = 0; before < 3; before++) {
    const whole = padded.toString("base64", 2 - before);
    const bits = (before + padded.length - 2) * 8;
    const text = whole.slice(Math.ceil((before * 8) / 6), Math.floor(bits / 6));
    const edges = (before > 0 ? HAS_LEAD : 0) | (bits % 6 > 0 ? HAS_TAIL : 0);
    needles.push({ root: ENCODED, text, edges });
    if (text.includes("+") || text.includes("/")) {
      needles.push({ root: ENCODED, text: text.replaceAll("+", "-").replaceAll("/", "_"), edges });
    }
  }
  markLeads(padded[2], 4, leads);
  markLeads(padded[2], 2, leads);
}

function addQuotedNeedles(text: string, needles: Needle[]): void {
  if (!CHANGED_BY_QUOTING.test(text)) {
    needles.push({ root: VERBATIM, text, edges: 0 }, { root: BACKSLASHED, text, edges: 0 });
    return;
  }
  const shell = [text.replaceAll("'", "'\\''"), text.replaceAll("'", `'"'"'`)];
  const add = (root: number, spellings: string[]): void => {
    for (const spelling of new Set(spellings)) needles.push({ root, text: spelling.replace(BLANKS, " "), edges: 0 });
  };
  add(VERBATIM, [text, ...shell, text.replaceAll(" ", "+")]);
  // Read through one layer of backslashes, these find a command or a JSON document quoted in a JSON log.
  add(BACKSLASHED, [text, ...shell, JSON.stringify(text).slice(1, -1)]);
}

/** Marks the base64 characters whose low `bits` bits are the high bits of the value's first byte. */
function markLeads(firstByte: number, bits: number, leads: Uint8Array): void {
  for (let digit = firstByte >> (8 - bits); digit < 64; digit += 1 << bits) {
    leads[BASE64.charCodeAt(digit)] = 1;
    if (digit >= 62) leads["-_".charCodeAt(digit - 62)] = 1;
  }
}
