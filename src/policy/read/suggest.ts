import { quote } from "./place.js";

/** Shared pairs of letters, as a share of all pairs, from which a name counts as a slip for another. */
const LEAST_LIKENESS = 0.5;

function letterPairs(name: string): Set<string> {
  const letters = ` ${name.toLowerCase().replace(/[-_]/g, "")} `;
  return new Set(Array.from({ length: letters.length - 1 }, (_, index) => letters.slice(index, index + 2)));
}

/** `; did you mean "x"?`, or nothing if no name is close. */
export function suggest(wrong: string, names: Iterable<string>): string {
  const pairs = letterPairs(wrong);
  let best = { hint: "", likeness: 0 };
  for (const name of names) {
    const others = letterPairs(name);
    const shared = [...others].filter((pair) => pairs.has(pair)).length;
    const likeness = (2 * shared) / (pairs.size + others.size);
    if (likeness > best.likeness) best = { hint: `; did you mean ${quote(name)}?`, likeness };
  }
  return best.likeness >= LEAST_LIKENESS ? best.hint : "";
}
