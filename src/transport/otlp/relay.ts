// The OTLP relay. An export request is one call of the service, whose reply is the sanitized batch. That goes to the
// upstream and not to the caller, whose call stays open, and charged for the batch, until the upstream has answered.
import type { EventEmitter } from "node:events";
import type { IncomingHttpHeaders, ServerResponse } from "node:http";
import { NO_BYTES } from "../../bytes.js";
import { ScrubdError } from "../../errors.js";
import type { Encoding } from "../../formats/otlp/otlp.js";
import { selectProfile } from "../../policy/policy.js";
import { noteGarbage } from "../../pool/buffers.js";
import { type Failure, failureOf } from "../../pool/job.js";
import type { Method } from "../../service/call.js";
import type { Service } from "../../service/service.js";
import type { UpstreamTally } from "../../service/tally.js";
import { GrpcCall } from "../grpc/call.js";
import type { Exchange } from "../grpc/exchange.js";
import { frameOfEncoded } from "../grpc/frame.js";
import type { GrpcServer } from "../grpc/server.js";
import { isCompressed, mediaTypeOf } from "../http/body.js";
import { type HttpRefusal, requirePost, respond, statusOf } from "../http/respond.js";
import type { Route } from "../http/server.js";
import { callWithBody } from "../http/whole-call.js";
import { forwardedHeaders } from "../upstream.js";
import { type Answer, asGrpc, asHttp, type HttpAnswer, httpFailure, outcomeOf } from "./answers.js";
import { codec, type ExportParams } from "./codec.js";
import { type Batch, type Destination, grpcDestination, httpDestination } from "./destinations.js";
import { ENDPOINTS, type Endpoint, MEDIA_TYPES } from "./endpoints.js";

export interface OtlpSettings {
  readonly otlpUpstream?: string;
  readonly otlpProtocol: "http" | "grpc";
  readonly otlpProfile: string;
  readonly otlpCa?: string;
  readonly otlpTimeoutSeconds: number;
}

const UNKNOWN_TYPE: HttpRefusal = {
  code: "INVALID_ARGUMENT",
  message: `the content type must be ${MEDIA_TYPES.protobuf} or ${MEDIA_TYPES.json}`,
  status: 415,
};
const ENCODINGS = new Map<string, Encoding>([
  [MEDIA_TYPES.protobuf, "protobuf"],
  [MEDIA_TYPES.json, "json"],
]);

function methodOf({ method }: Endpoint): Method {
  return { name: method, codec, framingBytes: 0, isStream: false };
}

export class Relay {
  readonly #service: Service;
  readonly #settings: OtlpSettings;
  readonly #destination: Destination;
  readonly #tally: UpstreamTally;
  #isReachable = true;

  /** Resolves once every thread has loaded the codec. */
  static async start(service: Service, url: string, settings: OtlpSettings): Promise<Relay> {
    const { otlpProtocol, otlpProfile, otlpCa } = settings;
    try {
      selectProfile(service.policies.source.current.policy, otlpProfile);
    } catch (error) {
      throw new ScrubdError("INVALID_ARGUMENT", `--otlp-profile: ${(error as Error).message}`);
    }
    const destination = await (otlpProtocol === "grpc" ? grpcDestination : httpDestination)(url, otlpCa);
    const relay = new Relay(service, settings, destination);
    await service.warmUp(methodOf(ENDPOINTS[0]), NO_BYTES, relay.#paramsFor("protobuf"));
    return relay;
  }

  private constructor(service: Service, settings: OtlpSettings, destination: Destination) {
    this.#service = service;
    this.#settings = settings;
    this.#destination = destination;
    this.#tally = service.tally.ofUpstream("otlp");
    for (const { method } of ENDPOINTS) service.tally.ofMethod(method);
  }

  readonly route: Route = (_request, response, path) => {
    const endpoint = ENDPOINTS.find(({ httpPath }) => httpPath === path);
    if (endpoint && requirePost(response)) this.#takeHttp(endpoint, response);
    return endpoint !== undefined;
  };

  addTo(server: GrpcServer): void {
    for (const endpoint of ENDPOINTS)
      server.addMethod(endpoint.grpcPath, (exchange, headers) => this.#takeGrpc(endpoint, exchange, headers));
  }

  #paramsFor(encoding: Encoding): ExportParams {
    const { otlpProfile, otlpProtocol } = this.#settings;
    return { profile: otlpProfile, encoding, forwardAs: otlpProtocol === "grpc" ? "protobuf" : encoding };
  }

  #takeHttp(endpoint: Endpoint, response: ServerResponse): void {
    const { req: request } = response;
    const encoding = ENCODINGS.get(mediaTypeOf(request));
    const send = ({ status, headers, body }: HttpAnswer): void => respond(response, status, headers, body);
    const refuse = (refusal: HttpRefusal): void =>
      send(httpFailure(statusOf(refusal), refusal.code, refusal.message, encoding ?? "json"));
    if (encoding === undefined) {
      refuse(UNKNOWN_TYPE);
      return;
    }
    const params = this.#paramsFor(encoding);
    const answer = ([body]: Uint8Array[]): void => {
      const headers = forwardedHeaders(request.headers);
      const batch = { endpoint, body, encoding: params.forwardAs, compress: isCompressed(request), headers };
      void this.#forward(batch, response, (given) => send(asHttp(given, endpoint, encoding)));
    };
    callWithBody(this.#service, response, { method: methodOf(endpoint), params, answer, refuse });
  }

  #takeGrpc(endpoint: Endpoint, exchange: Exchange, arrived: IncomingHttpHeaders): void {
    const send = (given: Answer): void => {
      const { code, message, trailers, body } = asGrpc(given, endpoint);
      if (code === "OK" && exchange.canSend) exchange.send(frameOfEncoded(body), () => {});
      exchange.sendStatus(code === "OK" ? undefined : { code, message }, trailers);
    };
    const answer = (body: Uint8Array): void => {
      const [compress, headers] = [exchange.encoding !== "identity", forwardedHeaders(arrived)];
      void this.#forward({ endpoint, body, encoding: "protobuf", compress, headers }, exchange.body, send);
    };
    const params = { ...this.#paramsFor("protobuf"), compression: exchange.encoding };
    new GrpcCall(this.#service, methodOf(endpoint), exchange, { params, answer });
  }

  /** Gives `send` an answer, unless the caller closes first. The upstream's call then ends too. */
  async #forward(batch: Batch, caller: EventEmitter, send: (answer: Answer) => void): Promise<void> {
    const { otlpTimeoutSeconds } = this.#settings;
    const started = performance.now();
    const waiting = new AbortController();
    let hasLeft = false;
    const leave = (): void => {
      hasLeft = true;
      waiting.abort();
    };
    caller.once("close", leave);
    const timer = setTimeout(() => waiting.abort(), otlpTimeoutSeconds * 1000);
    let answer: Answer;
    try {
      answer = await this.#destination(batch, waiting.signal);
      this.#tally.duration.observe((performance.now() - started) / 1000);
      this.#count(outcomeOf(answer));
    } catch (error) {
      const late = `the upstream did not answer in ${otlpTimeoutSeconds} s (--otlp-timeout-seconds)`;
      const failure: Failure = waiting.signal.aborted ? { code: "DEADLINE_EXCEEDED", message: late } : failureOf(error);
      const { code, message } = failure;
      answer = { code, message, trailers: {}, body: NO_BYTES };
      this.#count(hasLeft ? "cancelled" : code === "INVALID_ARGUMENT" ? "rejected" : "unreachable", failure);
    }
    clearTimeout(timer);
    caller.off("close", leave);
    noteGarbage(batch.body.length);
    if (!hasLeft) send(answer);
  }

  /** Logs an outage once, however many batches meet it. */
  #count(outcome: keyof UpstreamTally["requests"], failure?: Failure): void {
    this.#tally.requests[outcome]++;
    if (outcome === "cancelled" || this.#isReachable === (outcome !== "unreachable")) return;
    this.#isReachable = !this.#isReachable;
    if (this.#isReachable) this.#service.log.info("the OTLP upstream answers again");
    else
      this.#service.log.warn({ error: failure?.message, stack: failure?.stack }, "the OTLP upstream does not answer");
  }
}
