// A profile's `fields`: the paths of values that are never scanned, or always hidden.
//
// A path is a list of keys and indexes, in which `*` stands for any one and `**` for any number. While a format goes
// down into its input, it carries the *places* that the paths have reached, much as an automaton carries its states.

/** All the paths' steps, one after another. Each path ends with its verdict. Plain data. */
export type FieldPaths = readonly (string | Verdict)[];

/** The larger wins. */
export const Verdict = { Scan: 0, Keep: 1, Hide: 2 } as const;
export type Verdict = (typeof Verdict)[keyof typeof Verdict];

/** Indexes into the steps. */
export type Places = readonly number[];

/** Names the marker and the findings of what a path hides. */
export const FIELD_ID = "field";

export function compileFieldPaths({
  keep = [],
  hide = [],
}: Partial<Record<"keep" | "hide", readonly string[]>>): FieldPaths {
  const stepsOf = (paths: readonly string[], verdict: Verdict): FieldPaths =>
    paths.flatMap((path) => [...path.toLowerCase().split("."), verdict]);
  return [...stepsOf(keep, Verdict.Keep), ...stepsOf(hide, Verdict.Hide)];
}

/** Adds a place, and those after it that `**` lets a path reach with no key. */
function reach(paths: FieldPaths, place: number, places: Set<number>): void {
  places.add(place);
  if (paths[place] === "**") reach(paths, place + 1, places);
}

export function rootPlaces(paths: FieldPaths): Places {
  const places = new Set<number>();
  for (const place of paths.keys()) if (typeof paths[place - 1] !== "string") reach(paths, place, places);
  return [...places];
}

/** The places under a key or an index. A key with dots, as flattened records have, is one key to `*` and also its parts. */
export function placesUnder(paths: FieldPaths, places: Places, key: string): Places {
  const step = (from: Places, part: string): Places => {
    const next = new Set<number>();
    for (const place of from) {
      if (paths[place] === "**") reach(paths, place, next);
      else if (paths[place] === "*" || paths[place] === part) reach(paths, place + 1, next);
    }
    return [...next];
  };
  const name = key.toLowerCase();
  return name.includes(".")
    ? [...new Set([...step(places, name), ...name.split(".").reduce(step, places)])]
    : step(places, name);
}

export function verdictAt(paths: FieldPaths, places: Places): Verdict {
  let verdict: Verdict = Verdict.Scan;
  for (const place of places) {
    const step = paths[place];
    if (typeof step === "number" && step > verdict) verdict = step;
  }
  return verdict;
}

/** Whether a path that hides could still end further down. */
export function mayHide(paths: FieldPaths, places: Places): boolean {
  return places.some((place) => paths.slice(place).find((step) => typeof step === "number") === Verdict.Hide);
}
