import { spanOf } from "../validator.js";
import { isDottedQuad } from "./ipv4.js";

const HEX_GROUP = /^[0-9a-f]{1,4}$/i;
const IPV6_GROUPS = 8;

/** The span is an IPv6 address in any of the text forms of RFC 4291. */
export function isIpv6(text: Uint8Array, start: number, end: number): boolean {
  const address = spanOf(text, start, end).replace(/[^:]+$/, (last) =>
    isDottedQuad(text, end - last.length, end) ? "0:0" : last,
  );
  const halves = address.split("::");
  const groups = halves.flatMap((half) => (half === "" ? [] : half.split(":")));
  if (!groups.every((group) => HEX_GROUP.test(group))) return false;
  return halves.length === 1 ? groups.length === IPV6_GROUPS : halves.length === 2 && groups.length < IPV6_GROUPS;
}
