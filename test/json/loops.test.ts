// The loops for JSON work on blocks of text, and on vectors within them. Nothing may depend on where those end.
import fc from "fast-check";
import { expect, test } from "vitest";
import { endLexer, lex, lexDocument, openLexer } from "../../src/formats/json/lexer.js";
import { markSuspects } from "../../src/formats/json/suspects.js";
import { Tokens } from "../../src/formats/json/tokens.js";
import { callOf } from "../../src/formats/sanitize.js";
import { DEFAULT_LIMITS } from "../../src/limits.js";
import { loadProfile } from "../../src/policy/load.js";
import { expandSamples } from "../../src/policy/samples.js";
import { ESCAPES_BLOCK_BYTES } from "../../src/search/simd/escapes-layout.js";
import { JSON_BLOCK_BYTES } from "../../src/search/simd/json-layout.js";
import { SIEVE_BYTES, SIEVE_TOKENS } from "../../src/search/simd/sieve-layout.js";
import { call, profileWith } from "../support/formats.js";

const standard = await loadProfile("default");
const KEY = expandSamples("sk-{{A24}}");
const CREDENTIAL = "[REDACTED:credential]";
const json = (input, profile = standard) => call(profile, "json", input).output;

test("a block may end at any byte of a token", () => {
  const parts = ['"a"', '"b\\n\\u00e9"', "-12345.678e90", "true", '"c"', "0"];
  const list = `[${parts.slice(2).join(",   ")}]`;
  const object = `{${parts[0]}:${parts[1]},"":${list}}`;
  for (let before = 0; before <= object.length; before++) {
    const text = " ".repeat(JSON_BLOCK_BYTES - before) + object;
    const tokens = new Tokens();
    expect(lexDocument(Buffer.from(text), tokens)).toBeUndefined();
    expect(
      Array.from({ length: tokens.count }, (_, token) => [
        text.slice(tokens.start(token), tokens.end(token)),
        tokens.isEscaped(token),
      ]),
    ).toEqual([object, parts[0], parts[1], '""', list, ...parts.slice(2)].map((part) => [part, part === parts[1]]));
  }
});

test("the lexer's shortcuts find the fault that its table finds a byte at a time", () => {
  const damage = fc.tuple(fc.nat(), fc.constantFrom(...'"\\,:{}[] \n\t01-e.u\0'));
  const property = fc.property(fc.jsonValue(), fc.nat(3), damage, (value, indent, [place, character]) => {
    const bytes = Buffer.from(JSON.stringify(value, null, indent));
    bytes[place % bytes.length] = character.charCodeAt(0);
    const lexer = openLexer();
    let at = 0;
    let fault = lex(lexer, bytes, at, at + 1, 99);
    while (!fault && ++at < bytes.length) fault = lex(lexer, bytes, at, at + 1, 99);
    expect(lexDocument(bytes, new Tokens())).toEqual(fault ? { ...fault, offset: at } : endLexer(lexer, at));
  });
  fc.assert(property, { seed: 5, numRuns: 2000 });
});

test("keys and base64 are sifted wherever a block of text or of tokens ends", () => {
  const encoded = Buffer.from(`key ${KEY}`).toString("base64");
  const fillers = [
    ...Array.from({ length: 60 }, (_, less) => `"${" ".repeat(SIEVE_BYTES - less)}",`),
    ...Array.from({ length: 8 }, (_, less) => "0,".repeat(SIEVE_TOKENS - less)),
  ];
  for (const filler of fillers) {
    const [record] = JSON.parse(json(`[${filler}{"pass_word":"wren5520x","b":"${encoded}"}]`)).slice(-1);
    expect(record).toEqual({ pass_word: CREDENTIAL, b: expect.stringMatching(/\*\*\*|REDACTED/) });
  }
});

test("a key that is plain says nothing of one that is like it, nor of itself in another profile", () => {
  const strict = profileWith([], { sensitiveKeys: { credential: ["shoe"] } });
  const padded = (word) => `a${"_".repeat(8)}${word}${"_".repeat(8)}`;
  const plain = JSON.stringify({ shoe: "wren5520x", [padded("passport")]: "wren5520x" });
  expect(json(plain)).toBe(plain);
  expect(json('{"shoe":"wren5520x"}', strict)).not.toContain("wren5520x");
  expect(json(`{"${padded("password")}":"wren5520x"}`)).toBe(`{"${padded("password")}":"${CREDENTIAL}"}`);
});

test("a block of the decoder may end inside an escape", () => {
  for (let less = 0; less < 12; less++) {
    const filler = " ".repeat(ESCAPES_BLOCK_BYTES - less);
    expect(json(`"${filler}\\n\\\\\\u0073${KEY.slice(1)}\\t"`)).toBe(`"${filler}\\n\\\\sk-***\\t"`);
  }
});

test("a match that only shows once decoded is found in its own string among many with escapes", () => {
  const profile = profileWith([String.raw`left\t"right`]);
  const strings = Array.from({ length: 3000 }, (_, index) => (index % 701 === 700 ? 'left\t"right' : `"${index}"\n`));
  const output = JSON.parse(json(JSON.stringify(strings), profile));
  expect(output).toEqual(strings.map((text) => (text.startsWith("left") ? "«0»" : text)));
});

test("a candidate that fails is no reason to scan its string", () => {
  const suspectsOf = (strings: string[], profile: typeof standard): string[] => {
    const document = { bytes: Buffer.from(JSON.stringify(strings)), tokens: new Tokens() };
    lexDocument(document.bytes, document.tokens);
    markSuspects(callOf(profile, DEFAULT_LIMITS), document);
    return strings.filter((_, index) => document.tokens.isSuspect(index + 1));
  };
  const profile = profileWith([String.raw`shipment-(?:\d+x)+\d+!`]);
  const [whole, cut] = [`a shipment-${"1x".repeat(25)}1!`, `a shipment-${"1x".repeat(25)}1?`];
  expect(suspectsOf([whole, cut, `\t${whole}`, `\t${cut}`], profile)).toEqual([whole, `\t${whole}`]);
});

test.each([
  ["its string's end", String.raw`shipment-\d+$`, "a shipment-123456"],
  ["its end once decoded", String.raw`shipment\t\d+$`, "a shipment\t123456"],
  ["its string's start", String.raw`^shipment-\d+`, "shipment-123456 b"],
  ["more text than is tried", String.raw`shipment-\d+!`, `a shipment-${"1".repeat(200)}! b`],
])("a candidate that needs %s is no false alarm", (_, pattern, text) => {
  const record = JSON.stringify({ a: "b", text, c: "d" });
  for (const format of ["json", "jsonl"] as const)
    expect(call(profileWith([pattern]), format, record).output).not.toContain("shipment");
});

test.each([
  "{value: wren5520x, name: DB_PASSWORD}",
  "Env(value='wren5520x', name=DB_PASSWORD)",
  "<p><value>wren5520x</value><name>password.",
])("a pair in a string is found by its value alone, as in text: %s", (text) => {
  const hidden = call(standard, "text", text).output;
  expect(hidden).not.toContain("wren5520x");
  for (const format of ["json", "jsonl"] as const)
    expect(call(standard, format, JSON.stringify({ a: 1, text })).output).toBe(JSON.stringify({ a: 1, text: hidden }));
});
