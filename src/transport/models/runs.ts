// A conversation is sent whole on every turn. A *run* is some consecutive messages of a request, known by a keyed hash of
// their bytes, with the edits that hid what they hold. Where a later request has the same bytes, an empty object stands in
// for them while the rest is read, and the edits are made again.
//
//   {"messages":[m1,m2,m3,m4,m5,m6]}    with runs for m1-m3 and m4, it is read as    {"messages":[{},{},m5,m6]}
//
// Anyone may guess where a run stands. It counts only if its hash fits, and its stand-in is a message of the same list.
import { createCipheriv } from "node:crypto";
import { CLOSE_BRACE, latin1, OPEN_BRACE, QUOTE, slice } from "../../bytes.js";
import { Kind } from "../../formats/json/tokens.js";
import type { Document } from "../../formats/json/values.js";
import { PLACEHOLDER } from "../../library/vault/restore.js";
import { spend, willAllocate } from "../../meter.js";
import type { Edit } from "../../redact/writer.js";
import type { Api } from "./apis/apis.js";
import { visitPaths } from "./paths.js";
import { withEdits } from "./splice.js";

/** Plain data. It holds nothing of its messages but their placeholders. */
export interface Run {
  /** The API and the path of the list that it is in. */
  readonly list: string;
  readonly start: number;
  readonly length: number;
  readonly probe: number;
  readonly hash: string;
  /** From its own start, each with a byte string. */
  readonly edits: readonly (readonly [from: number, to: number, bytes: string])[];
  readonly placeholders: readonly string[];
}

/** What a run's hash depends on, besides its bytes. */
export interface Scope {
  readonly key: Uint8Array;
  /** Differs wherever the same message could be hidden differently, or is another caller's. */
  readonly nonce: Uint8Array;
}

export interface Message {
  readonly list: string;
  readonly start: number;
  readonly end: number;
  /** Whether the message before it in the request is the item before it in its list. */
  readonly follows: boolean;
}

/** A run that may be new, and then has no hash yet. */
export type Draft = Pick<Run, "list" | "start" | "length" | "edits"> & Partial<Run>;

const STAND_IN = Buffer.from("{}");
const PROBE_BYTES = 32;
const HASH_STEPS = 4000;
/** To hash and copy this many bytes takes as long as to read one. */
const SKIPPED_PER_READ_BYTE = 64;
const MESSAGE_BYTES = 128;
/** Not a file's text, which must not be kept. A number's or an object's has quotes, at any depth of strings. */
const ONLY_PLACEHOLDER = new RegExp(`^[\\\\"]*(?:[A-Za-z]+ )?${PLACEHOLDER.source}[\\\\"]*$|^$`);
/**
 * A run may be this many times as long as all that follows it in its list. So a list has few runs, and a change near its
 * end, as when a client moves `cache_control`, has little read again.
 */
const GROWTH = 8;

/** A few bytes of a range, mixed. Zero if no run could be there. It only spares hashing in vain. */
export function probeOf(bytes: Uint8Array, start: number, length: number): number {
  const [first, last] = [bytes[start], bytes[start + length - 1]];
  if (!(first === OPEN_BRACE ? last === CLOSE_BRACE : first === QUOTE && last === QUOTE)) return 0;
  let probe = length;
  for (let at = 0; at < PROBE_BYTES; at++)
    probe = (Math.imul(probe, 31) + bytes[start + Math.floor((at * length) / PROBE_BYTES)]) | 0;
  return probe | 1;
}

/**
 * GMAC, which is several times as fast as SHA-256. To use a nonce again is safe here, since no hash leaves the process,
 * and without one nobody can make two texts collide.
 */
function hashOf({ key, nonce }: Scope, request: Uint8Array, { start, length }: Draft): string {
  spend(HASH_STEPS + length / 4);
  const cipher = createCipheriv("aes-128-gcm", key, nonce).setAAD(slice(request, start, start + length));
  cipher.final();
  return cipher.getAuthTag().toString("base64");
}

/** How many bytes' worth of reading is saved if these guesses, which are in order, are right. */
export function savedBy(guesses: readonly Run[]): number {
  const covered = apart(guesses, () => true).reduce((bytes, { length }) => bytes + length, 0);
  return covered - Math.ceil(covered / SKIPPED_PER_READ_BYTE);
}

/** Of guesses in order, those that are right and do not overlap. */
export function runsAmong(guesses: readonly Run[], scope: Scope, request: Uint8Array): Run[] {
  return apart(guesses, (run) => hashOf(scope, request, run) === run.hash);
}

function apart(guesses: readonly Run[], isRight: (run: Run) => boolean): Run[] {
  let end = 0;
  return guesses.filter((run) => {
    if (run.start < end || !isRight(run)) return false;
    end = run.start + run.length;
    return true;
  });
}

export function withStandIns(request: Uint8Array, runs: readonly Run[]): Uint8Array {
  return withEdits(
    request,
    runs.map(({ start, length }) => ({ from: start, to: start + length, bytes: STAND_IN })),
  );
}

/** A string in a list is none, since the one before it may say what it is. */
export function messagesIn(document: Document, { history, name }: Api): Message[] {
  const { tokens } = document;
  const messages: Message[] = [];
  let next = -1;
  visitPaths(document, history, (_role, token, trail) => {
    const kind = tokens.kind(token);
    if (kind !== Kind.Object && !(kind === Kind.String && trail.length === 1)) return;
    willAllocate(MESSAGE_BYTES);
    const list = `${name} ${trail[0].key}${trail.length === 1 ? "" : ".*"}`;
    messages.push({ list, start: tokens.start(token), end: tokens.end(token), follows: token === next });
    next = tokens.after(token);
  });
  return messages.sort((one, other) => one.start - other.start);
}

function joined(drafts: readonly Draft[]): Draft {
  if (drafts.length === 1) return drafts[0];
  const [{ list, start }, last] = [drafts[0], drafts[drafts.length - 1]];
  const edits = drafts.flatMap((draft) =>
    draft.edits.map(([from, to, bytes]) => [from + draft.start - start, to + draft.start - start, bytes] as const),
  );
  return { list, start, length: last.start + last.length - start, edits };
}

/** Joins consecutive drafts as far as `GROWTH` allows. */
function fewest(drafts: readonly Draft[]): Draft[] {
  const endAt = (at: number): number => drafts[at].start + drafts[at].length;
  const runs: Draft[] = [];
  for (let last = drafts.length - 1, first = last; last >= 0; last = --first) {
    const most = GROWTH * (endAt(drafts.length - 1) - endAt(last));
    while (first > 0 && endAt(last) - drafts[first - 1].start <= most) first--;
    runs.push(joined(drafts.slice(first, last + 1)));
  }
  return runs;
}

/**
 * Takes the messages and the edits of a request that was read with stand-ins for `skipped`. Gives the edits of the request
 * itself and what its runs could now be, or nothing if a run was not where it could be skipped.
 */
export function withSkipped(
  skipped: readonly Run[],
  messages: readonly Message[],
  ownEdits: readonly Edit[],
): { edits: Edit[]; drafts: Draft[] } | undefined {
  const edits: Edit[] = [];
  /** Each is consecutive. */
  const stretches: Draft[][] = [];
  /** Messages with edits, up to the next with none. A match may run on from one into the next, so no run ends among them. */
  let open: Draft[] = [];
  let [nextRun, nextEdit, shift] = [0, 0, 0];
  const takeEdits = (before: number): Edit[] => {
    const first = edits.length;
    for (; nextEdit < ownEdits.length && ownEdits[nextEdit].from < before; nextEdit++) {
      const { from, to, bytes } = ownEdits[nextEdit];
      edits.push({ from: from + shift, to: to + shift, bytes });
    }
    return edits.slice(first);
  };
  for (const { list, start, end, follows } of messages) {
    takeEdits(start + 1);
    // A sensitive key takes a message whole, or all of its list.
    const isCovered = nextEdit > 0 && ownEdits[nextEdit - 1].to > start;
    const [at, inside] = [start + shift, takeEdits(end)];
    if (!follows || isCovered) {
      stretches.push([]);
      open = [];
    }
    const run = skipped[nextRun];
    if (run?.start === at) {
      if (run.list !== list || isCovered || open.length > 0) return undefined;
      for (const [from, to, bytes] of run.edits)
        edits.push({ from: at + from, to: at + to, bytes: Buffer.from(bytes, "latin1") });
      stretches[stretches.length - 1].push(run);
      shift += run.length - STAND_IN.length;
      nextRun++;
      continue;
    }
    const own = inside.map(({ from, to, bytes }) => [from - at, to - at, latin1(bytes, 0, bytes.length)] as const);
    if (!isCovered) open.push({ list, start: at, length: end - start, edits: own });
    if (own.length > 0 || isCovered) continue;
    const draft = joined(open.splice(0));
    if (draft.edits.every(([, , bytes]) => ONLY_PLACEHOLDER.test(bytes))) stretches[stretches.length - 1].push(draft);
    else stretches.push([]);
  }
  takeEdits(Infinity);
  return nextRun === skipped.length ? { edits, drafts: stretches.flatMap(fewest) } : undefined;
}

export function runOf(draft: Draft, scope: Scope, request: Uint8Array): Run {
  if (draft.hash !== undefined) return draft as Run;
  const { list, start, length, edits } = draft;
  const placeholders = [...new Set(edits.flatMap(([, , bytes]) => bytes.match(PLACEHOLDER) ?? []))];
  return {
    list,
    start,
    length,
    edits,
    placeholders,
    probe: probeOf(request, start, length),
    hash: hashOf(scope, request, draft),
  };
}
