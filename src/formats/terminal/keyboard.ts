// Tells the echo of what a person typed, and a program's answer to it, from what a program prints by itself.
import { latin1 } from "../../bytes.js";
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
  /** The last key has been echoed, so no more of its answer is to come. */
  echoed: boolean;
  /** The last bytes of a paste, if that was the last input. Its echo is not whole before they have come. */
  pasteEnd: string;
  /** Its first bytes, by which its echo is known. */
  pasteStart: string;
  /** Where the latest answer starts in the input. */
  answerFrom: number;
  /** The last key is one that a line editor acts on: an arrow, Tab, Backspace, or a chord that sends no signal. */
  edits: boolean;
  /** A program has answered as a line editor does, since the last Enter. */
  editing: boolean;
}

/** More keystrokes than this with no echo are not being echoed. */
const MAX_PENDING = 64;
/** An echo may come wrapped in a few styles, and with the space and CR that force a wrap. */
const MAX_ECHO_BYTES = 256;
const STYLES = /\x1b\[[0-9;?]{0,24}[mKhl]| \r$/g;
const ONE_CHARACTER = /^\P{C}$/u;
const EDITING_KEY = /^(?:\x1b(?:[[O][\d;]*[A-DFH~]|[a-z\x7f])|[\x01\x02\x05-\t\v\f\x0e-\x19\x7f])$/;
const MOVES_BACK = /\x08|\x1b\[\d*[ADG]/;
const CARET = 0x5e;
const PASTE_BRACKETS = /\x1b\[200~|\s*\x1b\[201~/g;
const PASTE_END = /[^\0-\x1f\x7f]{0,32}$/;
const MAX_PASTE_END_BYTES = 256;
const PASTE_START_BYTES = 8;
const ENTER = /[\r\n]$/;

const decoder = new TextDecoder();
const headOf = (bytes: Uint8Array): string => latin1(bytes, 0, Math.min(bytes.length, MAX_ECHO_BYTES));

export function openKeyboard(): Keyboard {
  return {
    pending: "",
    asked: false,
    recent: false,
    answered: false,
    echoed: false,
    pasteEnd: "",
    pasteStart: "",
    answerFrom: 0,
    edits: false,
    editing: false,
  };
}

function pasteEndOf(typed: Uint8Array): string {
  const end = latin1(typed, Math.max(typed.length - MAX_PASTE_END_BYTES, 0), typed.length).replace(PASTE_BRACKETS, "");
  return end.includes("\x1b") ? "" : (PASTE_END.exec(end)?.[0].trimEnd() ?? "");
}

/** A paste is many characters, and its echo is hidden like any output. */
export function noteKeys(keyboard: Keyboard, { typed, forgetTyped }: Events): void {
  if (forgetTyped) Object.assign(keyboard, { pending: "", recent: false });
  if (!typed?.length) return;
  const text = decoder.decode(typed);
  keyboard.pending = ONE_CHARACTER.test(text) ? (keyboard.pending + text).slice(-MAX_PENDING) : "";
  keyboard.pasteEnd = keyboard.pending === "" ? pasteEndOf(typed) : "";
  keyboard.pasteStart = keyboard.pasteEnd && headOf(typed).replace(PASTE_BRACKETS, "").slice(0, PASTE_START_BYTES);
  keyboard.echoed = false;
  keyboard.asked = keyboard.recent = !ENTER.test(text);
  keyboard.edits = EDITING_KEY.test(text);
  keyboard.editing &&= keyboard.asked;
}

/**
 * Whether the chunk comes from a line editor that sets no mode. With no such editor, the terminal echoes Up as `^[[A`.
 * Whatever echoes a paste lets it be edited too.
 */
export function isEditing(keyboard: Keyboard, chunk: Uint8Array): boolean {
  const { asked, recent, edits, pasteStart } = keyboard;
  if (!asked && !recent) return false;
  const head = headOf(chunk);
  const echoesPaste = pasteStart !== "" && pasteStart.startsWith(head.slice(0, pasteStart.length));
  keyboard.editing ||= (asked && (edits ? chunk[0] !== CARET : echoesPaste)) || MOVES_BACK.test(head);
  return keyboard.editing;
}

export function noteDrawing(keyboard: Keyboard, from: number): void {
  if (keyboard.asked) keyboard.answerFrom = from;
  keyboard.answered = keyboard.asked || keyboard.recent;
  keyboard.asked = false;
}

/** The keystrokes that a chunk echoes. Undefined if it shows anything else too, since that is then a program's output. */
export function echoIn(pending: string, chunk: Uint8Array): string | undefined {
  if (chunk.length > MAX_ECHO_BYTES) return undefined;
  const text = decoder.decode(chunk).replace(STYLES, "");
  return pending.startsWith(text) ? text : undefined;
}
