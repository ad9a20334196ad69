// Admission, counted in bytes. A message is charged from the moment its length is known until its reply is sent.
// One that does not fit waits unread, so flow control holds its sender back.

/** A call is large while it is charged for more than this. */
const SMALL_BYTES = 64 * 1024;
/** Large calls may use this much of the budget and of the waiting room. The rest is kept for small ones. */
const LARGE_SHARE = 0.75;
/** A waiting call costs what its sender may send unasked, one HTTP/2 window, so the waiting room is bounded too. */
const BUDGET_BYTES_PER_WAITER = 32 * 1024;
/** A reply's size is known only once it exists, so replies may overdraw the budget, up to this many times its size. */
const OVERDRAFT = 2;

export interface Holder {
  /** Its part of the budget. Only the budget changes it. */
  chargedBytes: number;
  /** The bytes that it waited for are now charged to it. */
  admitted(): void;
}

export type Admission = "admitted" | "waiting" | "refused";

/** The least budget that admits a message of this size. */
export function leastBudget(messageBytes: number): number {
  return 2 * Math.max(messageBytes, SMALL_BYTES);
}

/** The other way round. */
export function largestMessage(budgetBytes: number): number {
  return Math.floor(budgetBytes / 2);
}

export class Budget {
  readonly limitBytes: number;
  usedBytes = 0;
  /** What streams keep between steps. It has a limit of the same size. */
  keptBytes = 0;
  /** The part of `usedBytes` that large calls hold. */
  #largeBytes = 0;
  readonly #waitingSmall = new Map<Holder, number>();
  readonly #waitingLarge = new Map<Holder, number>();
  #wakeDue = false;

  constructor(limitBytes: number) {
    this.limitBytes = limitBytes;
  }

  get waiting(): number {
    return this.#waitingSmall.size + this.#waitingLarge.size;
  }

  request(holder: Holder, bytes: number): Admission {
    const isSmall = staysSmall(holder, bytes);
    const queue = isSmall ? this.#waitingSmall : this.#waitingLarge;
    if (queue.size === 0 && this.#fits(holder, bytes)) {
      this.charge(holder, bytes);
      return "admitted";
    }
    if (this.waiting >= (this.limitBytes * (isSmall ? 1 : LARGE_SHARE)) / BUDGET_BYTES_PER_WAITER) return "refused";
    queue.set(holder, bytes);
    return "waiting";
  }

  /** Whether replies may be kept that are this much larger than their requests. */
  allowsGrowth(holder: Holder, bytes: number): boolean {
    const { usedBytes, limitBytes } = this;
    return (
      bytes <= 0 || usedBytes <= limitBytes || usedBytes + bytes <= OVERDRAFT * limitBytes || this.#fits(holder, bytes)
    );
  }

  charge(holder: Holder, bytes: number): void {
    if (holder.chargedBytes > SMALL_BYTES) this.#largeBytes -= holder.chargedBytes;
    holder.chargedBytes += bytes;
    this.usedBytes += bytes;
    if (holder.chargedBytes > SMALL_BYTES) this.#largeBytes += holder.chargedBytes;
  }

  release(holder: Holder, bytes: number): void {
    // A call that closes gives back everything at once, and a write may still call back after that.
    this.charge(holder, -Math.min(bytes, holder.chargedBytes));
    if (this.waiting === 0) return;
    const wanted = this.#waitingLarge.get(holder);
    if (wanted !== undefined && staysSmall(holder, wanted)) {
      this.#waitingLarge.delete(holder);
      this.#waitingSmall.set(holder, wanted);
    }
    if (this.#wakeDue) return;
    // Later, so that no call is resumed from inside another.
    this.#wakeDue = true;
    queueMicrotask(() => this.#wake());
  }

  withdraw(holder: Holder): void {
    this.#waitingSmall.delete(holder);
    this.#waitingLarge.delete(holder);
  }

  #fits(holder: Holder, bytes: number): boolean {
    const largeShare = this.limitBytes * LARGE_SHARE;
    if (!staysSmall(holder, bytes)) return this.usedBytes + bytes <= largeShare;
    // What large replies overdraw is not taken from the room of small calls.
    return this.usedBytes - Math.max(0, this.#largeBytes - largeShare) + bytes <= this.limitBytes;
  }

  #wake(): void {
    this.#wakeDue = false;
    for (const queue of [this.#waitingLarge, this.#waitingSmall]) {
      for (const [holder, bytes] of queue) {
        if (!this.#fits(holder, bytes)) break;
        queue.delete(holder);
        this.charge(holder, bytes);
        holder.admitted();
      }
    }
  }
}

function staysSmall(holder: Holder, bytes: number): boolean {
  return holder.chargedBytes + bytes <= SMALL_BYTES;
}
