// The stages that each of a command's outputs goes through. They share what they learn and what they find.
import { Duplex, Transform } from "node:stream";
import type { Format } from "../../formats/sanitize.js";
import { HEAD_BYTES, holdsBinary, sampleOf, unreadableOf } from "../../formats/unreadable.js";
import { DEFAULT_LIMITS } from "../../limits.js";
import type { Backend, BackendFlags, KnownOptions, LiveOptions, LiveStream, Redacted } from "../backend/backend.js";
import { type Findings, type FindingsFlags, foundIn } from "../findings.js";
import { readDocument } from "../formats.js";
import { Locator } from "../locator.js";
import { complain } from "../outcome.js";
import { type Mask, MaskPassingStream, MaskSplitter, valuesOf } from "./masks.js";

export interface ExecFlags extends BackendFlags, FindingsFlags {
  readonly format?: Format;
  readonly secretEnv?: readonly string[];
}

/** As a report names it. */
export type OutputName = "stdout" | "stderr" | "terminal";

export class Outputs {
  readonly #backend: Backend;
  readonly #flags: ExecFlags;
  readonly #findings: Findings;
  readonly #known: KnownOptions;
  readonly #secrets: Set<string>;
  readonly #sanitizers = new Map<OutputName, LiveStream>();
  readonly #locators = new Map<OutputName, Locator>();

  constructor(backend: Backend, flags: ExecFlags, findings: Findings, known: KnownOptions) {
    this.#backend = backend;
    this.#flags = flags;
    this.#findings = findings;
    this.#known = known;
    this.#secrets = new Set(known.secrets);
  }

  /** On a terminal nothing is held for a mask's sake: the line may be one that someone is typing. */
  forTerminal(columns: number): [Duplex, LiveStream] {
    const splitter = new MaskSplitter();
    const watcher = this.#watcher("terminal", (chunk) => {
      for (const piece of chunk ? splitter.split(chunk) : []) this.#learn(piece);
      return chunk ? [chunk] : [];
    });
    return [watcher, this.#sanitizer("terminal", { columns })];
  }

  forPipe(name: OutputName, goesToTerminal: boolean): [Duplex, Duplex] {
    const notice = binaryNotice(name);
    if (name === "stdout" && this.#flags.format === "json")
      return [this.#watcher(name, (chunk) => (chunk ? [chunk] : [])), this.#documentSanitizer(name)];
    const passesMasks = process.env.GITHUB_ACTIONS === "true";
    const splitter = new MaskSplitter();
    const watcher = this.#watcher(name, (chunk) => {
      if (chunk) notice(chunk);
      const pieces = [...(chunk ? splitter.split(chunk) : splitter.end())];
      for (const piece of pieces) this.#learn(piece);
      return passesMasks ? pieces : pieces.map((piece) => (Buffer.isBuffer(piece) ? piece : piece.raw));
    });
    const open = (offset = 0): LiveStream => this.#sanitizer(name, goesToTerminal ? { columns: 0 } : undefined, offset);
    return [watcher, passesMasks ? new MaskPassingStream(open) : open()];
  }

  /** Sees the raw output first. `cut` gives what to send on for a chunk, or for the end if there is none. */
  #watcher(name: OutputName, cut: (chunk?: Buffer) => (Buffer | Mask)[]): Transform {
    if (this.#flags.report !== undefined) this.#locators.set(name, new Locator());
    const step = (chunk: Buffer | undefined, done: (error?: Error) => void): void => {
      try {
        if (chunk) this.#locators.get(name)?.add(chunk);
        for (const piece of cut(chunk)) watcher.push(piece);
      } catch (error) {
        done(error as Error);
        return;
      }
      done();
    };
    const watcher = new Transform({
      readableObjectMode: true,
      transform: (chunk, _encoding, done) => step(chunk, done),
      flush: (done) => step(undefined, done),
    });
    return watcher;
  }

  #learn(piece: Buffer | Mask): void {
    const fresh = Buffer.isBuffer(piece)
      ? []
      : [...new Set(valuesOf(piece))].filter((value) => !this.#secrets.has(value));
    if (fresh.length === 0) return;
    for (const value of fresh) this.#secrets.add(value);
    for (const sanitizer of this.#sanitizers.values()) sanitizer.addSecrets(fresh);
  }

  #sanitizer(name: OutputName, terminal: LiveOptions["terminal"], offset = 0): LiveStream {
    const { format = "text", summary, failOnMatch, report } = this.#flags;
    const onRedacted = (redacted: Redacted): void => {
      try {
        this.#record(name, redacted, offset);
      } catch (error) {
        sanitizer.destroy(error as Error);
      }
    };
    const sanitizer = this.#backend.createStream({
      ...this.#known,
      secrets: [...this.#secrets],
      format: format === "json" ? "text" : format,
      terminal: format === "text" ? terminal : undefined,
      onRedacted: summary || failOnMatch || report !== undefined ? onRedacted : undefined,
    });
    this.#sanitizers.set(name, sanitizer);
    return sanitizer;
  }

  #documentSanitizer(name: OutputName): Duplex {
    const { maxMessageBytes = DEFAULT_LIMITS.maxMessageBytes } = this.#flags;
    const sanitize = (document: Buffer): Promise<Iterable<Uint8Array>> =>
      this.#backend.sanitizeDocument(document, {
        ...this.#known,
        secrets: [...this.#secrets],
        onRedacted: (redacted) => this.#record(name, redacted, 0),
      });
    return Duplex.from(async function* (chunks: AsyncIterable<Uint8Array>) {
      for (const part of await sanitize(await readDocument(chunks, maxMessageBytes))) yield Buffer.from(part);
    });
  }

  #record(name: OutputName, { redactions, findings }: Redacted, offset: number): void {
    const moved = findings.map((finding) => ({ ...finding, start: finding.start + offset, end: finding.end + offset }));
    this.#findings.add(foundIn(name, { redactions, findings: moved }, this.#locators.get(name)));
  }
}

/** Says once that an output is not text. It still passes, since the command may be meant to write an archive. */
function binaryNotice(name: OutputName): (chunk: Buffer) => void {
  let head = "";
  let kind: string | undefined;
  return (chunk) => {
    if (kind) return;
    if (head.length < HEAD_BYTES) {
      head += sampleOf(chunk, 0, HEAD_BYTES);
      kind = unreadableOf(head)?.kind;
    }
    kind ??= holdsBinary(chunk) ? "binary data" : undefined;
    if (kind) complain(`the command's ${name} holds ${kind}, which cannot be scanned; a secret in it may pass`);
  };
}
