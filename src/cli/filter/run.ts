import { fstatSync, statSync } from "node:fs";
import { isatty } from "node:tty";
import { ScrubdError } from "../../errors.js";
import type { Backend } from "../backend/backend.js";
import { openBackend } from "../backend/open.js";
import { namedValues } from "../environment.js";
import { Findings, type Found, labelOf } from "../findings.js";
import { complain, EXIT_ERROR, EXIT_FOUND, isClosedPipe, outputError, printable } from "../outcome.js";
import { endCopy, startCopy } from "./copy.js";
import { findRoots, listInputs, nameOf, type Root, STDIN } from "./inputs.js";
import { Progress } from "./progress.js";
import type { FilterFlags, News, Plan } from "./sanitize-input.js";
import { Crew } from "./threads.js";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"] as const;

/** Returns the exit status. */
export async function runFilter(paths: readonly string[], flags: FilterFlags): Promise<number> {
  const roots = findRoots(paths.length > 0 ? paths : [STDIN]);
  refuseOwnFiles(roots, flags);
  const backend = await openBackend(flags);
  const known = await namedValues(backend, flags.secretEnv);
  const listing = listInputs(roots);
  const copy = flags.out === undefined ? undefined : startCopy(flags.out, roots, listing);
  try {
    const findings = new Findings(flags);
    const readBytes = new BigInt64Array(new SharedArrayBuffer(8));
    const plan = { flags, inputs: listing.inputs, known, copy, ownFiles: ownFiles(flags), readBytes };
    return await new Run(plan, backend, findings, roots).finish(listing.leftOut);
  } finally {
    if (copy) endCopy(copy, listing.inputs);
    // A read may still be waiting on a quiet pipe, which would keep the process alive.
    if (listing.inputs.some(({ path, kind }) => path === STDIN && kind === "pipe")) process.stdin.destroy();
  }
}

function ownFiles({ report }: FilterFlags): Plan["ownFiles"] {
  const files = [fstatSync(1), report ? statSync(report, { throwIfNoEntry: false }) : undefined];
  return files.flatMap((stats) => (stats?.isFile() ? [{ dev: stats.dev, ino: stats.ino }] : []));
}

/** With `>>` the file would grow until the disk is full, and a report would wipe it out. */
function refuseOwnFiles(roots: readonly Root[], flags: FilterFlags): void {
  const own = ownFiles(flags);
  const same = roots.find(({ stats }) => own.some(({ dev, ino }) => stats.dev === dev && stats.ino === ino));
  if (same)
    throw new ScrubdError("INVALID_ARGUMENT", `${nameOf(same.path)}: is also the output; write to another file`);
}

/** The main thread's part: all that is printed, and the status. */
class Run {
  readonly #plan: Plan;
  readonly #findings: Findings;
  readonly #crew: Crew;
  readonly #progress: Progress | undefined;
  #leftOut = 0;
  /** The last write to standard output. */
  #written = Promise.resolve();

  constructor(plan: Plan, backend: Backend, findings: Findings, roots: readonly Root[]) {
    this.#plan = plan;
    this.#findings = findings;
    this.#crew = new Crew({
      plan,
      backend,
      tell: (news) => this.#hear(news),
      consume: (chunks) => this.#consume(chunks),
    });
    // Not where the text goes to the terminal, or to a pager that may be drawing on it.
    if (!isatty(2) || (!plan.copy && (fstatSync(1).isFIFO() || (isatty(1) && !plan.flags.check)))) return;
    const isSizeKnown = roots.every(({ stats }) => stats.isFile());
    const total = {
      files: plan.inputs.length,
      bytes: isSizeKnown ? roots.reduce((sum, { stats }) => sum + stats.size, 0) : 0,
    };
    this.#progress = new Progress(process.stderr, total, () => ({
      files: this.#crew.done,
      bytes: Number(plan.readBytes[0]),
    }));
  }

  async finish(leftOut: readonly string[]): Promise<number> {
    const { flags, copy, inputs } = this.#plan;
    const finishCopy = (): void => copy && endCopy(copy, inputs.slice(this.#crew.done));
    const interrupt = async (signal: NodeJS.Signals): Promise<void> => {
      await this.#crew.stop();
      this.#progress?.stop();
      this.#findings.close();
      finishCopy();
      process.kill(process.pid, signal);
    };
    if (flags.summary || copy) for (const signal of SIGNALS) process.once(signal, interrupt);
    // The error also reaches each write's callback.
    process.stdout.on("error", () => {});
    try {
      for (const message of leftOut) this.#hear({ leftOut: message });
      await this.#crew.run();
      await this.#written;
    } catch (error) {
      // The reader has left, as `head` does.
      if (!isClosedPipe(error)) throw outputError(error);
    } finally {
      this.#progress?.stop();
      finishCopy();
      for (const signal of SIGNALS) process.off(signal, interrupt);
    }
    if (this.#leftOut > 0 && inputs.length + leftOut.length > 1)
      complain(`${this.#leftOut} ${this.#leftOut === 1 ? "file was" : "files were"} left out`);
    this.#findings.close();
    if (this.#leftOut > 0) return EXIT_ERROR;
    return this.#findings.failed || (flags.check && !this.#findings.isEmpty) ? EXIT_FOUND : 0;
  }

  #hear(news: News): void {
    if ("found" in news) {
      this.#findings.add(news.found);
      if (this.#plan.flags.check) this.#list(news.found);
      return;
    }
    this.#progress?.erase();
    if ("leftOut" in news) this.#leftOut++;
    complain("leftOut" in news ? news.leftOut : news.note);
  }

  #list({ file, findings }: Found): void {
    this.#progress?.erase();
    this.#write(findings.map((each) => `${printable(file)}:${each.line}:${each.column}: ${labelOf(each)}\n`).join(""));
  }

  /** Waits for each write, because the chunk's memory is then reused. */
  async #consume(chunks: AsyncIterable<Uint8Array>): Promise<void> {
    for await (const chunk of chunks) {
      if (!this.#plan.flags.check && chunk.length > 0) this.#write(chunk);
      await this.#written;
    }
  }

  #write(data: string | Uint8Array): void {
    this.#written = new Promise((resolve, reject) =>
      process.stdout.write(data, (error) => (error ? reject(error) : resolve())),
    );
    // A later write may take its place before anyone has waited for it, and then fails in the same way.
    this.#written.catch(() => {});
  }
}
