import { isDigit } from "../../bytes.js";
import { ending, leadOf, REACH_BYTES, spanOf } from "../validator.js";

/** Each issuer's opening digits, and the lengths that its numbers have. */
const ISSUERS: Readonly<Record<string, { prefix: RegExp; lengths: readonly number[] }>> = {
  visa: { prefix: /^4/, lengths: [13, 16, 19] },
  mastercard: { prefix: /^(?:5[1-5]|222[1-9]|22[3-9]|2[3-6]|27[01]|2720)/, lengths: [16] },
  americanExpress: { prefix: /^3[47]/, lengths: [15] },
  dinersClub: { prefix: /^3(?:0[0-5]|[689])/, lengths: [14, 16] },
  discover: { prefix: /^6(?:011|4[4-9]|5)/, lengths: [16, 19] },
  jcb: { prefix: /^35(?:2[89]|[3-8])/, lengths: [16, 19] },
  unionPay: { prefix: /^62/, lengths: [16, 17, 18, 19] },
  maestro: { prefix: /^(?:50(?:18|20|38)|5893|6304|67(?:59|6[1-3]))/, lengths: [16, 18, 19] },
  mir: { prefix: /^220[0-4]/, lengths: [16] },
};

/** A fraction, or an id such as `blk_-4…`. */
const endsInOtherNumber = ending(/\d\.|(?<!card|cc|pan)_-?/i);

const ZERO = 0x30;

/** The span's digits pass the Luhn check. Other characters are skipped. */
export function isLuhn(text: Uint8Array, start: number, end: number): boolean {
  let sum = 0;
  let place = 0;
  for (let at = Math.min(end, start + REACH_BYTES) - 1; at >= start; at--) {
    if (!isDigit(text[at])) continue;
    const weighted = (text[at] - ZERO) << (place++ & 1);
    sum += weighted > 9 ? weighted - 9 : weighted;
  }
  return place > 1 && sum % 10 === 0;
}

/** The span's digits pass the Luhn check, and have a known issuer's prefix and length. */
export function isPaymentCard(text: Uint8Array, start: number, end: number): boolean {
  if (!isLuhn(text, start, end)) return false;
  const digits = spanOf(text, start, end).replace(/\D/g, "");
  return (
    Object.values(ISSUERS).some(({ prefix, lengths }) => lengths.includes(digits.length) && prefix.test(digits)) &&
    !endsInOtherNumber(leadOf(text, start))
  );
}

/** `span_id=`, `"traceId": "`, `ts: `, and the trace id before a span id in a `traceparent`. */
const endsInIdName = ending(
  /(?:(?:(?<![A-Za-z])(?:[Ii]d|ID|trace|span|seq|offset|inode|nonce|seed|ts|timestamp)|[a-z](?:Id|ID)|(?:trace|span)id)s?["'\\]{0,3}[ \t]?[:=#]?[ \t"'\\[]{0,4}|[\da-f]{16}[-:/])/,
);
/** The `card` of a marker that an earlier pass left is no name. */
const endsInCardName = ending(
  /(?:(?<!REDACTED[:_][\w-]*)card|visa|maestro|unionpay|(?<![a-z])(?:cc|pan)(?![a-z]))\D{1,32}/i,
);

/** The span is a card number, and not one of the ids, one in ten, that pass the Luhn check. No id is written in groups. */
export function isCardNotId(text: Uint8Array, start: number, end: number): boolean {
  if (!isPaymentCard(text, start, end)) return false;
  const lead = leadOf(text, start);
  return /\D/.test(spanOf(text, start, end)) || !endsInIdName(lead) || endsInCardName(lead) !== null;
}
