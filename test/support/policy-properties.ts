// Properties of the policy, pack and gitleaks readers, for the tests and the fuzz command.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import fc from "fast-check";
import { stringify as toToml } from "smol-toml";
import { stringify as toYaml } from "yaml";
import { ScrubdError } from "../../src/errors.js";
import { checkOperatorRules } from "../../src/policy/compile/checks.js";
import { compileResolved } from "../../src/policy/compile/compile.js";
import { selectProfile } from "../../src/policy/policy.js";
import { readOutline, resolveProfile } from "../../src/policy/read/resolve.js";
import { NO_SECRETS } from "../../src/policy/read/secrets.js";
import { Sources } from "../../src/policy/read/sources.js";
import { quote } from "../../src/regex/parse.js";
import { scrub } from "./engine.js";

/** Compiles profile `p` of policy.yaml, from files held in memory. */
function compile(files: Record<string, string>) {
  const sources = new Sources();
  const fromDisk = sources.readText.bind(sources);
  sources.readText = (path, namedAt) => (Object.hasOwn(files, path) ? files[path] : fromDisk(path, namedAt));
  const located = selectProfile(readOutline(sources, "policy.yaml"), "p");
  const resolved = resolveProfile(sources, located, NO_SECRETS);
  const profile = compileResolved(sources, "p", resolved);
  checkOperatorRules(resolved, profile);
  return profile;
}

const using = (file: string, text: string) => ({ "policy.yaml": `profiles: {p: {use: [${file}]}}`, [file]: text });

const SIGNS = [..."ab0 .*:#-'\"{}[]\\!&|>%@,=é雪", "{{a}}", "null", "---"];
const literal = fc.string({ unit: fc.constantFrom(...SIGNS), minLength: 1, maxLength: 12 });

/** Whatever a value holds, each format carries it to the engine unchanged. */
export const rulesReadAsWritten = fc.property(literal, (value) => {
  const pattern = `«${quote(value)}»\\d`;
  const rules = [{ id: "r", pattern, keywords: [value], allow: { values: [`«${value}»2`] } }];
  const allowlist = { regexes: [`^«${quote(value)}»2$`] };
  const policies = [
    { "policy.yaml": JSON.stringify({ profiles: { p: { use: [], rules } } }) },
    using("pack.yaml", toYaml({ rules }, { lineWidth: 0 })),
    using("g.toml", toToml({ rules: [{ id: "r", regex: pattern, keywords: [value], allowlist }] })),
  ];
  for (const files of policies)
    assert.equal(scrub(compile(files), `«${value}»1 «${value}»2`), `[REDACTED:r] «${value}»2`);
});

const fixture = (name: string) => readFileSync(new URL(`../policy/fixtures/${name}`, import.meta.url), "utf8");
const WHOLE_FILES = {
  "policy.yaml": fixture("every-key/policy.yaml")
    .replace("team:", "p:")
    .replace("secrets, personal, delimiters", "./g.toml")
    .replace("azure-subscription-id", "lynx-pair"),
  "pack.yaml": fixture("every-key/pack.yaml"),
  "included.json": fixture("every-key/included.json"),
  "g.toml": fixture("gitleaks.toml"),
};

const damage = fc.record({
  file: fc.constantFrom(...Object.keys(WHOLE_FILES)),
  at: fc.noBias(fc.nat()),
  removed: fc.nat(20),
  added: fc.string({
    unit: fc.constantFrom(...SIGNS, "\n", "\t", "\0", "(", "__proto__", "constructor"),
    maxLength: 3,
  }),
});

/** A damaged file loads, or is refused with a file and a line on every line of the message. */
export const damageIsPlaced = fc.property(damage, ({ file, at, removed, added }) => {
  const text = WHOLE_FILES[file];
  const start = at % text.length;
  try {
    compile({ ...WHOLE_FILES, [file]: text.slice(0, start) + added + text.slice(start + removed) });
  } catch (error) {
    if (!(error instanceof ScrubdError)) throw error;
    for (const line of error.message.split("\n"))
      assert.match(line, /^[\w.]+:[1-9]\d*: \S|^and \d+ more$|^unknown profile/);
  }
});

export const compileUndamaged = () => compile(WHOLE_FILES);
