// Side by side, as in vim's or tmux's splits, each *pane* has a text of its own, which wraps at its own margin.
import { SPACE } from "../../bytes.js";
import { CHARACTER, type Row, STYLE_SHIFT } from "../../decode/terminal/screen.js";
import { spend } from "../../meter.js";

/** The columns of one row that belong to one text. */
export interface Strip {
  readonly index: number;
  readonly from: number;
  readonly to: number;
}

/** An upright line, from its `top` row to just above `bottom`. */
interface Divider {
  readonly column: number;
  readonly top: number;
  bottom: number;
  /** A table's lines have blanks beside them, and no style of their own. */
  isPadded: boolean;
}

const BARS = [..."|│┃║"].map((bar) => bar.charCodeAt(0));
const MIN_DIVIDER_ROWS = 5;

export const characterIn = ({ cells }: Row, column: number): number => (cells[column] ?? SPACE) & CHARACTER;

function isPadded(row: Row, column: number): boolean {
  const styleAt = (at: number): number => (row.cells[at] ?? 0) >>> STYLE_SHIFT;
  const isBlank = (at: number): boolean => characterIn(row, at) === SPACE;
  return isBlank(column - 1) && isBlank(column + 1) && styleAt(column) === styleAt(column + 1);
}

/** The tallest dividers, from left to right. */
function dividersIn(rows: readonly Row[]): Divider[] {
  const latest: Divider[] = [];
  const all: Divider[] = [];
  for (const [index, row] of rows.entries()) {
    spend(row.cells.length);
    for (let column = 0; column < row.cells.length; column++) {
      if (!BARS.includes(characterIn(row, column))) continue;
      if (latest[column]?.bottom !== index) latest[column] = { column, top: index, bottom: index, isPadded: true };
      const divider = latest[column];
      divider.isPadded &&= isPadded(row, column);
      if (++divider.bottom - divider.top === MIN_DIVIDER_ROWS) all.push(divider);
    }
  }
  const dividers = all.filter(({ isPadded }) => !isPadded);
  const [tallest] = dividers.sort((one, other) => other.bottom - other.top - (one.bottom - one.top));
  return dividers
    .filter(({ top, bottom }) => top === tallest.top && bottom === tallest.bottom)
    .sort((one, other) => one.column - other.column);
}

export function wholeRows(rows: readonly Row[], columns: number): Strip[] {
  return rows.map((_, index) => ({ index, from: 0, to: columns }));
}

/** The rows above the panes, each pane in turn, and the rows below. Undefined if the screen has none. */
export function stripsOfPanes(rows: readonly Row[], columns: number): Strip[] | undefined {
  const dividers = dividersIn(rows);
  if (dividers.length === 0) return undefined;
  const [{ top, bottom }] = dividers;
  const whole = wholeRows(rows, columns);
  const edges = [-1, ...dividers.map(({ column }) => column), columns];
  const panes = edges
    .slice(1)
    .flatMap((to, pane) => whole.slice(top, bottom).map(({ index }) => ({ index, from: edges[pane] + 1, to })));
  return [...whole.slice(0, top), ...panes, ...whole.slice(bottom)];
}
