import { isAlphanumeric } from "../../regex/bytes.js";

/** Escapes as programs write them out: `\n`, `\x20`, `\040`, `\u0022`, `%20`, `%2520`, and sequences such as `\u001b[1;31m`. */
const WRITTEN_ESC = String.raw`(?:\\(?:u001[bB]|x1[bB]|033|[eE])|\^\[|%1[bB])`;
const AFTER_ESCAPE = new RegExp(
  String.raw`(?<=\\[abefnrtv0]|\\[0-3][0-7]{2}|(?:\\x|\\u[\da-fA-F]{2}|%|%25)[\da-fA-F]{2}|\[[\d;]+m|${WRITTEN_ESC}(?:\[[\d;?]*[A-Za-z]|\(B))`,
  "y",
);
/** Enough for a foreground and a background in full colour. */
const MAX_ESCAPE_BYTES = 48;
const MAX_LETTERS = 5;
const BACKSLASH = 0x5c;
const PERCENT = 0x25;
const OPENERS = new Set([..."\\%[(;?"].map((character) => character.charCodeAt(0)));

function followsEscape(text: Uint8Array, at: number): boolean {
  // In an ordinary word, no sign of an escape is near.
  let opener = at - 1;
  while (opener > 0 && at - opener <= MAX_LETTERS && isAlphanumeric(text[opener])) opener--;
  if (!OPENERS.has(text[opener])) return false;
  const from = Math.max(text[opener] === BACKSLASH || text[opener] === PERCENT ? opener : at - MAX_ESCAPE_BYTES, 0);
  const before = Buffer.from(text.buffer, text.byteOffset + from, at - from).toString("latin1");
  AFTER_ESCAPE.lastIndex = before.length;
  return AFTER_ESCAPE.test(before);
}

export function isWordStart(text: Uint8Array, at: number): boolean {
  return at === 0 || !isAlphanumeric(text[at - 1]) || followsEscape(text, at);
}
