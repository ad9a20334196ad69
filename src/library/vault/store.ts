// The values of one vault, within its bound.
import { ScrubdError } from "../../errors.js";
import type { Finding, Format } from "../../formats/sanitize.js";
import { digitsOf, type EarlierPlaceholder } from "../../redact/placeholder.js";
import { type Hidden, type HiddenStore, Learner } from "./hidden.js";
import type { HiddenValues } from "./restore.js";

/** About what an entry takes besides its value: its placeholder, and its place in two maps. */
const ENTRY_BYTES = 256;
const SPARE_SHARE = 1 / 64;

function bytesOf({ value, spellings }: Hidden): number {
  const written = spellings ? Object.values(spellings) : [];
  return written.reduce((bytes, { length }) => bytes + length, ENTRY_BYTES + value.length);
}

/** When it is full, the values that were hidden or restored longest ago make way. */
export class Store implements HiddenStore, HiddenValues {
  readonly key: Uint8Array;
  /** A daemon uses its own key otherwise. */
  readonly isKeyGiven: boolean;
  readonly #maxBytes: number;
  /** The least recently used first. */
  readonly #values = new Map<string, Hidden>();
  readonly #byDigits = new Map<string, string>();
  #bytes = 0;
  #jsonValues = 0;

  constructor(key: Uint8Array, isKeyGiven: boolean, maxBytes: number) {
    this.key = key;
    this.isKeyGiven = isKeyGiven;
    this.#maxBytes = maxBytes;
  }

  readonly earlierPlaceholder: EarlierPlaceholder = (digits) => this.#byDigits.get(digits);

  get size(): number {
    return this.#values.size;
  }

  get hasJson(): boolean {
    return this.#jsonValues > 0;
  }

  get(placeholder: string): Hidden | undefined {
    const hidden = this.#values.get(placeholder);
    if (hidden && this.#values.delete(placeholder)) this.#values.set(placeholder, hidden);
    return hidden;
  }

  set(placeholder: string, hidden: Hidden): void {
    this.#delete(placeholder);
    this.#makeRoom(bytesOf(hidden));
    this.#values.set(placeholder, hidden);
    if (!this.#byDigits.has(digitsOf(placeholder))) this.#byDigits.set(digitsOf(placeholder), placeholder);
    this.#bytes += bytesOf(hidden);
    this.#jsonValues += Number(hidden.isJson);
  }

  /** Learns the values of one call. If they cannot all be kept at once, it throws, and the vault stays as it was. */
  learn(inputs: readonly { content: Uint8Array; format: Format }[], findings: readonly (readonly Finding[])[]): void {
    const values = new Map<string, Hidden>();
    const staged: HiddenStore = {
      get: (placeholder) => values.get(placeholder) ?? this.#values.get(placeholder),
      set: (placeholder, hidden) => values.set(placeholder, hidden),
    };
    for (const [at, { content, format }] of inputs.entries())
      new Learner(staged, format).learnAll(content, findings[at]);
    let bytes = 0;
    for (const hidden of values.values()) bytes += bytesOf(hidden);
    // Once there is room for them all, none makes way for another.
    if (bytes <= this.#maxBytes) for (const placeholder of values.keys()) this.#delete(placeholder);
    this.#makeRoom(bytes);
    for (const [placeholder, hidden] of values) this.set(placeholder, hidden);
  }

  clear(): void {
    for (const placeholder of this.#values.keys()) this.#delete(placeholder);
  }

  /** A map's walk first steps over all that was deleted from its front, so one walk makes room for many values. */
  #makeRoom(bytes: number): void {
    if (bytes > this.#maxBytes)
      throw new ScrubdError(
        "RESOURCE_EXHAUSTED",
        `the hidden values take ${bytes} bytes, and the vault holds ${this.#maxBytes} (maxBytes)`,
      );
    if (this.#bytes + bytes <= this.#maxBytes) return;
    const wanted = bytes + this.#maxBytes * SPARE_SHARE;
    for (const placeholder of this.#values.keys()) {
      if (this.#bytes + wanted <= this.#maxBytes) return;
      this.#delete(placeholder);
    }
  }

  #delete(placeholder: string): void {
    const hidden = this.#values.get(placeholder);
    if (!hidden) return;
    this.#values.delete(placeholder);
    if (this.#byDigits.get(digitsOf(placeholder)) === placeholder) this.#byDigits.delete(digitsOf(placeholder));
    this.#bytes -= bytesOf(hidden);
    this.#jsonValues -= Number(hidden.isJson);
  }
}
