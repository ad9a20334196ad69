// The `--api` listener. It keeps web pages out, and hands every other request to the route that knows its path.
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import { createServer as createSecureServer } from "node:https";
import { isIP, Server as Listener, type Socket } from "node:net";
import { failureOf } from "../../pool/job.js";
import type { Service } from "../../service/service.js";
import { limitConnections } from "../listen.js";
import { serveTls, type Tls } from "../tls.js";
import { type HttpRefusal, refuse } from "./respond.js";

const HEADERS_MS = 10_000;
/** Longer than clients and load balancers keep an idle connection, so that they are the ones to close it. */
const IDLE_MS = 120_000;

const FROM_A_PAGE: HttpRefusal = {
  code: "PERMISSION_DENIED",
  message: "web pages may not call scrubd; the request has an Origin or Sec-Fetch-Site header",
};
const FOREIGN_HOST: HttpRefusal = {
  code: "PERMISSION_DENIED",
  message: "a GET to a loopback listener must name localhost or an IP address as its Host",
};
const NO_SUCH_PATH: HttpRefusal = {
  code: "NOT_FOUND",
  message: "there is no such path; to sanitize a body, POST it to /v1/sanitize",
};

/** Says whether it took the request. `query` is what follows the `?`, as it came. */
export type Route = (request: IncomingMessage, response: ServerResponse, path: string, query: string) => boolean;

export interface ApiSettings {
  readonly maxConnections: number;
  readonly keepaliveSeconds: number;
  readonly maxConnectionAgeSeconds: number;
  readonly allowPlaintext: boolean;
}

/** A page whose own name has been pointed at loopback sends no Origin with a GET. Its Host gives it away. */
function mayBeRebound({ method, headers, socket }: IncomingMessage): boolean {
  if ((method !== "GET" && method !== "HEAD") || socket.localAddress === undefined) return false;
  const name = (headers.host ?? "localhost").replace(/:\d+$/, "").replace(/^\[(.*)\]$/, "$1");
  return isIP(name) === 0 && name.toLowerCase() !== "localhost";
}

export class ApiServer {
  readonly listener: Server;
  readonly #service: Service;
  readonly #routes: readonly Route[];
  readonly #isLoopbackOnly: boolean;
  readonly #aged = new WeakSet<Socket>();
  #arrived: ServerResponse[] = [];
  #draining = false;

  constructor(service: Service, settings: ApiSettings, tls: Tls | undefined, routes: readonly Route[]) {
    this.#service = service;
    this.#routes = routes;
    this.#isLoopbackOnly = tls === undefined && !settings.allowPlaintext;
    const options = {
      // A stream may take any time. The service ends a call that stalls while others wait.
      requestTimeout: 0,
      headersTimeout: HEADERS_MS,
      connectionsCheckingInterval: HEADERS_MS,
      keepAliveTimeout: IDLE_MS,
      keepAlive: true,
      keepAliveInitialDelay: settings.keepaliveSeconds * 1000,
    };
    this.listener = tls
      ? serveTls(tls, "http/1.1", service.log, (secure) => createSecureServer({ ...options, ...secure }))
      : createServer(options);
    this.listener.on("request", (_, response) => {
      if (this.#arrived.push(response) === 1) setImmediate(() => this.#acceptArrived());
    });
    limitConnections(this.listener, settings.maxConnections, service.tally);
    if (settings.maxConnectionAgeSeconds > 0) {
      this.listener.on(tls ? "secureConnection" : "connection", (socket: Socket) => {
        const timer = setTimeout(() => this.#aged.add(socket), settings.maxConnectionAgeSeconds * 1000);
        socket.once("close", () => clearTimeout(timer));
      });
    }
  }

  /** Takes no more connections, and one more request at most on each. Resolves when the last has gone. */
  drain(): Promise<unknown> {
    this.#draining = true;
    // node:http's own `close` would also cut off the replies that are written and not yet sent.
    return new Promise((resolve) => Listener.prototype.close.call(this.listener, resolve));
  }

  /**
   * Requests wait for the end of their turn of the event loop. A short body has then arrived whole, and to read many
   * and then answer many is faster than to take turns.
   */
  #acceptArrived(): void {
    const arrived = this.#arrived;
    this.#arrived = [];
    for (const response of arrived) if (!response.req.socket.destroyed) this.#accept(response.req, response);
  }

  #accept(request: IncomingMessage, response: ServerResponse): void {
    const { headers, socket } = request;
    if (this.#draining || this.#aged.has(socket)) response.shouldKeepAlive = false;
    const isFromPage = headers.origin !== undefined || headers["sec-fetch-site"] !== undefined;
    if (isFromPage || (this.#isLoopbackOnly && mayBeRebound(request))) {
      this.#service.tally.unrouted.web_page++;
      refuse(response, isFromPage ? FROM_A_PAGE : FOREIGN_HOST);
    } else {
      this.#route(request, response);
    }
  }

  #route(request: IncomingMessage, response: ServerResponse): void {
    const url = request.url as string;
    const mark = url.indexOf("?");
    const path = mark < 0 ? url : url.slice(0, mark);
    const query = mark < 0 ? "" : url.slice(mark + 1);
    try {
      for (const route of this.#routes) if (route(request, response, path, query)) return;
      this.#service.tally.unrouted.no_such_path++;
      refuse(response, NO_SUCH_PATH);
    } catch (error) {
      const failure = failureOf(error);
      if (failure.stack) this.#service.log.error({ stack: failure.stack }, "request failed");
      if (response.headersSent) response.destroy();
      else refuse(response, failure);
    }
  }
}
