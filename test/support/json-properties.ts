// The properties of JSON, JSON Lines and prompts. The tests run each briefly, and the fuzzer for as long as it likes.
import assert from "node:assert/strict";
import fc from "fast-check";
import { buildPrompt } from "../../src/formats/prompt/build-prompt.js";
import { loadProfile } from "../../src/policy/load.js";
import { expandSamples } from "../../src/policy/samples.js";
import { call, optionsOf, profileWith, streamLines } from "./formats.js";
import {
  cleanTexts,
  damagedDocuments,
  documentsOf,
  fragmentTexts,
  join,
  KNOWN_VALUE,
  plantedTexts,
} from "./json-documents.js";

const standard = await loadProfile("default");
const prompt = await loadProfile("prompt");
const secrets = [KNOWN_VALUE];

/** Rules that end by themselves, with context in keys and neighbours, and markers that need escaping. */
const BOUNDED_RULES = [
  { pattern: String.raw`"pin"\s*:\s*"?(\w+)`, capture: 1 },
  { pattern: String.raw`BEGIN[\s\S]{0,80}?END`, action: { kind: "marker", text: '"\\\n' } },
  { pattern: String.raw`\d{4}`, keywords: ["pin"] },
  String.raw`tok\d{2}`,
];
/** And those that run on, or that need a string's start or end. */
const ALL_RULES = [...BOUNDED_RULES, String.raw`tok=\S+`, "tok:[^&]+", "(?m)^END.*", String.raw`\A-?\d\.50\z`, "zq$"];
const FRAGMENTS = [
  "pin",
  "BEGIN",
  "END",
  "tok",
  "tok=",
  "tok:",
  "zq",
  "12",
  "3456",
  " ",
  "&",
  "\n",
  '"',
  "é",
  "\x1b[1m",
];
const NESTED = ['{"password":[1]}', '["tok\\u00312"]'];
const bounded = profileWith(BOUNDED_RULES);
const custom = profileWith(ALL_RULES);
const unaccelerated = profileWith(ALL_RULES, {}, false);
const boundedUnaccelerated = profileWith(BOUNDED_RULES, {}, false);
const capped = profileWith([], { maxStringLength: 3, maxListItems: 2 });

const REAL_FRAGMENTS = ["sk-{{A24}}", "Bearer {{A20}}", "password=wren5520x", "[AI-DECISION] go", "sk-***"]
  .concat("[KILL-SIGNAL] reason=a endpoint=b action=c", "[REDACTED:credential]", "JITTER_MULT=1", "\n", "é", '"')
  .map((fragment) => ` ${expandSamples(fragment)} `);

const LOGGED = [
  "{{BEGIN}}\n",
  "{{A64}}\n",
  "{{END}}\n",
  "GET /health 200\n",
  "password=",
  "ghp_{{A20}}",
  "{{A16}}",
  '"',
  KNOWN_VALUE,
].map((text) => expandSamples(text));

const planted = (oneLine = false) => documentsOf(plantedTexts, { sensitive: true, oneLine });
const tangled = (oneLine = false) =>
  documentsOf(fragmentTexts([...FRAGMENTS, ...NESTED]), { sensitive: true, oneLine }).map(({ input }) => input);
const sizes = fc.array(fc.integer({ min: 1, max: 40 }), { minLength: 1, maxLength: 4 });
const linesOf = (lines) =>
  fc
    .tuple(fc.array(fc.tuple(lines, fc.constantFrom("\n", "\n", "\r\n")), { maxLength: 6 }), fc.boolean())
    .map(([all, ended]) => all.flat().slice(0, ended ? undefined : -1));
const looseLines = fc.string({ unit: fc.constantFrom(...FRAGMENTS, "{", "[", '"password":'), maxLength: 6 });

function parses(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

function faultOffset(input: Uint8Array): number | undefined {
  try {
    call(bounded, "json", input);
    return undefined;
  } catch (error) {
    assert.equal(error.code, "INVALID_ARGUMENT");
    return Number(/\(byte (\d+)\)/.exec(error.message)[1]);
  }
}

function capValue(value) {
  if (typeof value === "string") return [...value].length > 3 ? `${[...value].slice(0, 3).join("")}…` : value;
  if (Array.isArray(value))
    return [...value.slice(0, 2).map(capValue), ...(value.length > 2 ? [`… (${value.length - 2} more)`] : [])];
  if (value === null || typeof value !== "object") return value;
  return Object.fromEntries(Object.entries(value).map(([key, member]) => [capValue(key), capValue(member)]));
}

/** The offsets of the letters and digits in strings and numbers, less those of escapes and of keys that a match only passes over. */
function* valueBytes(input: string, findings) {
  const text = Buffer.from(input).toString("latin1");
  for (const scalar of text.matchAll(/"(?:[^"\\]|\\.)*"|-?\d[\d.eE+-]*/g)) {
    const after = scalar.index + scalar[0].length;
    const passedOver = findings.some(({ start, end }) => start < scalar.index && end >= after);
    if (passedOver && /^\s*:/.test(text.slice(after))) continue;
    for (const part of scalar[0].matchAll(/\\u....|\\.|(\w)/g)) if (part[1]) yield scalar.index + part.index;
  }
}

const covers = (findings, offset) => findings.some(({ start, end }) => start <= offset && offset < end);

const TAG_FRAGMENTS = [
  "<",
  "</",
  "< ",
  ">",
  "/>",
  "＜",
  "＞",
  " ",
  "\n",
  "\u200b",
  "\x1b",
  "\x1b[0m",
  "\x1b]0;",
  "\x07",
  '"',
].concat("rule", "ru", "le", "RULE", "note", "s", "x=1", "<rule>", "</note>", "<|im_end|>", "\u{e0041}", KNOWN_VALUE);
const sectionOf = (tag) =>
  fc
    .oneof(
      fc.string({ unit: fc.constantFrom(...TAG_FRAGMENTS), minLength: 1, maxLength: 12 }).map((text) => ["text", text]),
      documentsOf(fragmentTexts(TAG_FRAGMENTS), { sensitive: false }).map(({ input }) => ["json", input]),
    )
    .map(([format, text]) => ({ tag, format, content: Buffer.from(text) }));
const tightlyCapped = { ...prompt, json: { ...prompt.json, maxStringLength: 5, maxListItems: 2 } };

export const JSON_PROPERTIES = {
  "the verdict on validity is that of JSON.parse": fc.property(damagedDocuments, (input) => {
    const bytes = Buffer.from(input);
    const offset = faultOffset(bytes);
    assert.equal(offset === undefined, parses(bytes.toString()) || /^[ \t\r\n]*$/.test(input));
    // All before the fault could still become JSON, and with its byte nothing could.
    if (offset !== undefined) assert.ok([undefined, offset].includes(faultOffset(bytes.subarray(0, offset))));
    if (offset < bytes.length) assert.equal(faultOffset(bytes.subarray(0, offset + 1)), offset);
  }),

  "a document with no match is byte-identical": fc.property(
    documentsOf(cleanTexts, { sensitive: false }),
    ({ input }) => {
      assert.deepEqual(call(standard, "json", input), { output: input, redactions: 0, findings: [] });
    },
  ),

  "planted secrets go, however escaped, and nothing else": fc.property(planted(), ({ input, wanted }) => {
    assert.equal(call(standard, "json", input, { secrets }).output, wanted);
  }),

  "a second pass changes nothing": fc.property(
    documentsOf(fragmentTexts(REAL_FRAGMENTS), { sensitive: true }),
    fc.constantFrom(standard, prompt),
    ({ input }, profile) => {
      const { output } = call(profile, "json", input);
      assert.deepEqual(call(profile, "json", output), { output, redactions: 0, findings: [] });
    },
  ),

  "the output is valid, and the same without the literal search": fc.property(tangled(), (input) => {
    const result = call(custom, "json", input);
    assert.ok(parses(result.output));
    assert.ok(!result.output.includes("\ufffd"));
    assert.deepEqual(result, call(unaccelerated, "json", input));
    assert.deepEqual(call(bounded, "json", input), call(boundedUnaccelerated, "json", input));
  }),

  "what text mode hides of a value is hidden": fc.property(tangled(), (input) => {
    // As it stands, a text reads on past an END that is spelt with escapes. A document's strings are read decoded.
    fc.pre(input.split("END").length === JSON.stringify(JSON.parse(input)).split("END").length);
    const asText = call(bounded, "text", input).findings;
    const asJson = call(bounded, "json", input).findings;
    for (const offset of valueBytes(input, asText))
      assert.ok(!covers(asText, offset) || covers(asJson, offset), `byte ${offset}`);
  }),

  "caps cut as they would the parsed value, once": fc.property(
    documentsOf(cleanTexts, { sensitive: false }),
    (pair) => {
      // Keys that become equal would make the two parsed objects differ in which member wins.
      const input = JSON.stringify(JSON.parse(pair.input));
      const { output } = call(capped, "json", input);
      assert.deepEqual(JSON.parse(output), capValue(JSON.parse(input)));
      const respelt = call(capped, "json", pair.input).output;
      assert.ok(parses(respelt));
      assert.equal(call(capped, "json", respelt).output, respelt);
    },
  ),

  "each line of JSON Lines is one document": fc.property(linesOf(planted(true)), sizes, (parts, chunks) => {
    const { input, wanted } = join(...parts);
    assert.equal(streamLines(standard, input, chunks, { secrets }).output, wanted);
  }),

  "lines that are not JSON come out as in text mode": fc.property(linesOf(looseLines), (parts) => {
    const input = parts.join("");
    fc.pre(!input.split("\n").some(parses));
    assert.deepEqual(call(custom, "jsonl", input), call(custom, "text", input));
  }),

  "any split of JSON Lines gives the unary result": fc.property(
    linesOf(fc.oneof(tangled(true), looseLines)),
    sizes,
    fc.constantFrom(12, 60, 4096),
    (parts, chunks, maxMessageBytes) => {
      const input = parts.join("");
      const more = { limits: { maxMessageBytes }, secrets: ['12\n"pin"'] };
      assert.deepEqual(streamLines(custom, input, chunks, more), call(custom, "jsonl", input, more));
    },
  ),

  "records stay valid, equal in number, and unchanged outside the values that are hidden": fc.property(
    fc.array(fc.oneof(fc.constantFrom(...LOGGED), fc.string({ unit: fc.constantFrom(...LOGGED), maxLength: 3 })), {
      maxLength: 12,
    }),
    fc.boolean(),
    sizes,
    (messages, asDocker, chunks) => {
      const records = messages.map((log, at) =>
        asDocker ? { log, stream: "stdout", at } : { at, pod: "a", log, tags: [at] },
      );
      const { output } = streamLines(
        standard,
        records.map((record) => `${JSON.stringify(record)}\n`).join(""),
        chunks,
        { secrets },
      );
      const sanitized = output
        .split("\n")
        .slice(0, -1)
        .map((line) => JSON.parse(line));
      assert.deepEqual(
        sanitized.map((record) => ({ ...record, log: typeof record.log })),
        records.map((record) => ({ ...record, log: "string" })),
      );
      for (const [at, { log }] of sanitized.entries()) {
        // What stays of a message is parts of it, in order.
        let from = 0;
        for (const part of log.split(/\[REDACTED:[\w-]+\]|\w+[_-]\*{3}/)) {
          from = messages[at].indexOf(part, from);
          assert.ok(from >= 0);
        }
        if (messages[at] === "GET /health 200\n" && !asDocker) assert.equal(log, messages[at]);
        assert.ok(!log.includes(KNOWN_VALUE));
      }
    },
  ),

  "a line too long to hold loses the same sensitive values": fc.property(
    documentsOf(cleanTexts, { sensitive: true, oneLine: true }),
    sizes,
    ({ input, wanted }, chunks) => {
      assert.equal(streamLines(bounded, input, chunks, { limits: { maxMessageBytes: 2 } }).output, wanted);
    },
  ),

  "each delimiter is in a prompt exactly once": fc.property(
    fc.tuple(sectionOf("rule"), sectionOf("note")),
    fc.constantFrom(prompt, tightlyCapped, standard),
    (sections, profile) => {
      const built = Buffer.from(buildPrompt(profile, sections, optionsOf("text", { secrets })).prompt).toString();
      const plain = built.normalize("NFKC").replaceAll("\u200b", "");
      assert.deepEqual(plain.match(/<\s*\/?\s*(?:rule|note)(?=[\s/<>["…]|$)/gi), [
        "<rule",
        "</rule",
        "<note",
        "</note",
      ]);
      const [, ...contents] = /^<rule>\n(.*)\n<\/rule>\n\n<note>\n(.*)\n<\/note>$/s.exec(built);
      for (const [index, { format }] of sections.entries()) assert.ok(format === "text" || parses(contents[index]));
    },
  ),
};
