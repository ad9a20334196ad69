import assert from "node:assert/strict";
import type { VocabularySpec } from "../../dist/detect/credentials/vocabulary.js";
import type { RuleSpec } from "../../dist/detect/rule-spec.js";
import { profileOfRules } from "../../dist/formats/compile-profile.js";
import type { Profile } from "../../dist/formats/profile.js";
import { sanitize } from "../../dist/formats/sanitize.js";
import { DEFAULT_LIMITS, type Limits } from "../../dist/limits.js";

export const BLOCK_BYTES = 65536;

export function blocksOf(text: Uint8Array, blockBytes = BLOCK_BYTES): Buffer[] {
  const whole = Buffer.from(text);
  return Array.from({ length: Math.ceil(whole.length / blockBytes) }, (_, index) =>
    whole.subarray(index * blockBytes, (index + 1) * blockBytes),
  );
}

/** One pass over the blocks, each a call of its own. It returns the number of redactions. */
export function passOver(
  profile: Profile,
  blocks: readonly Uint8Array[],
  limits: Limits = DEFAULT_LIMITS,
): () => number {
  const options = { format: "text", limits, findings: false } as const;
  return () => {
    let redactions = 0;
    for (const block of blocks) redactions += sanitize(profile, block, options).redactions;
    return redactions;
  };
}

/** The strings are made beforehand, so that the baseline is not charged for decoding. */
export function chainPassOver(chain: (text: string) => string, blocks: readonly Buffer[]): () => void {
  const texts = blocks.map((block) => block.toString());
  return () => {
    for (const text of texts) chain(text);
  };
}

export async function profileWith(
  specs: readonly RuleSpec[],
  accelerate = true,
  vocabulary?: VocabularySpec,
): Promise<Profile> {
  return profileOfRules(specs, { accelerate }, vocabulary);
}

/** Checks a profile's answers against the same rules with no literal search, on every tenth block. */
export function checkAnswers(profile: Profile, plain: Profile, blocks: readonly Uint8Array[]): void {
  const options = { format: "text", limits: DEFAULT_LIMITS } as const;
  for (let index = 0; index < blocks.length; index += 10) {
    assert.deepEqual(
      sanitize(profile, blocks[index], options).findings,
      sanitize(plain, blocks[index], options).findings,
    );
  }
}

export function megabytesPerSecond(bytes: number, seconds: number): number {
  return bytes / seconds / 1e6;
}
