// The 7-bit grammar of escape sequences, after the VT500 state diagram.
//
// Departures from the diagram:
// - Only ESC starts a sequence. The 8-bit introducers are bytes of UTF-8, and a byte over 0x7F aborts a sequence.
// - The parser takes controls that draw nothing, such as SI and NUL, for part of a sequence that they follow.
// - BEL ends an OSC string, as in xterm.
// - The DCS states are one, since nothing here needs their parameters checked. A CSI has two: after a private marker
//   or an intermediate, its last byte means something else. `CSI u` restores the cursor, and `CSI ? u` asks a question.
import { BELL, ESC } from "../../bytes.js";
import { GOES_ON, INTERRUPTS, Kind, STATES, State } from "./codes.js";

/** Both by state times 256, plus byte. */
export const ACTIONS = new Int8Array(STATES * 256).fill(GOES_ON);
export const NEXT_STATES = new Uint8Array(STATES * 256);

function on(states: readonly number[], bytes: Iterable<number>, action: number, next?: number): void {
  for (const state of states) {
    for (const byte of bytes) {
      ACTIONS[state * 256 + byte] = action;
      NEXT_STATES[state * 256 + byte] = next ?? state;
    }
  }
}

const range = (low: number, high: number): number[] =>
  Array.from({ length: high - low + 1 }, (_, index) => low + index);
const letters = (text: string): Uint8Array => Buffer.from(text, "latin1");
const CONTROLS = [State.Escape, State.EscapeIntermediate, State.Csi, State.MarkedCsi];
const STRINGS = [State.Osc, State.OtherString];
const CANCELS = [0x18, 0x1a];

on([...CONTROLS, ...STRINGS], range(0x00, 0xff), GOES_ON);
on(CONTROLS, letters("\b\t\n\v\f\r"), INTERRUPTS);
on(CONTROLS, [ESC, ...range(0x80, 0xff)], INTERRUPTS, State.Ground);
on(CONTROLS, CANCELS, Kind.Other, State.Ground);
on([State.Escape], range(0x20, 0x2f), GOES_ON, State.EscapeIntermediate);
on([State.Escape], range(0x30, 0x7e), Kind.Other, State.Ground);
on([State.Escape], letters("DEMc"), Kind.Move, State.Ground);
on([State.Escape], letters("7"), Kind.Save, State.Ground);
on([State.Escape], letters("8"), Kind.Restore, State.Ground);
on([State.Escape], letters("["), GOES_ON, State.Csi);
on([State.Escape], letters("]"), Kind.Other, State.Osc);
on([State.Escape], letters("PX^_"), Kind.Other, State.OtherString);
on([State.EscapeIntermediate], range(0x30, 0x7e), Kind.Other, State.Ground);
on([State.EscapeIntermediate], letters("0AB"), Kind.Style, State.Ground);
on([State.Csi], [...range(0x20, 0x2f), ...letters("<=>?")], GOES_ON, State.MarkedCsi);
on([State.Csi, State.MarkedCsi], range(0x40, 0x7e), Kind.Other, State.Ground);
on([State.Csi, State.MarkedCsi], letters("mK"), Kind.Style, State.Ground);
on([State.Csi], letters("Ca"), Kind.Forward, State.Ground);
on([State.Csi], letters("ABDEFGHIZ`defr"), Kind.Move, State.Ground);
on([State.Csi], letters("s"), Kind.Save, State.Ground);
on([State.Csi], letters("u"), Kind.Restore, State.Ground);
on(STRINGS, [ESC, ...CANCELS], INTERRUPTS, State.Ground);
on([State.Osc], [BELL], INTERRUPTS, State.Ground);
