// Reads the marked texts in ./samples. See the README there.
import { readFileSync } from "node:fs";
import { expandSamples } from "../../src/policy/samples.js";

export function readSamples(name: string) {
  const text = readFileSync(new URL(`samples/${name}.txt`, import.meta.url), "utf8");
  return text
    .trimEnd()
    .split("\n\n")
    .map((marked) => ({
      name: marked.slice(0, 80),
      input: expandSamples(marked.replace(/[«»]/g, "")),
      secrets: Array.from(marked.matchAll(/«([^»]*)»/g), ([, secret]) => expandSamples(secret)),
      wanted: expandSamples(marked.replace(/«[^»]*»/g, "█")),
    }));
}

export function withBlankedMarkers(output: string): string {
  return output.replace(/\[REDACTED:[a-z0-9-]+\]/g, "█");
}
