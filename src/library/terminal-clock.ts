/** Too short for a person to see, and longer than the gaps inside one burst of output. */
export const SILENCE_MS = 25;
/** An echo that has not come by now never will, as at a password prompt. */
export const TYPED_MS = 1000;

export type ClockStep = { readonly silence: true } | { readonly forgetTyped: true };

/** The timers of a live terminal. Streams have no clock, so whoever drives one feeds it the steps that this asks for. */
export class TerminalClock {
  readonly #advance: (step: ClockStep) => void;
  #silence: NodeJS.Timeout | undefined;
  #typed: NodeJS.Timeout | undefined;

  constructor(advance: (step: ClockStep) => void) {
    this.#advance = advance;
  }

  /** Call after each step that had output from the program. Silence counts from now. */
  sawOutput(heldBytes: number): void {
    clearTimeout(this.#silence);
    if (heldBytes > 0) this.#silence = setTimeout(this.#advance, SILENCE_MS, { silence: true });
  }

  /** Call after each step that had `typed`. */
  sawTyping(): void {
    clearTimeout(this.#typed);
    this.#typed = setTimeout(this.#advance, TYPED_MS, { forgetTyped: true });
  }

  stop(): void {
    clearTimeout(this.#silence);
    clearTimeout(this.#typed);
  }
}
