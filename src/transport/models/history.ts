// A conversation is sent whole on every turn, and most of its messages hold nothing to hide. Each thread keeps the hashes
// of those *clean* messages, and does not read them again: an empty object stands in for each while the rest is read.
import { hash as hashOf } from "node:crypto";
import { slice } from "../../bytes.js";
import { Kind } from "../../formats/json/tokens.js";
import type { Document } from "../../formats/json/values.js";
import { spend } from "../../meter.js";
import { type PathNode, visitPaths } from "./paths.js";
import { spliced } from "./splice.js";

interface Message {
  readonly bytes: Uint8Array;
  readonly hash: string;
  readonly isClean: boolean;
}

/** A shorter request is read sooner than it is taken apart. */
const MIN_REQUEST_BYTES = 8 * 1024;
/** A generation of hashes takes about 3 MiB. */
const GENERATION = 32_768;
const HASH_STEPS = 2000;
const STAND_IN = Buffer.from("{}");

/** When the newer set is full, the older one goes. */
let [newer, older] = [new Set<string>(), new Set<string>()];

function noteClean(hash: string): void {
  if (newer.size >= GENERATION) [newer, older] = [new Set(), newer];
  newer.add(hash);
}

function bytesAt({ bytes, tokens }: Document, token: number): Uint8Array {
  return slice(bytes, tokens.start(token), tokens.end(token));
}

/**
 * Gives what `hide` makes of the request. `context` must differ wherever that could differ for one message, or wherever
 * the time that it takes must not tell that another has sent it.
 */
export function hideNew(
  history: PathNode<"message">,
  context: string,
  request: Uint8Array,
  hide: (request: Uint8Array) => Uint8Array,
): Uint8Array {
  if (request.length < MIN_REQUEST_BYTES) return hide(request);
  const scope = hashOf("sha256", context, "binary");
  /** By their places. */
  const messages = new Map<string, Message>();
  const eachMessage = (document: Document, visit: (token: number, place: string, list: unknown) => void): void =>
    visitPaths(document, history, (_role, token, trail) =>
      visit(token, trail.map(({ key }) => key).join(), trail[0].key),
    );

  const reduced = spliced(request, (document, changes) =>
    eachMessage(document, (token, place, list) => {
      if (document.tokens.kind(token) !== Kind.Object) return;
      const bytes = bytesAt(document, token);
      spend(HASH_STEPS + bytes.length);
      const hash = `${scope}${list}${hashOf("sha256", bytes, "binary")}`;
      const isClean = newer.has(hash) || older.has(hash);
      messages.set(place, { bytes, hash, isClean });
      if (isClean) changes.set(token, STAND_IN);
    }),
  );
  return spliced(hide(reduced), (document, changes) =>
    eachMessage(document, (token, place) => {
      const message = messages.get(place);
      if (message?.isClean) changes.set(token, message.bytes);
      if (message && (message.isClean || Buffer.compare(message.bytes, bytesAt(document, token)) === 0))
        noteClean(message.hash);
    }),
  );
}
