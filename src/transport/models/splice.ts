// Changes some values of a JSON document, and leaves every other byte as it is.
import { slice } from "../../bytes.js";
import { lexDocument } from "../../formats/json/lexer.js";
import { withTokens } from "../../formats/json/tokens.js";
import type { Document } from "../../formats/json/values.js";
import { willAllocate } from "../../meter.js";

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
    if (changes.size === 0) return bytes;
    const parts: Uint8Array[] = [];
    let copiedTo = 0;
    for (const [token, value] of [...changes].sort(([one], [other]) => one - other)) {
      parts.push(slice(bytes, copiedTo, tokens.start(token)), value);
      copiedTo = tokens.end(token);
    }
    parts.push(slice(bytes, copiedTo, bytes.length));
    willAllocate(parts.reduce((total, { length }) => total + length, 0));
    return Buffer.concat(parts);
  });
}
