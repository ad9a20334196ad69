import { openKnownScan, scanKnown } from "../../src/search/known/known-scan.js";
import { compileKnownValues } from "../../src/search/known/known-values.js";

/** Scans `input` cut at `cuts`, on a tape that keeps no more than the matcher is promised. */
export function scanPieces(values: string[], input: Uint8Array, cuts: number[] = [], options = { clone: false }) {
  let state = { known: compileKnownValues(values), scan: openKnownScan(0) };
  const spans: [number, number][] = [];
  const holds: number[] = [];
  const ends = [...cuts, input.length];
  for (const [index, end] of ends.entries()) {
    if (options.clone) state = structuredClone(state);
    const { hold } = state.scan;
    const base = Math.max(0, hold - 256);
    const found = [];
    const tape = { bytes: input.subarray(base), base, length: end - base };
    scanKnown(state.known, state.scan, tape, index === ends.length - 1, (start, end) => found.push({ start, end }));
    if (state.scan.hold < hold) throw new Error("the hold moved back");
    for (const span of found) {
      if (span.start < hold) throw new Error(`a span starts at ${span.start}, before the hold at ${hold}`);
      spans.push([span.start, span.end]);
    }
    holds.push(state.scan.hold);
  }
  // Several walks may report one match.
  const distinct = [...new Map(spans.map((span) => [String(span), span])).values()];
  return { spans: distinct.sort((a, b) => a[0] - b[0] || a[1] - b[1]), holds };
}

export function mergeOverlaps(spans: [number, number][]) {
  const merged: [number, number][] = [];
  for (const [start, end] of spans.toSorted((a, b) => a[0] - b[0])) {
    const previous = merged.at(-1);
    if (previous && start < previous[1]) previous[1] = Math.max(previous[1], end);
    else merged.push([start, end]);
  }
  return merged;
}

/** The text with `█` for each merged span. */
export function hide(values: string[], text: string) {
  const input = Buffer.from(text);
  let output = "";
  let copied = 0;
  for (const [start, end] of mergeOverlaps(scanPieces(values, input).spans)) {
    output += `${input.subarray(copied, start)}█`;
    copied = end;
  }
  return output + input.subarray(copied);
}

/** What a stream still holds after `text`. */
export function held(values: string[], text: string) {
  const input = Buffer.from(text);
  return input.subarray(scanPieces(values, input, [input.length]).holds[0]).toString();
}

export const everyByte = (length: number) => Array.from({ length }, (_, index) => index);
