import { createHash } from "node:crypto";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { createSanitizer } from "../../src/index.js";
import { loadProfile } from "../../src/policy/load.js";
import { expandSamples } from "../../src/policy/samples.js";
import { withBlankedMarkers } from "../packs/samples.js";
import { OPTIONS, scrub, streamed, unary } from "../support/engine.js";

const profile = await loadProfile("default");
const [BEGIN, END] = ["{{BEGIN}}", "{{END}}"].map(expandSamples);

const bytesOf = (seed, length) => createHash("shake256", { outputLength: length }).update(`${seed}`).digest();
const linesOf = (seed, length, width = 64) =>
  bytesOf(seed, length)
    .toString("base64")
    .match(new RegExp(`.{1,${width}}`, "g"));
/** Its last line has 12 characters or more: a shorter one can read as a word. */
const bodies = fc
  .tuple(fc.nat(), fc.integer({ min: 1, max: 5 }), fc.integer({ min: 9, max: 48 }))
  .map(([seed, lines, rest]) => linesOf(seed, lines * 48 + rest));

/** What is between « and » must be one marker, and all else must stay: in a call, at every split, on a second pass. */
function check(marked, format = "text") {
  const options = { ...OPTIONS, format };
  const input = expandSamples(marked.replace(/[«»]/g, ""));
  const output = scrub(profile, input, options);
  expect(withBlankedMarkers(output)).toBe(expandSamples(marked.replace(/«[^»]*»/g, "█")));
  for (const sizes of format === "json" ? [] : [[1], [37, 5]])
    expect(streamed(profile, input, sizes, options, sizes.length > 1)).toEqual(unary(profile, input, options));
  expect(scrub(profile, output, options)).toBe(output);
}

const json = (text) => JSON.stringify(text).slice(1, -1);
const ESCAPINGS = {
  none: (text) => text,
  CRLF: (text) => text.replaceAll("\n", "\r\n"),
  indented: (text) => text.replaceAll("\n", "\n      "),
  "one line": (text) => text.replaceAll("\n", " "),
  "no blanks": (text) => text.replaceAll("\n", ""),
  JSON: json,
  "JSON, safe for HTML": (text) =>
    json(text).replaceAll("/", "\\/").replaceAll("+", "\\u002B").replaceAll("=", "\\u003d"),
  "JSON four times": (text) => json(json(json(json(text)))),
  URL: encodeURIComponent,
  "URL twice": (text) => encodeURIComponent(encodeURIComponent(text)),
  form: (text) => new URLSearchParams({ v: text }).toString().slice(2),
  "JSON in a URL": (text) => encodeURIComponent(json(text)),
  XML: (text) => text.replaceAll("\n", "&#13;&#xA;"),
  "XML twice": (text) => text.replaceAll("\n", "&amp;#10;"),
  "XML in a URL": (text) => encodeURIComponent(text.replaceAll("\n", "&#10;")),
};

test.each(Object.entries(ESCAPINGS))("a plain key is one marker: %s", (_, write) => {
  fc.assert(
    fc.property(bodies, (body) => check(`a "«${write([BEGIN, ...body, END].join("\n"))}»" b`)),
    { seed: 1, numRuns: 15 },
  );
});

/** How a line is written, given its number. */
const LAYOUTS = {
  "numbers and a tab": (line, n) => `${String(n).padStart(6)}\t${line}\n`,
  "numbers and an arrow": (line, n) => `${String(n).padStart(6)}→${line}\n`,
  "a box": (line) => `│ ${line.padEnd(70)} │\n`,
  diff: (line) => `+${line}\n`,
  "diff, removed": (line) => `-${line}\r\n`,
  comment: (line) => `//${line}\n`,
  grep: (line, n) => (n === 8 ? `id.pem:${n}:${line}\n` : `id.pem-${n}-${line}\n`),
  compose: (line, n) => `web-1  | 10:00:${n} ${n % 2 ? "INFO" : "DEBUG"} [${n % 3 ? "main" : "pool"}] ${line}\n`,
  CRI: (line, n) => `2027-01-02T10:00:${n}.5Z stdout F ${line}\n`,
  "a request's id": (line) => `Qm7Zt2Lw9Xc4Vb8Nr5Kd ${line}\n`,
  "a suffix": (line, n) => `${n} - ${line} (web)\n`,
  logfmt: (line, n) => `msg="${line}" at=${n}\n`,
  Docker: (line, n) => `{"log":"${line}\\n","stream":"stdout","time":"10:00:${n}Z"}\n`,
  "records on one line": (line, n) => `{"n":${n},"text":"${line}"},`,
  "a list": (line) => `"${line}", `,
  concatenation: (line) => `    + "${line}\\n"\n`,
  calls: (line) => `pem.append('${line}');\n`,
  "numbered, in a string": (line, n) => `     ${n}\\t${line}\\n`,
  HTML: (line) => `${line}<br>\n`,
};

describe.each(Object.entries(LAYOUTS))("with other text between its lines: %s", (_, write) => {
  const written = (lines) => lines.map((line, index) => write(line, index + 8)).join("");

  test("each line is hidden by itself", () => {
    fc.assert(
      fc.property(bodies, (body) => check(written([BEGIN, ...body.map((line) => `«${line}»`), END, "{{A20}}"]))),
      { seed: 2, numRuns: 15 },
    );
  });

  test("narrow lines too, with no footer", () => {
    check(written([BEGIN, ...linesOf(3, 100, 40).map((line) => `«${line}»`), "build finished"]));
  });

  test("unrelated lines in between stay", () => {
    const [first, second, last] = linesOf(4, 110).map((line) => `«${line}»`);
    const others = [
      "ready",
      "GET /health 200",
      "{{H64}}",
      "commit {{H40}}",
      "trace {{A22}} done",
      `integrity sha384-${linesOf(5, 48)}`,
      "/home/runner/work/project/project/src/main/java/com/example/billing/Main",
    ];
    check(written([BEGIN, "ready", first, ...others, second, ...others, last, END]));
  });
});

test.each([
  ["a last line that is a word", "«{{BEGIN}}\n{{A64}}\ntest\n{{END}}»\n"],
  ["padding on a line of its own", "«{{BEGIN OPENSSH}}\n{{A70}}\n==\n{{END OPENSSH}}»"],
  ["prefixes with no common shape", "ann: {{BEGIN}}\nbob: «{{A64}}»\ncyd: «{{A22}}==»\ndee: {{END}}"],
  ["HTML on one line", "{{BEGIN}}<br>«{{A64}}»<br>«{{A8}}»<br>{{END}}"],
  ["a rule under a clipped key", "«{{BEGIN}}\n{{A64}}»\n========\na = b\n"],
  ["lines that were cut", "«{{BEGIN}}\n{{A64}}»\n[9 lines cut]\n«{{A64}}\n{{END}}»"],
  ["a line that was cut", "«{{BEGIN}}\n{{A30}}»...«{{U20}}\n{{END}}»"],
  ["a hash after a clipped key", "«{{BEGIN}}\n{{A64}}»\n{{H64}}  id.pem\n{{H40}}\ndone\n"],
  ["a certificate after a clipped key", "«{{BEGIN}}\n{{A64}}»\n-----BEGIN CERTIFICATE-----\n{{A64}}\n"],
  ["base64 after the footer", "«{{BEGIN}}\n{{A64}}\n{{END}}»\n{{A64}}\n"],
  ["base64 far from a clipped key", `«{{BEGIN}}\n{{A64}}»\n${"all is well\n".repeat(1500)}{{A64}}\n`],
  ["fields on one line", "«{{BEGIN}} Proc-Type: 4,ENCRYPTED DEK-Info: AES-128-CBC,{{H32}} {{A64}} {{A8}} {{END}}»"],
  [
    "PGP",
    "«-----BEGIN PGP PRIVATE KEY BLOCK-----\nVersion: 2\nComment: a b\n\n{{A64}}\n{{A6}}==\n=abcd\n-----END PGP PRIVATE KEY BLOCK-----»",
  ],
  [
    "SSH2",
    '«---- BEGIN SSH2 ENCRYPTED PRIVATE KEY ----\nComment: "rsa"\n{{A70}}\n---- END SSH2 ENCRYPTED PRIVATE KEY ----»',
  ],
  ["OpenVPN", "«-----BEGIN OpenVPN Static key V1-----\n{{H32}}\n{{H32}}\n-----END OpenVPN Static key V1-----»"],
  ["OpenVPN behind a prefix", "1| -----BEGIN OpenVPN Static key V1-----\n2| «{{H32}}»\n3| «{{H32}}»\n4| up\n"],
  ["PuTTY behind a prefix", "1| Private-Lines: 2\n2| «{{A64}}»\n3| «{{A12}}»\n4| Private-MAC: {{H64}}\n"],
  ["no header, behind a prefix", "1| «MHcCAQEEI{{A55}}»\n2| «{{A64}}»\n3| «{{A34}}==»\n4| {{A64}}\n"],
  ["no header, and escaped", '"«MHcCAQEEIAb\\/c%2B{{A40}}»"'],
  ["no header, after a mention", "{{BEGIN}} is missing from «MHcCAQEEI{{A20}}»."],
  ["an encoded key before another value", '["«LS0tLS1CRUdJTiBSU0EgUFJJ{{A200}}»", "{{A200}}"]'],
  ["a header after other words", "10:00 loaded key: {{BEGIN}}\n10:01 «{{A64}}»\n10:02 «{{A8}}»\n10:03 {{END}}\n"],
  [
    "prefixes that differ",
    "{{N20}} - {{BEGIN}} (web)\n{{N50}} {{N50}} - «{{A64}}» (web)\n{{N20}} - «{{A64}}» (web)\nup",
  ],
  [
    "two keys at once",
    "a | {{BEGIN}}\nb | {{BEGIN}}\na | «{{A64}}»\nb | «{{A64}}»\na | {{END}}\nb | «{{A64}}»\nb | {{END}}",
  ],
  [
    "a wrapped line behind a prefix",
    "web | {{BEGIN}}\nweb | «{{A40}}\n{{U24}}»\nweb | «{{A40}}\n{{U24}}»\nweb | {{END}}",
  ],
])("%s", (_, marked) => check(marked));

test.each([
  "expected {{BEGIN}}\nNullPointerException: no key\n",
  "expected {{BEGIN}}\n/home/runner/work/keys/id.pem\n{{H64}}\n",
  "{{BEGIN}} not found\nrequest {{A22}} failed\nsignature {{A64}}\n",
  '{"text":"it starts with {{BEGIN}}"}\n{"signature":"{{A64}}","image":"{{A900}}"}\n',
  'const header = "{{BEGIN}}";\nconst id = "{{A22}}";\n',
])("a mention damages nothing: %j", (text) => check(text));

describe.each(["json", "jsonl"])("in format %s", (format) => {
  const lines = [BEGIN, "«{{A64}}»", "«x9+/{{H28}}{{U32}}»", "«{{A18}}==»", END];
  const records = lines.flatMap((line, n) => [
    { pod: "a", log: `${line}\n`, time: `10:00:0${n}Z` },
    { pod: "b", log: "GET /health 200\n", id: "{{H32}}" },
  ]);

  test("a key may be a list of lines", () => check(JSON.stringify({ pem: lines, id: "{{A22}}" }), format));

  test("records keep their other fields, and those in between stay", () => {
    const documents = format === "json" ? [records] : records;
    check(documents.map((each) => `${JSON.stringify(each)}\n`).join(""), format);
    check(JSON.stringify(records, null, 2), format);
  });
});

test("any mixture of keys' parts gives the same result at every split", () => {
  const parts = [BEGIN, END, "{{A64}}", "{{A130}}", "{{A9}}", "MHcCAQEEI{{A16}}", "Private-Lines: 2", "Proc-Type: 4"];
  const gaps = ["\n", "\r\n", "\\n", "\\", "%0A", "%", " ", "=", "+", "-", '"', "\n1| ", "ok"];
  const texts = fc.array(fc.constantFrom(...parts, ...gaps), { maxLength: 14, size: "max" });
  fc.assert(
    fc.property(texts, fc.integer({ min: 1, max: 9 }), (pieces, size) => {
      const input = expandSamples(pieces.join(""));
      expect(streamed(profile, input, [size])).toEqual(unary(profile, input));
    }),
    { seed: 6, numRuns: Number(process.env.RUNS ?? 1500) },
  );
});

describe("holding back", async () => {
  const sanitizer = await createSanitizer();
  function sentAfter(text, format = "text") {
    const stream = sanitizer.createStream({ format });
    stream.write(expandSamples(text));
    return withBlankedMarkers(String(stream.read() ?? ""));
  }

  test.each([
    ["a mention", "grep: {{BEGIN}} found\n"],
    ["a line behind a prefix", "1| {{BEGIN}}\n2| «{{A64}}»"],
    ["an unrelated line", "1| {{BEGIN}}\n2| «{{A64}}»\nready\n"],
    ["a prompt after the footer", "«{{BEGIN}}\n{{A64}}\n{{END}}»\r\nbox"],
    ["a prompt after a clipped key", "«{{BEGIN}}\n{{A64}}»\r\nbob@box:~$ "],
  ])("%s goes out at once", (_, marked) => {
    const input = marked.replace(/»$/, "\n").replace(/[«»]/g, "");
    expect(sentAfter(input)).toBe(expandSamples(marked.replace(/«[^»]*»/g, "█")));
  });

  test("each record goes out at once", () => {
    expect(sentAfter('{"m":"{{BEGIN}}\\n"}\n', "jsonl")).toBe(`{"m":"${BEGIN}\\n"}\n`);
    expect(sentAfter('{"m":"{{BEGIN}}"}\n{"m":"{{A64}}"}\n', "jsonl")).toBe(`{"m":"${BEGIN}"}\n{"m":"█"}\n`);
  });
});

// Quadratic work on any of these would outlast the test's timeout many times over.
test.each(["{{BEGIN}}", "{{BEGIN}}\n-", "{{BEGIN}} a1B2 ", "{{BEGIN}}\\\\\\\\", "Private-Lines: 1 "])(
  "a run of %j",
  (unit) => {
    const input = expandSamples(unit).repeat(10_000);
    expect(scrub(profile, input) === input).toBe(true);
  },
);
