// Brings a compiled policy from the process that compiled it into memory that the daemon's threads share.
import { createHash } from "node:crypto";
import { inspect } from "node:util";
import { DefaultDeserializer, serialize } from "node:v8";
import type { Policy } from "./policy.js";

type Table = Uint8Array | Int32Array;

export interface SharedPolicy {
  readonly policy: Policy;
  /** By profile name. Equal digests mean equal profiles, known values and keys included, so they are never shown. */
  readonly digests: ReadonlyMap<string, string>;
  /** By digest, for the next policy to reuse. */
  readonly largeTables: ReadonlyMap<string, Table>;
}

/** A large table has a buffer of its own, so that reusing it keeps nothing else alive. Small ones are too many for that. */
const LARGE_TABLE_BYTES = 4096;
const SMALL_TABLES_BUFFER_BYTES = 256 * 1024;
/** Any kind of typed array may start at a multiple of this. */
const ALIGNMENT = 8;
/** A description this short is its own digest, which saves hashing thousands of small objects. */
const SHORT_DESCRIPTION = 256;

function hash(content: Table | string): string {
  return createHash("sha256").update(content).digest("base64");
}

function copyInto(memory: SharedArrayBuffer, offset: number, table: Table): Table {
  const Kind = (table instanceof Uint8Array ? Uint8Array : table.constructor) as Uint8ArrayConstructor;
  const copy = new Kind(memory, offset, table.length);
  copy.set(table);
  return copy;
}

/** Copies immutable plain data, such that equal parts become one. */
export class Unifier {
  readonly #digests = new Map<object, string>();
  /** By digest. */
  readonly #copies = new Map<string, unknown>();

  /** Equal for equal data, which V8's serialization is not: that tells how each number happens to be stored. */
  digestOf(value: unknown): string {
    if (typeof value === "string") return JSON.stringify(value);
    if (typeof value !== "object" || value === null) return String(value);
    let digest = this.#digests.get(value);
    if (digest === undefined) {
      const description = `${value.constructor.name}(${this.#describe(value)})`;
      digest = description.length > SHORT_DESCRIPTION ? hash(description) : description;
      this.#digests.set(value, digest);
    }
    return digest;
  }

  copyOf<Value>(value: Value): Value {
    if (typeof value !== "object" || value === null) return value;
    const digest = this.digestOf(value);
    if (!this.#copies.has(digest)) this.#copies.set(digest, this.#copy(value));
    return this.#copies.get(digest) as Value;
  }

  #describe(value: object): string {
    if (ArrayBuffer.isView(value)) return hash(value as Table);
    if (Symbol.iterator in value) return Array.from(value as Iterable<unknown>, (item) => this.digestOf(item)).join();
    if (value.constructor !== Object) return inspect(value);
    return Object.entries(value)
      .map(([name, member]) => `${this.digestOf(name)}:${this.digestOf(member)}`)
      .join();
  }

  #copy(value: object): unknown {
    if (Array.isArray(value)) return value.map((item) => this.copyOf(item));
    if (value instanceof Map) return new Map([...value].map(([key, item]) => [key, this.copyOf(item)]));
    if (value.constructor !== Object) return value;
    return Object.fromEntries(Object.entries(value).map(([name, member]) => [name, this.copyOf(member)]));
  }
}

/** Puts each table that it reads in shared memory. */
class Sharer extends DefaultDeserializer {
  readonly largeTables = new Map<string, Table>();
  readonly #earlierTables: ReadonlyMap<string, Table> | undefined;
  #memory = new SharedArrayBuffer(0);
  #offset = 0;

  constructor(packed: Uint8Array, earlierTables: ReadonlyMap<string, Table> | undefined) {
    super(packed);
    this.#earlierTables = earlierTables;
  }

  /** Node's hook for typed arrays. */
  _readHostObject(): Table {
    // @ts-expect-error Node documents this method, and its types leave it out.
    const table: Table = super._readHostObject();
    const { byteLength } = table;
    if (byteLength >= LARGE_TABLE_BYTES) {
      const digest = `${table.constructor.name} ${hash(table)}`;
      const copy = this.#earlierTables?.get(digest) ?? copyInto(new SharedArrayBuffer(byteLength), 0, table);
      this.largeTables.set(digest, copy);
      return copy;
    }
    if (this.#offset + byteLength > this.#memory.byteLength) {
      this.#memory = new SharedArrayBuffer(SMALL_TABLES_BUFFER_BYTES);
      this.#offset = 0;
    }
    const copy = copyInto(this.#memory, this.#offset, table);
    this.#offset += Math.ceil(byteLength / ALIGNMENT) * ALIGNMENT;
    return copy;
  }
}

/** Profiles have most of their rules in common, and each is written once. */
export function packPolicy(policy: Policy): Uint8Array {
  const unifier = new Unifier();
  const digests = new Map([...policy.profiles].map(([name, profile]) => [name, unifier.digestOf(profile)]));
  return serialize({ policy: unifier.copyOf(policy), digests });
}

/** The policy that was packed, made cheap to send to a worker. It has most tables in common with the one that it replaces. */
export function sharePolicy(packed: Uint8Array, earlierTables?: ReadonlyMap<string, Table>): SharedPolicy {
  const sharer = new Sharer(packed, earlierTables);
  sharer.readHeader();
  return { ...sharer.readValue(), largeTables: sharer.largeTables };
}
