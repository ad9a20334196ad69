// Searches for the input that each profile is slowest on, and checks that its cost per byte does not grow with size.
import type { Profile } from "../dist/formats/profile.js";
import { advanceStream, openStream } from "../dist/formats/sanitize.js";
import { DEFAULT_LIMITS } from "../dist/limits.js";
import { readGitleaks } from "../dist/policy/explain/inspect.js";
import { loadPolicy } from "../dist/policy/load.js";
import { blocksOf, megabytesPerSecond, passOver, profileWith } from "./engine/passes.js";
import { sampleOf } from "./engine/samples.js";
import { generate, randomFrom } from "./harness/corpora.js";
import type { Context, Suite } from "./harness/suite.js";
import { compare, secondsOf } from "./harness/timing.js";

const SCREENING_BYTES = 16_000;
const FINALISTS = 2;
const [SMALL_BYTES, LARGE_BYTES] = [400_000, 4_000_000];
const LIFTED = { ...DEFAULT_LIMITS, maxUndecidedBytes: 2 ** 29 };

/** A text that opens with `head`, and repeats `unit` from there. */
interface Input {
  readonly name: string;
  readonly head?: string;
  readonly unit: string;
  /** Puts up to a few letters after each unit, so that the automaton's states do not repeat either. */
  readonly uneven?: boolean;
}

const GENERAL: readonly Input[] = [
  { name: "`<` and then spaces", head: "<", unit: " " },
  { name: "blank lines", unit: "\n" },
  { name: "one letter", unit: "a" },
  { name: "one digit", unit: "1" },
  { name: "the start of a counted gap, unevenly spaced", unit: "Wave 1/2:", uneven: true },
  { name: "ESC alone", unit: "\x1b" },
  { name: "a colour for each letter", unit: "\x1b[1ma" },
];

/** Rules whose searches reach a new state at nearly every byte of random `a` and `x`, with the group that each hides. */
const LONG_GAPS: readonly [string, number][] = [
  ["[a-f].{1000}[0-9]", 0],
  ["[a-f](.{0,1000}?)[0-9]", 1],
  ["a.{0,1000}x(.{0,1000})a.{0,1000}[0-9]", 1],
  ["[a-z].{1000}.{1000}.{1000}[0-9]", 0],
  ["a(?:.{0,1000}=\\w+)?", 0],
];
const SHORT_CHUNK_BYTES = 16;
const MAX_NANOSECONDS_PER_BYTE = 5000;

function textOf({ head = "", unit, uneven }: Input, bytes: number): Buffer {
  if (uneven) return generate(bytes, (random) => unit + "xx x".slice(random(5))).subarray(0, bytes);
  return Buffer.concat([Buffer.from(head), Buffer.alloc(bytes - head.length, unit, "latin1")]);
}

function inputsFor(profile: Profile): Input[] {
  const random = randomFrom(1);
  return profile.rules.rules.flatMap((rule) => {
    const { match, opening } = sampleOf(rule, random);
    return [
      { name: `the opening of ${rule.id}, repeated`, unit: opening || match },
      { name: `the opening of ${rule.id}, as words`, unit: `${opening} ` },
      {
        name: `the first half of ${rule.id}, unevenly spaced`,
        unit: match.slice(0, Math.max(match.length >> 1, opening.length)),
        uneven: true,
      },
      { name: `near misses of ${rule.id}`, unit: `${match.slice(0, -1)} ` },
      { name: `matches of ${rule.id}`, unit: `${match} ` },
    ];
  });
}

function secondsPerByte(profile: Profile, input: Input, bytes: number, seconds = 0): number {
  const pass = passOver(profile, [textOf(input, bytes)], LIFTED);
  return (bytes < LARGE_BYTES ? compare(seconds, pass)[0] : Math.min(secondsOf(pass), secondsOf(pass))) / bytes;
}

function screened(profile: Profile, input: Input): number {
  const pass = passOver(profile, [textOf(input, SCREENING_BYTES)], LIFTED);
  return Math.min(secondsOf(pass), secondsOf(pass));
}

function measure(
  context: Context,
  name: string,
  profile: Profile,
  inputs: readonly Input[],
  always: readonly Input[],
  target?: number,
): void {
  const slowest = inputs
    .map((input) => ({ input, cost: screened(profile, input) }))
    .sort((one, other) => other.cost - one.cost);
  const finalists = [...slowest.slice(0, FINALISTS).map(({ input }) => input), ...always].map((input) => ({
    input,
    small: secondsPerByte(profile, input, SMALL_BYTES, context.seconds / 20),
    large: secondsPerByte(profile, input, LARGE_BYTES),
  }));
  const steepest = finalists.reduce((one, other) => (other.large / other.small > one.large / one.small ? other : one));
  context.row({
    work: `${name}, steepest hostile input at 4 MB: ${steepest.input.name}`,
    ours: steepest.large * 1e9,
    theirs: steepest.small * 1e9,
    unit: "ns/B",
    baseline: "at 400 KB",
    target: 2,
    lowerIsBetter: true,
  });
  if (target === undefined) return;
  const worst = finalists.reduce((one, other) => (other.small > one.small ? other : one));
  const { logs } = context.corpora;
  const [clean] = compare(context.seconds / 4, passOver(profile, blocksOf(logs)));
  const rates = { ours: megabytesPerSecond(1, worst.small), theirs: megabytesPerSecond(logs.length, clean) };
  context.row({
    work: `${name}, slowest hostile input: ${worst.input.name}`,
    ...rates,
    unit: "MB/s",
    baseline: "logs",
    target,
  });
}

/** Each pass has a new profile, so that it pays for its states. */
async function longGaps(context: Context): Promise<void> {
  const text = generate(SCREENING_BYTES, (random) => "ax"[random(2)]);
  const inChunks = (profile: Profile): void => {
    const stream = openStream({ format: "text", limits: DEFAULT_LIMITS });
    for (const data of blocksOf(text, SHORT_CHUNK_BYTES)) advanceStream(profile, stream, { data });
  };
  const inOneCall = (profile: Profile): unknown => passOver(profile, [text])();
  for (const [way, work] of [
    ["in one call", inOneCall],
    [`in chunks of ${SHORT_CHUNK_BYTES} B`, inChunks],
  ] as const) {
    let slowest = { pattern: "", seconds: 0 };
    for (const [pattern, capture] of LONG_GAPS) {
      const profile = await profileWith([{ id: "gap", pattern, capture, action: { kind: "marker", text: "*" } }]);
      const seconds = secondsOf(() => work(profile));
      if (seconds > slowest.seconds) slowest = { pattern, seconds };
    }
    context.row({
      work: `A user's rule with long gaps, first 16 KB ${way}: \`${slowest.pattern}\``,
      ours: (slowest.seconds / text.length) * 1e9,
      theirs: MAX_NANOSECONDS_PER_BYTE,
      unit: "ns/B",
      baseline: "the bound",
      target: 1,
      lowerIsBetter: true,
    });
  }
}

export const suite: Suite = {
  title: "Hostile input",
  async run(context) {
    const profiles = [...(await loadPolicy()).profiles].map(([name, profile]): [string, Profile] => [
      `\`${name}\``,
      { ...profile, maxTextBytes: Infinity },
    ]);
    if (context.gitleaksPath)
      profiles.push(["gitleaks' rules", await profileWith(readGitleaks(context.gitleaksPath).specs)]);
    for (const [name, profile] of profiles) measure(context, name, profile, inputsFor(profile), GENERAL, 1 / 50);

    const backtracking = await profileWith([
      { id: "worst-case", pattern: "a.*b|a", action: { kind: "marker", text: "*" } },
    ]);
    measure(context, "`a.*b|a`", backtracking, [], [{ name: "one letter", unit: "a" }]);
    await longGaps(context);
  },
};
