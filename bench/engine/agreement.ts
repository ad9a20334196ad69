// The timed texts hold few matches, so an engine that found nothing would look right on them.
import assert from "node:assert/strict";
import type { RuleSpec } from "../../dist/detect/rule-spec.js";
import { sanitize } from "../../dist/formats/sanitize.js";
import { DEFAULT_LIMITS } from "../../dist/limits.js";
import { compileRule } from "../../dist/search/rules/compile-rules.js";
import { randomFrom } from "../harness/corpora.js";
import type { Database } from "./hyperscan.js";
import { blocksOf, profileWith } from "./passes.js";
import { sampleOf } from "./samples.js";

const BLOCK_BYTES = 2048;

/**
 * Plants a match of each pattern in a block of its own. The engines must find the same patterns in each block, and each
 * of our matches must end where one of Hyperscan's does: it reports every possible end, and we the preferred one.
 * Returns how many of our matches were compared.
 */
export async function checkAgreement(patterns: readonly string[], database: Database): Promise<number> {
  const specs = database.accepted.map(
    (index): RuleSpec => ({ id: String(index), pattern: patterns[index], action: { kind: "marker", text: "" } }),
  );
  const random = randomFrom(1);
  const text = Buffer.alloc(specs.length * BLOCK_BYTES, " ");
  for (const [block, spec] of specs.entries())
    text.write(sampleOf(compileRule(spec).rule, random).match, block * BLOCK_BYTES + 1, "latin1");

  const profile = await profileWith(specs);
  const ours = blocksOf(text, BLOCK_BYTES).flatMap((bytes, block) =>
    sanitize(profile, bytes, { format: "text", limits: DEFAULT_LIMITS }).findings.map(({ rule, end }) => [
      block,
      Number(rule),
      end,
    ]),
  );
  const theirs = database.matches(text, BLOCK_BYTES);
  const patternsByBlock = (matches: number[][]): Set<string> =>
    new Set(matches.map(([block, pattern]) => `block ${block}: ${patterns[pattern]}`));
  assert.deepEqual(patternsByBlock(ours), patternsByBlock(theirs));
  const ends = new Set(theirs.map(String));
  assert.deepEqual(
    ours.filter((match) => !ends.has(String(match))),
    [],
  );
  assert(ours.length >= specs.length / 2, "too few of the planted texts match");
  return ours.length;
}
