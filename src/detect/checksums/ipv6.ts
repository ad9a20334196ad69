import { COLON, isDigit } from "../../bytes.js";
import { isDottedQuad } from "./ipv4.js";

const IPV6_GROUPS = 8;
const MAX_GROUP_DIGITS = 4;
const [LETTER_A, LETTER_F] = Buffer.from("af");
const CASE_BIT = 0x20;

function isHexDigit(byte: number): boolean {
  return isDigit(byte) || ((byte | CASE_BIT) >= LETTER_A && (byte | CASE_BIT) <= LETTER_F);
}

/** The span is an IPv6 address in any of the text forms of RFC 4291. */
export function isIpv6(text: Uint8Array, start: number, end: number): boolean {
  let isShortened = end - start >= 2 && text[start] === COLON && text[start + 1] === COLON;
  let groups = 0;
  for (let at = isShortened ? start + 2 : start; at < end; ) {
    if (isDottedQuad(text, at, end)) {
      groups += 2;
      break;
    }
    const first = at;
    while (at < end && at - first < MAX_GROUP_DIGITS && isHexDigit(text[at])) at++;
    if (at === first || ++groups > IPV6_GROUPS) return false;
    if (at === end) break;
    if (text[at++] !== COLON || at === end) return false;
    if (text[at] !== COLON) continue;
    if (isShortened) return false;
    isShortened = true;
    at++;
  }
  return isShortened ? groups < IPV6_GROUPS : groups === IPV6_GROUPS;
}
