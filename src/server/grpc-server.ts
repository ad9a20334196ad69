import { Server, type ServerOptions } from "@grpc/grpc-js";
import { allowResets, takeStreams } from "../wire/internals.js";
import { type MethodName, SERVICE } from "../wire/service.js";
import { Exchange } from "./calls/exchange.js";
import type { OpenCalls } from "./calls/open-calls.js";
import type { Settings } from "./settings.js";
import { StandardServices } from "./standard-services.js";

const METHODS = new Map(Object.entries(SERVICE).map(([name, { path }]) => [path, name as MethodName]));
/** Calls of health and reflection that may be open, besides one for each connection. */
const SPARE_STANDARD_CALLS = 100;

export interface GrpcServer {
  readonly server: Server;
  setServing(serving: boolean): void;
}

function serverOptions({ maxStreams, keepaliveSeconds, maxConnectionAgeSeconds }: Settings): ServerOptions {
  return {
    "grpc.enable_channelz": 0,
    // Above the daemon's own limits on calls and on streams, so that a caller gets their error and does not just wait.
    "grpc.max_concurrent_streams": 2 * maxStreams + 1,
    "grpc.keepalive_time_ms": keepaliveSeconds * 1000,
    "grpc.keepalive_timeout_ms": keepaliveSeconds * 1000,
    ...(maxConnectionAgeSeconds > 0 && { "grpc.max_connection_age_ms": maxConnectionAgeSeconds * 1000 }),
  };
}

export function createGrpcServer(settings: Settings, calls: OpenCalls): GrpcServer {
  const server = new Server(serverOptions(settings));
  const standard = new StandardServices(settings.maxConnections + SPARE_STANDARD_CALLS);
  takeStreams(server, (stream, headers) => {
    const exchange = Exchange.accept(stream, headers);
    if (exchange === undefined) return;
    const path = String(headers[":path"]);
    const [method, standardMethod] = [METHODS.get(path), standard.methods.get(path)];
    if (method) calls.start(method, exchange);
    else if (standardMethod) standard.start(standardMethod, exchange);
    else exchange.sendStatus({ code: "UNIMPLEMENTED", message: "there is no such method; reflection lists them" });
  });
  allowResets(server, Math.max(1000, 2 * settings.maxStreams));
  return { server, setServing: (serving) => standard.setServing(serving) };
}
