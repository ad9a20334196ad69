import { setTimeout as sleep } from "node:timers/promises";
import * as grpc from "@grpc/grpc-js";
import { ScrubdError } from "../errors.js";
import { checkNames, invalid } from "../library/options.js";
import { keepPingingAfterGoaway, onClientSession } from "../transport/grpc/internals.js";
import type { Draft, SanitizeStreamRequest, SanitizeStreamResponse } from "../transport/grpc/messages.js";
import { type MethodDefinition, SERVICE } from "../transport/grpc/schema.js";
import { abortError, onAbort, statusError } from "./errors.js";
import { type ClientOptions, checkTimeout, type Patience, TLS_OPTIONS, type TlsOptions } from "./options.js";

const DEFAULT_ADDRESS = "127.0.0.1:50051";
const DEFAULT_TIMEOUT_MS = 30_000;
const DEFAULT_RETRIES = 6;
const FIRST_RETRY_MS = 50;
const LONGEST_RETRY_MS = 2000;

const CHANNEL_OPTIONS: grpc.ChannelOptions = {
  // Markers can be longer than what they hide, so a reply may pass the limit that its request met.
  "grpc.max_receive_message_length": -1,
  "grpc.service_config": JSON.stringify({ loadBalancingConfig: [{ round_robin: {} }] }),
  "grpc.service_config_disable_resolution": 1,
  // An http_proxy variable meant for downloads must not be handed unsanitized text.
  "grpc.enable_http_proxy": 0,
  // gRPC's own retries would keep a copy of every stream's messages.
  "grpc.enable_retries": 0,
  "grpc.enable_channelz": 0,
  "grpc.use_local_subchannel_pool": 1,
  // The default of a second and more would outlast the retries when a sidecar restarts.
  "grpc.initial_reconnect_backoff_ms": 2 * FIRST_RETRY_MS,
  "grpc.max_reconnect_backoff_ms": LONGEST_RETRY_MS,
  "grpc.keepalive_time_ms": 60_000,
  "grpc-node.flow_control_window": 1024 * 1024,
};

export type StreamCall = grpc.ClientDuplexStream<Draft<SanitizeStreamRequest>, SanitizeStreamResponse>;

/** A channel to the daemon, with deadlines, cancellation and retries. It connects at the first call. */
export class Connection {
  readonly #channel: grpc.Client;
  readonly #address: string;
  readonly #timeoutMs: number;
  readonly #retries: number;
  #closed = false;
  #openCalls = 0;

  constructor({ address = DEFAULT_ADDRESS, tls, timeoutMs, retries }: ClientOptions) {
    this.#address = address;
    this.#timeoutMs = timeoutMs ?? DEFAULT_TIMEOUT_MS;
    this.#retries = retries ?? DEFAULT_RETRIES;
    if (!/^unix:.|^(?!https?:).+:\d{1,5}$/.test(address)) {
      throw invalid("the daemon's address must be HOST:PORT or unix:PATH");
    }
    if (!Number.isInteger(this.#retries)) throw invalid("retries must be a whole number");
    checkTimeout(timeoutMs);
    const identity = typeof tls === "object" ? tls : {};
    checkNames(identity, TLS_OPTIONS);
    const credentials = tls ? tlsCredentials(identity) : grpc.credentials.createInsecure();
    const name = identity.serverName && { "grpc.ssl_target_name_override": identity.serverName };
    this.#channel = new grpc.Client(address, credentials, { ...CHANNEL_OPTIONS, ...name });
    onClientSession(this.#channel, keepPingingAfterGoaway);
  }

  async call<Request, Response>(
    method: MethodDefinition<Request, Response>,
    request: Draft<Request>,
    patience: Patience,
  ): Promise<Response> {
    this.#begin();
    try {
      return await this.#persist(method, request, patience);
    } finally {
      this.#end();
    }
  }

  openStream(timeoutMs = Number.POSITIVE_INFINITY): StreamCall {
    this.#begin();
    const { path, requestSerialize, responseDeserialize } = SERVICE.SanitizeStream;
    const deadline = Date.now() + timeoutMs;
    const call = this.#channel.makeBidiStreamRequest(path, requestSerialize, responseDeserialize, { deadline });
    return call.once("status", () => this.#end());
  }

  /** For a call that we did not cancel ourselves. */
  errorOf({ code, details }: grpc.ServiceError): ScrubdError {
    // A daemon that exits in the middle of a call resets it, which grpc-js reports under these two.
    const wasReset =
      code === grpc.status.CANCELLED || (code === grpc.status.INTERNAL && details.startsWith("Received RST_STREAM"));
    if (code !== grpc.status.UNAVAILABLE && !wasReset) return statusError(code, details);
    const cause = details.replace(/\.? Resolution note: $/, "");
    return statusError(grpc.status.UNAVAILABLE, `the daemon at ${this.#address} is unavailable: ${cause}`);
  }

  /** Closing the channel would fail the calls that are still connecting, so the last call to end does it. */
  close(): void {
    this.#closed = true;
    if (this.#openCalls === 0) this.#channel.close();
  }

  #begin(): void {
    if (this.#closed) throw new ScrubdError("CANCELLED", "the client is closed");
    this.#openCalls++;
  }

  #end(): void {
    this.#openCalls--;
    if (this.#closed) this.close();
  }

  async #persist<Request, Response>(
    method: MethodDefinition<Request, Response>,
    request: Draft<Request>,
    { timeoutMs = this.#timeoutMs, signal }: Patience,
  ): Promise<Response> {
    const deadline = Date.now() + timeoutMs;
    for (let retry = 0; ; retry++) {
      try {
        return await this.#attempt(method, request, deadline, signal);
      } catch (error) {
        // The jitter keeps callers that failed together from coming back together.
        const pauseMs = Math.min(FIRST_RETRY_MS * 2 ** retry, LONGEST_RETRY_MS) * (0.8 + 0.4 * Math.random());
        const hopeless = retry >= this.#retries || Date.now() + pauseMs >= deadline;
        if (hopeless || (error as ScrubdError).code !== "UNAVAILABLE") throw error;
        await sleep(pauseMs, undefined, { signal }).catch(() => Promise.reject(abortError()));
      }
    }
  }

  #attempt<Request, Response>(
    { path, requestSerialize, responseDeserialize }: MethodDefinition<Request, Response>,
    request: Draft<Request>,
    deadline: number,
    signal: AbortSignal | undefined,
  ): Promise<Response> {
    return new Promise((resolve, reject) => {
      if (signal?.aborted) throw abortError();
      const settle = (error: grpc.ServiceError | null, response?: Response): void => {
        stopListening?.();
        if (error) reject(signal?.aborted ? abortError() : this.errorOf(error));
        else resolve(response as Response);
      };
      const call = this.#channel.makeUnaryRequest(
        path,
        requestSerialize,
        responseDeserialize,
        request,
        { deadline },
        settle,
      );
      const stopListening = signal && onAbort(signal, () => call.cancel());
    });
  }
}

function tlsCredentials({ ca, key, cert }: TlsOptions): grpc.ChannelCredentials {
  const [roots, privateKey, chain] = [ca, key, cert].map((pem) => (pem === undefined ? null : Buffer.from(pem)));
  try {
    return grpc.credentials.createSsl(roots, privateKey, chain);
  } catch (error) {
    throw invalid(`the TLS certificate or key is unusable: ${(error as Error).message}`);
  }
}
