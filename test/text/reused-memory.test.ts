import { expect, test } from "vitest";
import { advanceStream, openStream } from "../../src/formats/sanitize.js";
import { loadProfile } from "../../src/policy/load.js";
import { expandSamples } from "../../src/policy/samples.js";
import { call, optionsOf } from "../support/formats.js";

const profile = await loadProfile("default");
const TOKEN = expandSamples("ghp_{{A36}}");

test.each([
  ["text", (row) => `row ${row} \x1b[1m${TOKEN.slice(0, 9)}\x1b[m${TOKEN.slice(9)} password=wren${row}x`],
  ["jsonl", (row) => JSON.stringify({ row, note: row % 3 ? "quiet" : TOKEN })],
  ["csv", (row) => (row === 0 ? "id,password,note" : `${row},wren${row}x,"a, ${TOKEN}"`)],
])("%s that comes through one reused buffer gives the result of one call", (format, lineOf) => {
  const text = Array.from({ length: 1000 }, (_, row) => lineOf(row)).join("\n");
  const input = Buffer.from(text);
  for (const size of [333, 4000, input.length]) {
    const state = openStream(optionsOf(format));
    const data = Buffer.alloc(size);
    const outputs = [];
    for (let at = 0; at < input.length; at += size) {
      const step = { data: data.subarray(0, input.copy(data, 0, at)), last: at + size >= input.length };
      outputs.push(Buffer.from(advanceStream(profile, state, { ...step, reusesMemory: true }).output));
    }
    expect(Buffer.concat(outputs).toString()).toBe(call(profile, format, text).output);
  }
});
