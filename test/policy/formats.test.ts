import { createHmac } from "node:crypto";
import { readFileSync } from "node:fs";
import { beforeAll, describe, expect, test, vi } from "vitest";
import { parse } from "yaml";
import { z } from "zod";
import type { Profile } from "../../src/formats/profile.js";
import { loadProfile } from "../../src/policy/load.js";
import { packSchema, policySchema } from "../../src/policy/read/schema.js";
import { fixture, scrub } from "./support.js";

const VARIABLE_KEY = "a key from a variable";
const hashOf = (key, value) => createHmac("sha256", key).update(value).digest("hex").slice(0, 16);

function keysIn(value, pick): string[] {
  if (typeof value !== "object" || value === null) return [];
  return [...pick(value), ...Object.values(value).flatMap((inner) => keysIn(inner, pick))];
}

describe.each([
  ["policy", policySchema],
  ["pack", packSchema],
])("the %s format", (name, schema) => {
  const jsonSchema = z.toJSONSchema(schema, { target: "draft-7" });

  test("has a current JSON Schema (vitest --update rewrites it)", async () => {
    await expect(`${JSON.stringify(jsonSchema, null, 2)}\n`).toMatchFileSnapshot(`../../schema/${name}.schema.json`);
  });

  test("has no key that the fixture leaves out", () => {
    const files = [...new Set([name, "policy"])].map((file) => readFileSync(fixture(`every-key/${file}.yaml`), "utf8"));
    const used = files.flatMap((text) => keysIn(parse(text), Object.keys));
    const defined = keysIn(jsonSchema, (node) => Object.keys(node.properties ?? {}));
    expect(defined).toContain("counter_examples");
    expect(defined.filter((key) => !used.includes(key))).toEqual([]);
  });
});

describe("the policy that uses every key", () => {
  let team: Profile;
  let packOnly: Profile;
  beforeAll(async () => {
    vi.stubEnv("FIXTURE_VALUE", "violet harbour");
    vi.stubEnv("FIXTURE_KEY", VARIABLE_KEY);
    team = await loadProfile("team", fixture("every-key/policy.yaml"));
    packOnly = await loadProfile("pack-only", fixture("every-key/policy.yaml"));
    vi.unstubAllEnvs();
  });

  test.each([
    ["order 555123, order 000000, order 999990", "order [order], order 000000, order [order]"],
    ["loyalty LC79927398713", "loyalty LC****13"],
    ["LC79927398713 loyalty LC79927398714 LC00000000000"],
    ["cust-7 client-7", `cust-[customer:${hashOf(VARIABLE_KEY, "7")}] client-[customer:${hashOf(VARIABLE_KEY, "7")}]`],
    ["PX123456 LK123456 BG123456", `[parcel] ****456 [badge:${hashOf("only a fixture, not a key", "BG123456")}]`],
    ["violet harbour, walnut orchard, amber lantern", Array(3).fill("[REDACTED:known-secret]").join(", ")],
    ["<ticket> <rule> ~~~ticket @@label", "[ticket-tag removed] <rule> [REDACTED:ticket-fence] @@label"],
    ["SafeCode is 12, gate-code is 34", "SafeCode is [REDACTED:spoken-code], gate-code is 34"],
    [
      "vanCode: plumtree\ndepotctl renew -k plumtree",
      "vanCode: [REDACTED:credential-setting]\ndepotctl renew -k [REDACTED:depot-login]",
    ],
    ["/subscriptions/3fa9c07e-3fa9-3fa9-3fa9-3fa9c07e51d8"],
  ])("turns %s", (input, output = input) => {
    expect(scrub(team, input)).toBe(output);
  });

  test("applies its JSON settings", () => {
    const input = { DOOR_CODE: 1, gateCode: 2, safeCode: 3, list: [1, 2, 3], long: "a ".repeat(16) };
    expect(JSON.parse(scrub(team, JSON.stringify(input), "json"))).toEqual({
      DOOR_CODE: "[REDACTED:credential]",
      gateCode: 2,
      safeCode: "[REDACTED:access-code]",
      list: [1, 2, "… (1 more)"],
      long: `${"a ".repeat(15)}…`,
    });
  });

  test("limits the size of a text", () => {
    expect(scrub(team, " ".repeat(1000))).toHaveLength(1000);
    expect(() => scrub(team, " ".repeat(1001))).toThrow("max_text_bytes");
  });

  test("keeps one profile's changes from another", () => {
    expect(scrub(packOnly, "PX123456 @@label gate_code is 3 amber lantern, walnut orchard")).toBe(
      "[REDACTED:parcel] [REDACTED:label-mark] gate_code is [REDACTED:spoken-code] amber lantern, [REDACTED:known-secret]",
    );
  });
});
