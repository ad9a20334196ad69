import type { Answer } from "../../pool/job.js";
import { Call } from "./call.js";
import { NOT_ONE_MESSAGE } from "./exchange.js";

export class UnaryCall extends Call {
  readonly #started = performance.now();

  override get awaitsPeer(): boolean {
    return super.awaitsPeer || this.frames.length > 0;
  }

  caughtUp(): void {}

  protected wantsMore(): boolean {
    if (this.frames.length > 0) this.fail(NOT_ONE_MESSAGE);
    return !this.ended;
  }

  protected halfClosed(): void {
    if (this.frames.length === 0) this.fail(NOT_ONE_MESSAGE);
    else this.submit({ method: this.method, frames: this.frames }, this.context.policy());
  }

  protected answered({ frames }: Answer): void {
    this.sendHeaders();
    this.send(frames[0]);
    this.succeed();
  }

  protected finished(): void {
    this.tally.duration.observe((performance.now() - this.#started) / 1000);
  }
}
