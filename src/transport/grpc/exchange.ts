import { constants, type IncomingHttpHeaders, type OutgoingHttpHeaders, type ServerHttp2Stream } from "node:http2";
import { status } from "@grpc/grpc-js";
import { DEADLINE_PASSED, MAX_TIMER_MS, type Refusal } from "../../service/call.js";
import { ENCODINGS, type Encoding } from "./frame.js";

const HEADERS = { ":status": 200, "content-type": "application/grpc", "grpc-accept-encoding": ENCODINGS.join() };
const WITH_TRAILERS = { waitForTrailers: true, sendDate: false };
const OK_TRAILERS = { "grpc-status": status.OK };
/** Not `application/grpc-web` or `application/grpc+json`, whose bodies are something else. */
const PROTOBUF = /^application\/grpc(?:\+proto)?\s*(?:;|$)/i;
const TIMEOUT = /^(\d{1,8})([HMSmun])$/;
const MS_PER_UNIT: Readonly<Record<string, number>> = { H: 3_600_000, M: 60_000, S: 1000, m: 1, u: 1e-3, n: 1e-6 };

export const NOT_ONE_MESSAGE: Refusal = { code: "UNIMPLEMENTED", message: "this method takes exactly one message" };
export const CUT_SHORT: Refusal = { code: "INVALID_ARGUMENT", message: "the request ended in the middle of a message" };

function ignore(): void {}

/** gRPC's part of one HTTP/2 stream: its headers, deadline and status. The body is the call's to read. */
export class Exchange {
  readonly body: ServerHttp2Stream;
  readonly encoding: Encoding;
  /** In the milliseconds of `Date.now()`. */
  readonly deadline: number;
  /** Called once, after the status has gone or the stream has closed without it. */
  onEnd: () => void = ignore;
  readonly #timer: NodeJS.Timeout | undefined;
  #state: "open" | "ending" | "ended" = "open";

  /** Gives nothing for a request that is reset already, or whose headers it has had to refuse. */
  static accept(body: ServerHttp2Stream, headers: IncomingHttpHeaders): Exchange | undefined {
    const exchange = new Exchange(body, headers);
    if (headers[":method"] !== "POST") {
      exchange.sendStatus({ code: "INTERNAL", message: "gRPC takes only POST" }, { ":status": 405, allow: "POST" });
    } else if (!PROTOBUF.test(headers["content-type"] ?? "")) {
      const message = "the content type must be application/grpc or application/grpc+proto";
      exchange.sendStatus({ code: "INTERNAL", message }, { ":status": 415 });
    } else if (!ENCODINGS.includes(exchange.encoding)) {
      exchange.sendStatus({ code: "UNIMPLEMENTED", message: `unsupported compression; use ${ENCODINGS.join(", ")}` });
    } else if (exchange.canSend) {
      return exchange;
    }
    return undefined;
  }

  private constructor(body: ServerHttp2Stream, headers: IncomingHttpHeaders) {
    this.body = body;
    this.encoding = (headers["grpc-encoding"] ?? "identity") as Encoding;
    // A close follows every error.
    body.on("error", ignore).on("close", () => this.#end());
    const timeout = headers["grpc-timeout"] && TIMEOUT.exec(String(headers["grpc-timeout"]));
    const ms = timeout ? Number(timeout[1]) * MS_PER_UNIT[timeout[2]] : Infinity;
    this.deadline = timeout ? Date.now() + ms : Infinity;
    if (ms <= MAX_TIMER_MS) {
      this.#timer = setTimeout(() => this.sendStatus(DEADLINE_PASSED), ms);
    }
  }

  /** False once a status has been sent, or the peer has reset the stream. It can do that even before it is routed. */
  get canSend(): boolean {
    return this.#state === "open" && !this.body.closed && !this.body.destroyed;
  }

  /** What is wrong with the flag that says whether a message is compressed, if anything. */
  checkFlag(flag: number): Refusal | undefined {
    if (flag === 0 || (flag === 1 && this.encoding !== "identity")) return undefined;
    return { code: "INTERNAL", message: "invalid compressed flag: a gRPC message has 0, or 1 under a grpc-encoding" };
  }

  sendHeaders(): void {
    this.body.respond(HEADERS, WITH_TRAILERS);
  }

  send(frame: Uint8Array, onSent: (error?: Error | null) => void): void {
    if (!this.body.headersSent) this.sendHeaders();
    this.body.write(frame, onSent);
  }

  /** No refusal means OK. It goes out after the replies written so far. A second status gives up waiting for them. */
  sendStatus(refusal?: { code: keyof typeof status; message: string }, headers?: OutgoingHttpHeaders): void {
    const { body } = this;
    const trailers = refusal
      ? { "grpc-status": status[refusal.code], "grpc-message": encodeURI(refusal.message.toWellFormed()) }
      : OK_TRAILERS;
    if (!this.canSend) this.#end();
    else if (body.headersSent) {
      this.#state = "ending";
      body.on("wantTrailers", () => {
        body.sendTrailers(trailers);
        this.#end();
      });
      body.end();
    } else {
      body.respond({ ...HEADERS, ...trailers, ...headers }, { endStream: true });
      this.#end();
    }
  }

  #end(): void {
    if (this.#state === "ended") return;
    const { body } = this;
    this.#state = "ended";
    clearTimeout(this.#timer);
    process.nextTick(this.onEnd);
    // The caller is no longer charged for replies that it left unread, so they must go.
    if (body.writableLength > 0) body.close(constants.NGHTTP2_CANCEL);
    if (body.readableEnded) return;
    // Node frees a stream only once all that arrived on it has been read.
    body.resume();
    // A reset tells the peer to stop sending. It must follow the trailers, which Node sends in the next turn.
    setImmediate(() => body.close());
  }
}
