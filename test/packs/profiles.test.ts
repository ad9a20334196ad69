import { expect, test } from "vitest";
import { loadProfile } from "../../src/policy/load.js";
import { load, profileWith } from "../policy/support.js";
import { scrub } from "../support/engine.js";

const ORDINARY = "agent-één.json knowledge-base.md check_timeout(5) count_request() thinking_budget: 32_000.";
const HIDDEN = "[phase] [internal-ref] [config]5) [config]) [config].";

test("default leaves the five ordinary forms, and hides a knowledge file under helpers/", async () => {
  expect(scrub(await loadProfile("default"), `${ORDINARY} helpers/knowledge-a.md`)).toBe(`${ORDINARY} [internal-ref]`);
});

test.each(["agent", "internal"])("%s hides them", async (name) => {
  expect(scrub(await loadProfile(name), ORDINARY)).toBe(HIDDEN);
});

test("a policy with pack internal hides them, under the ids of their rules", async () => {
  const { profile } = await load(profileWith("use: [secrets, internal]", "actions: {agent-wave: {replace: '[a]'}}"));
  expect(scrub(profile, ORDINARY)).toBe(HIDDEN.replace("[phase]", "[a]"));
});
