/** Where a rule matched, in half-open byte offsets. Never the matched text. */
export interface Finding {
  readonly rule: string;
  readonly start: number;
  readonly end: number;
}

/** Bytes to hide. Offsets count from the start of the stream. */
export interface Span extends Finding {
  /** Of spans that start together, the lowest rank gives the marker. Known values have -1, rules their index. */
  readonly rank: number;
  readonly marker: Uint8Array;
  /** A certain match that has not ended. It comes again, longer or complete, and counts only when complete. */
  readonly growing: boolean;
}

export function spanOf(
  rule: string,
  start: number,
  end: number,
  rank: number,
  marker: Uint8Array,
  growing = false,
): Span {
  return { rule, start, end, rank, marker, growing };
}

export function movedTo({ rule, rank, marker, growing }: Span, start: number, end: number): Span {
  return spanOf(rule, start, end, rank, marker, growing);
}
