// The one file that knows re2js, which parses RE2 syntax into a program over code points.
import { RE2JS, RE2JSException, RE2JSSyntaxException } from "re2js";
import { ScrubdError } from "../errors.js";

/** re2js's instruction codes. From `Rune` up, an instruction consumes one code point. */
export const Code = { Alt: 1, Capture: 3, EmptyWidth: 4, Fail: 5, Match: 6, Nop: 7, Rune: 8 } as const;
const FOLD_CASE = 1;

export interface Instruction {
  readonly op: number;
  readonly out: number;
  readonly arg: number;
  readonly runes: ArrayLike<number>;
}

export interface Parsed {
  readonly instructions: readonly Instruction[];
  readonly start: number;
  readonly groupCount: number;
  readonly groupNames: Readonly<Record<string, number>>;
}

export function patternError(cause: string): ScrubdError {
  return new ScrubdError("INVALID_ARGUMENT", cause);
}

export const TOO_LARGE = "the pattern is too large; lower its repeat counts or split the rule";

function causeOf(error: RE2JSException): string {
  if (!(error instanceof RE2JSSyntaxException)) return TOO_LARGE;
  const part = error.getPattern() ?? "";
  if (/^\(\?<?[=!]/.test(part)) return "lookaround is not RE2 syntax; match the context and hide a capture";
  if (/^(?:\\[1-9kg]|\(\?P=)/.test(part)) return "a backreference is not RE2 syntax; spell out the alternatives";
  if (/repeat count|too large|too deeply/.test(error.getDescription())) return `${TOO_LARGE} (counts go up to 1000)`;
  return `the pattern is not valid RE2 syntax: ${error.getDescription()}`;
}

export function parse(pattern: string): Parsed {
  try {
    const compiled = RE2JS.compile(pattern);
    const { inst, start } = compiled.re2().prog;
    return { instructions: inst, start, groupCount: compiled.groupCount(), groupNames: compiled.namedGroups() };
  } catch (error) {
    throw error instanceof RE2JSException ? patternError(causeOf(error)) : error;
  }
}

/** For looking at a pattern that may never be compiled. Compiling is what reports a fault. */
export function parseIfValid(pattern: string): Parsed | undefined {
  try {
    return parse(pattern);
  } catch {
    return undefined;
  }
}

export function successorsOf({ instructions }: Parsed, { op, out, arg }: Instruction): Instruction[] {
  if (op === Code.Alt) return [instructions[out], instructions[arg]];
  return op === Code.Match || op === Code.Fail ? [] : [instructions[out]];
}

/** A pattern that matches exactly this text. */
export function quote(text: string): string {
  return RE2JS.quote(text);
}

/** The pattern as one unit, so that more can follow it. A `\Q` with no `\E` would quote the parenthesis. */
export function grouped(pattern: string): string {
  return `(?:${pattern.replace(/\\Q(.*?)(?:\\E|$)|\\./gs, (text, quoted) => (quoted === undefined ? text : quote(quoted)))})`;
}

const foldings = new Map<number, readonly number[]>();

/** The code points that an instruction consumes, as sorted inclusive pairs. */
export function rangesOf({ runes, arg }: Instruction): readonly number[] {
  if (runes.length !== 1) return Array.from(runes);
  const rune = runes[0];
  if (!(arg & FOLD_CASE)) return [rune, rune];
  let ranges = foldings.get(rune);
  if (!ranges) {
    // The parser lists a letter's cases only in a class that holds something else too.
    const { instructions, start } = parse(`(?i)[\\x{${rune.toString(16)}}\\x{10FFFF}]`);
    ranges = Array.from(instructions[start].runes).slice(0, -2);
    foldings.set(rune, ranges);
  }
  return ranges;
}
