import { spanOf } from "../validator.js";

const SHAPE = /^[A-Z]{2}\d{2}[A-Z0-9]{11,30}$/i;

/** The span, less its spaces and hyphens, has an IBAN's shape and passes the mod 97 check of ISO 13616. */
export function isIban(text: Uint8Array, start: number, end: number): boolean {
  const iban = spanOf(text, start, end).replace(/[ -]/g, "");
  if (!SHAPE.test(iban)) return false;
  let remainder = 0;
  for (const character of iban.slice(4) + iban.slice(0, 4)) {
    const value = Number.parseInt(character, 36);
    remainder = (remainder * (value > 9 ? 100 : 10) + value) % 97;
  }
  return remainder === 1;
}
