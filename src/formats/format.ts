// A *format* cuts its input into fields, has each scanned, and encodes what is hidden as the field needs it.
// A call is a stream of one last step, so each format has only one way to read.
import type { Tape } from "../decode/tape.js";
import type { Limits } from "../limits.js";
import type { Hiding } from "../redact/splice.js";
import type { Sink } from "../redact/writer.js";
import type { Matches } from "../search/matches.js";
import type { Tokens } from "./json/tokens.js";
import type { Profile } from "./profile.js";

/** What one call, or one step of a stream, works with. */
export interface Call extends Hiding {
  readonly profile: Profile;
  readonly limits: Limits;
  /** Changes the matches of a whole text before they are hidden. */
  readonly select?: (matches: Matches, text: Tape) => void;
  /** Marks the tokens of a JSON document that must stay as they are. It is not shown the documents in its strings. */
  readonly keep?: (document: { readonly bytes: Uint8Array; readonly tokens: Tokens }) => void;
}

/** What happened since the last step, besides more input. Only text has a live terminal; other formats ignore its events. */
export interface Events {
  /** A person is watching from now on. Until then, keys and silences change nothing. */
  readonly live?: boolean;
  /** The terminal's width has changed. Zero means unknown, and changes nothing. */
  readonly columns?: number;
  /** One input event from the keyboard. */
  readonly typed?: Uint8Array;
  /** What was typed earlier is too old to be echoed now. */
  readonly forgetTyped?: boolean;
  /** The program has gone quiet. A second one with no output between says that it has stayed so for long. */
  readonly silence?: boolean;
  /** The input has ended. */
  readonly last?: boolean;
}

/** The state is plain data: any thread with the same profile can go on from it. */
export interface FormatReader<State> {
  open(columns: number): State;
  /** Reads on to the end of the input, gives the sink its edits, and returns how far the output is decided. */
  read(call: Call, state: State, input: Tape, events: Events, sink: Sink): number;
  /** The input must be kept from here on. */
  keepFrom(state: State): number;
}
