// Most runs end sooner, and a line that flashes by is noise.
const FIRST_SHOWN_MS = 500;
const REDRAWN_MS = 100;
const ERASE_LINE = "\r\x1b[K";

const count = (value: number): string => Math.round(value).toLocaleString("en");

export interface Amount {
  readonly files: number;
  /** In a total, zero if it is not known, as for a pipe or a folder. */
  readonly bytes: number;
}

/** One line on a terminal, redrawn while the run goes on. */
export class Progress {
  readonly #terminal: NodeJS.WritableStream;
  readonly #timer: NodeJS.Timeout;
  #shown = false;

  constructor(terminal: NodeJS.WritableStream, total: Amount, measure: () => Amount) {
    this.#terminal = terminal;
    const startedAt = performance.now();
    this.#timer = setInterval(() => this.#draw(measure(), total, performance.now() - startedAt), REDRAWN_MS).unref();
  }

  /** Makes room for a message. The line comes back by itself. */
  erase(): void {
    if (this.#shown) this.#terminal.write(ERASE_LINE);
    this.#shown = false;
  }

  stop(): void {
    clearInterval(this.#timer);
    this.erase();
  }

  #draw({ files, bytes }: Amount, total: Amount, elapsedMs: number): void {
    if (elapsedMs < FIRST_SHOWN_MS || (total.files === 1 && bytes < 1e6)) return;
    const ofFiles = total.files > 1 ? `${count(files)} of ${count(total.files)} files, ` : "";
    const percent = Math.min(100, Math.floor((100 * bytes) / total.bytes));
    const ofBytes = total.bytes > 0 ? ` of ${count(total.bytes / 1e6)} MB (${percent}%)` : "";
    this.#terminal.write(
      `${ERASE_LINE}${ofFiles}${count(bytes / 1e6)} MB${ofBytes}, ${count(bytes / 1e3 / elapsedMs)} MB/s`,
    );
    this.#shown = true;
  }
}
