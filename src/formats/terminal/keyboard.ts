// Tells the echo of what a person typed, and a program's answer to it, from what a program prints by itself.
import type { Events } from "../format.js";

/** Plain data. */
export interface Keyboard {
  /** The keystrokes that await their echo. */
  pending: string;
  /** A key has come, and nothing has been drawn since. Enter does not count: what follows it is a command's output. */
  asked: boolean;
  /** Whether such a key came within the last second. */
  recent: boolean;
  /** Whether what was drawn last is the answer to one. */
  answered: boolean;
}

/** More keystrokes than this with no echo are not being echoed. */
const MAX_PENDING = 64;
/** An echo may come wrapped in a few styles, and in nothing else. */
const MAX_ECHO_BYTES = 256;
const STYLES = /\x1b\[[0-9;?]{0,24}[mKhl]/g;
const ONE_CHARACTER = /^\P{C}$/u;
const ENTER = /[\r\n]$/;

const decoder = new TextDecoder();

export function openKeyboard(): Keyboard {
  return { pending: "", asked: false, recent: false, answered: false };
}

/** A paste is many characters, and its echo is output like any other. */
export function noteKeys(keyboard: Keyboard, { typed, forgetTyped }: Events): void {
  if (forgetTyped) Object.assign(keyboard, { pending: "", recent: false });
  if (!typed?.length) return;
  const text = decoder.decode(typed);
  keyboard.pending = ONE_CHARACTER.test(text) ? (keyboard.pending + text).slice(-MAX_PENDING) : "";
  keyboard.asked = keyboard.recent = !ENTER.test(text);
}

export function noteDrawing(keyboard: Keyboard): void {
  keyboard.answered = keyboard.asked || keyboard.recent;
  keyboard.asked = false;
}

/** The keystrokes that a chunk echoes. Undefined if it shows anything else too, since that is then a program's output. */
export function echoIn(pending: string, chunk: Uint8Array): string | undefined {
  if (chunk.length > MAX_ECHO_BYTES) return undefined;
  const text = decoder.decode(chunk).replace(STYLES, "");
  return pending.startsWith(text) ? text : undefined;
}
