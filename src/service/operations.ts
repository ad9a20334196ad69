// What the daemon can do, in no wire format. A transport's codec decodes a request, calls these, and encodes the
// result. That happens on whichever thread the pool chose, so a large message is decoded on a worker too.

import { ruleIdsOf } from "../detect/detection.js";
import type { Profile } from "../formats/profile.js";
import { buildPrompt, type Prompt, type Section } from "../formats/prompt/build-prompt.js";
import { type Sanitized, sanitize } from "../formats/sanitize.js";
import type { Limits } from "../limits.js";
import { type Policy, selectProfile } from "../policy/policy.js";
import { ABANDON, type Codec, type Job } from "../pool/job.js";
import { KnownList } from "../search/known/known-values.js";

import {
  advanceSession,
  type Options,
  openSession,
  type Piece,
  type Progress,
  type Session,
  type Step,
} from "./session.js";

export interface ServiceLimits extends Limits {
  /** Items of a batch, or sections of a prompt. Each takes two bytes to send and far more to answer. */
  readonly maxItems: number;
}

/** The first resident of every job. */
export interface Rulebook {
  readonly policy: Policy;
  readonly limits: ServiceLimits;
}

/** What a job tells the service, besides its replies. */
export interface Report {
  profile: string;
  /** How often each rule matched. */
  matches: Map<string, number> | undefined;
  progress: Progress | undefined;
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
  readonly step?: Step;
}

/** Turns the messages of one call, or of one step of a stream, into replies. */
export type Handler<Params> = (messages: Uint8Array[], operations: Operations, params: Params) => Uint8Array[];

/** `url` is that of the module which exports the result as `codec`. */
export function defineCodec<Params>(url: string, handlers: Record<string, Handler<Params>>): Codec<Report> {
  return {
    url,
    run(job, residents, inline) {
      const { method, params } = job.input as JobInput;
      const operations = new Operations(job, residents, inline);
      return { messages: handlers[method](job.messages, operations, params as Params), report: operations.report };
    },
  };
}

/** The operations of one job. They count their matches, for the metrics. */
export class Operations {
  readonly limits: ServiceLimits;
  readonly report: Report = { profile: "", matches: undefined, progress: undefined };
  readonly #job: Job;
  readonly #policy: Policy;
  readonly #inline: boolean;

  constructor(job: Job, residents: readonly unknown[], inline: boolean) {
    ({ policy: this.#policy, limits: this.limits } = residents[0] as Rulebook);
    this.#job = job;
    this.#inline = inline;
  }

  /** Call before work that is not metered or does not follow the messages' size, and before changing anything. */
  needWorker(): void {
    if (this.#inline) throw ABANDON;
  }

  /** For any number of inputs with these options. */
  sanitizer(
    { profile, format = "text", secrets, findings }: Options,
    columns?: number,
  ): (input: Uint8Array) => Sanitized {
    if (secrets.length > 0) this.needWorker();
    const selected = this.#select(profile || "default");
    const known = secrets.length > 0 ? new KnownList(this.limits, secrets) : undefined;
    const options = { format, known, columns, findings, limits: this.limits };
    return (input) => this.#count(sanitize(selected, input, options));
  }

  buildPrompt(sections: readonly Section[], { profile, secrets }: Pick<Options, "profile" | "secrets">): Prompt {
    this.needWorker();
    const built = buildPrompt(this.#select(profile || "prompt"), sections, {
      known: new KnownList(this.limits, secrets),
      limits: this.limits,
    });
    return this.#count(built);
  }

  listProfiles(): ProfileList {
    const { profiles, descriptions, hash } = this.#policy;
    const list = [...profiles].map(([name, profile]) => ({
      name,
      description: descriptions.get(name),
      rules: ruleIdsOf(profile),
    }));
    return { profiles: list, policyHash: hash };
  }

  /** Takes a stream through its next pieces. Gives what each released, and then what the end of the step did. */
  advanceStream(pieces: readonly Piece[]): { session: Session; released: Sanitized[]; last: boolean } {
    if (pieces.some(({ options }) => options?.secrets.length)) this.needWorker();
    const step = (this.#job.input as JobInput).step as Step;
    const earlier = this.#job.state as Session | undefined;
    const profile = this.#select(earlier?.profile ?? (pieces[0].options?.profile || "default"));
    const session = earlier ?? openSession(profile, pieces[0], this.limits);
    const { released, progress } = advanceSession(profile, session, pieces, step);
    for (const each of released) this.#count(each);
    this.report.progress = progress;
    return { session, released, last: step.last };
  }

  #select(name: string): Profile {
    const profile = selectProfile(this.#policy, name);
    this.report.profile = profile.name;
    return profile;
  }

  #count<Result extends Pick<Sanitized, "counts">>(result: Result): Result {
    for (const [rule, count] of result.counts ?? []) {
      this.report.matches ??= new Map();
      this.report.matches.set(rule, (this.report.matches.get(rule) ?? 0) + count);
    }
    return result;
  }
}
