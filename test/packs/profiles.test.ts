import { expect, test } from "vitest";
import { loadProfile } from "../../src/policy/load.js";
import { expandSamples } from "../../src/policy/samples.js";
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

const SK_KEYS = [
  "sk-proj-{{A40}}",
  ...["ant-api03-{{A93}}", "ant-oat01-{{A93}}", "svcacct-{{A74}}", "admin-{{A74}}", "or-v1-{{H64}}"].map(
    (rest) => `sk-${rest}`,
  ),
  ...["{{A20}}T3BlbkFJ{{A20}}", "{{H32}}", "{{L48}}", "{{A5}}_{{A16}}", "lf-{{H8}}-{{H4}}-{{H4}}-{{H4}}-{{H12}}"].map(
    (rest) => `sk-${rest}`,
  ),
].map(expandSamples);

test("without sk-key, each vendor's key gets the same marker, and names stay", async () => {
  const { profile } = await load(profileWith("use: [secrets]", "disable: [sk-key]"));
  const markers = SK_KEYS.map((key) => (key.startsWith("sk-proj-") ? "sk-proj-***" : "sk-***"));
  expect(SK_KEYS.map((key) => scrub(profile, key))).toEqual(markers);
  for (const name of ["sk-learn-model", "sk-learn-model-evaluation-pipeline-v2"])
    expect(scrub(profile, name)).toBe(name);
});

test.each([
  ["sk-key: {replace: '[any]'}", "[any] [any]"],
  ["anthropic-key: {replace: '[one]'}", "[one] sk-***"],
  ["sk-key: {replace: '[any]'}, anthropic-key: {replace: '[one]'}", "[one] [any]"],
])("the action in {%s} takes effect", async (actions, wanted) => {
  const { profile } = await load(profileWith("use: [secrets]", `actions: {${actions}}`));
  expect(scrub(profile, expandSamples("sk-ant-api03-{{A93}} sk-{{H32}}"))).toBe(wanted);
});
