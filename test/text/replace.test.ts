import { createHmac } from "node:crypto";
import { expect, test } from "vitest";
import { metered } from "../../src/meter.js";
import { knownOf, limitedTo, OPTIONS, profileOf, scrub, streamed, unary } from "../support/engine.js";

const key = Buffer.alloc(32, 7);
const pseudonymOf = (value) => `[r0:${createHmac("sha256", key).update(value).digest("hex").slice(0, 16)}]`;
const profile = profileOf([{ pattern: "pw=(\\w+)", capture: 1, action: { kind: "pseudonym", key } }, "q7,\\w+"]);

test.each([
  ["an unmerged value", "pw=k9Lm ok", `pw=${pseudonymOf("k9Lm")} ok`],
  [
    "a merged value",
    "pw=k9Lmq7,AAAA1 pw=k9Lmq7,BBBB2",
    `pw=${pseudonymOf("k9Lmq7,AAAA1")} pw=${pseudonymOf("k9Lmq7,BBBB2")}`,
  ],
  ["a coloured value", "pw=k9\x1b[1mLm ok", `pw=${pseudonymOf("k9Lm")}\x1b[1m ok`],
])("the pseudonym of %s is that of all of it", (_name, input, output) => {
  expect(scrub(profile, input)).toBe(output);
  expect(streamed(profile, input, [1], OPTIONS, true)).toEqual(unary(profile, input));
});

test("a value too long to hold gets the plain marker", () => {
  const input = `pw=${"a".repeat(100)} ok`;
  expect(scrub(profile, input, limitedTo(32))).toBe("pw=[REDACTED:r0] ok");
  expect(streamed(profile, input, [5], limitedTo(32))).toEqual(unary(profile, input, limitedTo(32)));
});

test("a forged mask does not shield a known value", () => {
  const masks = profileOf([{ pattern: "card\\d{16}", action: { kind: "mask", keepLast: 8 } }]);
  expect(scrub(masks, "****plumtree", { ...OPTIONS, known: knownOf("plumtree") })).toBe("****[REDACTED:known-secret]");
});

test("a job that needs more memory than its allowance is refused, and the next is not", () => {
  const digits = profileOf(["\\d"]);
  const run = (text) => metered({ check() {}, maxBytes: 100_000 }, () => scrub(digits, text));
  expect(() => run("1".repeat(50_000))).toThrow(expect.objectContaining({ code: "RESOURCE_EXHAUSTED" }));
  expect(run("a1")).toBe("a«0»");
});
