import { leadOf, spanOf } from "../validator.js";

// Never issued: areas 000, 666 and 900 up, group 00, serial 0000.
const ISSUABLE = /^(?!000|666|9)\d{3}[ -]?(?!00)\d{2}[ -]?(?!0000)\d{4}$/;

/** The span is a US social security number that could have been issued, and not the end of a longer number. */
export function isSsn(text: Uint8Array, start: number, end: number): boolean {
  return ISSUABLE.test(spanOf(text, start, end)) && !/\d-/.test(leadOf(text, start).slice(-2));
}
