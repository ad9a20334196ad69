import { createHash } from "node:crypto";
import { inspect } from "node:util";
import type { Policy } from "./policy.js";

type Table = Uint8Array | Int32Array;

export interface SharedPolicy {
  readonly policy: Policy;
  /** By profile name. Equal digests mean equal profiles, known values and keys included, so they are never shown. */
  readonly digests: ReadonlyMap<string, string>;
  /** By content, for the next policy to reuse. */
  readonly largeTables: ReadonlyMap<string, Table>;
}

/** A large table has a buffer of its own, so that reusing it keeps nothing else alive. Small ones are too many for that. */
function isLarge(table: Table): boolean {
  return table.byteLength >= 4096;
}

/** Copies plain data, with each typed array replaced. What was one object stays one, since caches key on identity. */
function mapTables<T>(root: T, replace: (table: Table) => unknown): T {
  const copies = new Map<object, unknown>();

  function copyOf(value: object): unknown {
    if (ArrayBuffer.isView(value)) return replace(value as Table);
    if (Array.isArray(value)) return value.map(visit);
    if (value instanceof Map) return new Map([...value].map(([key, inner]) => [key, visit(inner)]));
    if (Object.getPrototypeOf(value) !== Object.prototype) return value;
    return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, visit(inner)]));
  }

  function visit(value: unknown): unknown {
    if (typeof value !== "object" || value === null) return value;
    if (!copies.has(value)) copies.set(value, copyOf(value));
    return copies.get(value);
  }

  return visit(root) as T;
}

/** Rounded up so that any kind of typed array may follow. */
function paddedBytes(table: Table): number {
  return Math.ceil(table.byteLength / 8) * 8;
}

function digestOf(bytes: Table | string): string {
  return createHash("sha256").update(bytes).digest("base64");
}

/** Equal for equal data, which V8's serialization is not: it tells how each number happens to be stored. */
function textOf(data: unknown, keyOf: (table: Table) => string): string {
  return JSON.stringify(mapTables(data, keyOf), (_name, value) => {
    if (value instanceof Map || value instanceof Set) return [...value];
    const isJson = ["string", "boolean"].includes(typeof value) || Number.isFinite(value) || Array.isArray(value);
    return isJson || value?.constructor === Object ? value : inspect(value);
  });
}

function copyInto(memory: SharedArrayBuffer, offset: number, table: Table): Table {
  const Kind = (table instanceof Uint8Array ? Uint8Array : table.constructor) as Uint8ArrayConstructor;
  const copy = new Kind(memory, offset, table.length);
  copy.set(table);
  return copy;
}

/**
 * The same policy with its tables in shared memory, so that sending it to a worker copies none of them. Equal tables
 * become one, since profiles have most of their rules in common, and so has a policy with the one that it replaces.
 */
export function sharePolicy(policy: Policy, earlierTables?: ReadonlyMap<string, Table>): SharedPolicy {
  const keys = new Map<Table, string>();
  const digests = new Map<string, string>();
  const keyOf = (table: Table): string => {
    if (!keys.has(table)) keys.set(table, `${table[Symbol.toStringTag]} ${digestOf(table)}`);
    return keys.get(table) as string;
  };
  for (const [name, profile] of policy.profiles) digests.set(name, digestOf(textOf(profile, keyOf)));

  const distinct = [...new Map([...keys].map(([table, key]) => [key, table]))];
  const largeTables = new Map<string, Table>();
  const smallTables = new Map<string, Table>();
  const smallBytes = distinct.reduce((bytes, [, table]) => bytes + (isLarge(table) ? 0 : paddedBytes(table)), 0);
  const memory = new SharedArrayBuffer(smallBytes);
  let offset = 0;
  for (const [key, table] of distinct) {
    if (isLarge(table)) {
      largeTables.set(key, earlierTables?.get(key) ?? copyInto(new SharedArrayBuffer(table.byteLength), 0, table));
    } else {
      smallTables.set(key, copyInto(memory, offset, table));
      offset += paddedBytes(table);
    }
  }
  const shared = mapTables(policy, (table) => (isLarge(table) ? largeTables : smallTables).get(keyOf(table)));
  return { policy: shared, digests, largeTables };
}
