// The text around a place, with its layers of escaping undone, so that what reads it knows nothing of them.
// It ends where the innermost string or field does:
//
//   {"out":"db:\n  password: x","n":1}     reads from the name on as `password: x`
//   ?to=%3Ftoken%3Dx%26a&b=1               reads as `token=x&a`
import { bytesOf, NO_BYTES } from "../bytes.js";
import { spend } from "../meter.js";
import {
  beginAt,
  copyTo,
  type Decoded,
  decodedOffset,
  newDecoded,
  prepare,
  replaceTo,
  sourceEnd,
  sourceStart,
} from "./decoded.js";
import { meaning, NO_ESCAPE, readEscape, UNFINISHED, unfinishedEscapeAt } from "./escapes.js";
import { escapesAhead, LEFT_IN_URLS, layerAround } from "./find-layers.js";
import {
  type Effect,
  effectOn,
  isEscapeOf,
  type Layer,
  layerOf,
  QUOTES,
  readLayerEscape,
  SIGN_BITS,
  stopsOf,
} from "./layers.js";
import { type Tape, tapeOf } from "./tape.js";

const NO_LAYERS: readonly Layer[] = [];

/** How much of the text before its place an excerpt has. */
export const BEHIND_BYTES = 240;
/** Three layers of strings, and two of other kinds. */
const MAX_LAYERS = 5;
/** Under a layer most readings need no more than this, and to decode the rest would cost more than all else. */
const BRIEF_BYTES = 128;
const ESCAPE_STEPS = 60;
const IN_ESCAPE = bytesOf(/["\\]/);

/** Scratch, by layer. Only one excerpt is read at a time. */
const decodedTexts = Array.from({ length: MAX_LAYERS }, newDecoded);

/** Places are indexes into `text`, and offsets are those of the source. */
export class Excerpt {
  text = NO_BYTES;
  at = 0;
  /** It runs from `floor` to `end`. The floor is 0 only at the start of the source. */
  floor = 0;
  end = 0;
  mayGrow = false;
  /** Whether more text could change what has been read. */
  starved = false;
  /** Whether it was cut short only to save time. */
  isAbridged = false;
  /** Where the text of the innermost string or field starts. */
  textStart = 0;
  isInString = false;
  source: Tape = tapeOf();
  private base = 0;
  private isBrief = false;
  /** How many of `decodedTexts` are in use. */
  private depth = 0;
  private layerCount = 0;
  /** From the outermost, with their starts as offsets, and the offsets at which they lapse. */
  private readonly layers: Layer[] = [];
  private readonly lapses: number[] = [];

  /** The source as it stands, up to so many bytes after the offset. If it `isBrief`, a layer may cut it shorter. */
  begin(source: Tape, last: boolean, offset: number, aheadBytes: number, isBrief = false): void {
    const at = offset - source.base;
    this.source = source;
    this.text = source.bytes;
    this.base = source.base;
    this.at = at;
    this.floor = this.textStart = Math.max(at - BEHIND_BYTES, 0);
    this.end = Math.min(at + aheadBytes, source.length);
    this.mayGrow = !last && source.length < at + aheadBytes;
    if (this.mayGrow) this.end = unfinishedEscapeAt(source.bytes, at, this.end);
    this.starved = this.isAbridged = this.isInString = false;
    this.isBrief = isBrief;
    this.depth = this.layerCount = 0;
  }

  /** For what may be longer than any excerpt: its end starves the reading, wherever the source goes on. */
  goOnBeyond(last: boolean): void {
    if (this.mayGrow || (last && this.end === this.source.length)) return;
    this.mayGrow = true;
    this.end = unfinishedEscapeAt(this.text, this.at, this.end);
  }

  /** Undoes the layers around the word that ends at the place. If the word `mayBeKey`, a string that ends with it is none. */
  undoLayers(mayBeKey = true): void {
    for (let mayHaveString = true; this.layerCount < MAX_LAYERS; ) {
      const { text, at } = this;
      this.starved ||= this.mayGrow && (at === this.end || at + LEFT_IN_URLS[text[at]] === this.end);
      if (this.starved) return;
      const layer = layerAround(this, mayHaveString, this.layerCount === 0);
      if (!layer) break;
      if (!this.undo(layer, mayBeKey)) mayHaveString = false;
    }
    this.undoLayersAhead(mayBeKey);
  }

  /** Undoes the layers that an earlier reading ended in. */
  undoKnown(layers: readonly Layer[]): void {
    for (const layer of layers) this.undo({ ...layer, start: this.placeOf(layer.start) }, false);
  }

  /** If an escape stands at the place, undoes the layer that it shows from there on. */
  undoLayerHere(): boolean {
    const { text, at, end } = this;
    const layer = layerOf(text, at);
    const isNew = this.layerCount < MAX_LAYERS && readEscape(text, at, end) > 0 && isEscapeOf(layer, text, at);
    if (isNew) this.undo(layer, false);
    return isNew;
  }

  /** Undoes the layers that start only after the place. */
  undoLayersAhead(mayBeKey = false): void {
    while (this.layerCount < MAX_LAYERS) {
      const found = escapesAhead(this, mayBeKey);
      if (typeof found === "number" && this.mayGrow) this.end = found;
      if (typeof found !== "object") return;
      this.undo(found, false);
    }
  }

  /** The layers around an offset, for a later reading that cannot look back to where they start. */
  layersAt(offset: number): readonly Layer[] {
    if (this.layerCount === 0) return NO_LAYERS;
    return this.layers.filter(
      ({ start }, index) => index < this.layerCount && start < offset && offset <= this.lapses[index],
    );
  }

  /** From now on the innermost string, and what stands within it, is no layer. */
  leaveString(): void {
    const index = this.layers.findLastIndex(({ closer }, each) => each < this.layerCount && QUOTES[closer]);
    if (index >= 0) this.layerCount = index;
  }

  /** Where the character at a place starts in the source. */
  startOf(place: number): number {
    let offset = this.base + place;
    for (let level = this.depth - 1; level >= 0; level--) offset = sourceStart(decodedTexts[level], offset);
    return offset;
  }

  /** Where the text up to a place ends in the source. */
  endOf(place: number): number {
    let offset = this.base + place;
    for (let level = this.depth - 1; level >= 0; level--) offset = sourceEnd(decodedTexts[level], offset);
    return offset;
  }

  placeOf(sourceOffset: number): number {
    let offset = Math.max(sourceOffset, this.base);
    for (let level = 0; level < this.depth; level++) offset = decodedOffset(decodedTexts[level], offset);
    return offset - this.base;
  }

  get isDecoded(): boolean {
    return this.depth > 0;
  }

  /** Whether the character at a place is written as an escape. */
  isEscaped(place: number): boolean {
    return this.isDecoded && this.endOf(place + 1) - this.startOf(place) > 1;
  }

  /** The layer's start is a place. Returns whether the layer goes on after the word at the place. */
  private undo(layer: Layer, mayBeKey: boolean): boolean {
    const { closer, kind } = layer;
    let { openers } = layer;
    const stops = stopsOf(layer);
    const { text, base, floor, end, at: place } = this;
    const stop = this.isBrief ? Math.min(end, Math.max(place, layer.start) + BRIEF_BYTES) : end;
    const source = { bytes: text, base, length: end };
    let decoded: Decoded | undefined;
    let effect: Effect | undefined;
    let at = Math.max(layer.start, floor);
    // The floor may lie within an escape.
    if (at === floor && floor > 0) while (at < place && IN_ESCAPE[text[at]]) at++;
    for (; at < stop; at++) {
      const byte = text[at];
      if (!(SIGN_BITS[byte] & stops)) continue;
      const length = SIGN_BITS[byte] & openers ? readLayerEscape(text, at, end) : NO_ESCAPE;
      if (length === UNFINISHED && this.mayGrow) effect = "unknown";
      else if (length <= 0 && at >= place) effect = effectOn(layer, this, at, mayBeKey);
      if (effect) break;
      if (length <= 0) continue;
      if (isEscapeOf(layer, text, at)) {
        spend(ESCAPE_STEPS);
        decoded ??= this.beginDecoding(source, at);
        copyTo(decoded, source, base + at);
        replaceTo(decoded, base + at + length, meaning.bytes, meaning.count);
      }
      // A string that escapes its quote with another has no escapes besides.
      if (byte === closer) openers = SIGN_BITS[byte];
      at += length - 1;
    }
    spend(at - floor);
    const isKey = effect === "lapses" && QUOTES[closer] === 1 && at <= place + 1 && mayBeKey;
    this.starved ||= effect === "unknown" && at <= place + 1 && mayBeKey;
    this.layers[this.layerCount] = { ...layer, start: this.startOf(layer.start) };
    this.lapses[this.layerCount++] = effect === "lapses" ? this.startOf(at) : Infinity;
    if (effect !== "lapses") this.end = at;
    if (effect === "ends") this.mayGrow = this.isAbridged = false;
    else if (!effect && at < end) this.mayGrow = this.isAbridged = true;
    if (!isKey && kind !== "unseen" && kind !== "escapes") this.textStart = Math.max(layer.start, floor);
    this.isInString ||= !isKey && layer.start <= place && QUOTES[closer] === 1;
    if (decoded) this.readFrom(decoded, source);
    return !isKey;
  }

  /** The byte before the floor comes along, so that the floor is still not 0. */
  private beginDecoding(source: Tape, firstEscape: number): Decoded {
    const decoded = beginAt(decodedTexts[this.depth], source, source.base + firstEscape, source.base + this.floor - 1);
    prepare(decoded, source);
    return decoded;
  }

  private readFrom(decoded: Decoded, source: Tape): void {
    copyTo(decoded, source, source.base + this.end);
    const { bytes, base, length } = decoded.tape;
    // What an earlier excerpt left there must not pass for the next character.
    bytes[length] = bytes[length + 1] = 0;
    const placeOf = (place: number): number => decodedOffset(decoded, source.base + place) - base;
    this.at = placeOf(this.at);
    this.textStart = placeOf(this.textStart);
    this.floor = source.base + this.floor - base;
    this.text = bytes;
    this.base = base;
    this.end = this.mayGrow ? unfinishedEscapeAt(bytes, this.at, length) : length;
    this.depth++;
  }
}
