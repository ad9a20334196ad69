// What a run found: counted for --summary and --fail-on-match, and written to --report. Never the text itself.
import { closeSync, openSync, writeFileSync } from "node:fs";
import type { Finding } from "../formats/sanitize.js";
import { REPORT_ONLY } from "../formats/trial.js";
import type { Redacted } from "./backend/backend.js";
import type { Locator, Position } from "./locator.js";
import { systemError } from "./outcome.js";

export interface FindingsFlags {
  readonly summary?: boolean;
  readonly report?: string;
  readonly failOnMatch?: boolean;
}

/** What one step found in one file. Plain data. Positions are there if a locator was given. */
export interface Found {
  readonly file: string;
  readonly redactions: number;
  readonly findings: readonly (Finding & Partial<Position>)[];
}

export function foundIn(file: string, { redactions, findings }: Redacted, locator: Locator | undefined): Found {
  const inOrder = findings.toSorted((a, b) => a.start - b.start);
  return {
    file,
    redactions,
    findings: inOrder.map((finding) => ({ ...locator?.positionOf(finding.start), ...finding })),
  };
}

export function labelOf({ rule, reportOnly }: Finding): string {
  return reportOnly ? rule + REPORT_ONLY : rule;
}

export class Findings {
  #redactions = 0;
  #closed = false;
  readonly #flags: FindingsFlags;
  readonly #matchesByRule = new Map<string, number>();
  readonly #report: number | undefined;

  constructor(flags: FindingsFlags) {
    this.#flags = flags;
    const { report } = flags;
    this.#report = report === undefined ? undefined : writingReport(() => openSync(report, "w"));
  }

  get isEmpty(): boolean {
    return this.#matchesByRule.size === 0;
  }

  /** Whether --fail-on-match was given, and something was hidden. */
  get failed(): boolean {
    return this.#flags.failOnMatch === true && this.#redactions > 0;
  }

  add({ file, redactions, findings }: Found): void {
    this.#redactions += redactions;
    for (const rule of findings.map(labelOf)) this.#matchesByRule.set(rule, (this.#matchesByRule.get(rule) ?? 0) + 1);
    const report = this.#report;
    if (report === undefined) return;
    const lines = findings.map((finding) => `${JSON.stringify({ file, ...finding })}\n`);
    writingReport(() => writeFileSync(report, lines.join("")));
  }

  /** Prints the summary: the total, then each rule, the busiest first. Rules can overlap, so they may add up to more. */
  close(): void {
    // A signal may come just as the run ends.
    if (this.#closed) return;
    this.#closed = true;
    if (this.#report !== undefined) closeSync(this.#report);
    if (!this.#flags.summary) return;
    const rows = [...this.#matchesByRule].sort(([ruleA, a], [ruleB, b]) => b - a || (ruleA < ruleB ? -1 : 1));
    const lines = rows.map(([rule, matches]) => `${String(matches).padStart(8)}  ${rule}\n`);
    process.stderr.write(
      `${this.#redactions} ${this.#redactions === 1 ? "redaction" : "redactions"}\n${lines.join("")}`,
    );
  }
}

function writingReport<T>(write: () => T): T {
  try {
    return write();
  } catch (error) {
    throw systemError("cannot write the report", error, "UNAVAILABLE");
  }
}
