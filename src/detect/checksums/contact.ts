import { anyOf, ending, leadOf, spanOf } from "../validator.js";
import { isDottedQuad } from "./ipv4.js";

/** Image scales, systemd units, Git's user and the algorithm names of SSH. */
const NOT_A_MAILBOX = anyOf(
  /\.(?:png|jpe?g|gif|svg|webp|[cm]?js|tsx?|css|json|service|socket|timer|target|slice)$/i,
  /^git@|@(?:openssh\.com|libssh\.org)$|@v?\d+\.\d+\./i,
);

const endsInUrlPassword = ending(/:\/\/[^\s/:]*:[^\s/]*/);

/** The span is a mailbox: not a file or a version with an `@` in its name, nor a password and its host. */
export function isEmail(text: Uint8Array, start: number, end: number): boolean {
  return !NOT_A_MAILBOX.test(spanOf(text, start, end)) && !endsInUrlPassword(leadOf(text, start));
}

/** A date, a decimal and a round amount. */
const OTHER_NUMBER = /^\d{4}[-/]\d\d[-/]\d\d(?!\d)|^\d\d?[-./]\d\d?[-./](?:19|20)\d\d$|^\d+\.\d+$|^\d{1,3}0{6,}$/;

/** The span has as many digits as a phone number without its country code, and is no other kind of number. */
export function isNationalPhoneNumber(text: Uint8Array, start: number, end: number): boolean {
  const number = spanOf(text, start, end);
  const digits = number.replace(/\D/g, "").length;
  return digits >= 7 && digits <= 15 && !OTHER_NUMBER.test(number) && !isDottedQuad(text, start, end);
}

/** A date in a diff, a decimal, a time zone and a round amount. */
const OTHER_SIGNED_NUMBER = /^\d{4}-\d\d-\d\d|^\d+\.\d+$|^1[0-4][034][05] |^\d{1,3}0{6,}$|^(?:\d{1,3}\.){3}\d{1,3}$/;

/** The span is `+`, a country code and a number of a length that E.164 allows. */
export function isPhoneNumber(text: Uint8Array, start: number, end: number): boolean {
  const number = spanOf(text, start, end).replace(/^(?:\+|%2B|\\u002B)/i, "");
  const digits = number.replace(/\D/g, "");
  const least = digits === number || digits.startsWith("1") ? 10 : 8;
  return digits.length >= least && digits.length <= 15 && !OTHER_SIGNED_NUMBER.test(number);
}
