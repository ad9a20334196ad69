// Tells a line of a private key from the words, hashes and ids that may stand between its lines. There are two kinds of
// evidence: what a run of base64 looks like, and whether it stands where the key's earlier lines stood.
import { shapeOf } from "../decode/line-prefixes.js";

/**
 * What has come since the header or the last line of the key. Up to `seam`, a footer or another line joins that match.
 *
 *   blank   only blanks                    word   one word too, which is a last line if the footer comes next
 *   field   a line such as `Proc-Type:`    seam   punctuation, as between two string literals
 *   text    anything else
 */
export type Gap = "blank" | "word" | "field" | "seam" | "text";

/** What the key has looked like so far. */
export interface Layout {
  /** Whether it began with a header, so that a footer is to come. */
  readonly armored: boolean;
  /** OpenVPN writes its keys in hex. */
  readonly hex: boolean;
  /** The shapes of what stood before the header on its line, and before the last line of the key. */
  readonly headerShape: string;
  shape: string;
  /** Whether that shape was a new one, so that the next line may have yet another. */
  drifting: boolean;
  /** The characters on each side of the header, and then of the last line. */
  before: string;
  after: string;
  /** The length of the last line, or 0 before the first. */
  width: number;
  gap: Gap;
  /** The text since then, or since the last line break. */
  lead: string;
}

/** A longer run is judged by this much of it. */
export const JUDGED_LENGTH = 100;
/** Shorter runs are everywhere, and count only after a longer one. */
const MIN_LENGTH = 16;
/** PEM wraps at 64 characters, OpenSSH at 70 and MIME at 76. A diff's `+` may come on top. */
const MIN_WIDTH = 60;
const MAX_WIDTH = 77;
const HEX_WIDTH = 32;
/** Fields far to the left of a line's text may differ from record to record. */
const COMPARED_SHAPE_LENGTH = 28;
/** That of `{"m":"`. A shorter shape may end any line's. */
const TELLING_SHAPE_LENGTH = 10;

/** Or a number. A line of a key would be 64 digits long only in a test. */
const HASH = /^(?!\d{60})(?:[\da-f]*|[\dA-F]*)$/;
/** A word, a name in camel case or a path. */
const WORDS = /^[A-Z]?[a-z]*(?:[A-Z][a-z]{2,}|\/[a-z]*)*\d*$|^[A-Z]{1,15}\d*$|^[+/]+$/;
const DIGEST_LABEL = /\bsha(?:256|384|512)[-:]$/i;
/** A capital after a small letter, or a change between letters and digits. Random base64 has four in ten characters. */
const CHANGE = /[a-z](?=[A-Z\d])|[A-Z](?=\d)|\d(?=[A-Za-z])/g;

function looksRandom(run: string): boolean {
  const changes = run.match(CHANGE)?.length ?? 0;
  if (run.length >= MIN_WIDTH) return changes >= run.length / 10;
  return changes >= Math.max(2, run.length / 5) && (run.length >= MIN_LENGTH || /[a-z].*[A-Z]/.test(run));
}

function isInPlace({ lead, shape, headerShape }: Layout): boolean {
  const own = shapeOf(lead);
  // Where records share a line, the end of the one before is part of the lead.
  const isLike = (model: string): boolean =>
    model.length < TELLING_SHAPE_LENGTH ? own === model : own.endsWith(model.slice(-COMPARED_SHAPE_LENGTH));
  return isLike(shape) || isLike(headerShape);
}

/** `next` is the character after the run, and `near` says that the header or the last line is not far back. */
export function isKeyLine(layout: Layout, run: string, next: string, near: boolean): boolean {
  const { gap, lead, width, after } = layout;
  if (DIGEST_LABEL.test(lead)) return false;
  const { length } = run;
  const digits = run.replaceAll("=", "");
  const isHash = HASH.test(digits);
  const ordinary = layout.hex ? !isHash || length < MIN_LENGTH : isHash || WORDS.test(digits);
  // A run that opens a line and has more after it may be that line's prefix.
  const adjacent = (gap === "blank" || (gap === "word" && width === 0)) && (next !== " " || after === " ");
  if (length >= MIN_LENGTH && adjacent && !ordinary) return true;
  const random = !ordinary && (layout.hex || looksRandom(digits));
  const fullWidth = layout.hex ? length === HEX_WIDTH : length >= MIN_WIDTH && length <= MAX_WIDTH;
  if (length >= MIN_LENGTH && random && gap === "seam" && near) return true;

  if (width === 0) {
    // The header may be a mere mention, so this takes the most evidence.
    if (!random || length < MIN_LENGTH) return false;
    if (isInPlace(layout)) return true;
    if (!near || (length < MIN_WIDTH && !fullWidth)) return false;
    if (gap === "field" || run.startsWith("MII") || layout.headerShape.startsWith(shapeOf(lead))) return true;
    return fullWidth && next === after && lead.endsWith(layout.before);
  }

  if (random && fullWidth && layout.armored) return true;
  const endsLine = next === after || "\n\"'".includes(next);
  const padded = length > digits.length;
  // With no shape to go by, it must at least complete the base64.
  if (layout.drifting && near && next === after && length % 4 === 0 && !ordinary) return true;
  // The short last line may be in a record of another shape. It is still quoted alike, and completes the base64.
  const mayBeLast =
    layout.armored && near && width >= MIN_WIDTH && length < width && length % 4 === 0 && next === after;
  if (mayBeLast && lead.endsWith(layout.before) && !ordinary && (random || padded)) return true;
  if (random) return adjacent || isInPlace(layout);
  if (!endsLine) return false;
  if (length === width && length >= MIN_LENGTH) return adjacent || (!isHash && isInPlace(layout));
  // The last line may be too short to look like anything.
  return near && (!ordinary || padded) && (adjacent || isInPlace(layout));
}
