// A stream between its steps, and one step of it. This is the part of a stream that runs on any thread.
import { serialize } from "node:v8";
import { ScrubdError } from "../errors.js";
import type { Profile } from "../formats/profile.js";
import type { Format, Sanitized } from "../formats/sanitize.js";
import { advanceStream, openStream, type StreamState, streamHeldBytes } from "../formats/sanitize.js";
import type { Limits } from "../limits.js";
import { KnownList } from "../search/known/known-values.js";

/** What a call or a stream asks for. */
export interface Options {
  /** Empty means the operation's default. */
  readonly profile: string;
  readonly format: Format | undefined;
  readonly secrets: readonly string[];
  readonly findings: boolean;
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
}

/** What a stream remembers. It travels with each step, so any thread can take the next one. */
export interface Session {
  readonly profile: string;
  readonly format: Format;
  readonly findings: boolean;
  readonly state: StreamState;
  secrets: readonly string[];
  live: boolean;
  /** For the codec's own use. */
  encoder: unknown;
}

export interface Progress {
  readonly session: Session;
  readonly sawOutput: boolean;
  readonly sawTyping: boolean;
  /** Input that has come in and not yet gone out. */
  readonly heldBytes: number;
  /** The memory that the session takes. */
  readonly keptBytes: number;
}

export function openSession(profile: Profile, { options, columns }: Piece, limits: Limits): Session {
  const format = options?.format ?? "text";
  const state = openStream({ format, columns, findings: options?.findings ?? false, limits });
  return {
    profile: profile.name,
    format,
    findings: options?.findings ?? false,
    state,
    secrets: [],
    live: false,
    encoder: undefined,
  };
}

/** To ignore a late choice of profile would send on text that the caller believes was checked against it. */
function checkUnchanged(session: Session, { profile, format = session.format }: Options): void {
  if ((profile !== "" && profile !== session.profile) || format !== session.format) {
    throw new ScrubdError("INVALID_ARGUMENT", "a stream's profile and format are set by its first message");
  }
}

export function advanceSession(
  profile: Profile,
  session: Session,
  pieces: readonly Piece[],
  { silence, forgetTyped, last }: Step,
): { released: Sanitized[]; progress: Progress } {
  const { state } = session;
  const known = new KnownList(state.limits, session.secrets);
  const sawOutput = pieces.some(({ data }) => data.length > 0);
  const sawTyping = pieces.some(({ typed }) => typed !== undefined);
  const released = pieces.map(({ data, options, columns, typed }, at) => {
    if (options) checkUnchanged(session, options);
    session.live ||= columns !== undefined;
    known.add(options?.secrets ?? []);
    return advanceStream(profile, state, { data, known, columns, typed, forgetTyped: forgetTyped && at === 0 });
  });
  const ending = { last, silence: silence && !sawOutput, forgetTyped: forgetTyped && pieces.length === 0 };
  if (ending.last || ending.silence || ending.forgetTyped)
    released.push(advanceStream(profile, state, { ...ending, known }));
  const heldBytes = streamHeldBytes(state);
  session.secrets = known.values;
  const keptBytes = known.size > 0 && !last ? serialize(known.compiled).length + heldBytes : heldBytes;
  return { released, progress: { session, sawOutput, sawTyping, heldBytes, keptBytes } };
}
