// Writes a run into docs/performance.md, and draws its chart.
import { readFileSync, writeFileSync } from "node:fs";
import { figure, type Report, ratioOf, render } from "./report.js";
import type { Row } from "./suite.js";

const PAGE = new URL("../../docs/performance.md", import.meta.url);
const CHART = new URL("../../docs/performance.svg", import.meta.url);
const GENERATED = /(?<=<!-- generated -->\n).*(?=<!-- end generated -->)/s;

const WIDTH = 720;
const LONGEST_BAR = 480;
const GROUP_HEIGHT = 70;

function escaped(text: string): string {
  return text.replaceAll("`", "").replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`);
}

function chart(rows: readonly Row[]): string {
  const scale = LONGEST_BAR / Math.max(...rows.flatMap((row) => [row.ours, row.theirs]));
  const bar = (y: number, value: number, colour: string, label: string): string =>
    `<rect x="16" y="${y}" width="${(value * scale).toFixed(1)}" height="16" rx="2" fill="${colour}"/>` +
    `<text x="${(22 + value * scale).toFixed(1)}" y="${y + 13}">${escaped(label)}</text>`;
  const groups = rows.map((row, index) => {
    const top = 24 + index * GROUP_HEIGHT;
    return [
      `<text x="16" y="${top}" font-weight="bold">${escaped(row.work)}</text>`,
      bar(top + 8, row.ours, "#1a7f64", `scrubd ${figure(row.ours)} ${row.unit} (${ratioOf(row).toFixed(1)}x)`),
      bar(top + 27, row.theirs, "#9aa4b1", `${row.baseline} ${figure(row.theirs)} ${row.unit}`),
    ].join("\n");
  });
  const height = rows.length * GROUP_HEIGHT + 12;
  return `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${height}" width="${WIDTH}" font-family="sans-serif" font-size="13" fill="#1f2328">
<rect width="${WIDTH}" height="${height}" fill="#fff"/>\n${groups.join("\n")}\n</svg>\n`;
}

export function publish(report: Report): void {
  writeFileSync(
    PAGE,
    readFileSync(PAGE, "utf8").replace(GENERATED, () => `${render(report)}\n`),
  );
  writeFileSync(CHART, chart(report.rows.filter((row) => row.headline === "chart")));
}
