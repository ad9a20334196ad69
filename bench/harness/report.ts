import type { Row } from "./suite.js";

export interface Report {
  readonly rows: (Row & { readonly group: string })[];
  readonly facts: [name: string, value: string][];
  readonly skipped: [work: string, why: string][];
}

export function ratioOf(row: Row): number {
  return row.ours / row.theirs;
}

/** From 1 up, the target is met. Rows with none come last. */
function margin(row: Row): number {
  if (row.target === undefined) return Number.MAX_VALUE;
  return row.lowerIsBetter ? row.target / ratioOf(row) : ratioOf(row) / row.target;
}

export function figure(value: number): string {
  return value.toLocaleString("en-US", { maximumSignificantDigits: 3 });
}

export function cellsOf(row: Row): string[] {
  const target =
    row.target === undefined
      ? ""
      : `${row.lowerIsBetter ? "≤" : "≥"} ${figure(row.target)}${margin(row) < 1 ? " **missed**" : ""}`;
  return [
    row.work,
    `${figure(row.ours)} ${row.unit}`,
    `${row.baseline}: ${figure(row.theirs)}`,
    figure(ratioOf(row)),
    target,
  ];
}

function table(head: string[], lines: string[][]): string[] {
  const all = [head, head.map(() => "---"), ...lines];
  return lines.length > 0
    ? [all.map((cells) => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`).join("\n")]
    : [];
}

/** Markdown: the headline rows, and then the others by group. Each table has its worst gap first. */
export function render({ rows, facts, skipped }: Report): string {
  const worstFirst = rows.toSorted((one, other) => margin(one) - margin(other));
  const tableOf = (some: Row[]): string[] =>
    table(["Work", "scrubd", "Baseline", "Ratio", "Target"], some.map(cellsOf));
  const groups = new Set(rows.flatMap(({ group, headline }) => (headline ? [] : group)));
  return [
    ...tableOf(worstFirst.filter(({ headline }) => headline)),
    ...[...groups].flatMap((group) => [
      `### ${group}`,
      ...tableOf(worstFirst.filter((row) => row.group === group && !row.headline)),
    ]),
    "### Also measured",
    ...table(["What", "Result"], facts),
    ...table(["Skipped", "Why"], skipped),
  ].join("\n\n");
}
