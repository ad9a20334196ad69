import { spawnSync } from "node:child_process";
import { mkdirSync, openSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { PATIENCE, PLACES, scratch, serve, settled } from "./stock-client.js";

const SUCCESSES = 'scrubd_policy_reloads_total{result="success"}';
const rule = (marker) => ({ id: "host", pattern: String.raw`\w+\.lan\.example`, replace: `[${marker}]` });
const policyOf = (marker) => JSON.stringify({ profiles: { default: { use: [], rules: [rule(marker)] } } });
const hides = (client, marker) => expect.poll(() => client.sanitize("db.lan.example"), PATIENCE).toBe(`[${marker}]`);

async function serveWith(marker, args = []) {
  const path = join(scratch(), "policy.yaml");
  writeFileSync(path, policyOf(marker));
  return { path, ...(await serve(["--policy", path, ...args])) };
}

test.runIf(process.platform === "linux")("a policy is read from a descriptor, as a shell's <(…) gives it", () => {
  const path = join(scratch(), "policy.yaml");
  writeFileSync(path, "profile: {}\n");
  const errorWith = (policy) =>
    spawnSync(process.execPath, ["dist/cli/main.js", "serve", "--policy", policy], {
      stdio: ["ignore", "ignore", "pipe", openSync(path)],
    }).stderr.toString();
  expect(errorWith("/dev/fd/3")).toContain('unknown key "profile"');
  expect(errorWith("/dev/fd/77")).toBe("scrubd: cannot read /dev/fd/77: no such file or directory\n");
});

test("an edit is picked up, and shows in the hash", async () => {
  const { path, daemon, client } = await serveWith("one");
  const before = await client.call("ListProfiles", {});
  writeFileSync(path, policyOf("two"));
  await hides(client, "two");
  const { policyHash } = await client.call("ListProfiles", {});
  expect(policyHash).not.toBe(before.policyHash);
  expect((await daemon.metrics()).match(/^scrubd_policy_info.*/gm)).toEqual([
    `scrubd_policy_info{hash="${policyHash}"} 1`,
  ]);
});

test("every swap of a ConfigMap's link is picked up", async () => {
  const folder = scratch();
  const publish = (version) => {
    mkdirSync(join(folder, `..${version}`));
    writeFileSync(join(folder, `..${version}`, "policy.yaml"), policyOf(version));
    symlinkSync(`..${version}`, join(folder, "..data_tmp"));
    renameSync(join(folder, "..data_tmp"), join(folder, "..data"));
    rmSync(join(folder, `..${version - 1}`), { recursive: true, force: true });
  };
  publish(0);
  symlinkSync("..data/policy.yaml", join(folder, "policy.yaml"));
  const { client } = await serve(["--policy", join(folder, "policy.yaml")]);
  for (const version of [1, 2, 3]) {
    publish(version);
    await hides(client, version);
  }
});

test("a bad policy leaves the last good one, until the pack it lacks appears", async () => {
  const { path, daemon, client } = await serveWith("one");
  writeFileSync(path, JSON.stringify({ profiles: { default: { use: ["./team.yaml"] } } }));
  await settled(daemon, "scrubd_policy_last_reload_successful", 0);
  expect(await daemon.metric('scrubd_policy_reloads_total{result="failure"}')).toBe(1);
  await expect.poll(() => daemon.logs.at(-1), PATIENCE).toMatch(/"level":"error".*team\.yaml/);
  await hides(client, "one");

  writeFileSync(join(path, "../team.yaml"), JSON.stringify({ rules: [rule("team")] }));
  await hides(client, "team");
  expect(await daemon.metric("scrubd_policy_last_reload_successful")).toBe(1);
});

test.each(Object.entries(PLACES))("%s, reloads fail no call and open streams keep their policy", async (_, args) => {
  const { path, daemon, client } = await serveWith(0, [...args, "--workers", "2"]);
  const stream = client.open();
  await stream.write({ text: "db.lan" });
  await settled(daemon, "scrubd_held_bytes", 6);

  let loading = true;
  const seen = new Set();
  const callers = Array.from({ length: 4 }, async () => {
    while (loading) seen.add(await client.sanitize("db.lan.example"));
  });
  for (const version of [1, 2, 3, 4]) {
    writeFileSync(path, policyOf(version));
    await expect.poll(() => seen.has(`[${version}]`), PATIENCE).toBe(true);
  }
  loading = false;
  await Promise.all(callers);
  expect([...seen].sort()).toEqual(["[0]", "[1]", "[2]", "[3]", "[4]"]);
  await stream.write({ text: ".example" });
  expect(await stream.end()).toBe("[0]");
});

test("SIGHUP reloads", async () => {
  const { daemon } = await serveWith("one");
  daemon.signal("SIGHUP");
  await settled(daemon, SUCCESSES, 1);
});
