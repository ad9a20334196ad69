import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { createSanitizer, createVault } from "../../src/index.js";
import { readSamples } from "../packs/samples.js";
import { readCases } from "../support/cases.js";
import { sizes } from "../support/pattern-properties.js";
import { csvCell, cut, joined, KEY, KEY_LINES, PLACEHOLDERS, TOKEN } from "./support.js";

const sanitizer = await createSanitizer({ profile: "secrets" });
const personal = await createSanitizer({ profile: "pii" });
const json = JSON.stringify;

/** Ways to put a text in a larger input. */
const PLACES = {
  text: ["text", (text) => text],
  "a JSON string": ["json", (text) => json({ output: text })],
  "JSON in a JSON string": ["json", (text) => json([json({ output: text })])],
  "JSON cut short in a JSON string": ["json", (text) => json([json({ output: text, more: 1 }).slice(0, -2)])],
  "a record among lines of text": ["jsonl", (text) => `ready\n${json({ output: text })}\n"done\n`],
  "a CSV cell": ["csv", (text) => `id;output\r\n1;${csvCell(text)}\r\n`],
};

describe.each(Object.entries(PLACES))("every sample in %s", (_name, [format, place]) => {
  const samples = [
    ...readSamples("leaks").map(({ input }) => [sanitizer, place(input)]),
    ...readSamples("personal").map(({ input }) => [personal, place(input)]),
  ];

  test("comes back byte for byte", () => {
    const damaged = samples.filter(([each, input]) => {
      const vault = createVault({ key: KEY });
      return vault.restore(each.sanitize(input, { format, vault }), { format }) !== input;
    });
    expect(damaged.map(([, input]) => input)).toEqual([]);
  });

  test("loses what markers would hide, and nothing in a second pass", () => {
    const changed = samples.flatMap(([each, input]) => {
      const vault = createVault({ key: KEY });
      const { output, redactions } = each.inspect(input, { format, vault });
      const marked = each.inspect(input, { format });
      expect(output.match(PLACEHOLDERS) ?? []).toHaveLength(marked.redactions);
      expect(redactions).toBe(marked.redactions);
      return [each.sanitize(output, { format }), each.sanitize(output, { format, vault })]
        .filter((again) => again !== output)
        .map((again) => [output, again]);
    });
    expect(changed).toEqual([]);
  });
});

test("every case without escape sequences comes back", async () => {
  const damaged = [];
  const sanitizers = {};
  for (const { name, in: input, profile = "default", format, secrets, error } of [
    "credentials",
    "json",
    "secrets",
    "structure",
    "text",
  ].flatMap(readCases)) {
    if (error || profile === "prompt" || /\x1b|\\u001b/.test(input)) continue;
    const vault = createVault({ key: KEY });
    sanitizers[profile] ??= await createSanitizer({ profile });
    const output = sanitizers[profile].sanitize(input, { format, secrets, vault });
    const restored = vault.restore(output, { format });
    if (restored !== input) damaged.push([name, input, restored]);
  }
  expect(damaged).toEqual([]);
});

const awkward = fc
  .array(fc.constantFrom(...`"\\/,;\t\n'{[:é🦉 nu0`, "\r\n", "\\n", "REDACTED_"), { maxLength: 6 })
  .map((parts) => `Zq7${parts.join("")}w9Kp`);
const prose = fc.constantFrom("", "ok", 'say "', "REDACTED_", "REDACTED_X_", "R", "\\", '{"a":"b"} "', "é🦉", "[1] ");
const texts = fc
  .tuple(prose, fc.constantFrom(TOKEN, KEY_LINES.join("\n"), "password=Zq7w9Kp22"), prose)
  .map((parts) => parts.join(" "));
const { document } = fc.letrec((tie) => ({
  value: fc.oneof({ maxDepth: 6 }, prose, texts, fc.integer(), tie("document"), tie("document").map(json)),
  document: fc.oneof(
    { maxDepth: 6 },
    fc.record({ password: fc.oneof(awkward, fc.integer(), awkward.map(Number), fc.record({ pin: awkward })) }),
    fc.array(tie("value"), { maxLength: 3 }),
    fc.dictionary(fc.constantFrom("a", TOKEN), tie("value")),
  ),
}));
const tables = fc
  .tuple(fc.constantFrom(",", ";", "\t"), fc.array(fc.tuple(texts, awkward), { maxLength: 4 }), fc.boolean())
  .map(([delimiter, rows, quotesAll]) => {
    const cellOf = (text) => (quotesAll || /["\r\n]/.test(text) || text.includes(delimiter) ? csvCell(text) : text);
    return [["note", "password"], ...rows].map((row) => `${row.map(cellOf).join(delimiter)}\r\n`).join("");
  });
const INPUTS = {
  text: fc.array(fc.oneof(texts, document.map(json))).map((lines) => lines.join("\n")),
  json: fc.tuple(document, fc.constantFrom(0, 2)).map(([value, indent]) => json(value, null, indent)),
  jsonl: fc.array(document.map(json), { maxLength: 4 }).map((lines) => lines.join("\n")),
  csv: tables,
};

test.each(Object.entries(INPUTS))("%s that is cut anywhere, on each way, comes back", async (format, inputs) => {
  const property = fc.asyncProperty(inputs, sizes, sizes, fc.boolean(), async (text, out, back, asBytes) => {
    const input = asBytes ? Buffer.from(text) : text;
    const vault = createVault({ key: KEY });
    const whole = sanitizer.sanitize(input, { format, vault: format === "json" ? vault : createVault({ key: KEY }) });
    if (format !== "json") {
      const streamed = await joined(sanitizer.sanitizeIterable(cut(input, out), { format, vault }));
      expect(String(streamed)).toBe(Buffer.from(whole).toString());
    }
    expect(Buffer.from(whole).toString()).not.toContain(TOKEN);
    expect(String(vault.restore(whole, { format }))).toBe(text);
    expect(String(await joined(vault.restore(cut(whole, back), { format })))).toBe(text);
  });
  await fc.assert(property, { seed: 19, numRuns: 300 });
});

test("a value that moves is escaped as its new place needs", async () => {
  const property = fc.asyncProperty(awkward, sizes, fc.constantFrom(",", ";", "\t"), async (value, back, delimiter) => {
    const vault = createVault();
    const { password } = sanitizer.sanitizeObject({ password: value }, { vault });
    const restored = (text, format) => joined(vault.restore(cut(text, back), { format }));
    const nested = (text) => json({ command: `echo "${text}"`, file: json({ [text]: [json([`a ${text}`])] }) });
    expect(await restored(`it is ${password}.`, "text")).toBe(`it is ${value}.`);
    expect(await restored(nested(password), "json")).toBe(nested(value));
    const cell = value.includes(delimiter) || /[\r\n]/.test(value) ? csvCell(`x ${value}`) : `x ${value}`;
    expect(await restored(`a${delimiter}b\n"${password}"${delimiter}x ${password}`, "csv")).toBe(
      `a${delimiter}b\n${csvCell(value)}${delimiter}${cell}`,
    );
  });
  await fc.assert(property, { seed: 19, numRuns: 200 });
});

test("a document keeps its meaning beside text that only looks like JSON, and has the same bytes as its value", () => {
  const escapes = fc.array(fc.constantFrom("\\u0041", "\\u0022", "\\u005c", "\\\\", "\\/", "\\n", "é"), {
    maxLength: 3,
  });
  const lookalikes = fc.constantFrom(
    '{"password":"#',
    '{"password":"#", oops}',
    '["password=#"] and',
    '[1] {"password":"#"}',
  );
  const property = fc.property(escapes, lookalikes, fc.boolean(), (parts, lookalike, isFirst) => {
    const password = `Zq7${parts.join("")}w9Kp`;
    const [text, document] = [lookalike.replace("#", password), json({ password })];
    const restored = (texts) => {
      const vault = createVault({ key: KEY });
      return JSON.parse(vault.restore(sanitizer.sanitize(json(texts), { format: "json", vault }), { format: "json" }));
    };
    expect(restored([text])).toEqual([text]);
    expect(restored(isFirst ? [text, document] : [document, text])[Number(isFirst)]).toBe(document);
  });
  fc.assert(property, { seed: 19, numRuns: 200 });
});
