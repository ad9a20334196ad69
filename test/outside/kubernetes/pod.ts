// Stands in for the kubelet: runs the scrubd container of some manifests as a process, with its volumes in a folder.
import { mkdirSync, mkdtempSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { startDaemon } from "../../support/daemon.js";
import { scrubdIn, templateOf } from "./manifests.js";

type Files = Record<string, string>;

const dataOf = (objects, { name }): Files =>
  objects.find(({ kind, metadata }) => kind === "ConfigMap" && metadata.name === name).data;

function filesOf(volume, objects, secrets: Record<string, Files>): Files {
  if (volume.configMap) return dataOf(objects, volume.configMap);
  const { secretName, items } = volume.secret;
  const secret = secrets[secretName];
  return items ? Object.fromEntries(items.map(({ key, path }) => [path, secret[key]])) : secret;
}

/** Writes a new version of the files, and swaps the `..data` link to it. */
function swapData(mount: string, files: Files) {
  const version = mkdtempSync(join(mount, "..version-"));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(version, name), text);
  symlinkSync(version, join(mount, "..data_tmp"));
  renameSync(join(mount, "..data_tmp"), join(mount, "..data"));
}

/** Only what a container would isolate differs from the manifests: paths gain a root, and ports are free ones on loopback. */
export async function startPod(objects, secrets: Record<string, Files> = {}) {
  const root = mkdtempSync(join(tmpdir(), "scrubd-pod-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const template = templateOf(objects);
  const container = scrubdIn(template);
  const mountPaths = new RegExp(container.volumeMounts.map(({ mountPath }) => mountPath).join("|"), "g");
  const rooted = (text: string) => text.replace(mountPaths, (path) => root + path);

  for (const { name, mountPath } of container.volumeMounts) {
    const volume = template.spec.volumes.find((each) => each.name === name);
    mkdirSync(root + mountPath, { recursive: true });
    if (volume.emptyDir) continue;
    const files = Object.entries(filesOf(volume, objects, secrets));
    swapData(root + mountPath, Object.fromEntries(files.map(([file, text]) => [file, rooted(text)])));
    for (const [file] of files) symlinkSync(join("..data", file), join(root + mountPath, file));
  }

  const env = container.env.map(({ name, value }) => [name, rooted(value).replace(/^[\d.]+:\d+$/, "127.0.0.1:0")]);
  for (const { configMapRef } of container.envFrom ?? []) env.unshift(...Object.entries(dataOf(objects, configMapRef)));
  const [command, ...args] = container.args;
  expect(command).toBe("serve");
  const daemon = await startDaemon(args, { env: Object.fromEntries(env) });
  onTestFinished(async () => void (await daemon.stop()));
  const update = (volume: string, files: Files) =>
    swapData(root + container.volumeMounts.find(({ name }) => name === volume).mountPath, files);
  return { daemon, update };
}

/** As the app's exporter would. Gives the status. */
export async function exportLog({ api }, stringValue: string) {
  const body = JSON.stringify({ resourceLogs: [{ scopeLogs: [{ logRecords: [{ body: { stringValue } }] }] }] });
  return (
    await fetch(`http://${api}/v1/logs`, { method: "POST", headers: { "content-type": "application/json" }, body })
  ).status;
}
