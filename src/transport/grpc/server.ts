// Accepts connections and hands them to grpc-js, whose own listener cannot limit them, set a socket's mode, or keep
// the last good certificate when a new one does not load. Each of their streams then becomes a call.
import type { IncomingHttpHeaders, ServerHttp2Stream } from "node:http2";
import { createServer, type Server as Listener, type Socket } from "node:net";
import { createServer as createTlsServer } from "node:tls";
import { Server, ServerCredentials, type ServerOptions } from "@grpc/grpc-js";
import type { Method } from "../../service/call.js";
import type { Service } from "../../service/service.js";
import { limitConnections } from "../listen.js";
import { serveTls, type Tls } from "../tls.js";
import { GrpcCall } from "./call.js";
import { codec, staysInLine } from "./codec.js";
import { Exchange } from "./exchange.js";
import { frameOf, PREFIX_BYTES } from "./frame.js";
import { allowResets, keepPingingAfterGoaway, onServerSession, takeStreams } from "./internals.js";
import { WIRE_FORMATS } from "./messages.js";
import { SERVICE, sanitizeRequest } from "./schema.js";
import { StandardServices } from "./standard-services.js";

/** HTTP/2's default is one call's window, so one upload would hold up the rest. Each call's own still bounds memory. */
const WINDOW_BYTES = 1024 * 1024;
/** Calls of health and reflection that may be open, besides one for each connection. */
const SPARE_STANDARD_CALLS = 100;
/** Takes a thread through the engine. Other profiles share that code, and take memory only once used. */
const WARM_UP_JSON = '{"message":"\\u001b[1mwarming up\\u001b[0m","password":"not a real one"}';

/** By path. */
const METHODS = new Map<string, Method>(
  Object.entries(SERVICE).map(([name, { path, requestStream }]) => [
    path,
    { name, codec, framingBytes: PREFIX_BYTES, isStream: requestStream, staysInLine },
  ]),
);

type StartCall = (exchange: Exchange, headers: IncomingHttpHeaders) => void;

export interface GrpcSettings {
  readonly maxStreams: number;
  readonly maxConnections: number;
  readonly keepaliveSeconds: number;
  readonly maxConnectionAgeSeconds: number;
}

function serverOptions({ maxStreams, keepaliveSeconds, maxConnectionAgeSeconds }: GrpcSettings): ServerOptions {
  return {
    "grpc.enable_channelz": 0,
    // Above the daemon's own limits on calls and on streams, so that a caller gets their error and does not just wait.
    "grpc.max_concurrent_streams": 2 * maxStreams + 1,
    "grpc.keepalive_time_ms": keepaliveSeconds * 1000,
    "grpc.keepalive_timeout_ms": keepaliveSeconds * 1000,
    ...(maxConnectionAgeSeconds > 0 && { "grpc.max_connection_age_ms": maxConnectionAgeSeconds * 1000 }),
  };
}

/** After a GOAWAY Node only half-closes a socket, and waits for the peer to do the same. A dead one never does. */
function destroyIfLeftHalfOpen(socket: Socket, patienceMs: number): void {
  let wasEnded = false;
  const timer = setInterval(() => {
    if (wasEnded) socket.destroy();
    wasEnded = socket.writableEnded;
  }, patienceMs);
  socket.once("close", () => clearInterval(timer));
}

export class GrpcServer {
  readonly listener: Listener;
  readonly #service: Service;
  readonly #server: Server;
  readonly #standard: StandardServices;
  /** By path. */
  readonly #added = new Map<string, StartCall>();

  constructor(service: Service, settings: GrpcSettings, tls: Tls | undefined) {
    this.#service = service;
    this.#standard = new StandardServices(settings.maxConnections + SPARE_STANDARD_CALLS);
    this.#server = new Server(serverOptions(settings));
    takeStreams(this.#server, (stream, headers) => this.#route(stream, headers));
    allowResets(this.#server, Math.max(1000, 2 * settings.maxStreams));
    const { injectConnection } = this.#server.createConnectionInjector(ServerCredentials.createInsecure());
    onServerSession(this.#server, (session) => {
      session.setLocalWindowSize(WINDOW_BYTES);
      keepPingingAfterGoaway(session);
    });
    const accept = (socket: Socket): void => {
      destroyIfLeftHalfOpen(socket, settings.keepaliveSeconds * 1000);
      injectConnection(socket);
    };
    this.listener = tls
      ? serveTls(tls, "h2", service.log, (options) => createTlsServer(options, accept))
      : createServer(accept);
    limitConnections(this.listener, settings.maxConnections, service.tally);
    for (const { name } of METHODS.values()) service.tally.ofMethod(name);
  }

  /** For a method of another service than scrubd's own. Reflection does not list it. */
  addMethod(path: string, start: StartCall): void {
    this.#added.set(path, start);
  }

  warmUp(): Promise<void> {
    const request = frameOf(sanitizeRequest, {
      text: Buffer.from(WARM_UP_JSON),
      options: { format: WIRE_FORMATS.json },
    });
    return this.#service.warmUp(METHODS.get(SERVICE.Sanitize.path) as Method, request, "identity");
  }

  setServing(serving: boolean): void {
    this.#standard.setServing(serving);
  }

  /** Takes no more connections or calls, and resolves when the last connection has gone. */
  drain(): Promise<unknown> {
    // On later Node releases grpc-js says so too early, so the listener is asked.
    const disconnected = new Promise((resolve) => this.listener.close(resolve));
    this.#server.tryShutdown(() => {});
    return disconnected;
  }

  #route(stream: ServerHttp2Stream, headers: IncomingHttpHeaders): void {
    const exchange = Exchange.accept(stream, headers);
    if (exchange === undefined) return;
    const path = String(headers[":path"]);
    const method = METHODS.get(path);
    const added = this.#added.get(path);
    if (method) new GrpcCall(this.#service, method, exchange);
    else if (added) added(exchange, headers);
    else if (this.#standard.has(path)) this.#standard.start(path, exchange);
    else exchange.sendStatus({ code: "UNIMPLEMENTED", message: "there is no such method; reflection lists them" });
  }
}
