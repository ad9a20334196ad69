// What the daemon can do, in no wire format. A transport's codec decodes a request, calls these, and encodes the
// result. That happens on whichever thread the pool chose, so a large message is decoded on a worker too.
import { ruleIdsOf } from "../detect/detection.js";
import { ScrubdError } from "../errors.js";
import type { FormatReader } from "../formats/format.js";
import type { Profile } from "../formats/profile.js";
import { buildPrompt, type Prompt, type Section } from "../formats/prompt/build-prompt.js";
import { type Sanitized, sanitize } from "../formats/sanitize.js";
import { DEFAULT_LIMITS, type Limits } from "../limits.js";
import { type Policy, selectProfile } from "../policy/policy.js";
import { OWN_BUFFER_BYTES } from "../pool/buffers.js";
import { ABANDON, type Codec } from "../pool/job.js";
import type { EarlierPlaceholder } from "../redact/placeholder.js";
import { KnownList } from "../search/known/known-values.js";
import {
  advanceSession,
  type KnownBatch,
  type Options,
  openSession,
  type Piece,
  type Progress,
  type Session,
  type Step,
} from "./session.js";

/** Known values up to this size compile in about a millisecond, so a stream that has them may still run inline. */
const INLINE_KNOWN_BYTES = 128 * 1024;

/** The output and findings of one job may be this many times the largest message. */
const MAX_GROWTH = 12;
/** What a finding takes to send, besides its strings and gaps. */
const FINDING_BYTES = 16;
const OFFSET_BYTES = 5;

export interface ServiceLimits extends Limits {
  /** Items of a batch, or sections of a prompt. Each takes two bytes to send and far more to answer. */
  readonly maxItems: number;
}

/** The first resident of every job. A call's own, such as a stream's known values, is the second. */
export interface Rulebook {
  readonly policy: Policy;
  readonly limits: ServiceLimits;
  readonly placeholderKey: Uint8Array;
}

/** What a job tells the service, besides its replies. */
export interface Report {
  profile: string;
  /** How often each rule matched. */
  matches: Map<string, number> | undefined;
  progress: Progress | undefined;
  /** Plain data for the transport of a unary call. */
  notes?: unknown;
}

export interface ProfileList {
  readonly profiles: { name: string; description: string | undefined; rules: string[] }[];
  readonly policyHash: string;
}

/** A job's `input`. */
export interface JobInput {
  readonly method: string;
  /** What the transport knows of the call besides its messages. */
  readonly params: unknown;
  /** Only a stream has these, and it has no session before its first step. */
  readonly step?: Step;
  readonly session?: Session;
}

/** Turns the messages of one call, or of one step of a stream, into replies, which may be views of them. */
export type Handler<Params> = (messages: Uint8Array[], operations: Operations, params: Params) => Uint8Array[];

/** A large request is freed after its job, so a reply that is a view of one is copied. */
function apartFrom(requests: readonly Uint8Array[], reply: Uint8Array): Uint8Array {
  const isView = requests.some((request) => request.length >= OWN_BUFFER_BYTES && request.buffer === reply.buffer);
  return isView ? Buffer.from(reply) : reply;
}

/** `url` is that of the module which exports the result as `codec`. */
export function defineCodec<Params>(url: string, handlers: Record<string, Handler<Params>>): Codec<Report> {
  return {
    url,
    run(job, residents, inline) {
      const input = job.input as JobInput;
      const operations = new Operations(input, residents, inline);
      const replies = handlers[input.method](job.messages, operations, input.params as Params);
      return { messages: replies.map((reply) => apartFrom(job.messages, reply)), report: operations.report };
    },
  };
}

/** The operations of one job. They count their matches, for the metrics. */
export class Operations {
  readonly limits: ServiceLimits;
  /** The daemon's own. */
  readonly placeholderKey: Uint8Array;
  readonly report: Report = { profile: "", matches: undefined, progress: undefined };
  /** The call's own, if it has one. */
  readonly resident: unknown;
  readonly #input: JobInput;
  readonly #policy: Policy;
  readonly #inline: boolean;
  /** About what the results so far take to send. */
  replyBytes = 0;

  constructor(input: JobInput, residents: readonly unknown[], inline: boolean) {
    ({ policy: this.#policy, limits: this.limits, placeholderKey: this.placeholderKey } = residents[0] as Rulebook);
    this.resident = residents[1];
    this.#input = input;
    this.#inline = inline;
  }

  /** Call before work that is not metered or does not follow the messages' size, and before changing anything. */
  needWorker(): void {
    if (this.#inline) throw ABANDON;
  }

  /** For any number of inputs with these options. */
  sanitizer(
    { profile, format = "text", secrets, secretWords, findings, placeholderKey }: Options,
    columns?: number,
    earlierPlaceholder?: EarlierPlaceholder,
  ): (input: Uint8Array) => Sanitized {
    const hasKnown = secrets.length + secretWords.length > 0;
    if (hasKnown) this.needWorker();
    const selected = this.select(profile || "default");
    const known = hasKnown ? new KnownList(this.limits, secrets, secretWords) : undefined;
    const options = { format, known, columns, findings, placeholderKey, earlierPlaceholder, limits: this.limits };
    return (input) => this.#count(sanitize(selected, input, options));
  }

  /** For inputs that a reader of the transport's own takes apart. */
  sanitizerWith(profile: string, reader: FormatReader<unknown>): (input: Uint8Array) => Sanitized {
    const selected = this.select(profile);
    const options = { format: "json", reader, findings: false, limits: this.limits } as const;
    return (input) => this.#count(sanitize(selected, input, options));
  }

  buildPrompt(
    sections: readonly Section[],
    { profile, secrets, secretWords, placeholderKey }: Omit<Options, "format" | "findings">,
  ): Prompt {
    this.needWorker();
    const built = buildPrompt(this.select(profile || "prompt"), sections, {
      known: new KnownList(this.limits, secrets, secretWords),
      limits: this.limits,
      placeholderKey,
    });
    this.#count({ output: built.prompt, counts: built.counts, findings: built.placed.flat() });
    return built;
  }

  listProfiles(): ProfileList {
    const { profiles, descriptions, hash } = this.#policy;
    const list = [...profiles].map(([name, profile]) => ({
      name,
      description: descriptions.get(name),
      rules: [...new Set([...ruleIdsOf(profile), ...(profile.trial ? ruleIdsOf(profile.trial.profile) : [])])],
    }));
    return { profiles: list, policyHash: hash };
  }

  /** Takes a stream through its next pieces. Gives what each released, and then what the end of the step did. */
  advanceStream(pieces: readonly Piece[]): { session: Session; released: Sanitized[]; sentTo: number; last: boolean } {
    const step = this.#input.step as Step;
    const earlier = this.#input.session;
    const addsValues = pieces.some(({ options }) => options?.secrets.length || options?.secretWords.length);
    if (addsValues || (earlier?.knownBytes ?? 0) > INLINE_KNOWN_BYTES) this.needWorker();
    const profile = this.select(earlier?.profile ?? (pieces[0].options?.profile || "default"));
    const session = earlier ?? openSession(profile, pieces[0], this.limits);
    const { released, progress } = advanceSession(
      profile,
      session,
      this.resident as KnownBatch[] | undefined,
      pieces,
      this.#inline ? step : { ...step, leaveUnpacked: false },
    );
    for (const each of released) this.#count(each);
    this.report.progress = progress;
    return { session: progress.session, released, sentTo: progress.sentTo, last: step.last };
  }

  /** With `addMatches`, for a codec that runs the engine in a way of its own. */
  select(name: string): Profile {
    const profile = selectProfile(this.#policy, name);
    this.report.profile = profile.name;
    return profile;
  }

  #count<Result extends Omit<Sanitized, "redactions">>(result: Result): Result {
    if (result.counts) this.addMatches(result.counts);
    for (const { rule, replacement = "", gaps } of result.findings)
      this.replyBytes += FINDING_BYTES + rule.length + replacement.length + (gaps?.length ?? 0) * OFFSET_BYTES;
    this.replyBytes += result.output.length;
    const most = MAX_GROWTH * Math.max(this.limits.maxMessageBytes, DEFAULT_LIMITS.maxMessageBytes);
    if (this.replyBytes <= most) return result;
    throw new ScrubdError(
      "RESOURCE_EXHAUSTED",
      `the reply would be over ${most} bytes; send the input in smaller parts`,
    );
  }

  addMatches(counts: ReadonlyMap<string, number>): void {
    this.report.matches ??= new Map();
    for (const [rule, count] of counts) {
      this.report.matches.set(rule, (this.report.matches.get(rule) ?? 0) + count);
    }
  }
}
