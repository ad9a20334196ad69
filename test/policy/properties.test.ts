import fc from "fast-check";
import { expect, test } from "vitest";
import { ruleIdsOf } from "../../src/detect/detection.js";
import { compileUndamaged, damageIsPlaced, rulesReadAsWritten } from "../support/policy-properties.js";

test("rules are read as they were written, in JSON, YAML and TOML", () => {
  fc.assert(rulesReadAsWritten, { seed: 5, numRuns: 20 });
});

test("a damaged file loads or is refused by file and line", () => {
  expect(ruleIdsOf(compileUndamaged())).toContain("otter-ticket");
  fc.assert(damageIsPlaced, { seed: 5, numRuns: 60 });
});
