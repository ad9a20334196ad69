// One thread, in process: the rules against Hyperscan and the RegExp chain.
import assert from "node:assert/strict";
import type { RuleSpec } from "../dist/detect/rule-spec.js";
import type { Profile } from "../dist/formats/profile.js";
import { sanitize } from "../dist/formats/sanitize.js";
import { createSanitizer } from "../dist/index.js";
import { DEFAULT_LIMITS } from "../dist/limits.js";
import { readGitleaks, readProfile, readProfileRules } from "../dist/policy/explain/inspect.js";
import { loadProfile } from "../dist/policy/load.js";
import { expandSamples } from "../dist/policy/samples.js";
import { checkAgreement } from "./engine/agreement.js";
import { type Compile, type Database, findHyperscan } from "./engine/hyperscan.js";
import {
  BLOCK_BYTES,
  blocksOf,
  chainPassOver,
  checkAnswers,
  megabytesPerSecond,
  passOver,
  profileWith,
} from "./engine/passes.js";
import { generate } from "./harness/corpora.js";
import { coreChain, personalChain } from "./harness/regexp-chain.js";
import { figure } from "./harness/report.js";
import type { Context, Row, Suite } from "./harness/suite.js";
import { compare } from "./harness/timing.js";

const PIECE_BYTES = 256;
const TURNS = 3;
const WORDS = "запрос выполнен ошибка 连接 服务器 已关闭 設定 ファイル größer Schlüssel déjà σφάλμα 오류 خطأ".split(
  " ",
);

/** With no useful literal, these cost Hyperscan more than all of gitleaks' other patterns together. */
const WITHOUT_LITERAL = ["facebook-access-token", "sourcegraph-access-token"];

type Extras = Pick<Row, "target" | "headline">;

/** Texts far from logs and code. */
function otherTexts(): [string, Uint8Array][] {
  const base64Line = (random: (bound: number) => number): string =>
    `${Buffer.from(Array.from({ length: 57 }, () => random(256))).toString("base64")}\n`;
  return [
    ["non-English text", generate(2e6, (random) => `${WORDS[random(WORDS.length)]}${random(9) ? " " : ".\n"}`)],
    ["base64", generate(2e6, base64Line)],
  ];
}

function besideHyperscan(
  context: Context,
  work: string,
  { profile, database }: Rivals,
  text: Uint8Array,
  blockBytes: number,
  extras: Extras,
): void {
  const pass = passOver(profile, blocksOf(text, blockBytes));
  let [ours, theirs] = [Infinity, Infinity];
  for (let turn = 0; turn < TURNS; turn++) {
    ours = Math.min(ours, ...compare(context.seconds / TURNS / 2, pass));
    theirs = Math.min(theirs, database.time(text, blockBytes, context.seconds / TURNS / 2));
  }
  const rates = { ours: megabytesPerSecond(text.length, ours), theirs: megabytesPerSecond(text.length, theirs) };
  context.row({ work, ...rates, unit: "MB/s", baseline: "Hyperscan", ...extras });
}

function besideChain(
  context: Context,
  work: string,
  pass: () => unknown,
  text: Uint8Array,
  extras: Extras,
  blockBytes = BLOCK_BYTES,
): void {
  const [ours, theirs] = compare(context.seconds, pass, chainPassOver(coreChain, blocksOf(text, blockBytes))).map(
    (seconds) => megabytesPerSecond(text.length, seconds),
  );
  context.row({ work, ours, theirs, unit: "MB/s", baseline: "RegExp chain", ...extras });
}

function withSecrets(context: Context, profile: Profile): void {
  const secrets = ["sk-proj-{{A48}}", "ghp_{{A36}}", "AKIA{{U16}}", "Bearer {{A40}}", "password={{A16}}"].map(
    expandSamples,
  );
  const { logs } = context.corpora;
  const kilobytes = blocksOf(logs, 1000).slice(0, -1);
  const planted = Buffer.concat(
    kilobytes.flatMap((piece, index) => [piece, Buffer.from(` ${secrets[index % secrets.length]} `)]),
  );
  const output = Buffer.from(sanitize(profile, planted, { format: "text", limits: DEFAULT_LIMITS }).output);
  assert.deepEqual(
    secrets.filter((secret) => output.includes(secret)),
    [],
  );
  assert(output.length > logs.length);
  const [ours, clean] = compare(
    context.seconds,
    passOver(profile, blocksOf(planted)),
    passOver(profile, blocksOf(logs)),
  );
  const rates = { ours: megabytesPerSecond(planted.length, ours), theirs: megabytesPerSecond(logs.length, clean) };
  context.row({
    work: "`default`, a secret in every KB of logs",
    ...rates,
    unit: "MB/s",
    baseline: "clean logs",
    target: 0.5,
  });
}

function withPasswords(context: Context, profile: Profile): void {
  const lines = Buffer.from(context.corpora.logs).toString().split(/\r?\n/);
  const text = Buffer.from(lines.map((line, index) => `${line} password=wren${index}x\n`).join(""));
  const pass = passOver(profile, blocksOf(text));
  assert(pass() > 0.99 * lines.length);
  besideChain(context, "`default`, logs with a password on every line", pass, text, { target: 2, headline: "table" });
}

function withEscapes(context: Context, profile: Profile): void {
  const lines = Buffer.from(context.corpora.logs).toString().split(/\r?\n/);
  const text = Buffer.from(lines.map((line, index) => `${line} /go?to=https%3A%2F%2Fa.example%2F${index}\n`).join(""));
  besideChain(
    context,
    "`default`, logs with an escaped URL on every line",
    passOver(profile, blocksOf(text)),
    text,
    {},
  );
}

async function personal(context: Context): Promise<void> {
  const { logs, source } = context.corpora;
  const profile = await loadProfile("pii");
  const pass = passOver(profile, blocksOf(logs));
  besideChain(context, `\`pii\`, logs with ${figure((pass() / logs.length) * 1000)} matches a KB`, pass, logs, {
    target: 3,
  });
  besideChain(context, "`pii`, source and prose", passOver(profile, blocksOf(source)), source, { target: 3 });
  const [ours, theirs] = compare(context.seconds, pass, chainPassOver(personalChain, blocksOf(logs))).map((seconds) =>
    megabytesPerSecond(logs.length, seconds),
  );
  context.row({
    work: "`pii`, logs",
    ours,
    theirs,
    unit: "MB/s",
    baseline: "RegExp chain with 7 patterns for personal data",
  });
}

async function builtIn(context: Context, texts: [string, Uint8Array][]): Promise<void> {
  const profile = await loadProfile("default");
  const { rules, vocabulary } = readProfile("default");
  const plain = await profileWith(
    rules.map((rule) => rule.spec),
    false,
    vocabulary,
  );
  for (const [index, [name, text]] of texts.entries()) {
    const blocks = blocksOf(text);
    checkAnswers(profile, plain, blocks);
    besideChain(
      context,
      `\`default\`, ${name}`,
      passOver(profile, blocks),
      text,
      index < 2 ? { target: 10, headline: index === 0 ? "chart" : "table" } : {},
    );
  }
  const { logs } = context.corpora;
  await personal(context);
  withSecrets(context, profile);
  withPasswords(context, profile);
  withEscapes(context, profile);

  const sanitizer = await createSanitizer();
  for (const [name, bytes] of [
    ["64 KiB", BLOCK_BYTES],
    ["256 B", PIECE_BYTES],
  ] as const) {
    const pass = chainPassOver((text) => sanitizer.sanitize(text), blocksOf(logs, bytes));
    besideChain(context, `Library, strings of ${name}`, pass, logs, {}, bytes);
  }
}

interface Rivals {
  readonly profile: Profile;
  readonly database: Database;
}

/** Hyperscan gets a pattern as it was written, also where scrubd hides more than that matches. */
function writtenPattern(spec: RuleSpec): string {
  return (spec.judged ?? spec).pattern;
}

async function compileBoth(
  context: Context,
  name: string,
  specs: readonly RuleSpec[],
  hyperscan: Compile,
): Promise<Rivals> {
  const started = performance.now();
  const profile = await profileWith(specs);
  context.fact(`Compiling ${name} (${specs.length} rules)`, `${figure(performance.now() - started)} ms`);
  const database = hyperscan(specs.map(writtenPattern));
  context.fact(
    `Hyperscan compiling ${name} (it accepts ${database.accepted.length})`,
    `${figure(database.compileSeconds * 1000)} ms`,
  );
  return { profile, database };
}

async function gitleaks(
  context: Context,
  path: string,
  texts: [string, Uint8Array][],
  hyperscan: Compile,
): Promise<void> {
  const all = readGitleaks(path).specs;
  const sets = [
    { name: "gitleaks' rules with a literal", specs: all.filter(({ id }) => !WITHOUT_LITERAL.includes(id)) },
    { name: "all of gitleaks' rules", specs: all },
  ];
  for (const { name, specs } of sets) {
    const rivals = await compileBoth(context, name, specs, hyperscan);
    const agreed = await checkAgreement(specs.map(writtenPattern), rivals.database);
    context.fact(`Planted matches of ${name} on which Hyperscan agrees`, `all ${agreed}`);
    const plain = await profileWith(specs, false);
    for (const [index, [textName, text]] of texts.entries()) {
      const work = `${name}, ${textName}`;
      checkAnswers(rivals.profile, plain, blocksOf(text));
      const headline = index === 0 ? "chart" : specs === all ? undefined : "table";
      besideHyperscan(context, work, rivals, text, BLOCK_BYTES, index < 2 ? { target: 2, headline } : {});
      if (index < 2)
        besideHyperscan(
          context,
          `${work} in 256 B pieces`,
          rivals,
          text,
          PIECE_BYTES,
          specs === all ? { target: 1 } : {},
        );
    }
  }
}

export const suite: Suite = {
  title: "Scanning text",
  async run(context) {
    const { logs, source } = context.corpora;
    const texts: [string, Uint8Array][] = [["logs", logs], ["source and prose", source], ...otherTexts()];
    await builtIn(context, texts);

    const hyperscan = findHyperscan();
    if (!hyperscan) return context.skip("Hyperscan", "needs a C compiler and libhyperscan-dev");
    const own = readProfileRules("default").flatMap(({ spec }) => (spec.reader ? [] : spec));
    const rivals = await compileBoth(context, "the patterns of `default`", own, hyperscan);
    for (const [name, text] of texts.slice(0, 2))
      besideHyperscan(context, `the patterns of \`default\`, ${name}`, rivals, text, BLOCK_BYTES, {});

    if (!context.gitleaksPath) return context.skip("gitleaks' rules", "name their file with --gitleaks");
    await gitleaks(context, context.gitleaksPath, texts, hyperscan);
  },
};
