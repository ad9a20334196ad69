// Objects are sanitized as JSON text, so that one code path serves both.

import { tapeOf } from "../decode/tape.js";
import { ScrubdError } from "../errors.js";
import { depthError } from "../formats/json/fault.js";
import { lexDocument } from "../formats/json/lexer.js";
import { Kind, type Tokens, withTokens } from "../formats/json/tokens.js";
import { DEFAULT_LIMITS } from "../limits.js";
import { Writer } from "../redact/writer.js";

const decoder = new TextDecoder();

/** As `JSON.stringify`, but null and undefined give `{}`, a bigint gives its digits, and errors quote no key. */
export function stringifyObject(value: unknown): string {
  try {
    return JSON.stringify(value ?? {}) ?? "{}";
  } catch {
    // A replacer makes every call several times slower, so it runs only for the rare value that needs it.
    return JSON.stringify(value, watchfulReplacer());
  }
}

/** As `JSON.parse`, but keys that sanitizing has made equal gain ` (2)`, ` (3)` and so on, and no member is lost. */
export function parseObject(json: string): unknown {
  const bytes = Buffer.from(json);
  const repeated = withTokens((tokens) => (lexDocument(bytes, tokens) ? [] : repeatedKeys(bytes, tokens)));
  if (repeated.length === 0) return JSON.parse(json);
  const writer = new Writer(tapeOf(bytes), 0, [], false);
  for (const { end, use } of repeated) writer.edit(end, end, Buffer.from(` (${use})`));
  return JSON.parse(decoder.decode(writer.finish(bytes.length).output));
}

function watchfulReplacer(): (this: unknown, key: string, value: unknown) => unknown {
  const ancestors: unknown[] = [];
  return function (_key, value) {
    if (typeof value === "bigint") return String(value);
    if (typeof value !== "object" || value === null) return value;
    ancestors.length = ancestors.lastIndexOf(this) + 1;
    if (ancestors.includes(value)) {
      throw new ScrubdError("INVALID_ARGUMENT", "the object has a cycle: it contains itself, so it has no JSON form");
    }
    if (ancestors.push(value) > DEFAULT_LIMITS.maxJsonDepth) throw depthError(DEFAULT_LIMITS.maxJsonDepth);
    return value;
  };
}

/** In order, where each repeated key ends, and the number that it is to gain. */
function repeatedKeys(bytes: Buffer, tokens: Tokens): { end: number; use: number }[] {
  const repeated: { end: number; use: number }[] = [];
  for (let object = 0; object < tokens.count; object++) {
    if (tokens.kind(object) !== Kind.Object) continue;
    const uses = new Map<string, number>();
    for (let key = object + 1, last = tokens.after(object); key < last; key = tokens.after(key + 1)) {
      const end = tokens.contentEnd(key);
      const name = bytes.toString("latin1", tokens.contentStart(key), end);
      let use = (uses.get(name) ?? 0) + 1;
      if (use > 1) {
        while (uses.has(`${name} (${use})`)) use++;
        uses.set(`${name} (${use})`, 1);
        repeated.push({ end, use });
      }
      uses.set(name, use);
    }
  }
  return repeated.sort((one, other) => one.end - other.end);
}
