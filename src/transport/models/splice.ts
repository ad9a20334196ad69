// Changes some values of a JSON document, and leaves every other byte as it is.
import { latin1 } from "../../bytes.js";
import { lexDocument } from "../../formats/json/lexer.js";
import { withTokens } from "../../formats/json/tokens.js";
import type { Document } from "../../formats/json/values.js";

/** By token, what is written in its place, one character a byte. None may lie inside another. */
export type Changes = Map<number, string>;

/** A value as JSON, one character a byte. */
export function written(value: unknown): string {
  return Buffer.from(JSON.stringify(value)).toString("latin1");
}

/** Gives the bytes themselves if they are not JSON, or if `change` changes nothing. */
export function spliced(bytes: Uint8Array, change: (document: Document, changes: Changes) => void): Uint8Array {
  return withTokens((tokens) => {
    if (lexDocument(bytes, tokens)) return bytes;
    const changes: Changes = new Map();
    change({ bytes, tokens }, changes);
    if (changes.size === 0) return bytes;
    let output = "";
    let copiedTo = 0;
    for (const [token, value] of [...changes].sort(([one], [other]) => one - other)) {
      output += latin1(bytes, copiedTo, tokens.start(token)) + value;
      copiedTo = tokens.end(token);
    }
    return Buffer.from(output + latin1(bytes, copiedTo, bytes.length), "latin1");
  });
}
