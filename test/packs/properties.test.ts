import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readProfileRules } from "../../src/policy/explain/inspect.js";
import { loadProfile } from "../../src/policy/load.js";
import { expandSamples } from "../../src/policy/samples.js";
import { scrub, streamed, unary } from "../support/engine.js";
import { readSamples, withBlankedMarkers } from "./samples.js";

const SETTINGS = { seed: 5, numRuns: 3000 };
const DELIMITERS = [" ", "\n", "\r\n", "\t", ", ", "; ", " | "];

function piecesOf(profileName: string) {
  const rules = readProfileRules(profileName);
  const written = (chosen) =>
    chosen.flatMap((rule) => [...rule.examples, ...rule.counterExamples]).map((one) => one.in);
  const markers = rules.flatMap(({ spec }) => (spec.action.kind === "marker" ? [spec.action.text] : []));
  const samples = ["leaks", "lookalikes"].flatMap(readSamples).map(({ input }) => input);
  // Rules that judge by context are few, and the likeliest to go wrong.
  const judged = rules.filter(({ spec }) => spec.validator !== undefined);
  return fc.oneof(...[written(rules), written(judged), markers, samples].map((list) => fc.constantFrom(...list)));
}

function textsOf(profileName: string) {
  const parts = fc.array(fc.tuple(piecesOf(profileName), fc.constantFrom(...DELIMITERS)), {
    minLength: 1,
    maxLength: 4,
  });
  return parts.map((pairs) => pairs.flat().join(""));
}

describe.each(["default", "pii"])("in %s", async (name) => {
  const profile = await loadProfile(name);

  test("a second pass changes nothing", () => {
    fc.assert(
      fc.property(textsOf(name), (text) => {
        const once = scrub(profile, text);
        expect(scrub(profile, once)).toBe(once);
      }),
      SETTINGS,
    );
  });

  test("chunking makes no difference", () => {
    const sizes = fc.array(fc.integer({ min: 1, max: 300 }), { minLength: 1, maxLength: 3 });
    fc.assert(
      fc.property(textsOf(name), sizes, (text, cuts) => {
        expect(streamed(profile, text, cuts)).toEqual(unary(profile, text));
      }),
      { ...SETTINGS, numRuns: 1000 },
    );
  });
});

/** The document with its strings emptied. A hidden number becomes a string. */
function shapeOf(json: string): string {
  JSON.parse(json);
  return json.replace(/"(?:[^"\\]|\\.)*"|553201/g, '""');
}

describe("in secrets", async () => {
  const profile = await loadProfile("secrets");

  test("a JSON body sent as text keeps its shape, wherever its strings are cut off", () => {
    const clipped = fc.tuple(piecesOf("secrets"), fc.nat()).map(([text, at]) => text.slice(0, at % (text.length + 1)));
    const string = fc.oneof(
      piecesOf("secrets"),
      clipped,
      clipped.map((text) => JSON.stringify({ password: text })),
    );
    const value = fc.oneof(string, fc.array(fc.oneof(string, fc.constantFrom(null, true, 553201)), { maxLength: 3 }));
    const key = fc.oneof(fc.constantFrom("a", "password", "token", "Authorization", "Cookie", "value"), clipped);
    const member = fc.oneof(value, fc.constantFrom(null, false, 553201, {}, { n: 1 }));
    fc.assert(
      fc.property(fc.dictionary(key, member, { maxKeys: 3 }), fc.constantFrom(0, 2), (body, indent) => {
        const json = JSON.stringify(body, null, indent);
        expect(shapeOf(scrub(profile, json))).toBe(shapeOf(json));
      }),
      SETTINGS,
    );
  });

  // A quote or a backslash may be read as the end of a string or a line, and closing punctuation as the sentence's.
  test.each(["DB_PASSWORD=@\n", "db:\n  password: @\n", "user=a password=@ next=b", "login --password @ -v"])(
    "49 in 50 generated passwords are hidden to their end: %j",
    (form) => {
      const characters = [...Array(94).keys()].map((index) => String.fromCharCode(0x21 + index));
      const unit = fc.constantFrom(...characters.filter((character) => !'"\\'.includes(character)));
      const passwords = fc.sample(fc.string({ unit, minLength: 16, maxLength: 24 }), { ...SETTINGS, unbiased: true });
      const [before, after] = form.split("@");
      const leaked = passwords.filter((password) => {
        const output = withBlankedMarkers(scrub(profile, `${before}x${password}7${after}`));
        return output !== `${before}█${after}`;
      });
      expect(leaked.length).toBeLessThan(passwords.length / 50);
    },
  );

  test.each([
    "password=«@»",
    "password: «@»\n",
    '{"api_key": "«@ @»"}',
    '"{\\"token\\":\\"«@»\\"}"',
    "Authorization: «Bearer @»\n",
    "Cookie: «sid=@»\n",
    "login --token «@» -v",
    "APP_KEY=«@» x",
    "«glpat-@» «eyJhbGciOi@.@.@»",
    "«{{BEGIN}}\n@\n@\n{{END}}»",
  ])("a value past the limit on undecided bytes is hidden whole: %j", (marked) => {
    const input = expandSamples(marked.replace(/[«»]/g, "").replaceAll("@", "{{A150000}}"));
    const wanted = marked.replace(/«[^»]*»/g, "█");
    expect(withBlankedMarkers(scrub(profile, input))).toBe(wanted);
    expect(withBlankedMarkers(streamed(profile, input, [4093]).output)).toBe(wanted);
  });

  test.each([
    "Password: ",
    "data:application/json;base64,eyJ2",
    "https://a.example:",
    "mysql -u root ",
    "echo ",
    "<token> ",
  ])("a long ordinary line stays after %j", (opening) => {
    for (const unit of ["the quick brown fox ", "1, 2, 3, "]) {
      const input = opening + unit.repeat(10_000);
      expect(scrub(profile, input) === input).toBe(true);
    }
  });
});
