// Follows the deltas of a reply from event to event. Each text that they spell, such as one choice's content or one
// tool call's arguments, is a *channel*, and has a filter of its own.
//
// What a filter holds back goes out with the channel's next delta. If the channel ends first, it goes out in an event
// of its own, made in the likeness of the last, just before the event that ends it.
import { ScrubdError } from "../../errors.js";
import { Kind } from "../../formats/json/tokens.js";
import { type Document, valuesIn } from "../../formats/json/values.js";
import type { Api } from "./apis/apis.js";
import type { Members, ReplyRole } from "./apis/shape.js";
import { membersOf, type Step, stringAt, valueAt, visitPaths, writtenAt } from "./paths.js";
import { type Changes, spliced, written } from "./splice.js";

export type DeltaRole = Extract<ReplyRole, "text" | "arguments" | "reasoning" | "parts" | "textInPart">;

/** Takes a text's next piece, and gives what is decided. A piece of `parts` is their list in JSON, without its brackets. */
export type Filter = (piece: string, last: boolean) => string;

/** Restores or sanitizes. */
export interface Rewriter {
  /** If so, what cannot be read must not pass. */
  readonly isSanitizing?: boolean;
  /** Nothing leaves such deltas alone. */
  filterOf(role: DeltaRole): Filter | undefined;
  /** Gives what to write for a value that is no delta, both one character a byte. */
  rewrite(role: "whole" | "logprobs", json: string, key?: Step["key"]): string;
}

/** A server-sent event, or a whole reply. */
export interface ReplyEvent {
  readonly name?: string;
  readonly data: Uint8Array;
}

interface Channel {
  /** The indexes that lead to it. */
  readonly scope: string;
  readonly isList: boolean;
  readonly filter: Filter;
  /** Its latest delta, and where that stands. */
  event: ReplyEvent;
  keys: readonly Step["key"][];
}

/** A place in an event that a path names. */
interface Mark {
  readonly role: ReplyRole;
  readonly token: number;
  readonly trail: readonly Step[];
  /** An end takes effect after all that is inside it. */
  readonly offset: number;
}

/** A request may ask for 128 choices, each with its text and a few tool calls. */
const MAX_CHANNELS = 2048;
/** The members that tell an event's block, or a list's item, from the others. */
const EVENT_INDEXES = ["index", "output_index", "content_index", "summary_index"];
const ITEM_INDEXES = ["index", "jsonPath"];

function scopeOf(document: Document, trail: readonly Step[]): string {
  let scope = "";
  const top = membersOf(document, 0);
  for (const key of EVENT_INDEXES) {
    const index = top.get(key);
    if (index !== undefined) scope += `${key}=${writtenAt(document, index)}/`;
  }
  for (const { key, token, isIndexed } of trail) {
    if (!isIndexed) continue;
    const members = membersOf(document, token);
    const index = ITEM_INDEXES.map((name) => members.get(name)).find((member) => member !== undefined);
    scope += `${index === undefined ? key : writtenAt(document, index)}/`;
  }
  return scope;
}

/** The member that a delta is of. All the parts of a list spell one text, which may come as a string too. */
function memberOf(trail: readonly Step[]): Step["key"] {
  const scopeEnd = trail.findLastIndex(({ isIndexed }) => isIndexed);
  const part = trail.findIndex(({ key }, at) => at > scopeEnd && typeof key === "number");
  return trail[(part < 0 ? trail.length : part) - 1].key;
}

/** A delta is a string, nothing, or a list of parts that each have a delta. No filter would read any other. */
function checkDeltas(document: Document, marks: readonly Mark[]): void {
  const { tokens } = document;
  const deltas = marks.filter(({ role }) => role === "text" || role === "arguments" || role === "reasoning");
  const holders = new Set(deltas.flatMap(({ trail }) => trail.map(({ token }) => token)));
  for (const { token } of deltas) {
    if (tokens.isString(token) || tokens.kind(token) === Kind.Literal) continue;
    if (tokens.kind(token) !== Kind.Array || [...valuesIn(document, token)].some((part) => !holders.has(part)))
      throw unknownDelta();
  }
  for (const { role, token } of marks)
    if (role === "parts" && tokens.kind(token) !== Kind.Array && tokens.kind(token) !== Kind.Literal)
      throw unknownDelta();
}

export function unknownDelta(): ScrubdError {
  return new ScrubdError(
    "UNAVAILABLE",
    "the upstream's reply has a delta of an unknown shape, which cannot be sanitized",
  );
}

function deltaOf({ isList }: Channel, ...pieces: string[]): unknown {
  return isList ? pieces.flatMap((piece) => JSON.parse(`[${piece}]`)) : pieces.join("");
}

/** The value with `delta` at the end of `keys`, and without whatever else a client would add to its message again. */
function likeness(
  value: unknown,
  keys: Channel["keys"],
  delta: unknown,
  repeated: readonly string[],
  depth = 0,
): unknown {
  if (depth === keys.length) return delta;
  const key = keys[depth];
  const inner = likeness((value as Record<string, unknown>)[key], keys, delta, repeated, depth + 1);
  if (Array.isArray(value)) return [inner];
  const members = Object.entries(value as object).flatMap(([name, member]) => {
    if (name === key) return [[name, inner]];
    if (Array.isArray(member)) return depth === 0 ? [[name, []]] : [];
    return member === null || (typeof member !== "object" && (depth === 0 || repeated.includes(name)))
      ? [[name, member]]
      : [];
  });
  return Object.fromEntries(members);
}

export class Deltas {
  readonly #api: Api;
  readonly #rewriter: Rewriter;
  readonly #channels = new Map<string, Channel>();

  constructor(api: Api, rewriter: Rewriter) {
    this.#api = api;
    this.#rewriter = rewriter;
  }

  /** Gives any events that must come before this one, and then its own data. */
  read(event: ReplyEvent, last = false): { before: ReplyEvent[]; data: Uint8Array } {
    const before: ReplyEvent[] = [];
    const data = spliced(event.data, (document, changes) =>
      before.push(...this.#change(event, document, changes, last)),
    );
    return { before, data };
  }

  /** Gives the events for all that is still held back. */
  end(): ReplyEvent[] {
    return this.#close("").map(([channel, rest]) => this.#eventOf(channel, rest));
  }

  #change(event: ReplyEvent, document: Document, changes: Changes, last: boolean): ReplyEvent[] {
    const before: ReplyEvent[] = [];
    const pieces: { channel: Channel; token: number; input: string; outputs: string[] }[] = [];
    const latest = new Map<Channel, (typeof pieces)[number]>();
    const close = (scope: string): void => {
      for (const [channel, rest] of this.#close(scope)) {
        const piece = latest.get(channel);
        if (piece) piece.outputs.push(rest);
        else before.push(this.#eventOf(channel, rest));
      }
    };
    const marks = this.#marksOf(document);
    if (this.#rewriter.isSanitizing) checkDeltas(document, marks);
    const openings = new Set(marks.filter(({ role }) => role === "opening").map(({ token }) => token));
    for (const { role, token, trail } of marks) {
      if (role === "end") {
        close(scopeOf(document, trail));
      } else if (role === "whole" || role === "logprobs") {
        if (openings.has(token)) continue;
        const json = writtenAt(document, token);
        const rewritten = this.#rewriter.rewrite(role, json, trail.at(-1)?.key);
        if (rewritten !== json) changes.set(token, Buffer.from(rewritten, "latin1"));
      } else if (document.tokens.kind(token) === (role === "parts" ? Kind.Array : Kind.String)) {
        const channel =
          role === "opening"
            ? this.#channelAfter(document, token, trail)
            : this.#channelOf(role, scopeOf(document, trail), event, trail);
        if (!channel) continue;
        const value = valueAt(document, token);
        const input = channel.isList ? JSON.stringify(value).slice(1, -1) : (value as string);
        const piece = { channel, token, input, outputs: [channel.filter(input, false)] };
        pieces.push(piece);
        latest.set(channel, piece);
      }
    }
    if (last) close("");
    for (const { channel, token, input, outputs } of pieces)
      if (outputs.join("") !== input) changes.set(token, written(deltaOf(channel, ...outputs)));
    return before;
  }

  #marksOf(document: Document): Mark[] {
    const marks: Mark[] = [];
    visitPaths(document, this.#api.reply, (role, token, trail) => {
      const offset = role === "end" ? document.tokens.end(token) : document.tokens.start(token);
      marks.push({ role, token, trail: [...trail], offset });
    });
    return marks.sort((one, other) => one.offset - other.offset);
  }

  /** The channel of the deltas that go on from an opening. Most openings are empty. */
  #channelAfter(document: Document, opening: number, trail: readonly Step[]): Channel | undefined {
    const text = stringAt(document, opening);
    const keys = trail.map(({ key }) => key);
    const value = text === "" ? undefined : this.#api.deltaFor?.(valueAt(document, 0) as Members, keys, text);
    if (!value) return undefined;
    const event = { name: value.type, data: written(value) };
    let channel: Channel | undefined;
    spliced(event.data, (delta) => {
      const { role, trail } = this.#marksOf(delta).find(({ trail }) => trail[0]?.key === "delta") as Mark;
      channel = this.#channelOf(role as DeltaRole, scopeOf(delta, trail), event, trail);
    });
    return channel;
  }

  #channelOf(role: DeltaRole, scope: string, event: ReplyEvent, trail: readonly Step[]): Channel | undefined {
    const keys = trail.map(({ key }) => key);
    const id = `${scope} ${role} ${memberOf(trail)}`;
    const filter = this.#channels.get(id)?.filter ?? this.#rewriter.filterOf(role);
    if (!filter) return undefined;
    const channel = Object.assign(this.#channels.get(id) ?? { scope, filter, isList: role === "parts" }, {
      event,
      keys,
    });
    if (this.#channels.set(id, channel).size > MAX_CHANNELS)
      throw new ScrubdError("UNAVAILABLE", `the upstream's reply has over ${MAX_CHANNELS} texts open at once`);
    return channel;
  }

  /** Ends the channels within a scope, and gives those that held text back. */
  #close(scope: string): [Channel, rest: string][] {
    const rests: [Channel, string][] = [];
    for (const [id, channel] of this.#channels) {
      if (!channel.scope.startsWith(scope)) continue;
      this.#channels.delete(id);
      const rest = channel.filter("", true);
      if (rest !== "") rests.push([channel, rest]);
    }
    return rests;
  }

  #eventOf(channel: Channel, rest: string): ReplyEvent {
    const { event, keys } = channel;
    const value = likeness(
      JSON.parse(new TextDecoder().decode(event.data)),
      keys,
      deltaOf(channel, rest),
      this.#api.repeated,
    );
    return { name: event.name, data: written(value) };
  }
}
