// The daemon labels a placeholder by the rule that found its value in this call. The vault may know an earlier label,
// and the value is to keep that, as it does in the library.
import { latin1 } from "../bytes.js";
import { placeholdersIn } from "../library/vault/restore.js";
import type { Store } from "../library/vault/store.js";
import { digitsOf } from "../redact/placeholder.js";
import type { Finding } from "../transport/grpc/messages.js";

export interface Relabelled {
  readonly data: Uint8Array;
  readonly findings: readonly Finding[];
  /** For the vault to learn. It has both labels, since a placeholder that two replies share keeps the daemon's. */
  readonly withBothLabels: readonly Finding[];
}

export function relabelled(store: Store, data: Uint8Array, findings: readonly Finding[]): Relabelled {
  const earlier = new Map<string, string>();
  const relabel = (finding: Finding): Finding => {
    const replacement = finding.replacement && store.earlierPlaceholder(digitsOf(finding.replacement));
    if (!replacement || replacement === finding.replacement) return finding;
    earlier.set(finding.replacement as string, replacement);
    return { ...finding, replacement };
  };
  const own = findings.map(relabel);
  if (earlier.size === 0) return { data, findings, withBothLabels: findings };
  const text = latin1(data, 0, data.length);
  let output = "";
  let done = 0;
  for (const { placeholder, start } of placeholdersIn(text)) {
    if (!earlier.has(placeholder)) continue;
    output += text.slice(done, start) + earlier.get(placeholder);
    done = start + placeholder.length;
  }
  return {
    data: Buffer.from(output + text.slice(done), "latin1"),
    findings: own,
    withBothLabels: own.flatMap((finding, at) => [...new Set([finding, findings[at]])]),
  };
}
