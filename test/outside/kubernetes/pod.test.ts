import { execFileSync } from "node:child_process";
import { expect, onTestFinished, test } from "vitest";
import { createClient } from "../../../dist/client/index.js";
import { expandSamples } from "../../../dist/policy/samples.js";
import { makeCertificates } from "../../support/certificates.js";
import { startReceiver } from "../../support/otlp-receiver.js";
import { buildOverlay, LAYOUTS, ofKind, scrubdIn, templateOf, withRelay } from "./manifests.js";
import { exportLog, startPod } from "./pod.js";

const { ca, server } = makeCertificates();
const SECRETS = {
  "scrubd-tls": { "tls.crt": server.cert, "tls.key": server.key },
  "app-credentials": { "db-password": "plum-Otter-7391\n", "api-token": "heron-44-kelp", "db-user": "billing" },
};

function clientOf(daemon, tls = false) {
  const client = createClient(
    tls ? { address: daemon.grpc, tls: { ca, serverName: "localhost" } } : { address: daemon.grpc },
  );
  onTestFinished(() => client.close());
  return client;
}

const envOf = (container) => Object.fromEntries(container.env.map(({ name, value }) => [name, value]));
const portOf = (container, name: string) => container.ports.find((port) => port.name === name).containerPort;

test.each(Object.entries(LAYOUTS))(
  "%s starts, answers its probes and calls, and stops in time",
  async (name, layout) => {
    const objects = layout();
    const { daemon } = await startPod(objects, SECRETS);
    const container = scrubdIn(templateOf(objects));
    const env = envOf(container);

    for (const { httpGet } of [container.startupProbe, container.readinessProbe, container.livenessProbe]) {
      expect(env.SCRUBD_HTTP).toBe(`0.0.0.0:${portOf(container, httpGet.port)}`);
      expect((await fetch(`http://${daemon.http}${httpGet.path}`)).status).toBe(200);
    }
    expect(await clientOf(daemon, name === "service").sanitize(expandSamples("a ghp_{{A36}}"))).toBe("a ghp_***");
    expect(daemon.grpc.startsWith("unix:")).toBe(name === "sidecar-socket");

    const shutdown = Number(env.SCRUBD_SHUTDOWN_DELAY_SECONDS ?? 0) + Number(env.SCRUBD_SHUTDOWN_GRACE_SECONDS);
    expect(shutdown).toBeLessThan(templateOf(objects).spec.terminationGracePeriodSeconds ?? 30);
    daemon.signal("SIGTERM");
    expect(await daemon.exited).toBe(0);
  },
);

test.each(Object.entries(LAYOUTS))("each variable of %s is a flag of serve", (_, layout) => {
  const help = execFileSync(process.execPath, ["dist/cli/main.js", "serve", "--help"], { encoding: "utf8" });
  const variables = help.match(/--[a-z-]+/g).map((flag) => `SCRUBD${flag.toUpperCase().replace(/-+/g, "_")}`);
  expect(variables).toEqual(expect.arrayContaining(Object.keys(envOf(scrubdIn(templateOf(layout()))))));
});

test("the example hides the named keys of its Secret, follows their rotation, and uses its own policy", async () => {
  const { daemon, update } = await startPod(LAYOUTS.example(), SECRETS);
  const client = clientOf(daemon);
  expect(await client.sanitize("billing plum-Otter-7391 heron-44-kelp db.lan.example")).toBe(
    "billing [REDACTED:known-secret] [REDACTED:known-secret] [internal-ref]",
  );
  update("scrubd-known-values", { "db-password": "fern-8812-moss", "api-token": "heron-44-kelp" });
  await expect.poll(() => client.sanitize("fern-8812-moss"), { timeout: 20_000 }).toBe("[REDACTED:known-secret]");
});

test("the telemetry component points the app at the relay, and leaves it OpenTelemetry's metrics port", async () => {
  const receiver = await startReceiver("http");
  onTestFinished(receiver.stop);
  const objects = withRelay(receiver.url);
  const template = templateOf(objects);
  expect(envOf(template.spec.containers[0])).toEqual({
    OTEL_EXPORTER_OTLP_ENDPOINT: `http://${envOf(scrubdIn(template)).SCRUBD_API}`,
    OTEL_EXPORTER_OTLP_PROTOCOL: "http/protobuf",
  });
  expect(JSON.stringify(template)).not.toMatch(/\b9464\b/);

  const { daemon } = await startPod(objects);
  expect(await exportLog(daemon, expandSamples("ghp_{{A36}}"))).toBe(200);
  expect(String(receiver.exports[0].body)).toContain('"ghp_***"');
});

test("a bad policy gets a ConfigMap of its own, and its pod does not start", async () => {
  const configMapGenerator = [{ name: "scrubd-policy", behavior: "replace", files: ["policy.yaml"] }];
  const edited = buildOverlay({ resources: ["k8s/service"], configMapGenerator }, { "policy.yaml": "profils: {}\n" });
  expect(ofKind(edited, "ConfigMap").metadata.name).not.toBe(ofKind(LAYOUTS.service(), "ConfigMap").metadata.name);
  await expect(startPod(edited, SECRETS)).rejects.toThrow(/policy\.yaml:1.*profils/);
});

test("the sidecar starts before the app's init containers, and only in labelled Deployments", () => {
  const [labelled] = buildOverlay({ resources: ["deployment.yaml"] });
  labelled.spec.template.spec.initContainers = [{ name: "migrate", image: "app" }];
  const other = { ...labelled, metadata: { name: "other" } };
  const files = { "app.json": JSON.stringify(labelled), "other.json": JSON.stringify(other) };
  const objects = buildOverlay({ resources: Object.keys(files), components: ["k8s/sidecar"] }, files);
  const initContainers = (deployment: string) =>
    templateOf(objects.filter(({ metadata }) => metadata.name === deployment)).spec.initContainers.map(
      ({ name }) => name,
    );
  expect(initContainers("app")).toEqual(["scrubd", "migrate"]);
  expect(initContainers("other")).toEqual(["migrate"]);
});

test("the shared service's objects select its pods and name its ports", () => {
  const objects = LAYOUTS.service();
  const template = templateOf(objects);
  const container = scrubdIn(template);
  const [service, budget, network, autoscaler] = [
    "Service",
    "PodDisruptionBudget",
    "NetworkPolicy",
    "HorizontalPodAutoscaler",
  ].map((kind) => ofKind(objects, kind).spec);
  for (const selector of [service.selector, budget.selector.matchLabels, network.podSelector.matchLabels]) {
    expect(template.metadata.labels).toMatchObject(selector);
  }
  // Clients of a headless Service dial the pod itself, so the two ports must be equal.
  expect(portOf(container, service.ports[0].targetPort)).toBe(service.ports[0].port);
  expect(envOf(container).SCRUBD_GRPC).toBe(`0.0.0.0:${service.ports[0].port}`);
  expect(network.ingress.map(({ ports }) => ports[0].port)).toEqual(container.ports.map(({ name }) => name));
  expect(autoscaler.scaleTargetRef.name).toBe(ofKind(objects, "Deployment").metadata.name);
});
