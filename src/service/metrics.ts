import { performance } from "node:perf_hooks";
import { collectDefaultMetrics, type Metric, Registry } from "prom-client";
import { REPORT_ONLY } from "../formats/trial.js";
import type { Reloading } from "./reloading.js";
import type { Service } from "./service.js";
import { BUCKET_SECONDS, type Histogram, type MethodTally } from "./tally.js";

type Certificate = Pick<Reloading<{ readonly expirySeconds: number }>, "current" | "reloads">;
type Labels = Record<string, string | number>;
interface Sample {
  readonly value: number;
  readonly labels?: Labels;
  readonly metricName?: string;
}
type Define = (name: string, help: string, read: () => number | Sample[]) => void;
type Definers = Record<"counter" | "gauge" | "histogram", Define>;

/** Gauges that prom-client names like counters, which promtool rejects. */
const MISNAMED = ["nodejs_active_handles_total", "nodejs_active_requests_total", "nodejs_active_resources_total"];

function byLabel(label: string, counts: Iterable<[string, number]>, labels: Labels = {}): Sample[] {
  return [...counts].map(([key, value]) => ({ value, labels: { ...labels, [label]: key } }));
}

function histogramSamples(name: string, { counts, sum }: Histogram, labels: Labels = {}): Sample[] {
  let count = 0;
  const buckets = [...BUCKET_SECONDS, "+Inf"].map((le, bucket) => {
    count += counts[bucket];
    return { metricName: `${name}_bucket`, value: count, labels: { ...labels, le } };
  });
  return [
    ...buckets,
    { metricName: `${name}_sum`, value: sum, labels },
    { metricName: `${name}_count`, value: count, labels },
  ];
}

function defineCallMetrics({ counter, gauge, histogram }: Definers, service: Service): void {
  const { tally } = service;
  const eachMethod = (read: (method: MethodTally, labels: Labels) => Sample[]) => (): Sample[] =>
    [...tally.methods].flatMap(([method, counts]) => read(counts, { method }));

  counter(
    "scrubd_requests_total",
    "Calls and streams that have ended, by status.",
    eachMethod(({ calls }, labels) => byLabel("code", Object.entries(calls), labels)),
  );
  histogram(
    "scrubd_request_duration_seconds",
    "Time from a call's headers to its reply, or for one step of a stream.",
    eachMethod(({ duration }, labels) => histogramSamples("scrubd_request_duration_seconds", duration, labels)),
  );
  counter(
    "scrubd_received_bytes_total",
    "Bytes of request messages.",
    eachMethod(({ receivedBytes }, labels) => [{ value: receivedBytes, labels }]),
  );
  counter(
    "scrubd_sent_bytes_total",
    "Bytes of reply messages.",
    eachMethod(({ sentBytes }, labels) => [{ value: sentBytes, labels }]),
  );
  const matches = (reportOnly: boolean) => (): Sample[] =>
    [...tally.matches].flatMap(([profile, counts]) =>
      [...counts]
        .filter(([key]) => key.endsWith(REPORT_ONLY) === reportOnly)
        .map(([key, value]) => ({ value, labels: { profile, rule: key.replace(REPORT_ONLY, "") } })),
    );
  counter("scrubd_matches_total", "Matches that were hidden, by profile and rule.", matches(false));
  counter("scrubd_report_only_matches_total", "Matches that were only reported, by profile and rule.", matches(true));
  gauge("scrubd_open_streams", "Open streams.", () => service.openStreams);
  gauge("scrubd_held_bytes", "Bytes that open streams hold back undecided.", () => tally.heldBytes);
  gauge("scrubd_open_connections", "Open connections of callers.", () => tally.openConnections);
  counter(
    "scrubd_refused_connections_total",
    "Connections closed for being over the limit.",
    () => tally.refusedConnections,
  );
  counter("scrubd_unrouted_requests_total", "HTTP requests that came from a web page, or had an unknown path.", () =>
    byLabel("reason", Object.entries(tally.unrouted)),
  );
}

function defineLoadMetrics({ counter, gauge, histogram }: Definers, { tally, budget, pool }: Service): void {
  const { stats } = pool;
  gauge("scrubd_buffered_bytes", "Bytes of admitted requests and unsent replies.", () => budget.usedBytes);
  gauge("scrubd_buffered_limit_bytes", "The admission budget.", () => budget.limitBytes);
  gauge("scrubd_kept_bytes", "Memory that open streams keep between messages.", () => budget.keptBytes);
  gauge("scrubd_admission_waiting_calls", "Calls waiting for room in the budget.", () => budget.waiting);
  histogram("scrubd_queue_wait_seconds", "Time that a job waited for a worker.", () =>
    histogramSamples("scrubd_queue_wait_seconds", tally.queueWait),
  );
  gauge("scrubd_pool_workers", "Worker threads.", () => pool.settings.workers);
  gauge("scrubd_pool_busy_workers", "Workers that have a task.", () => stats.busyWorkers);
  gauge("scrubd_pool_queued_jobs", "Jobs waiting for a worker.", () => pool.queuedJobs);
  counter("scrubd_pool_busy_seconds_total", "Time that workers have spent on tasks.", () => stats.busySeconds);
  counter("scrubd_pool_tasks_total", "Tasks sent to workers. A task holds one job or more.", () => stats.tasks);
  counter("scrubd_jobs_total", "Unary calls and steps of streams, by where they ran.", () =>
    byLabel("place", Object.entries({ inline: stats.inlineJobs, pool: stats.pooledJobs })),
  );
  counter("scrubd_worker_failures_total", "Workers that were lost and replaced.", () =>
    byLabel("reason", Object.entries(tally.workerFailures)),
  );
  counter(
    "scrubd_grpc_thread_busy_seconds_total",
    "Time that the gRPC thread was not idle.",
    () => performance.eventLoopUtilization().active / 1000,
  );
}

function defineUpstreamMetrics({ counter, gauge, histogram }: Definers, { tally }: Service): void {
  counter("scrubd_upstream_requests_total", "Requests that were passed on, by what came of them.", () =>
    [...tally.upstreams].flatMap(([upstream, { requests }]) =>
      byLabel("outcome", Object.entries(requests), { upstream }),
    ),
  );
  histogram("scrubd_upstream_duration_seconds", "Time that an upstream took to answer.", () =>
    [...tally.upstreams].flatMap(([upstream, { duration }]) =>
      histogramSamples("scrubd_upstream_duration_seconds", duration, { upstream }),
    ),
  );
  gauge(
    "scrubd_remembered_bytes",
    "Memory for the values that the model proxy remembers.",
    () => tally.remembered.bytes,
  );
  counter(
    "scrubd_forgotten_values_total",
    "Values that the model proxy has forgotten, by the bound that was met.",
    () => byLabel("reason", Object.entries(tally.remembered.forgotten)),
  );
}

function defineStateMetrics({ counter, gauge }: Definers, service: Service, tls?: Certificate): void {
  const {
    log,
    policies: { source: policy },
  } = service;
  counter("scrubd_lost_log_lines_total", "Log lines that could not be written.", () => log.lostLines);
  gauge("scrubd_ready", "1 while /readyz says yes.", () => Number(service.ready));
  gauge("scrubd_policy_info", "The hash of the policy in force.", () =>
    byLabel("hash", [[policy.current.policy.hash, 1]]),
  );
  counter("scrubd_policy_reloads_total", "Reloads of the policy.", () =>
    byLabel("result", Object.entries(policy.reloads)),
  );
  gauge("scrubd_policy_last_reload_successful", "0 while the policy on disk does not load.", () =>
    Number(policy.upToDate),
  );
  if (tls === undefined) return;
  counter("scrubd_tls_reloads_total", "Reloads of the TLS files.", () =>
    byLabel("result", Object.entries(tls.reloads)),
  );
  gauge(
    "scrubd_tls_certificate_expiry_timestamp_seconds",
    "When the certificate in use expires.",
    () => tls.current.expirySeconds,
  );
}

export function createRegistry(service: Service, tls?: Certificate): Registry {
  const registry = new Registry();
  const definer =
    (type: string): Define =>
    (name, help, read) => {
      const get = (): object => {
        const reading = read();
        return { name, help, type, values: typeof reading === "number" ? [{ value: reading }] : reading };
      };
      // The registry asks no more of a metric than its name and its samples.
      registry.registerMetric({ name, get } as unknown as Metric);
    };
  const definers = { counter: definer("counter"), gauge: definer("gauge"), histogram: definer("histogram") };
  for (const define of [defineCallMetrics, defineLoadMetrics, defineUpstreamMetrics]) define(definers, service);
  defineStateMetrics(definers, service, tls);
  collectDefaultMetrics({ register: registry, eventLoopMonitoringPrecision: 100 });
  for (const name of MISNAMED) registry.removeSingleMetric(name);
  return registry;
}
