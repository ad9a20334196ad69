// A finished line cannot wait, so what a scan holds back at its end has to be hidden. But ordinary lines end in ways
// that could go on as a secret, and those stay.
import { latin1, lineStart } from "../../bytes.js";
import { MAX_PREFIX_BYTES } from "../../decode/line-prefixes.js";
import { endOf, type Tape } from "../../decode/tape.js";
import { spend } from "../../meter.js";
import { fixedOpeningEnd } from "../../regex/opening.js";
import { detectorOf, keepMatches, type Matches, startOf } from "../../search/matches.js";
import type { Call } from "../format.js";
import { addUndecidedInText, scanStride, type TextScan } from "../text-scan.js";

/** More than this is hidden without a look. */
const MAX_UNDECIDED_WORDS_BYTES = 1024;
const BEFORE_ELEMENT_TEXT = /^\s*$|>$/;
/** Several words, and a mark at the end. */
const CODE = /^(?=\s*\S+\s+\S)[\s\S]*[;,(){}|>.]\s*$/;
const CLONE_STEPS = 30_000;

/** Whether the rest of the line may stand between an element's tags, which only the next line would show. */
function mayBeElementText({ bytes, length }: Tape, start: number): boolean {
  const from = lineStart(bytes, start - MAX_PREFIX_BYTES, start);
  return BEFORE_ELEMENT_TEXT.test(latin1(bytes, from, start)) && !CODE.test(latin1(bytes, from, length));
}

/** Adds what is to be hidden of the undecided text at the end of the tape, where a line ends. */
export function addUndecidedInLine(call: Call, text: TextScan, tape: Tape, matches: Matches): void {
  const first = matches.length;
  addUndecidedInText(call, text, matches, endOf(tape));
  const { rules, credentials, namedRules } = call.profile;
  const { bytes, base, length } = tape;
  let nameWaits = false;
  keepMatches(matches, first, (match) => {
    const [detector, start] = [detectorOf(matches, match), startOf(matches, match) - base];
    const rule = rules.rules[detector];
    if (!rule || rule.isCue || start < Math.max(length - MAX_UNDECIDED_WORDS_BYTES, 0)) return true;
    // A line may well end in `Bearer`, and a rule's own words are no secret.
    if (!namedRules[detector]) return fixedOpeningEnd(rule.program, bytes, start, length, length) < length;
    if (detector === credentials.detectors.pair || mayBeElementText(tape, start)) return true;
    nameWaits = true;
    return false;
  });
  // The reader of names holds back more than it would hide. So it is asked what it makes of a text that ends here.
  if (nameWaits) {
    spend(CLONE_STEPS + length);
    scanStride(call, structuredClone(text), tape, true, matches);
  }
}
