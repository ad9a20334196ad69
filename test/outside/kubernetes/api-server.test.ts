import { execFileSync, spawnSync } from "node:child_process";
import { generateKeyPairSync, randomUUID } from "node:crypto";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { makeCertificates } from "../../support/certificates.js";
import { expectOnlyHidden } from "../../support/hidden.js";
import { LAYOUTS, scrubdIn, templateOf } from "./manifests.js";
import { freePort, startProgram } from "./programs.js";

const folder = mkdtempSync(join(tmpdir(), "scrubd-apiserver-"));
const programs = [];

function write(name: string, text: string) {
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}

const OWN_FLAGS = [`--kubeconfig=${join(folder, "kubeconfig")}`, `--cache-dir=${folder}`];

function kubectl(args: string[], input?: string) {
  const { status, stderr } = spawnSync("kubectl", [...OWN_FLAGS, ...args], { input, encoding: "utf8" });
  return { status, stderr };
}

const ACCEPTED = { status: 0, stderr: "" };

function create(namespace: string, ...items: object[]) {
  const args = ["create", `--namespace=${namespace}`, "--validate=strict", "--warnings-as-errors", "--filename=-"];
  return kubectl(args, JSON.stringify({ apiVersion: "v1", kind: "List", items }));
}

function createRestrictedNamespace(name: string) {
  const labels = {
    "pod-security.kubernetes.io/enforce": "restricted",
    "pod-security.kubernetes.io/warn": "restricted",
  };
  const namespace = { apiVersion: "v1", kind: "Namespace", metadata: { name, labels } };
  // No controller runs here to make the account.
  const account = { apiVersion: "v1", kind: "ServiceAccount", metadata: { name: "default" } };
  expect(create(name, namespace, account)).toEqual(ACCEPTED);
}

/** Pod Security is enforced on pods only, and no controller runs here to make them. */
const podOf = ({ metadata, spec }) => ({ apiVersion: "v1", kind: "Pod", metadata: { ...metadata, name: "pod" }, spec });

beforeAll(async () => {
  const [etcd, peer] = [`http://127.0.0.1:${await freePort()}`, `http://127.0.0.1:${await freePort()}`];
  const [port, token] = [await freePort(), randomUUID()];
  const { ca, server } = makeCertificates();
  const { privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
  const accountKey = write("account.key", privateKey.export({ type: "sec1", format: "pem" }) as string);
  const cluster = { server: `https://127.0.0.1:${port}`, "certificate-authority": write("ca.crt", ca) };
  write(
    "kubeconfig",
    JSON.stringify({
      clusters: [{ name: "test", cluster }],
      users: [{ name: "test", user: { token } }],
      contexts: [{ name: "test", context: { cluster: "test", user: "test" } }],
      "current-context": "test",
    }),
  );
  programs.push(
    await startProgram("etcd", {
      "data-dir": join(folder, "etcd"),
      "listen-client-urls": etcd,
      "advertise-client-urls": etcd,
      "listen-peer-urls": peer,
    }),
  );
  const apiServer = await startProgram("kube-apiserver", {
    "etcd-servers": etcd,
    "bind-address": "127.0.0.1",
    "advertise-address": "127.0.0.1",
    "secure-port": port,
    "endpoint-reconciler-type": "none",
    "tls-cert-file": write("tls.crt", server.cert),
    "tls-private-key-file": write("tls.key", server.key),
    "token-auth-file": write("tokens.csv", `${token},test,test,system:masters\n`),
    "service-account-issuer": cluster.server,
    "service-account-key-file": accountKey,
    "service-account-signing-key-file": accountKey,
    "service-cluster-ip-range": "10.0.0.0/24",
  });
  programs.push(apiServer);
  const isReady = () => expect(kubectl(["get", "--raw=/readyz"]), apiServer.log()).toEqual(ACCEPTED);
  await vi.waitFor(isReady, { timeout: 55_000, interval: 500 });
});

afterAll(async () => {
  await Promise.all(programs.map((program) => program.stop()));
  rmSync(folder, { recursive: true });
});

test.each(Object.entries(LAYOUTS))("a restricted namespace accepts %s and its pod, with no warning", (name, layout) => {
  const objects = layout();
  createRestrictedNamespace(name);
  expect(create(name, ...objects, podOf(templateOf(objects)))).toEqual(ACCEPTED);
});

describe("the same check refuses", () => {
  beforeAll(() => createRestrictedNamespace("refusing"));

  test.each([
    ["a sidecar that keeps its capabilities", { securityContext: { runAsNonRoot: true } }, /violates PodSecurity/],
    ["a misspelt field", { readynessProbe: {} }, /unknown field/],
    ["probes on a plain init container", { restartPolicy: undefined }, /may not be set for init containers/],
  ])("%s", (_, change, cause) => {
    const template = templateOf(LAYOUTS.sidecar());
    Object.assign(scrubdIn(template), change);
    expect(create("refusing", podOf(template))).toEqual({ status: 1, stderr: expect.stringMatching(cause) });
  });
});

describe("in what kubectl prints, a Secret's values go and a ConfigMap's stay", () => {
  const values = { host: "db.shop.example", "app.conf": "listen 8080\nworkers 4\n", word: "plumtree" };
  const data = Object.fromEntries(Object.entries(values).map(([key, value]) => [key, btoa(value)]));

  beforeAll(() => {
    createRestrictedNamespace("printing");
    const items = [
      { apiVersion: "v1", kind: "ConfigMap", metadata: { name: "before" }, data: { mode: btoa("fast mode") } },
      { apiVersion: "v1", kind: "Secret", metadata: { name: "db", labels: { app: "shop" } }, data },
    ];
    // `apply` repeats each object in an annotation.
    const list = JSON.stringify({ apiVersion: "v1", kind: "List", items });
    expect(kubectl(["apply", "--namespace=printing", "--filename=-"], list)).toEqual(ACCEPTED);
  });

  test.each([
    ["secret/db", "yaml", "text"],
    ["secret/db", "json", "text"],
    ["secret/db", "json", "json"],
    ["configmaps,secrets", "yaml", "text"],
    ["configmaps,secrets", "json", "text"],
    ["configmaps,secrets", "json", "json"],
  ])("%s as %s, read as %s", async (objects, output, format) => {
    const args = [...OWN_FLAGS, "get", objects, "--namespace=printing", "--show-managed-fields", `--output=${output}`];
    await expectOnlyHidden(format, execFileSync("kubectl", args, { encoding: "utf8" }), Object.values(data));
  });
});
