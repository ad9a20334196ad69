import { Transform, type TransformCallback } from "node:stream";
import type { Profile } from "../formats/profile.js";
import type { CallOptions } from "../formats/sanitize.js";
import { advanceStream, openStream, type StreamState, type StreamStep, streamHeldBytes } from "../formats/sanitize.js";
import { KnownList } from "../search/known/known-values.js";
import { checkedColumns, checkedSecrets, checkInput } from "./options.js";
import { encodeString, PieceEncoder, pieceOf } from "./strings.js";
import { TerminalClock } from "./terminal-clock.js";
import { Learner } from "./vault/hidden.js";
import type { Store } from "./vault/store.js";

/**
 * Takes strings or bytes, and gives sanitized bytes. If it is destroyed, what it held back is never sent.
 * Emits `redacted` with `{ redactions, findings }` as spans are hidden.
 */
export class SanitizerStream extends Transform {
  readonly #profile: Profile;
  readonly #state: StreamState;
  readonly #known: KnownList;
  readonly #encoder = new PieceEncoder();
  readonly #clock: TerminalClock | undefined;
  readonly #store: Store | undefined;
  readonly #learner: Learner | undefined;
  #open = true;

  /** `live` marks a terminal that a person is watching. */
  constructor(profile: Profile, options: CallOptions, live: boolean, store?: Store) {
    super({ decodeStrings: false });
    this.#profile = profile;
    this.#state = openStream(options);
    this.#known = options.known ?? new KnownList(options.limits);
    this.#store = store;
    this.#learner = store && new Learner(store, options.format);
    this.#clock = live ? new TerminalClock((step) => this.#onClock(step)) : undefined;
    if (live) this.#advance({ live });
  }

  /** Hides these values too from now on. Throws for one that is too short. */
  addSecrets(secrets: readonly string[]): void {
    this.#known.add(checkedSecrets(secrets));
  }

  resize(columns: number): void {
    this.#advance({ columns: checkedColumns(columns) });
  }

  /** Passes on one input event from a live terminal's keyboard, so that its echo is not held. */
  typed(event: string | Uint8Array): void {
    checkInput(event, "typed input");
    if (this.#clock === undefined || !this.#open) return;
    this.#advance({ typed: typeof event === "string" ? encodeString(event) : event });
    this.#clock.sawTyping();
  }

  override _transform(chunk: string | Buffer, encoding: BufferEncoding, done: TransformCallback): void {
    const error = this.#attempt({ data: this.#encoder.encode(pieceOf(chunk, encoding)) });
    if (this.#open) this.#clock?.sawOutput(streamHeldBytes(this.#state));
    done(error);
  }

  override _flush(done: TransformCallback): void {
    const error = this.#attempt({ data: this.#encoder.end(), last: true });
    this.#close();
    done(error);
  }

  override _destroy(error: Error | null, done: (error: Error | null) => void): void {
    this.#close();
    done(error);
  }

  #onClock(step: StreamStep): void {
    // While chunks wait for a slow reader, the program has not gone quiet.
    if (step.silence && this.writableLength > 0) {
      this.#clock?.sawOutput(streamHeldBytes(this.#state));
      return;
    }
    const error = this.#attempt(step);
    if (error) this.destroy(error);
  }

  #attempt(step: StreamStep): Error | undefined {
    try {
      this.#advance(step);
      return undefined;
    } catch (error) {
      return error as Error;
    }
  }

  #advance({ data, live, columns, typed, forgetTyped, silence, last }: StreamStep): void {
    if (!this.#open) return;
    const earlierPlaceholder = this.#store?.earlierPlaceholder;
    // Spelt out, since a spread costs as much as scanning a short chunk.
    const step = { data, live, columns, typed, forgetTyped, silence, last, known: this.#known, earlierPlaceholder };
    const { output, redactions, findings } = advanceStream(this.#profile, this.#state, step);
    if (data) this.#learner?.add(data);
    this.#learner?.learn(findings, this.#state.sentTo);
    if (redactions + findings.length > 0) this.emit("redacted", { redactions, findings });
    if (output.length > 0) this.push(output);
  }

  #close(): void {
    this.#open = false;
    this.#clock?.stop();
  }
}
