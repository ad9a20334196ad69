import { isUtf8 } from "node:buffer";
import fc from "fast-check";
import { expect, test } from "vitest";
import { StreamReplies } from "../../src/transport/grpc/replies.js";
import { streamResponse } from "../../src/transport/grpc/schema.js";

/** The replies to a stream in `text` whose steps release these bytes. */
function repliesTo(outputs, sawData = false) {
  const state = { field: "text", sawData, partialCharacter: new Uint8Array(0) };
  return outputs.flatMap((output, step) => {
    const replies = new StreamReplies(state, false);
    replies.add({ output, redactions: 0, findings: [] }, "text");
    replies.flush(step === outputs.length - 1);
    return replies.frames.map((frame) => streamResponse.decode(frame.subarray(5)));
  });
}

test("text that is released at any byte comes out in whole characters", () => {
  const property = fc.property(fc.string({ unit: "binary" }), fc.array(fc.nat(40)), (text, cuts) => {
    const bytes = Buffer.from(text);
    const ends = [...cuts.sort((one, other) => one - other), bytes.length];
    const texts = repliesTo(ends.map((end, at) => bytes.subarray(ends[at - 1] ?? 0, end))).map((reply) => reply.text);
    expect(texts.every(isUtf8)).toBe(true);
    expect(Buffer.concat(texts)).toEqual(bytes);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test.each([0, 1, 2, 3])("a long output is cut between characters (shifted by %i)", (shift) => {
  const bytes = Buffer.from("a".repeat(shift) + "😀".repeat(600_000));
  const texts = repliesTo([bytes]).map((reply) => reply.text);
  expect([texts.length, texts.every(isUtf8), Buffer.concat(texts).equals(bytes)]).toEqual([3, true, true]);
});

test("what a span left of a character is replaced, unless the stream has sent bytes", () => {
  const broken = Buffer.from("[x]\x82\xac!", "latin1");
  expect(repliesTo([broken])).toMatchObject([{ text: Buffer.from("[x]\ufffd\ufffd!") }]);
  expect(repliesTo([broken], true)).toMatchObject([{ data: broken }]);
});
