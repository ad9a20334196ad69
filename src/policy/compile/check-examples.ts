import { compileProfile } from "../../formats/compile-profile.js";
import { escapeWarning } from "../read/escape-warning.js";
import type { Rule } from "../read/rule.js";
import { probe } from "./probe.js";

function firstDifference(a: string, b: string): number {
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  return at + 1;
}

/** Runs a rule alone on its examples. No message quotes one, since people paste real secrets there. */
export function checkExamples({ spec, examples, counterExamples }: Rule): void {
  if (examples.length + counterExamples.length === 0) return;
  const alone = compileProfile({ name: spec.id, rules: [spec], json: { sensitiveKeys: {} }, tags: [] });
  examples.forEach(({ in: input, out, place }, index) => {
    const { output, findings } = probe(alone, input);
    const example = `example ${index + 1}`;
    if (findings.length === 0)
      throw place.error(`${example} fails: ${escapeWarning(spec) ?? "the rule hides nothing in it"}`);
    if (out !== undefined && output !== out) {
      throw place.error(`${example} fails: the result differs from "out" at character ${firstDifference(output, out)}`);
    }
    if (probe(alone, output).output !== output) {
      throw place.error(`${example} fails: a second pass would rewrite the result, as the marker makes a new match`);
    }
  });
  counterExamples.forEach(({ in: input, place }, index) => {
    const [found] = probe(alone, input).findings;
    if (found)
      throw place.error(`counter-example ${index + 1} fails: the rule hides bytes ${found.start}-${found.end}`);
  });
}
