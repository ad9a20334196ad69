/** Judges the span `text[start..end)`. It may read up to 256 bytes before the span, and nothing after it. */
export type Validator = (text: Uint8Array, start: number, end: number) => boolean;

export const REACH_BYTES = 256;

// A scan judges many spans of one text, and making a view costs more than decoding a span.
const views = new WeakMap<Uint8Array, Buffer>();

function latin1(text: Uint8Array, start: number, end: number): string {
  let view = views.get(text);
  if (!view) {
    view = Buffer.from(text.buffer, text.byteOffset, text.length);
    views.set(text, view);
  }
  return view.toString("latin1", start, end);
}

/** The span, one character a byte. A long one is judged by its opening, so that no verdict costs more than a constant. */
export function spanOf(text: Uint8Array, start: number, end: number): string {
  return latin1(text, start, Math.min(end, start + REACH_BYTES));
}

/** What stands before the span, one character a byte. */
export function leadOf(text: Uint8Array, start: number): string {
  return latin1(text, Math.max(0, start - REACH_BYTES), start);
}

/** Makes a matcher for a text's end. A lookbehind reads backwards, where `pattern$` would try every start. */
export function ending(pattern: RegExp): (text: string) => RegExpExecArray | null {
  const behind = new RegExp(`(?<=${pattern.source})`, `${pattern.flags}y`);
  return (text) => {
    behind.lastIndex = text.length;
    return behind.exec(text);
  };
}

/** One expression from several, so that each alternative can have its own line and comment. */
export function anyOf(...patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join("|"), patterns[0].flags);
}
