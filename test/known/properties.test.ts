import fc from "fast-check";
import { expect, test } from "vitest";
import { oracle } from "./oracle.js";
import { everyByte, hide, mergeOverlaps, scanPieces } from "./scan.js";
import { LAYERS, QUOTINGS, WRAPS, wrap } from "./spellings.js";

const settings = { seed: 20_117, numRuns: Number(process.env.RUNS ?? 400) };

const ALPHABETS = [[..."ab"], [..."a \n"], [..."abcdefXYZ0189-_"], [..."an2F\\%'\"+/ \n\t<$?~>&", "é", "€", "😀"]].map(
  (characters) => fc.constantFrom(...characters),
);

const valueFrom = (unit: fc.Arbitrary<string>) =>
  fc
    .constantFrom(6, 10, 16, 30)
    .chain((minLength) => fc.string({ unit, minLength, maxLength: minLength + 12 }))
    .map((value) => value.trim())
    .filter((value) => value.length >= 6);

function pieceOf(values: string[], unit: fc.Arbitrary<string>) {
  const value = fc.constantFrom(...values);
  const noise = fc.string({ unit, maxLength: 30 });
  const quoted = fc.tuple(value, fc.constantFrom(...Object.values(QUOTINGS))).map(([text, quote]) => quote(text));
  const reflowed = fc.tuple(value, fc.constantFrom(...WRAPS)).map(([text, gap]) => text.replace(/\s+/g, gap));
  const encoded = fc
    .tuple(noise, value, noise, fc.constantFrom("base64", "base64url", "hex" as const))
    .map(([before, text, after, encoding]) => Buffer.from(before + text + after).toString(encoding));
  const wrapped = fc
    .tuple(encoded, fc.integer({ min: 1, max: 40 }), fc.constantFrom(...WRAPS))
    .map(([text, width, gap]) => wrap(text, width, gap));
  const prefixed = value.map((text) => text.replace(/^/gm, "7| "));
  const whole = fc.oneof(prefixed, quoted, reflowed, encoded, encoded.map(encodeURIComponent), wrapped);
  const clipped = fc.tuple(whole, fc.nat(40)).map(([text, length]) => text.slice(0, length));
  return fc.oneof(whole, whole, clipped, noise, fc.constant(" and then some ordinary words, to let the walks sleep "));
}

const scenario = fc.constantFrom(...ALPHABETS).chain((unit) =>
  fc.array(valueFrom(unit), { minLength: 1, maxLength: 3 }).chain((values) =>
    fc.record({
      values: fc.constant(values),
      input: fc.array(pieceOf(values, unit), { maxLength: 8 }).map((pieces) => Buffer.from(pieces.join(""))),
    }),
  ),
);

test("hides exactly what a naive search finds", () => {
  fc.assert(
    fc.property(scenario, ({ values, input }) => {
      const { spans } = scanPieces(values, input);
      // The lines of a value may be found by themselves too.
      const more = values.some((value) => value.includes("\n")) ? spans : [];
      expect(mergeOverlaps(spans)).toEqual(mergeOverlaps([...oracle(values, input), ...more]));
    }),
    settings,
  );
});

test("any split gives the same spans, also when the state is cloned between chunks", () => {
  fc.assert(
    fc.property(scenario, fc.array(fc.nat(), { maxLength: 6 }), ({ values, input }, places) => {
      const { spans } = scanPieces(values, input);
      const cuts = places.map((place) => place % (input.length + 1)).sort((a, b) => a - b);
      expect(scanPieces(values, input, cuts, { clone: true }).spans).toEqual(spans);
      expect(scanPieces(values, input, everyByte(input.length)).spans).toEqual(spans);
    }),
    settings,
  );
});

test("the hold does not depend on how the text arrived", () => {
  fc.assert(
    fc.property(scenario, fc.nat(), ({ values, input }, place) => {
      const cut = place % (input.length + 1);
      const byByte = scanPieces(values, input, everyByte(cut + 1)).holds[cut];
      expect(scanPieces(values, input, [cut]).holds[0]).toBe(byByte);
    }),
    settings,
  );
});

test.each(Object.entries(QUOTINGS))("any value is hidden whole: %s", (_, quote) => {
  fc.assert(
    fc.property(fc.constantFrom(...ALPHABETS).chain(valueFrom), (value) => {
      expect(hide([value], `key=${quote(value)};`)).toBe("key=█;");
    }),
    { ...settings, numRuns: settings.numRuns / 4 },
  );
});

test.each(LAYERS)("a value is hidden whole when it is escaped twice: %s, and then any", (name) => {
  const value = valueFrom(fc.constantFrom(..."ghij7\"'<&%$\\/é😀 ")).map((text) => `g${text}hij-k`);
  fc.assert(
    fc.property(value, fc.constantFrom(...LAYERS), (text, outer) => {
      expect(hide([text], `key=${QUOTINGS[outer](QUOTINGS[name](text))};`)).toBe("key=█;");
    }),
    settings,
  );
});

test("a value is hidden whichever one or two of its characters are escaped", () => {
  const escapes = fc.constantFrom("%", "\\u00", "\\x");
  const value = valueFrom(fc.constantFrom(..."ghijklmnop-"));
  fc.assert(
    fc.property(value, fc.array(fc.nat(), { minLength: 1, maxLength: 2 }), escapes, (text, places, prefix) => {
      const chosen = places.map((place) => place % text.length);
      const spelt = [...text].map((each, at) =>
        chosen.includes(at) ? prefix + each.charCodeAt(0).toString(16) : each,
      );
      expect(hide([text], `(${spelt.join("")})`)).toBe("(█)");
    }),
    settings,
  );
});

test("in base64, exactly the characters that carry bits of the value are hidden", () => {
  const around = fc.uint8Array({ maxLength: 20 });
  const value = fc.string({ unit: "binary", minLength: 8, maxLength: 60 }).filter((text) => text === text.trim());
  const alphabet = fc.constantFrom("base64", "base64url" as const);
  const layout = fc.tuple(fc.integer({ min: 16, max: 80 }), fc.constantFrom(...WRAPS));
  fc.assert(
    fc.property(around, value, around, alphabet, layout, (before, text, after, encoding, [width, gap]) => {
      const encoded = Buffer.concat([before, Buffer.from(text), after]).toString(encoding);
      const first = Math.floor((before.length * 8) / 6);
      const last = Math.ceil(((before.length + Buffer.byteLength(text)) * 8) / 6) - 1;
      const wrapped = (index: number) => index + Math.floor(index / width) * gap.length;
      const { spans } = scanPieces([text], Buffer.from(wrap(encoded, width, gap)));
      expect(mergeOverlaps(spans)).toEqual([[wrapped(first), wrapped(last) + 1]]);
    }),
    settings,
  );
});
