// The engine leaves a match alone if it lies wholly inside a marker. A match that runs out of the marker into the
// text around it is not spared, so a second pass would rewrite that marker and eat the text.
import type { Profile } from "../../formats/profile.js";
import { isBuiltInFile } from "../built-in.js";
import { quote } from "../read/place.js";
import type { Rule } from "../read/rule.js";
import { probe, withOnly } from "./probe.js";

function idsReaching(profile: Profile, before: string, marker: string, after: string): string[] {
  const end = before.length + Buffer.byteLength(marker);
  const { findings } = probe(profile, before + marker + after);
  return findings.filter((finding) => finding.start < end && finding.end > before.length).map(({ rule }) => rule);
}

/**
 * Between words, any such match counts. Glued to a letter or digit, only that of a rule which takes the marker itself
 * for a value: `password=***x` is a secret, but `password=***` is a good marker.
 */
function rewriterOf(marker: string, others: readonly Rule[], profile: Profile): Rule | undefined {
  const betweenWords = idsReaching(profile, "a ", marker, " b");
  const glued = ["x", "7"].flatMap((after) => idsReaching(profile, "", marker, after));
  return others.find(
    ({ spec }) =>
      betweenWords.includes(spec.id) ||
      (glued.includes(spec.id) && probe(withOnly(profile, [spec]), marker).output !== marker),
  );
}

/** Refuses a marker of the operator's that another rule would rewrite. A rule's examples show if it rewrites its own. */
export function checkMarkers(rules: readonly Rule[], profile: Profile): void {
  for (const { spec, markerPlace } of rules) {
    if (!markerPlace || isBuiltInFile(markerPlace.file) || spec.action.kind !== "marker" || !spec.action.text) continue;
    const others = rules.filter((other) => other.spec.id !== spec.id);
    const rewriter = rewriterOf(spec.action.text, others, profile)?.spec.id;
    if (rewriter) throw markerPlace.error(`rule ${quote(rewriter)} would rewrite this marker; choose another`);
  }
}
