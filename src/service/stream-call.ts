// A stream has one step in progress at most, which keeps its order. A step takes all the messages that have arrived.
// While replies go unread no step starts, and while messages go untaken none is read: a slow reader slows its writer.
import { type ClockStep, TerminalClock } from "../library/terminal-clock.js";
import type { Answer } from "../pool/job.js";
import { Resident } from "../pool/resident.js";
import { Call, type CallContext, type Method, type Peer } from "./call.js";
import type { Report } from "./operations.js";
import type { Edition, Pin } from "./policies.js";
import { type KnownBatch, type Progress, packed, type Session } from "./session.js";

/** How far a stream reads ahead of its steps, and its steps run ahead of its reader. */
const AHEAD_BYTES = 256 * 1024;
/** Replies pile up for callers that read later until this much of the budget is in use. The largest message still fits. */
const BACKLOG_SHARE = 0.5;
/** An ordinary state packs into less. The limit on open streams bounds this part of each, and the budget the rest. */
const ORDINARY_STATE_BYTES = 12 * 1024;
/** A keystroke and its echo. So little is quick under any rule, and packing the state would cost more than the step. */
const TINY_STEP_BYTES = 192;
/** So many streams may stay unpacked after a tiny step, each for a second at most. */
const MAX_UNPACKED = 32;
const LONG_LINE_BYTES = 32 * 1024;

interface RunningStep {
  readonly started: number;
  readonly last: boolean;
  readonly edition: Edition;
}

/** By how much a state is larger than is ordinary. */
function excessBytesOf(session: Session | undefined): number {
  return session?.state instanceof Uint8Array ? Math.max(0, session.state.length - ORDINARY_STATE_BYTES) : 0;
}

export class StreamCall extends Call {
  readonly #idle: NodeJS.Timeout | undefined;
  /** Its profile, from the end of the first step on. */
  #pin: Pin | undefined;
  /** Where the latest step left it. */
  #progress: Progress | undefined;
  #keptBytes = 0;
  #knownValues: Resident<KnownBatch[]> | undefined;
  #clock: TerminalClock | undefined;
  #due = { silence: false, forgetTyped: false, last: false };
  #running: RunningStep | undefined;
  /** How many of the untaken messages are known to end no line. */
  #messagesInLine = 0;

  constructor(method: Method, peer: Peer, context: CallContext) {
    super(method, peer, context);
    if (context.streamIdleSeconds > 0) {
      const message = `the stream was idle for ${context.streamIdleSeconds} s (--stream-idle-seconds)`;
      this.#idle = setTimeout(() => this.abort(message), context.streamIdleSeconds * 1000);
    }
  }

  get lostItsProfile(): boolean {
    return this.#pin?.evicted ?? false;
  }

  caughtUp(): void {
    this.#idle?.refresh();
    this.#advance();
  }

  requestEnded(): void {
    this.#due.last = true;
    if (this.#progress || this.#running || this.messages.length > 0) this.#advance();
    else this.succeed();
  }

  pack(): void {
    const progress = this.#progress;
    if (progress === undefined) return;
    progress.session.state = packed(progress.session.state);
    this.#keep(progress);
  }

  protected wantsMore(): boolean {
    return this.messageBytes < AHEAD_BYTES;
  }

  protected answered({ messages, report }: Answer<Report>): void {
    const progress = report.progress as Progress;
    const { started, last, edition } = this.#running as RunningStep;
    this.tally.duration.observe((performance.now() - started) / 1000);
    this.#running = undefined;
    for (const reply of messages) this.#sendReply(reply);
    if (last) {
      this.succeed();
    } else if (this.#keep(progress)) {
      this.#pin ??= this.context.policies.pin(edition, report.profile);
      if (progress.added) {
        this.#knownValues ??= new Resident([]);
        this.#knownValues.value.push(progress.added);
      }
      this.#setClock(progress);
      this.#advance();
    } else if (this.#keptBytes > this.context.budget.limitBytes) {
      this.fail({ code: "RESOURCE_EXHAUSTED", message: "the stream keeps too much (--max-buffered-bytes)" });
    } else {
      this.fail({ code: "UNAVAILABLE", message: "open streams keep too much (--max-buffered-bytes)" });
    }
  }

  protected finished(): void {
    this.#keep(undefined);
    if (this.#pin) this.context.policies.unpin(this.#pin);
    this.#knownValues?.drop();
    this.#clock?.stop();
    clearTimeout(this.#idle);
  }

  #advance(): void {
    if (this.ended || this.#running || this.#waitsForReader()) return;
    const { silence, forgetTyped, last: hasEnded } = this.#due;
    if (this.messages.length === 0 && !silence && !forgetTyped && !hasEnded) return;
    if (!hasEnded && this.#onlyLengthensLine()) return;
    // The end of a CSV may be an error. In a step of its own, that takes no finished row with it.
    const last = hasEnded && (this.messages.length === 0 || (this.#progress?.session.format ?? "csv") !== "csv");

    const edition = this.#pin?.edition ?? this.context.policies.edition;
    this.#messagesInLine = 0;
    this.#due.silence = this.#due.forgetTyped = false;
    this.#running = { started: performance.now(), last, edition };
    const residents = this.#knownValues ? [edition.rulebook, this.#knownValues] : [edition.rulebook];
    const { unpacked } = this.context;
    const extraBytes = (): number => Math.max(this.#progress?.heldBytes ?? 0, excessBytesOf(this.#progress?.session));
    const isTiny = this.messageBytes + extraBytes() <= TINY_STEP_BYTES;
    const leaveUnpacked = isTiny && (unpacked.has(this) || unpacked.size < MAX_UNPACKED);
    if (!leaveUnpacked) this.pack();
    this.submit(residents, { silence, forgetTyped, last, leaveUnpacked }, this.#progress?.session, extraBytes());
    this.peer.resume();
  }

  #waitsForReader(): boolean {
    const { usedBytes, limitBytes } = this.context.budget;
    return this.peer.unsentBytes >= AHEAD_BYTES && !(this.peer.readsLater && usedBytes < limitBytes * BACKLOG_SHARE);
  }

  /** A line of JSON is held until it is whole, and travels with each step. A step for each small piece would be quadratic. */
  #onlyLengthensLine(): boolean {
    const { messages, messageBytes, method } = this;
    const lineBytes = this.#progress?.session.format === "text" ? 0 : (this.#progress?.heldBytes ?? 0);
    if (lineBytes < LONG_LINE_BYTES || messageBytes >= Math.min(AHEAD_BYTES, lineBytes / 4)) return false;
    while (this.#messagesInLine < messages.length && method.staysInLine?.(messages[this.#messagesInLine])) {
      this.#messagesInLine++;
    }
    return this.#messagesInLine === messages.length;
  }

  #sendReply(reply: Uint8Array): void {
    const { length } = reply;
    this.send(reply, () => {
      this.release(length);
      this.stalledChecks = 0;
      this.#advance();
    });
  }

  /** Says whether there is room for what the stream now keeps. It cannot wait for room: only more input would shrink it. */
  #keep(progress: Progress | undefined): boolean {
    const { tally, budget, unpacked } = this.context;
    const growth = excessBytesOf(progress?.session) + (progress?.session.knownBytes ?? 0) - this.#keptBytes;
    tally.heldBytes += (progress?.heldBytes ?? 0) - (this.#progress?.heldBytes ?? 0);
    budget.keptBytes += growth;
    this.#keptBytes += growth;
    this.#progress = progress;
    if (progress && !(progress.session.state instanceof Uint8Array)) unpacked.add(this);
    else unpacked.delete(this);
    return growth <= 0 || budget.keptBytes <= budget.limitBytes;
  }

  /** A timer that fired while this step ran is overtaken by it. */
  #setClock({ session, heldBytes, sawOutput, sawTyping }: Progress): void {
    if (sawOutput && session.live) {
      this.#due.silence = false;
      this.#terminalClock().sawOutput(heldBytes);
    }
    if (sawTyping) {
      this.#due.forgetTyped = false;
      this.#terminalClock().sawTyping();
    }
  }

  #terminalClock(): TerminalClock {
    this.#clock ??= new TerminalClock((step: ClockStep) => {
      Object.assign(this.#due, step);
      this.#advance();
    });
    return this.#clock;
  }
}
