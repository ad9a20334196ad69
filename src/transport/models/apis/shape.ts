// What the proxy knows of a provider's API, as data. The paths are those of ../paths.ts, and follow the SDKs' types.
import type { HttpRefusal } from "../../http/respond.js";

/** What no path names is sanitized as JSON. */
export type OpaqueRole =
  /** A string or a number that must stay byte for byte: an id, a setting, an image, a signature, or what a signature covers. */
  | "kept"
  /** An object whose keys and strings all stay. */
  | "headers"
  /** All the numbers inside stay. */
  | "settings"
  /** A JSON Schema. Its structure stays, and its descriptions and examples are sanitized. */
  | "schema"
  /** An attached file in base64, which is sanitized unless it is media. */
  | "file";

/** What no path names is not restored. */
export type ReplyRole =
  /** Text or arguments that are whole. All that is inside is restored. */
  | "whole"
  /** Deltas. Reasoning is never restored, since it may be signed. */
  | "text"
  | "arguments"
  | "reasoning"
  /** A text in the event that opens its block. The block's deltas go on from it. */
  | "opening"
  /** A list of arguments' values with their paths, which are sanitized together, and a string in one, which is restored alone. */
  | "parts"
  | "textInPart"
  /** An object after which no more deltas come for its indexes. With no index, that is all. */
  | "end"
  /** The text once more, token by token, where no rule can read it. */
  | "logprobs";

export type Members = Readonly<Record<string, unknown>>;

type Paths<Role extends string> = Partial<Record<Role, readonly string[]>>;

export interface Shape {
  /** Tests the request's path. */
  readonly route: RegExp;
  readonly request: Paths<OpaqueRole>;
  /** The items that a conversation sends again on every turn. Each is sanitized alike wherever it stands in its list. */
  readonly history: readonly string[];
  /** Of a whole reply and of a stream's events alike. */
  readonly reply: Paths<ReplyRole>;
  /** What sanitizing a reply must leave alone. */
  readonly opaqueInReply: Paths<OpaqueRole>;
  /** The members around a delta that an event made for held-back text must repeat, besides those at its top. */
  readonly repeated: readonly string[];
  /** The event that would have had an opening as its delta. `keys` lead to the opening, from its own event. */
  deltaFor?(event: Members, keys: readonly (string | number)[], text: string): Members & { readonly type: string };
  errorOf(status: number, refusal: HttpRefusal): object;
}
