// One request through the proxy: hidden on the pool, sent upstream, and answered.
import type { IncomingMessage, ServerResponse } from "node:http";
import { ScrubdError } from "../../errors.js";
import type { Hidden } from "../../library/vault/hidden.js";
import { freeMessage, movedMessage, noteGarbage, OWN_BUFFER_BYTES } from "../../pool/buffers.js";
import { failureOf } from "../../pool/job.js";
import type { Call } from "../../service/call.js";
import type { Service } from "../../service/service.js";
import type { UpstreamTally } from "../../service/tally.js";
import { mediaTypeOf } from "../http/body.js";
import { type HttpRefusal, respond, statusOf } from "../http/respond.js";
import { callWithBody } from "../http/whole-call.js";
import type { PulledBody, Upstream, UpstreamReply } from "../upstream.js";
import { apiNameOf, errorShapeOf } from "./apis/apis.js";
import { MODEL_REQUEST, type Notes, type Params } from "./codec.js";
import { NO_VALUES, type Values } from "./hide.js";
import { ANONYMOUS, callerOf, type Memory } from "./memory.js";
import { type Rewriting, sendReply } from "./reply.js";
import { type ReplyRewriter, restoring, sanitizing } from "./rewriters.js";
import { savedBy } from "./runs.js";

export interface RelaySettings {
  readonly upstreamProfile: string;
  readonly upstreamReplies: "restore" | "sanitize";
  readonly upstreamMaxBytes: number;
}

/** What all the requests to one upstream share. */
export interface Target {
  readonly service: Service;
  readonly settings: RelaySettings;
  readonly memory: Memory;
  readonly name: string;
  readonly upstream: Upstream;
}

const BAD_GATEWAY = 502;
/** A shorter request is read sooner than it is taken apart. */
const MIN_BYTES_FOR_RUNS = 8 * 1024;
/** Servers differ in what they decode, and in what parts a path for them. */
const DOT_SEGMENT = /(?:\/|\\|%(?:25)*(?:2f|5c))(?:\.|%(?:25)*2e){2}(?:$|[/\\;#%])/i;
const LEAVES_BASE: HttpRefusal = { code: "INVALID_ARGUMENT", message: "the path must not have a .. in it" };
const UPLOAD: HttpRefusal = {
  code: "INVALID_ARGUMENT",
  message: "only JSON can be sanitized, and this is a file upload; attach the file to a message instead",
  status: 415,
};

/** What can be refused before the body is read. */
function refusalOf(request: IncomingMessage, path: string): HttpRefusal | undefined {
  if (DOT_SEGMENT.test(path)) return LEAVES_BASE;
  // Google's uploads open with a request in JSON, whose answer says where to send the file.
  return mediaTypeOf(request).startsWith("multipart/") || request.headers["x-goog-upload-protocol"]
    ? UPLOAD
    : undefined;
}

/** By the statuses that the providers' clients retry. */
function outcomeOf(status: number): keyof UpstreamTally["requests"] {
  if (status < 300) return "accepted";
  return status === 408 || status === 409 || status === 429 || status >= 500 ? "retryable" : "rejected";
}

/** A reply may take minutes, so the request is let go of as soon as it is sent. It is taken out of the list for that. */
function pulled(request: Uint8Array[], upstream: Upstream, onSent: () => void): PulledBody {
  const [{ length }] = request;
  function* parts(): Generator<Uint8Array> {
    for (const message of request.splice(0).map(movedMessage)) {
      yield message;
      if (length >= OWN_BUFFER_BYTES && upstream.isFlushed) freeMessage(message);
      else noteGarbage(length);
    }
    onSent();
  }
  return { length, parts: parts() };
}

export class Relay {
  readonly #target: Target;
  readonly #response: ServerResponse;
  readonly #params: Params;
  readonly #caller: string;
  readonly #hangUp = new AbortController();

  /** `path` is what follows the upstream's name. */
  constructor(target: Target, response: ServerResponse, path: string, query: string) {
    const { service, settings, memory } = target;
    this.#target = target;
    this.#response = response;
    this.#params = { api: apiNameOf(path), profile: settings.upstreamProfile };
    this.#caller = callerOf(response.req.headers, query);
    const refusal = refusalOf(response.req, path);
    if (refusal) {
      this.#refuse(refusal);
      return;
    }
    response.on("close", () => response.writableFinished || this.#hangUp.abort());
    callWithBody(service, response, {
      method: MODEL_REQUEST,
      params: this.#params,
      limit: { bytes: settings.upstreamMaxBytes, flag: "--upstream-max-bytes" },
      resident: () => memory.valuesOf(this.#caller),
      survey: (request) => this.#survey(request),
      refuse: (refusal) => this.#refuse(refusal),
      answer: (replies, call) => {
        this.#params.earlier = undefined;
        const { chargedBytes } = call;
        const body = pulled(replies, target.upstream, () => service.budget.release(call, chargedBytes));
        this.#forward(call, query === "" ? path : `${path}?${query}`, body, call.notes as Notes).catch((error) =>
          this.#fail(error),
        );
      },
    });
  }

  /** Tells the job where the request seems to have runs. Gives how many bytes of reading that should save. */
  #survey(request: Uint8Array): number {
    if (request.length < MIN_BYTES_FOR_RUNS) return 0;
    const { service, memory } = this.#target;
    const values = new Map<string, Hidden>();
    const isRemembered = (placeholder: string): boolean => {
      const hidden = memory.hiddenOf(this.#caller, placeholder);
      if (hidden) values.set(placeholder, hidden);
      return hidden !== undefined;
    };
    const guesses = memory.history
      .guessesFor(this.#caller, request)
      .filter((run) => run.placeholders.every(isRemembered));
    const context = `${service.policies.edition.rulebook.id} ${this.#caller}`;
    this.#params.earlier = { key: memory.history.key, context, guesses, values };
    return savedBy(guesses);
  }

  async #forward(call: Call, path: string, body: PulledBody, { values, runs }: Notes): Promise<void> {
    const { service, settings, memory } = this.#target;
    const reply = await this.#request(path, body);
    // A key that the upstream refuses gets no share of the memory.
    if (reply.status < 300) memory.remember(this.#caller, values);
    if (reply.status < 300 && runs) memory.history.keep(this.#caller, runs);
    const charge = (bytes: number): void => {
      if (this.#hangUp.signal.aborted || !service.budget.allowsGrowth(call, bytes))
        throw new ScrubdError("UNAVAILABLE", "the daemon has no room for the reply (--max-buffered-bytes)");
      service.budget.charge(call, bytes);
    };
    const rewriter =
      settings.upstreamReplies === "sanitize" ? sanitizing(service, this.#params, charge) : this.#restorer(values);
    const rewriting: Rewriting | undefined = rewriter && {
      api: this.#params.api,
      rewriter,
      maxBytes: settings.upstreamMaxBytes,
      charge,
    };
    await sendReply(this.#response, reply, rewriting);
  }

  async #request(path: string, body: PulledBody): Promise<UpstreamReply> {
    const { service, upstream, name } = this.#target;
    const { method = "GET", headers } = this.#response.req;
    const { requests, duration } = service.tally.ofUpstream(name);
    const { signal } = this.#hangUp;
    const started = performance.now();
    try {
      const reply = await upstream.request({
        method,
        path,
        headers: { ...headers, "accept-encoding": "identity" },
        body: body.length > 0 ? body : undefined,
        signal,
      });
      // One that is refused unread is ended through the signal, and must not throw for that.
      reply.body.on("error", () => {});
      requests[outcomeOf(reply.status)]++;
      duration.observe((performance.now() - started) / 1000);
      return reply;
    } catch (error) {
      requests[signal.aborted ? "cancelled" : "unreachable"]++;
      throw error;
    }
  }

  /** Nothing if there is no value to restore. */
  #restorer(values: Values): ReplyRewriter | undefined {
    const { memory } = this.#target;
    const caller = this.#caller;
    const remembered = (caller !== ANONYMOUS && memory.valuesOf(caller)?.value) || NO_VALUES;
    if (values.size + remembered.size === 0) return undefined;
    return restoring([values, remembered], (placeholder, hidden) =>
      memory.remember(caller, [[placeholder, hidden]], true),
    );
  }

  #fail(error: unknown): void {
    if (this.#hangUp.signal.aborted) return;
    this.#hangUp.abort();
    const { code, message, stack } = failureOf(error);
    this.#target.service.log.warn({ upstream: this.#target.name, error: message, stack }, "could not relay a reply");
    // A stream that breaks off must not look whole.
    if (this.#response.headersSent) this.#response.destroy();
    else this.#refuse({ code, message, status: code === "INTERNAL" ? undefined : BAD_GATEWAY });
  }

  #refuse(refusal: HttpRefusal): void {
    const status = statusOf(refusal);
    const errorOf = errorShapeOf(this.#params.api, this.#response.req.headers);
    const body = JSON.stringify(errorOf(status, { ...refusal, message: `scrubd: ${refusal.message}` }));
    respond(this.#response, status, { "content-type": "application/json" }, body);
  }
}
