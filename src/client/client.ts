import { pipeline } from "node:stream";
import { NO_BYTES } from "../bytes.js";
import type { ScrubdError } from "../errors.js";
import { parseObject, stringifyObject } from "../library/object-json.js";
import { checkInput, checkNames } from "../library/options.js";
import type { BuiltPrompt, Inspection } from "../library/sanitizer.js";
import { encodeSections, type PromptSection } from "../library/sections.js";
import { decodeString, encodeString, type Like, PieceDecoder } from "../library/strings.js";
import { storeOf } from "../library/vault/vault.js";
import type { ListProfilesResponse } from "../transport/grpc/messages.js";
import { SERVICE } from "../transport/grpc/schema.js";
import { Batcher, type Reply } from "./batcher.js";
import { Connection } from "./connection.js";
import {
  CALL_OPTIONS,
  type CallOptions,
  CLIENT_OPTIONS,
  type ClientOptions,
  type Patience,
  SANITIZE_OPTIONS,
  type SanitizeOptions,
  STREAM_OPTIONS,
  type StreamOptions,
  toWireOptions,
} from "./options.js";
import { relabelled } from "./relabel.js";
import { SanitizerStream } from "./stream.js";

type Input = string | Uint8Array;

export type BatchResult<Content> =
  | { readonly output: Content; readonly error?: undefined }
  | { readonly output?: undefined; readonly error: ScrubdError };

/** Every failure is a `ScrubdError`, and never comes with unscanned content. */
export class Client {
  readonly #connection: Connection;
  readonly #batcher: Batcher;
  readonly #profile: string;

  constructor(options: ClientOptions) {
    checkNames(options, CLIENT_OPTIONS);
    this.#connection = new Connection(options);
    this.#batcher = new Batcher(this.#connection);
    this.#profile = options.profile ?? "";
  }

  async sanitize<Given extends Input>(input: Given, options: SanitizeOptions = {}): Promise<Like<Given>> {
    return like(input, (await this.#send(input, options, false)).data);
  }

  /** As `sanitize`, and tells what matched where. */
  async inspect<Given extends Input>(input: Given, options: SanitizeOptions = {}): Promise<Inspection<Like<Given>>> {
    const { data, redactions, findings } = await this.#send(input, options, true);
    return { output: like(input, data), redactions, findings: [...findings] };
  }

  /** A sanitized copy of what `JSON.stringify` sees. */
  sanitizeObject(value: readonly unknown[], options?: CallOptions): Promise<unknown[]>;
  sanitizeObject(value: object | null | undefined, options?: CallOptions): Promise<Record<string, unknown>>;
  sanitizeObject(value: unknown, options?: CallOptions): Promise<unknown>;
  async sanitizeObject(value: unknown, options: CallOptions = {}): Promise<unknown> {
    checkNames(options, CALL_OPTIONS);
    return parseObject(await this.sanitize(stringifyObject(value), { ...options, format: "json" }));
  }

  /** One result for each input, in order. Any number of inputs, of any total size. */
  sanitizeBatch<Given extends Input>(
    inputs: readonly Given[],
    options: SanitizeOptions = {},
  ): Promise<BatchResult<Like<Given>>[]> {
    return Promise.all(
      inputs.map((input) =>
        this.sanitize(input, options).then(
          (output) => ({ output }),
          (error: ScrubdError) => ({ error }),
        ),
      ),
    );
  }

  /** With no profile on the call or the client, it uses `prompt`. */
  async buildPrompt(sections: readonly PromptSection[], options: CallOptions = {}): Promise<BuiltPrompt> {
    checkNames(options, CALL_OPTIONS);
    const encoded = encodeSections(sections);
    const request = {
      sections: encoded.map(({ tag, format, content }) => ({ tag, [format]: content })),
      options: toWireOptions(options, this.#profile, false),
    };
    const reply = await this.#connection.call(SERVICE.BuildPrompt, request, options);
    const { systemClause, redactions } = reply;
    const store = storeOf(options);
    let { prompt } = reply;
    if (store) {
      const placed = encoded.map((_, at) => reply.sections[at]?.findings ?? []);
      prompt = relabelled(store, prompt, placed.flat()).data;
      store.learn(
        encoded,
        placed.map((findings) => relabelled(store, NO_BYTES, findings).findings),
      );
    }
    return { prompt: decodeString(prompt), systemClause, redactions };
  }

  async listProfiles(options: Patience = {}): Promise<ListProfilesResponse> {
    const { profiles, policyHash } = await this.#connection.call(SERVICE.ListProfiles, {}, options);
    return { profiles: profiles.map(({ name, description, rules }) => ({ name, description, rules })), policyHash };
  }

  createStream(options: StreamOptions = {}): SanitizerStream {
    checkNames(options, STREAM_OPTIONS);
    const wireOptions = toWireOptions(options, this.#profile, options.findings ?? false);
    return new SanitizerStream(this.#connection, wireOptions, options);
  }

  /** Sanitizes the pieces as one text. What comes out is cut differently, and a string is always whole characters. */
  async *sanitizeIterable<Given extends Input>(
    source: AsyncIterable<Given> | Iterable<Given>,
    options: StreamOptions = {},
  ): AsyncGenerator<Like<Given>, void> {
    const decoder = new PieceDecoder();
    let isText: boolean | undefined;
    async function* pieces(): AsyncGenerator<Input> {
      for await (const piece of source) {
        checkInput(piece, "each piece");
        isText ??= typeof piece === "string";
        yield piece;
      }
    }
    // An error on either side destroys the stream, and so is thrown by the loop below.
    for await (const bytes of pipeline(pieces, this.createStream(options), () => {})) {
      const piece = isText ? decoder.decode(bytes, false) : bytes;
      if (piece.length > 0) yield piece as Like<Given>;
    }
    const rest = decoder.decode(new Uint8Array(0), true);
    if (rest.length > 0) yield rest as Like<Given>;
  }

  /** Calls already made finish, and new ones are CANCELLED. An idle client does not keep the process alive. */
  close(): void {
    this.#batcher.flush();
    this.#connection.close();
  }

  #send(input: Input, call: SanitizeOptions, withFindings: boolean): Promise<Reply> {
    checkInput(input, "the input");
    checkNames(call, SANITIZE_OPTIONS);
    const data = typeof input === "string" ? encodeString(input) : input;
    const options = toWireOptions(call, this.#profile, withFindings);
    const { columns, format = "text" } = call;
    // A batch has no terminal.
    const replying =
      columns === undefined
        ? this.#batcher.add(data, options, call)
        : this.#connection.call(SERVICE.Sanitize, { data, options, terminal: { columns } }, call);
    const store = storeOf(call);
    if (!store) return replying;
    return replying.then((reply) => {
      const own = relabelled(store, reply.data, reply.findings);
      store.learn([{ content: data, format }], [own.findings]);
      return { ...own, redactions: reply.redactions };
    });
  }
}

function like<Given extends Input>(input: Given, output: Uint8Array): Like<Given> {
  return (typeof input === "string" ? decodeString(output) : output) as Like<Given>;
}
