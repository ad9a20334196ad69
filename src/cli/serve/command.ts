import { type Command, Option } from "commander";
import { DEFAULT_LIMITS } from "../../limits.js";
import { leastBudget } from "../../service/budget.js";
import type { Settings } from "./daemon.js";
import { address, count, fileMode, namedUpstreams, oneOf, seconds, size, upstreamUrl, yesOrNo } from "./values.js";

type Flag = [usage: string, help: string, parse?: (text: string) => unknown, byDefault?: string | number];

const { maxMessageBytes, maxJsonDepth, maxKnownValues, maxUndecidedBytes } = DEFAULT_LIMITS;

// biome-ignore format: a table reads best with one flag a line
const FLAGS: Record<string, Flag[]> = {
  "Options:": [
    ["--grpc <addr>", "where to serve gRPC: HOST:PORT or unix:PATH", address, "127.0.0.1:50051"],
    ["--api <addr>", "where to serve the HTTP API (default: nowhere)", address],
    ["--http <addr>", "where to serve /metrics, /healthz and /readyz", address, "127.0.0.1:9464"],
    ["--policy <file>", "policy file, reloaded when it changes and on SIGHUP"],
    ["--placeholder-key-file <file>", "key for placeholders; or set SCRUBD_PLACEHOLDER_KEY (default: random)"],
    ["--workers <n>", "worker threads (default: the CPU quota less one; at most 4 with no quota)", count(1, 256)],
    ["--inline-bytes <size>", "smaller jobs run on the gRPC thread; 0 sends all to the pool", size(0), "16KiB"],
    ["--log-level <level>", "debug, info, warn or error", oneOf(["debug", "info", "warn", "error"]), "info"],
  ],
  "Model proxy:": [
    ["--upstream <name=url>", "serve this model API under /NAME/ on --api; repeatable", namedUpstreams],
    ["--upstream-profile <name>", "the profile for its requests and replies", String, "secrets"],
    ["--upstream-replies <what>", "restore placeholders in replies, or sanitize replies", oneOf(["restore", "sanitize"]), "restore"],
    ["--upstream-ca <file>", "trust these CAs for upstreams, in place of Node's"],
    ["--upstream-max-bytes <size>", "largest request, whole reply or event", size(1024, 2 ** 28), "64MiB"],
    ["--upstream-memory-bytes <size>", "for remembered values; a caller gets an eighth at most", size(2 ** 16), "32MiB"],
    ["--upstream-memory-seconds <s>", "forget a value this long after it was last seen", seconds(1), 86_400],
  ],
  "Access:": [
    ["--socket-mode <octal>", "permissions of a unix socket", fileMode, "660"],
    ["--tls-cert <file>", "PEM certificate chain, reloaded when it changes"],
    ["--tls-key <file>", "its PEM private key"],
    ["--tls-client-ca <file>", "require client certificates that these CAs signed"],
    ["--allow-plaintext [bool]", "serve --grpc and --api without TLS beyond loopback", yesOrNo, "false"],
  ],
  "Telemetry:": [
    ["--otlp-upstream <url>", "relay OTLP, sanitized, to this receiver (default: no relay)", upstreamUrl],
    ["--otlp-protocol <name>", "how to reach it: http or grpc", oneOf(["http", "grpc"]), "http"],
    ["--otlp-profile <name>", "the profile for telemetry", String, "secrets"],
    ["--otlp-ca <file>", "trust these CAs for the receiver, and no others"],
    ["--otlp-timeout-seconds <s>", "wait this long for its answer", seconds(0.1), 30],
  ],
  "Limits:": [
    ["--max-message-bytes <size>", "largest request message", size(1024), `${maxMessageBytes / 2 ** 20}MiB`],
    ["--max-buffered-bytes <size>", "budget for requests and replies in flight", size(1, 2 ** 40), "32MiB"],
    ["--max-streams <n>", "open streams, and as many unary calls", count(1), 10_000],
    ["--max-connections <n>", "open connections, for each of --grpc and --api", count(1), 1000],
    ["--max-items <n>", "items of a batch, or sections of a prompt", count(1), 100_000],
    ["--max-json-depth <n>", "nesting of JSON", count(1), maxJsonDepth],
    ["--max-known-values <n>", "known values of one call or stream", count(0), maxKnownValues],
    ["--max-undecided-bytes <size>", "a longer undecided match is hidden", size(1024), `${maxUndecidedBytes / 1024}KiB`],
  ],
  "Timers:": [
    ["--keepalive-seconds <s>", "ping peers this often, and wait as long for the answer", seconds(0.1), 30],
    ["--max-connection-age-seconds <s>", "ask clients to reconnect after this long; 0 is never", seconds(0), 0],
    ["--stream-idle-seconds <s>", "end a stream that sends nothing for this long; 0 is never", seconds(0), 0],
    ["--worker-timeout-seconds <s>", "refuse a slow job before this, and replace a worker that hangs", seconds(1), 30],
    ["--shutdown-delay-seconds <s>", "on SIGTERM, keep accepting calls this long", seconds(0), 0],
    ["--shutdown-grace-seconds <s>", "then let open calls run this long", seconds(0), 20],
  ],
};

const EXAMPLES = `
Examples:
  scrubd serve
  scrubd serve --api 127.0.0.1:50080
  scrubd serve --api 127.0.0.1:50080 --upstream openai=https://api.openai.com
  scrubd serve --grpc unix:/run/scrubd/grpc.sock --policy policy.yaml
  scrubd serve --grpc 0.0.0.0:50051 --tls-cert tls.crt --tls-key tls.key`;

function optionOf([usage, help, parse, byDefault]: Flag): Option {
  const option = new Option(usage, help);
  option.env(`SCRUBD_${option.name().toUpperCase().replaceAll("-", "_")}`);
  if (parse === undefined) return option;
  if (byDefault !== undefined) option.default(parse(String(byDefault)), String(byDefault));
  return option.argParser(parse);
}

export function addServeCommand(program: Command): void {
  const command = program.command("serve").description("run the daemon").addHelpText("after", EXAMPLES);
  for (const [group, flags] of Object.entries(FLAGS)) {
    for (const flag of flags) command.addOption(optionOf(flag).helpGroup(group));
  }
  command.action(async (settings: Settings) => {
    if (settings.upstream === undefined) command.setOptionValue("upstreamMaxBytes", 0);
    // The default budget grows to admit the largest request to a model.
    if (command.getOptionValueSource("maxBufferedBytes") === "default")
      command.setOptionValue(
        "maxBufferedBytes",
        Math.max(settings.maxBufferedBytes, leastBudget(settings.upstreamMaxBytes)),
      );
    const { serve } = await import("./run.js");
    // Threads and listeners are still there, also after a failed start. This runs once the error has been printed.
    await serve(settings).finally(() => setImmediate(() => process.exit()));
  });
}
