// A client made from the proto file alone, as a user's would be. It shares no code with the daemon.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { credentials, loadPackageDefinition } from "@grpc/grpc-js";
import { loadSync } from "@grpc/proto-loader";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { expandSamples } from "../../src/policy/samples.js";
import { PROTO_PATH } from "../../src/transport/grpc/schema.js";
import { startDaemon } from "../support/daemon.js";

const { SanitizerService } = loadPackageDefinition(loadSync(PROTO_PATH, { longs: Number })).scrubd.v1;

export const TOKEN = expandSamples("ghp_{{A36}}");
export const PATIENCE = { timeout: 30_000, interval: 20 };
export const PLACES = { "in place": ["--inline-bytes", "4MiB"], "in the pool": ["--inline-bytes", "0"] };

export function connect(address, channelCredentials = credentials.createInsecure(), options = {}) {
  const stub = new SanitizerService(address, channelCredentials, {
    "grpc.use_local_subchannel_pool": 1,
    "grpc.enable_http_proxy": 0,
    ...options,
  });
  const call = (method, request, callOptions = {}) =>
    new Promise((resolve, reject) => {
      stub[method](request, callOptions, (error, reply) => (error ? reject(error) : resolve(reply)));
    });

  function open(callOptions = {}) {
    const duplex = stub.SanitizeStream(callOptions);
    const replies = [];
    duplex.on("data", (reply) => replies.push(reply));
    const done = new Promise((resolve, reject) => duplex.on("end", resolve).on("error", reject));
    done.catch(() => {});
    const bytes = () => Buffer.concat(replies.map(({ text, data }) => Buffer.from(text ?? data)));
    return {
      duplex,
      replies,
      done,
      bytes,
      text: () => bytes().toString(),
      write: (request) => new Promise((resolve) => duplex.write(request, resolve)),
      async end() {
        duplex.end();
        await done;
        return bytes().toString();
      },
    };
  }

  return {
    stub,
    call,
    open,
    sanitize: async (text, requestOptions?) => (await call("Sanitize", { text, options: requestOptions })).text,
    close: () => stub.close(),
  };
}

/** A daemon and a client that last for one test. */
export async function serve(args = [], options = {}) {
  const daemon = await startDaemon(args, options);
  const client = connect(daemon.grpc);
  onTestFinished(async () => {
    client.close();
    await daemon.stop();
  });
  return { daemon, client };
}

/** A daemon and a client that the enclosing suite shares. */
export function serveAll(args = []) {
  const shared = {};
  beforeAll(async () => {
    shared.daemon = await startDaemon(args);
    shared.client = connect(shared.daemon.grpc);
  });
  afterAll(async () => {
    shared.client.close();
    await shared.daemon.stop();
  });
  return shared;
}

/** Waits for a metric to have a value. */
export function settled(daemon, series, value) {
  return expect.poll(() => daemon.metric(series), PATIENCE).toBe(value);
}

/** A folder that lasts for one test. */
export function scratch() {
  const folder = mkdtempSync(join(tmpdir(), "scrubd-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

/** The flags that serve these certificates, and a way to replace their files. */
export function tlsFiles(certificates, mutual) {
  const folder = scratch();
  const [cert, key, ca] = ["tls.crt", "tls.key", "ca.crt"].map((name) => join(folder, name));
  const write = ({ server, ca: authority }) => {
    writeFileSync(cert, server.cert);
    writeFileSync(key, server.key);
    writeFileSync(ca, authority);
  };
  write(certificates);
  return { write, args: ["--tls-cert", cert, "--tls-key", key, ...(mutual ? ["--tls-client-ca", ca] : [])] };
}
