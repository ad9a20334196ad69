// Known values through the whole pipeline: over lines and records, as reshaped JSON, as words, and at their largest.
import { createHash } from "node:crypto";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { advanceStream, openStream } from "../../src/formats/sanitize.js";
import { DEFAULT_LIMITS } from "../../src/limits.js";
import { metered } from "../../src/meter.js";
import { KnownList } from "../../src/search/known/known-values.js";
import { withBlankedMarkers } from "../packs/samples.js";
import { knownOf, OPTIONS, profileOf, scrub, streamed, unary } from "../support/engine.js";

const profile = profileOf([]);

/** What is between « and » must be one marker, and all else must stay, at every split. */
function check(known, marked, format = "text") {
  const options = { ...OPTIONS, format, known: Array.isArray(known) ? knownOf(...known) : known };
  const input = marked.replace(/[«»]/g, "");
  expect(withBlankedMarkers(scrub(profile, input, options))).toBe(marked.replace(/«[^»]*»/g, "█"));
  const whole = unary(profile, input, options);
  for (const sizes of format === "json" ? [] : [[1], [23, 4]])
    expect(streamed(profile, input, sizes, options, sizes.length > 1)).toEqual(whole);
}

test.each([
  ["as it is", 'fern"8812', '«fern"8812» «fern\\"8812»'],
  ["in XML", 'moss&heron<41"x', '<failure message="got «moss&amp;heron&lt;41&quot;x»"/>'],
  ["in XML, with what looks like an escape", "a%41\\n<heron", "<a>«a%41\\n&lt;heron»</a>"],
  ["in JSON three times", 'héron"41', '«h\\\\\\\\u00e9ron\\\\\\\\\\\\\\"41»'],
  ["in a URL in a URL", "moss/héron", "next=«moss%252Fh%25C3%25A9ron»&a=1"],
])("a value %s", (_, value, marked) => check([value], marked));

test("one occurrence is one finding, though several walks see it or its lines", () => {
  const options = { ...OPTIONS, known: knownOf('fern"8812', "first-line-aa1\nyes\nlast one") };
  const { findings } = unary(profile, 'fern\\"8812 first-line-aa1\nyes\nlast one\n', options);
  expect(findings.map(({ start, end }) => [start, end])).toEqual([
    [0, 10],
    [11, 38],
  ]);
});

describe("a value of several lines", () => {
  const LINES = ["first-line-aa1", "yes", "port: 5432", "last one"];
  const VALUE = LINES.join("\n");
  const hidden = LINES.map((line) => `«${line}»`);

  test("is one match where nothing stands between them", () => check([VALUE], `a «${VALUE}» b`));

  test.each([
    ["text", (line, n) => `#5 0.${n} ${line}\n`],
    ["text", (line, n) => `    ${n}→${line}\r\n`],
    ["text", (line) => `+${line}\n`],
    ["text", (line, n) => `web | ${line}\ndb  | yes, ${n} rows\n`],
    ["text", (line, n) => `${n}\\t${line}\\n`],
    ["text", (line, n) => `at=${n} msg="${line}" a=b\n`],
    ["jsonl", (line, n) => `{"log":"${line}\\n","n":${n}}\n`],
    ["jsonl", (line, n) => `{"n":${n},"msg":"${line}"}\n{"msg":"ready"}\n`],
  ])("is hidden line by line in %s: %#", (format, write) => {
    check([VALUE], [...hidden, "yes", "port: 5432"].map(write).join(""), format);
    check([VALUE.replaceAll("\n", "\r\n\r\n  ")], hidden.map(write).join(""), format);
  });

  test("is hidden in a list of lines", () => check([VALUE], JSON.stringify({ lines: hidden, a: "yes" }), "json"));

  test("leaves its ordinary lines alone elsewhere", () => {
    check([VALUE], "yes\nport: 5432\nlast one\n");
    check(["[default]\nregion = north\nkey = plumtree"], "1| [default]\n2| output = json\n3| key = plumtree\n");
    check(["apiVersion: v1\ntoken: plumtree"], '{"log":"apiVersion: v1\\n","n":1}\n{"log":"kind: Pod\\n"}\n', "jsonl");
  });

  test("hides an ordinary first line once the second follows", () => {
    check(["[default]\nkey = plumtree"], "1| «[default]»\n2| «key = plumtree»\n3| [default]\n");
    check(["plumtree\nmarble"], "web | «plumtree»\nweb | «marble»");
  });

  test("is told from one that starts alike", () => {
    const values = ["[default]\nkey = plum\nrest-1", "[default]\nkey = plumtree\nrest-2"];
    const options = { ...OPTIONS, known: knownOf(...values) };
    const output = scrub(profile, "1| [default]\n2| key = plumtree\n3| rest-2\n", options);
    expect(withBlankedMarkers(output)).toBe("1| █\n2| █\n3| █\n");
  });

  test("holds back no finished line behind a prefix, once it is known", () => {
    const known = knownOf(VALUE);
    const { output } = advanceStream(profile, openStream(OPTIONS), {
      data: Buffer.from("1| first-line-aa1\n2| yes\n3| "),
      known,
    });
    expect(withBlankedMarkers(Buffer.from(output).toString())).toBe("1| █\n2| █\n3| ");
  });
});

describe("a JSON value", () => {
  const VALUE = { host: "db7.example", ports: [1, 2], login: { pin: "moss heron 41" } };
  const PRINTED = [
    JSON.stringify(VALUE),
    JSON.stringify(VALUE, null, 2),
    JSON.stringify(VALUE, null, "\t").replaceAll('":', '" :'),
    JSON.stringify(VALUE).replace(/[:,]/g, "$& "),
  ];

  test.each(PRINTED)("given as %j is found with any spacing", (given) => {
    for (const printed of PRINTED) {
      for (const text of [printed, JSON.stringify(printed).slice(1, -1), encodeURIComponent(printed)])
        check([given], `got «${text}» back`);
    }
  });

  test.each(PRINTED.slice(0, 2))("given as %j is found indented behind prefixes", (given) => {
    const lines = PRINTED[1].split("\n").map((line) => `web | ${line.replace(/(?=\S).*\w.*/, "«$&»")}\n`);
    check([given], lines.join(""));
  });

  test("is hidden in a document, which stays valid", () => {
    const options = { ...OPTIONS, format: "json", known: knownOf(PRINTED[1]) };
    const output = scrub(profile, `{"a":${PRINTED[0]},"b":"stays"}`, options);
    expect(output).not.toMatch(/heron|db7/);
    expect(JSON.parse(output).b).toBe("stays");
  });

  test("leaves other objects alone", () => check([PRINTED[1]], '{"host": "db8.example", "ports": [1, 2]}'));
});

test("a word counts only where no letter or digit touches it", () => {
  const known = new KnownList(DEFAULT_LIMITS, ["heron-41"], ["postgres", "my-postgres", "heron-41"]);
  check(
    known,
    "«postgres» postgresql xpostgres «postgres»_db a\\n«postgres»%20 xmy-«postgres» x«heron-41»x «postgres»",
  );
  check(known, `«${Buffer.from("postgres").toString("hex")}»00`);
  expect([known.values, known.words]).toEqual([["heron-41"], ["postgres", "my-postgres"]]);
});

describe("large values", () => {
  const textOf = (seed, length) =>
    createHash("shake256", { outputLength: length }).update(`${seed}`).digest("base64").slice(0, length);

  test("a value of several pieces is one marker, in each spelling", () => {
    fc.assert(
      fc.property(
        fc.integer({ min: 32_700, max: 70_000 }),
        fc.constantFrom("utf8", "hex", "base64url"),
        (length, encoding) => {
          const value = textOf(length, length - (length % 3)).replaceAll("A", "😀");
          const input = `(${Buffer.from(value).toString(encoding)})`;
          expect(withBlankedMarkers(scrub(profile, input, { ...OPTIONS, known: knownOf(value) }))).toBe("(█)");
        },
      ),
      { seed: 1, numRuns: 8 },
    );
  });

  test("values that all overlap are refused, and not given memory without end", () => {
    const text = textOf(1, 5000);
    const known = knownOf(...Array.from({ length: 1000 }, (_, at) => text.slice(at, at + 4000)));
    expect(() => scrub(profile, text, { ...OPTIONS, known })).toThrow(/known values overlap/);
  });

  test("4 MiB of values with every spelling, and a text that holds many, take under 100 MiB", () => {
    const values = Array.from(
      { length: 1000 },
      (_, seed) => `{"${textOf(seed, 4180).replaceAll("A", "'").replaceAll("B", " ").replaceAll("C", "\n")}\\n"}`,
    );
    const input = values
      .slice(0, 200)
      .map((value) => Buffer.from(value).toString("hex"))
      .join(",");
    const output = metered({ check() {}, maxBytes: 100 * 2 ** 20 }, () =>
      scrub(profile, input, { ...OPTIONS, known: knownOf(...values) }),
    );
    expect(withBlankedMarkers(output)).toBe(Array(200).fill("█").join(","));
  });
});
