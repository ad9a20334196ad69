import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { DEFAULT_LIMITS } from "../../dist/limits.js";
import { createLog } from "../../dist/service/log.js";
import { MAX_RETIRED_PROFILES, Policies } from "../../dist/service/policies.js";
import { scratch } from "../server/stock-client.js";

async function load() {
  const path = join(scratch(), "policy.yaml");
  const write = (marker) => {
    const own = { use: [], rules: [{ id: "host", pattern: "host-\\w+", replace: `[${marker}]` }] };
    writeFileSync(path, JSON.stringify({ known_values: { env: ["KNOWN"] }, profiles: { own } }));
  };
  vi.stubEnv("KNOWN", "first-value");
  write(0);
  const policies = await Policies.load(path, { limits: DEFAULT_LIMITS }, createLog("silent"));
  async function change(marker) {
    write(marker);
    await policies.source.reload();
  }
  return { policies, change, pin: (name) => policies.pin(policies.edition, name) };
}

const profilesOf = ({ edition }) => [...edition.rulebook.value.policy.profiles.keys()];

test("a policy that has not changed stays, and one whose known values have does not", async () => {
  const { policies } = await load();
  const { edition } = policies;
  await policies.source.reload();
  expect(policies.edition).toBe(edition);
  vi.stubEnv("KNOWN", "other-value");
  await policies.source.reload();
  expect(policies.edition).not.toBe(edition);
});

test("a stream follows a reload that leaves its profile alone, and otherwise keeps only that profile", async () => {
  const { policies, change, pin } = await load();
  const [unchanged, changed] = [pin("secrets"), pin("own")];
  await change(1);
  expect(unchanged.edition).toBe(policies.edition);
  expect(profilesOf(changed)).toEqual(["own"]);
  await change(0);
  expect(pin("own")).toBe(changed);
});

test("tables that have not changed are the same memory", async () => {
  const { policies, change } = await load();
  const earlier = policies.source.current.largeTables;
  await change(1);
  const kept = [...policies.source.current.largeTables].filter(([key]) => earlier.has(key));
  expect(kept.length).toBeGreaterThan(earlier.size / 2);
  for (const [key, table] of kept) {
    table[0] ^= 1;
    expect(earlier.get(key)[0]).toBe(table[0]);
  }
});

test("the oldest retired profile makes way, unless streams have let go of others", async () => {
  const { policies, pin } = await load();
  // Editions from before the one in force, without a compile for each.
  const { rulebook } = policies.edition;
  const retire = (version) => policies.pin({ rulebook, digests: new Map([["own", String(version)]]) }, "own");
  const pins = Array.from({ length: MAX_RETIRED_PROFILES }, (_, version) => retire(version));
  policies.unpin(pins.pop());
  pins.push(pin("own"), retire("next"));
  expect(pins.filter(({ evicted }) => evicted)).toEqual([]);
  retire("one too many");
  expect(pins.filter(({ evicted }) => evicted)).toEqual([pins[0]]);
});
