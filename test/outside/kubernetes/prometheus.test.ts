import { spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, onTestFinished, test, vi } from "vitest";
import { parse, stringify } from "yaml";
import { createClient } from "../../../dist/client/index.js";
import { expandSamples } from "../../../dist/policy/samples.js";
import { makeCertificates } from "../../support/certificates.js";
import { startReceiver } from "../../support/otlp-receiver.js";
import { build, K8S, LAYOUTS, ofKind, scrubdIn, templateOf, withRelay } from "./manifests.js";
import { exportLog, startPod } from "./pod.js";
import { freePort, startProgram } from "./programs.js";

const monitoring = build(join(K8S, "monitoring"));
const monitor = ofKind(monitoring, "PodMonitor").spec;
const [endpoint] = monitor.podMetricsEndpoints;
const ruleFile = ofKind(monitoring, "PrometheusRule").spec;
const alerts = ruleFile.groups.flatMap(({ rules }) => rules);
const dashboard = JSON.parse(ofKind(monitoring, "ConfigMap").data["scrubd.json"]);

const folder = mkdtempSync(join(tmpdir(), "scrubd-prometheus-"));
writeFileSync(join(folder, "rules.yaml"), stringify(ruleFile));
afterAll(() => rmSync(folder, { recursive: true }));

function expectPromtoolToPass(args: string[], input?: string) {
  const { status, stdout, stderr } = spawnSync("promtool", args, { cwd: folder, input, encoding: "utf8" });
  expect(status, stdout + stderr).toBe(0);
}

/** Scrapes the targets as the PodMonitor asks, with the labels that the operator would add. Returns a query function. */
async function startPrometheus(...targets: string[]) {
  const relabel_configs = endpoint.relabelings.map(({ targetLabel, ...rest }) => ({
    target_label: targetLabel,
    ...rest,
  }));
  const static_configs = targets.map((target, at) => ({
    targets: [target],
    labels: { namespace: "shop", pod: `app-${at}` },
  }));
  const scrape = {
    job_name: "podMonitor/monitoring/scrubd/0",
    metrics_path: endpoint.path,
    relabel_configs,
    static_configs,
  };
  const config = { global: { scrape_interval: "1s" }, rule_files: ["rules.yaml"], scrape_configs: [scrape] };
  writeFileSync(join(folder, "prometheus.yaml"), stringify(config));
  const address = `127.0.0.1:${await freePort()}`;
  const prometheus = await startProgram("prometheus", {
    "config.file": join(folder, "prometheus.yaml"),
    "storage.tsdb.path": join(folder, "data"),
    "web.listen-address": address,
  });
  onTestFinished(() => prometheus.stop());
  return async (query: string) => {
    const reply = await (await fetch(`http://${address}/api/v1/query?${new URLSearchParams({ query })}`)).json();
    expect(reply, query).toMatchObject({ status: "success" });
    return reply.data.result;
  };
}

const interpolate = (query: string) => query.replaceAll("$__rate_interval", "1m").replace(/\$namespace|\$pod/g, ".*");

test.each(Object.entries(LAYOUTS))("the PodMonitor finds the metrics port of %s", (_, layout) => {
  const template = templateOf(layout());
  expect(template.metadata.labels).toMatchObject(monitor.selector.matchLabels);
  expect(scrubdIn(template).ports).toContainEqual(expect.objectContaining({ name: endpoint.port }));
});

test("promtool passes the rules, and each has a test in which it fires", () => {
  const tests = join(import.meta.dirname, "alerts.test.yaml");
  cpSync(tests, join(folder, "tests.yaml"));
  expectPromtoolToPass(["check", "rules", "--lint-fatal", "rules.yaml"]);
  expectPromtoolToPass(["test", "rules", "tests.yaml"]);
  const fired = parse(readFileSync(tests, "utf8"))
    .tests.flatMap(({ promql_expr_test }) => promql_expr_test)
    .flatMap(({ exp_samples }) => exp_samples.map(({ labels }) => labels.match(/alertname="(\w+)"/)[1]));
  expect(new Set(fired)).toEqual(new Set(alerts.map(({ alert }) => alert)));
});

test("every query of the dashboard and the alerts has data from a real daemon", async () => {
  const { ca, server } = makeCertificates();
  const receiver = await startReceiver("http");
  onTestFinished(receiver.stop);
  const { daemon: relay } = await startPod(withRelay(receiver.url));
  const { daemon } = await startPod(LAYOUTS.service(), {
    "scrubd-tls": { "tls.crt": server.cert, "tls.key": server.key },
  });
  const query = await startPrometheus(daemon.http, relay.http);
  const client = createClient({ address: daemon.grpc, tls: { ca, serverName: "localhost" } });
  onTestFinished(() => client.close());

  const loadUntilScraped = async () => {
    await client.sanitize(expandSamples("ghp_{{A36}}").padEnd(100_000));
    await exportLog(relay, expandSamples("ghp_{{A36}}"));
    expect(await query("count by (pod) (count_over_time(scrubd_matches_total[1m]) >= 3)")).toHaveLength(2);
  };
  await vi.waitFor(loadUntilScraped, { timeout: 40_000, interval: 200 });
  for (const each of [daemon, relay]) expectPromtoolToPass(["check", "metrics"], await each.metrics());

  const panels = dashboard.panels.flatMap(({ targets }) => targets.map(({ expr }) => interpolate(expr)));
  // With `bool`, a comparison gives a sample whether or not the alert would fire.
  const conditions = alerts.map(({ expr }) => expr.replace(/ ([<>]=?|==) /, " $1 bool "));
  const variables = dashboard.templating.list
    .filter(({ type }) => type === "query")
    .map((variable) => interpolate(variable.query).replace(/^label_values\((.*)}, (\w+)\)$/, '$1, $2!=""}'));
  for (const expression of [...panels, ...conditions, ...variables]) {
    const values = (await query(expression)).map(({ value }) => Number(value[1]));
    expect(values.some(Number.isFinite), expression).toBe(true);
  }
  expect(await query('scrubd_no_such_metric{job="scrubd"}')).toEqual([]);
});
