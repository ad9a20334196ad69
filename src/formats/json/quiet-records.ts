// Most records of JSON Lines hold nothing to look at, and to find that out one at a time costs more than to read them.
// So many lines are lexed and searched at once, and those with no candidate and no suspect are passed over.
import { BACKSLASH, lineStart, slice } from "../../bytes.js";
import { endOf, sliceOf, type Tape } from "../../decode/tape.js";
import { CONTAINER_LINES } from "../../detect/readers.js";
import { VALUE_FIRST } from "../../detect/structure/value-first.js";
import type { Call } from "../format.js";
import { hasCaps } from "./caps.js";
import { ANY_DEPTH, lex, openLexer } from "./lexer.js";
import { markSuspects } from "./suspects.js";
import { Kind, withTokens } from "./tokens.js";
import type { Document } from "./values.js";

const SURVEYED_BYTES = 60 * 1024;
const LETTER_N = 0x6e;

/** Whether it is an object whose first value ends in `\n`. In `{"log":"…\n"`, Docker has logged a line's last part. */
function endsLine({ bytes, tokens }: Document, token: number): boolean {
  if (tokens.kind(token) !== Kind.Object || tokens.kind(token + 2) !== Kind.String) return false;
  const end = tokens.contentEnd(token + 2);
  return bytes[end - 1] === LETTER_N && bytes[end - 2] === BACKSLASH && bytes[end - 3] !== BACKSLASH;
}

export class QuietRecords {
  /** Offsets in the lines that were surveyed last where there is something to look at, the earliest last. */
  #stops: number[] = [];
  #surveyedTo = 0;

  constructor(
    private readonly call: Call,
    private readonly input: Tape,
  ) {}

  /** Where the quiet records end that start at the offset. */
  endFrom(lineStart: number): number {
    const { profile, known } = this.call;
    if (known.length > 0 || profile.fieldPaths.length > 0 || hasCaps(profile.json)) return lineStart;
    if (lineStart >= this.#surveyedTo) this.#survey(lineStart);
    const stops = this.#stops;
    while (stops.length > 0 && stops[stops.length - 1] < lineStart) stops.pop();
    return stops.length > 0 ? this.#startOfLine(lineStart, stops[stops.length - 1]) : this.#surveyedTo;
  }

  #survey(from: number): void {
    const { call, input } = this;
    const { detectors, hasLineRules } = call.profile;
    const unread = sliceOf(input, from, Math.min(from + SURVEYED_BYTES, endOf(input)));
    const stops: number[] = [];
    withTokens((tokens) => {
      tokens.clear();
      const fault = lex(openLexer(true), unread, 0, unread.length, ANY_DEPTH, tokens);
      this.#surveyedTo = this.#startOfLine(from, from + (fault?.offset ?? unread.length));
      const bytes = slice(unread, 0, this.#surveyedTo - from);
      tokens.count = tokens.at(bytes.length - 1) + 1;
      markSuspects(call, { bytes, tokens }, (suspect) =>
        call.scanner.eachCandidate(bytes, (at, rule) => {
          if (detectors[rule].reader === CONTAINER_LINES && !hasLineRules && endsLine({ bytes, tokens }, tokens.at(at)))
            return;
          // Only a name makes a pair, and that is a candidate too.
          if (detectors[rule].reader === VALUE_FIRST) return;
          stops.push(from + at);
          suspect(at);
        }),
      );
      for (let token = tokens.nextSuspect(0); token < tokens.count; token = tokens.nextSuspect(token + 1))
        stops.push(from + tokens.start(token));
    });
    this.#stops = stops.sort((one, other) => other - one);
  }

  #startOfLine(earliest: number, offset: number): number {
    const { bytes, base } = this.input;
    return base + lineStart(bytes, earliest - base, offset - base);
  }
}
