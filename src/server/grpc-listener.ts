// Accepts connections and hands them to grpc-js. Its own listener cannot limit them, set a socket's mode,
// or keep the last good certificate when a new one does not load.
import { createServer, type Server, type Socket } from "node:net";
import { createServer as createTlsServer } from "node:tls";
import { type Server as GrpcServer, ServerCredentials } from "@grpc/grpc-js";
import type { Logger } from "pino";
import { keepPingingAfterGoaway, onServerSession } from "../wire/internals.js";
import type { Tally } from "./metrics/tally.js";
import type { Reloading } from "./reloading.js";
import type { Settings } from "./settings.js";
import type { TlsMaterial } from "./tls.js";

/** Keepalive starts only after the handshake. */
const HANDSHAKE_MS = 10_000;

/** HTTP/2's default is one call's window, so one upload would hold up the rest. Each call's own still bounds memory. */
const WINDOW_BYTES = 1024 * 1024;

interface Context {
  readonly tls: Reloading<TlsMaterial> | undefined;
  readonly tally: Tally;
  readonly log: Logger;
}

function createSecureListener(tls: Reloading<TlsMaterial>, log: Logger, accept: (socket: Socket) => void): Server {
  const { options } = tls.current;
  const requestCert = options.ca !== undefined;
  const listener = createTlsServer(
    { ...options, requestCert, rejectUnauthorized: true, ALPNProtocols: ["h2"], handshakeTimeout: HANDSHAKE_MS },
    accept,
  );
  listener.on("tlsClientError", ({ code }: NodeJS.ErrnoException, socket) => {
    log.debug({ code }, "a TLS handshake failed");
    socket.destroy();
  });
  tls.onChange = (material) => listener.setSecureContext(material.options);
  return listener;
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

export function createGrpcListener(grpc: GrpcServer, settings: Settings, { tls, tally, log }: Context): Server {
  const { injectConnection } = grpc.createConnectionInjector(ServerCredentials.createInsecure());
  onServerSession(grpc, (session) => {
    session.setLocalWindowSize(WINDOW_BYTES);
    keepPingingAfterGoaway(session);
  });
  const accept = (socket: Socket): void => {
    destroyIfLeftHalfOpen(socket, settings.keepaliveSeconds * 1000);
    injectConnection(socket);
  };
  const listener = tls ? createSecureListener(tls, log, accept) : createServer(accept);
  listener.maxConnections = settings.maxConnections;
  listener.on("drop", () => tally.refusedConnections++);
  listener.on("connection", (socket: Socket) => {
    tally.openConnections++;
    socket.once("close", () => tally.openConnections--);
  });
  return listener;
}
