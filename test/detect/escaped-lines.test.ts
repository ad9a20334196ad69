import fc from "fast-check";
import { expect, test } from "vitest";
import { knownOf, limitedTo, OPTIONS, profileOf, scrub, streamed, unary } from "../support/engine.js";

const RULES = [
  "key/x+",
  "\\Akey/\\w",
  "(?m)^tok/\\w",
  "\\btok\\w*/y",
  "tok/\\s\\z",
  "\\w+://pw@",
  "key.{0,40}/tok",
  { pattern: 'key\\\\"(\\w*/\\w+)', capture: 1 },
  { pattern: "tok=é+", wordStart: true },
  { pattern: "y/y/y", decode: false },
];
const PIECES = [
  ...["tok%252Fkey%252Fx", "%64G9rL2tleS94", "tok\x01/key/x"],
  ...["key", "tok", "x", "y", "/", ":", "pw@", "=", " ", "\n", "\n", "é", "-".repeat(300)],
  ...[
    "key%2F",
    "tok%2F",
    "%2F",
    "%252F",
    "\\/",
    "\\u002f",
    "&#47;",
    "%3A%2F%2Fpw@",
    "%C3%A9",
    "%0A",
    "\x01",
    '\\"',
    "%",
    "\\",
  ],
];
const texts = fc.array(fc.constantFrom(...PIECES), { maxLength: 40, size: "max" }).map((pieces) => pieces.join(""));

// Rules with no literal search leave nothing to sift by, so there each line gets its scan.
test.each([
  ["the default limits", OPTIONS],
  ["a low limit on undecided text", limitedTo(64)],
  ["known values", { ...OPTIONS, known: knownOf("tok/key/x", "key/ tok/\nkey/://pw@") }],
])("sifting escaped lines changes no result, with %s", (_name, options) => {
  const [sifted, plain] = [profileOf(RULES), profileOf(RULES, false)];
  fc.assert(
    fc.property(texts, fc.integer({ min: 1, max: 90 }), (text, size) => {
      expect(unary(sifted, text, options)).toEqual(unary(plain, text, options));
      expect(streamed(sifted, text, [size], options)).toEqual(streamed(plain, text, [size], options));
    }),
    { seed: 1, numRuns: 400 },
  );
});

test("each secret is found among more escaped lines than are searched together", () => {
  const lines = (secret: string): string =>
    Array.from({ length: 3000 }, (_, line) => (line % 7 === 0 ? `${secret}\n` : `to=%2F${line}\n`)).join("");
  expect(scrub(profileOf(["key/x+"]), lines("key%2Fxx"))).toBe(lines("«0»"));
});

test.each([
  ["opens a line", "", "ykey%3A%2F%2Fpw@"],
  ["makes a long line go on", `%2F${"-".repeat(300)}`, "key%2F\x01tok"],
])("an escape that %s counts at once, though a match has begun just before it", (_name, head, secret) => {
  const profile = profileOf(["\\w+://pw@", "key.{0,40}/tok"]);
  expect(scrub(profile, head + secret)).toMatch(new RegExp(`^${head}«\\d»$`));
  expect(streamed(profile, head + secret, [1])).toEqual(unary(profile, head + secret));
});
