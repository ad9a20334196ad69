import { compileSensitiveKeys, type SensitiveKeys } from "../../detect/credentials/sensitive-keys.js";
import { reachable } from "../../regex/graph.js";
import { Assertion, Op, type Program } from "../../regex/program.js";
import type { RuleSet } from "../../search/rules/rule-set.js";

export interface JsonSettingsSpec {
  /** Key names, listed under the id of the marker that replaces their values. */
  readonly sensitiveKeys: Readonly<Record<string, readonly string[]>>;
  /** In code points. No cap if absent. */
  readonly maxStringLength?: number;
  readonly maxListItems?: number;
}

export interface JsonSettings {
  readonly sensitiveKeys: SensitiveKeys;
  /** In code points. Infinity for no cap. */
  readonly maxStringLength: number;
  readonly maxListItems: number;
  /** Whether some rule could match a number and ask that the text end there, as `^\d{6}$` does. */
  readonly anchorsNumbers: boolean;
}

const IN_NUMBERS = /[\d+.eE-]/;

export function compileJsonSettings(spec: JsonSettingsSpec, { rules }: RuleSet): JsonSettings {
  return {
    sensitiveKeys: compileSensitiveKeys(spec.sensitiveKeys),
    maxStringLength: spec.maxStringLength ?? Number.POSITIVE_INFINITY,
    maxListItems: spec.maxListItems ?? Number.POSITIVE_INFINITY,
    anchorsNumbers: rules.some(({ program }) => anchorsNumber(program)),
  };
}

function anchorsNumber(program: Program): boolean {
  const { op, arg, sets, start } = program;
  const leavesNumber = (node: number): boolean => op[node] === Op.Byte && !IN_NUMBERS.test(sets[arg[node]]);
  const isEnd = (node: number): boolean =>
    op[node] === Op.Assert && (arg[node] & (Assertion.LineEnd | Assertion.TextEnd)) !== 0;
  return reachable(program, [start], leavesNumber).some(isEnd);
}
