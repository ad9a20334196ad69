// A stream between its steps, and one step of it. This is the part of a stream that runs on any thread.
import { Deserializer, Serializer } from "node:v8";
import { NO_BYTES } from "../bytes.js";
import { ScrubdError } from "../errors.js";
import type { Profile } from "../formats/profile.js";
import {
  advanceStream,
  type Format,
  openStream,
  type Sanitized,
  type StreamState,
  streamHeldBytes,
} from "../formats/sanitize.js";
import type { Limits } from "../limits.js";
import { KnownList } from "../search/known/known-values.js";

/** About what known values take once compiled: 9 bytes a character for a plain word, and 16 for any other. */
const BYTES_PER_KNOWN_VALUE = 2048;
const BYTES_PER_KNOWN_CHARACTER = 12;

/** What a call or a stream asks for. */
export interface Options {
  /** Empty means the operation's default. */
  readonly profile: string;
  readonly format: Format | undefined;
  readonly secrets: readonly string[];
  readonly secretWords: readonly string[];
  readonly findings: boolean;
  /** Asks for placeholders, and so for findings. `Operations` has the daemon's own key. */
  readonly placeholderKey?: Uint8Array;
}

/** One request on a stream. The data is read after the rest has taken effect. */
export interface Piece {
  readonly data: Uint8Array;
  /** The first piece's hold for the stream. Later ones may add known values. */
  readonly options?: Options;
  /** Marks a live terminal. Zero means an unknown width. */
  readonly columns?: number;
  readonly typed?: Uint8Array;
}

/** What a step must do besides reading its pieces. */
export interface Step {
  readonly silence: boolean;
  readonly forgetTyped: boolean;
  readonly last: boolean;
  /** Whether to leave the state as objects, for a next step on the same thread. */
  readonly leaveUnpacked: boolean;
}

/** What a stream remembers, but for its known values. It travels with each step, so any thread can take the next one. */
export interface Session {
  readonly profile: string;
  readonly format: Format;
  readonly findings: boolean;
  readonly placeholders: boolean;
  /** Whether it has had a step. */
  started: boolean;
  /**
   * Between steps it is mostly packed into bytes. Those take a fraction of the memory, are quick to send to a worker,
   * and are left as they were by a step that is abandoned.
   */
  state: StreamState | Uint8Array;
  live: boolean;
  /** The memory that its known values take on a thread that uses them. */
  knownBytes: number;
  /** For the codec's own use. */
  encoder: unknown;
}

export interface Progress {
  readonly session: Session;
  readonly sawOutput: boolean;
  readonly sawTyping: boolean;
  /** Input that has come in and not yet gone out. */
  readonly heldBytes: number;
  /** The output so far stands for the input up to here. */
  readonly sentTo: number;
  readonly added: KnownBatch | undefined;
}

/** The known values that were new to a stream in one step. Only the first step has words. */
export type KnownBatch = Pick<Options, "secrets" | "secretWords">;

/** By this thread's copy of a stream's batches: the list that holds the first `count` of them. */
const knownLists = new WeakMap<KnownBatch[], { readonly list: KnownList; count: number }>();

export function knownBytesOf(values: readonly string[]): number {
  return values.reduce((bytes, value) => bytes + BYTES_PER_KNOWN_VALUE + value.length * BYTES_PER_KNOWN_CHARACTER, 0);
}

export function openSession(profile: Profile, { options, columns }: Piece, limits: Limits): Session {
  const { format = "text", findings = false, placeholderKey } = options ?? {};
  // A copy, since the state is packed with all of the buffer that the key is a view of.
  const state = openStream({
    format,
    columns,
    findings,
    limits,
    placeholderKey: placeholderKey && new Uint8Array(placeholderKey),
  });
  return {
    profile: profile.name,
    format,
    findings,
    placeholders: placeholderKey !== undefined,
    started: false,
    state,
    live: false,
    knownBytes: 0,
    encoder: undefined,
  };
}

/** Not `v8.serialize`, whose typed arrays come back as views of the packed bytes. */
export function packed(state: Session["state"]): Uint8Array {
  if (state instanceof Uint8Array) return state;
  const serializer = new Serializer();
  serializer.writeHeader();
  serializer.writeValue(state);
  // Its own buffer may take twice the memory that it says.
  return new Uint8Array(serializer.releaseBuffer());
}

function unpacked(state: Session["state"]): StreamState {
  if (!(state instanceof Uint8Array)) return state;
  const deserializer = new Deserializer(state);
  deserializer.readHeader();
  return deserializer.readValue();
}

/** Steps on other threads may have added batches since this one last had a step. */
function knownListOf(batches: KnownBatch[], limits: Limits): KnownList {
  const known = knownLists.get(batches) ?? { list: new KnownList(limits, [], batches[0].secretWords), count: 0 };
  knownLists.set(batches, known);
  for (; known.count < batches.length; known.count++) known.list.add(batches[known.count].secrets);
  return known.list;
}

/** To ignore a late choice of profile would send on text that the caller believes was checked against it. */
function checkUnchanged(
  session: Session,
  { profile, format = session.format, secretWords, placeholderKey }: Options,
): void {
  if (secretWords.length > 0) {
    throw new ScrubdError("INVALID_ARGUMENT", "a stream takes secret_words in its first message only");
  }
  if (placeholderKey && !session.placeholders) {
    throw new ScrubdError("INVALID_ARGUMENT", "a stream takes placeholders in its first message only");
  }
  if ((profile !== "" && profile !== session.profile) || format !== session.format) {
    throw new ScrubdError("INVALID_ARGUMENT", "a stream's profile and format are set by its first message");
  }
}

/** Appends to `batches` if the stream has any yet. */
export function advanceSession(
  profile: Profile,
  earlier: Session,
  batches: KnownBatch[] | undefined,
  pieces: readonly Piece[],
  { silence, forgetTyped, last, leaveUnpacked }: Step,
): { released: Sanitized[]; progress: Progress } {
  const session = { ...earlier, started: true };
  const state = unpacked(session.state);
  const sawOutput = pieces.some(({ data }) => data.length > 0);
  const sawTyping = pieces.some(({ typed }) => typed !== undefined);
  const secretWords = (!earlier.started && pieces[0].options?.secretWords) || [];
  let known = batches && knownListOf(batches, state.limits);
  const knownBefore = known?.size ?? 0;

  const released = pieces.map(({ data, options, columns, typed }, at) => {
    if (options && (earlier.started || at > 0)) checkUnchanged(session, options);
    if (options?.secrets.length || options?.secretWords.length) {
      known ??= new KnownList(state.limits, [], secretWords);
      known.add(options.secrets);
    }
    session.live ||= columns !== undefined;
    const { live } = session;
    return advanceStream(profile, state, { data, known, live, columns, typed, forgetTyped: forgetTyped && at === 0 });
  });
  const ending = { known, last, silence: silence && !sawOutput, forgetTyped: forgetTyped && pieces.length === 0 };
  if (ending.last || ending.silence || ending.forgetTyped) released.push(advanceStream(profile, state, ending));

  let added: KnownBatch | undefined;
  if (known && known.size > knownBefore) {
    const listed = batches?.reduce((count, { secrets }) => count + secrets.length, 0);
    added = { secrets: known.values.slice(listed), secretWords: batches ? [] : known.words };
    batches?.push(added);
    session.knownBytes += knownBytesOf(added.secrets) + knownBytesOf(added.secretWords);
  }
  session.state = last ? NO_BYTES : leaveUnpacked ? state : packed(state);
  const heldBytes = streamHeldBytes(state);
  return { released, progress: { session, sawOutput, sawTyping, heldBytes, sentTo: state.sentTo, added } };
}
