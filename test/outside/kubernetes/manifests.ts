import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseAllDocuments, stringify } from "yaml";

export const K8S = join(import.meta.dirname, "../../../k8s");

export function build(folder: string) {
  const text = execFileSync("kustomize", ["build", folder], { encoding: "utf8" });
  return parseAllDocuments(text).map((document) => document.toJS());
}

/** Builds a user's kustomization that lies beside a copy of k8s/. */
export function buildOverlay(kustomization: object, files: Record<string, string> = {}) {
  const folder = mkdtempSync(join(tmpdir(), "scrubd-overlay-"));
  try {
    cpSync(K8S, join(folder, "k8s"), { recursive: true });
    cpSync(join(K8S, "example/deployment.yaml"), join(folder, "deployment.yaml"));
    for (const [name, text] of Object.entries({ ...files, "kustomization.yaml": stringify(kustomization) })) {
      writeFileSync(join(folder, name), text);
    }
    return build(folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

const withComponents = (...components: string[]) => buildOverlay({ resources: ["deployment.yaml"], components });

export const withRelay = (upstream: string) =>
  buildOverlay({
    resources: ["deployment.yaml"],
    components: ["k8s/sidecar", "k8s/sidecar-otlp"],
    configMapGenerator: [{ name: "scrubd-otlp", literals: [`SCRUBD_OTLP_UPSTREAM=${upstream}`] }],
  });

/** Each way to run scrubd. */
export const LAYOUTS = {
  sidecar: () => withComponents("k8s/sidecar"),
  "sidecar-socket": () => withComponents("k8s/sidecar", "k8s/sidecar-socket"),
  "sidecar-otlp": () => withRelay("http://127.0.0.1:4318"),
  example: () => build(join(K8S, "example")),
  service: () => build(join(K8S, "service")),
};

export const ofKind = (objects, kind: string) => objects.find((object) => object.kind === kind);
export const templateOf = (objects) => ofKind(objects, "Deployment").spec.template;

export function scrubdIn({ spec }) {
  return [...(spec.initContainers ?? []), ...spec.containers].find(({ name }) => name === "scrubd");
}
