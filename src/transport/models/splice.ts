// Changes some values of a JSON document, and leaves every other byte as it is.
import { slice } from "../../bytes.js";
import { lexDocument } from "../../formats/json/lexer.js";
import { withTokens } from "../../formats/json/tokens.js";
import type { Document } from "../../formats/json/values.js";
import { willAllocate } from "../../meter.js";
import type { Edit } from "../../redact/writer.js";

/** By token, what is written in its place. None may lie inside another. */
export type Changes = Map<number, Uint8Array>;

export function written(value: unknown): Buffer {
  return Buffer.from(JSON.stringify(value));
}

/** Gives the bytes themselves if they are not JSON, or if `change` changes nothing. */
export function spliced(bytes: Uint8Array, change: (document: Document, changes: Changes) => void): Uint8Array {
  return withTokens((tokens) => {
    if (lexDocument(bytes, tokens)) return bytes;
    const changes: Changes = new Map();
    change({ bytes, tokens }, changes);
    const edits = [...changes].map(([token, bytes]) => ({ from: tokens.start(token), to: tokens.end(token), bytes }));
    return withEdits(bytes, edits);
  });
}

/** The edits may come in any order. Gives the bytes themselves if there are none. */
export function withEdits(bytes: Uint8Array, edits: readonly Edit[]): Uint8Array {
  if (edits.length === 0) return bytes;
  const parts: Uint8Array[] = [];
  let copiedTo = 0;
  for (const edit of edits.toSorted((one, other) => one.from - other.from)) {
    parts.push(slice(bytes, copiedTo, edit.from), edit.bytes);
    copiedTo = edit.to;
  }
  parts.push(slice(bytes, copiedTo, bytes.length));
  willAllocate(parts.reduce((total, { length }) => total + length, 0));
  return Buffer.concat(parts);
}
