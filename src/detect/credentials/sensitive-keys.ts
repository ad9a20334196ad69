// Every key of every document is looked up, so the names form a trie that is walked from the key's last byte.
// Most keys leave it within two steps, and none is decoded to a string.

export interface SensitiveKeys {
  /** The detector of the first group of names. The others follow it. */
  readonly firstDetector: number;
  /** Each byte's column in `next`. Both cases of a letter share one. */
  readonly columns: Uint8Array;
  readonly width: number;
  /** `next[node * width + column]` is the child, or 0 for none. */
  readonly next: Uint32Array;
  /** For each node, the index of the group whose name ends there, or -1. */
  readonly groupAt: Int32Array;
}

const SEPARATORS = "-_. ";
const IN_NO_NAME = 0;
const SEPARATOR = 1;
const encoder = new TextEncoder();

export function compileSensitiveKeys(
  namesById: Readonly<Record<string, readonly string[]>>,
  firstDetector: number,
): SensitiveKeys {
  const names = Object.values(namesById).flatMap((list, group) =>
    list.flatMap(casings).map((name) => ({ group, bytes: encoder.encode(name) })),
  );
  const columns = new Uint8Array(256).fill(IN_NO_NAME);
  for (const byte of encoder.encode(SEPARATORS)) columns[byte] = SEPARATOR;
  let width = SEPARATOR + 1;
  for (const byte of names.flatMap(({ bytes }) => [...bytes])) {
    if (columns[byte] !== IN_NO_NAME) continue;
    columns[byte] = width++;
    if (isLetter(byte)) columns[byte ^ CASE_BIT] = columns[byte];
  }

  const next: number[] = new Array(width).fill(0);
  const groupAt = [-1];
  for (const { group, bytes } of names) {
    let node = 0;
    for (const byte of bytes.reverse()) {
      if (columns[byte] === SEPARATOR) continue;
      const edge = node * width + columns[byte];
      if (next[edge] === 0) {
        next[edge] = groupAt.push(-1) - 1;
        next.push(...new Array(width).fill(0));
      }
      node = next[edge];
    }
    groupAt[node] = group;
  }
  return { firstDetector, columns, width, next: Uint32Array.from(next), groupAt: Int32Array.from(groupAt) };
}

/** The detector for the longest name that the decoded key `bytes[start, end)` ends with. */
export function detectorOfKey(keys: SensitiveKeys, bytes: Uint8Array, start: number, end: number): number | undefined {
  const { columns, width, next, groupAt } = keys;
  let group = -1;
  let node = 0;
  for (let at = end - 1; at >= start; at--) {
    const column = columns[bytes[at]];
    if (column === SEPARATOR) continue;
    node = next[node * width + column];
    if (node === 0) break;
    if (groupAt[node] >= 0) group = groupAt[node];
  }
  return group < 0 ? undefined : keys.firstDetector + group;
}

const CASE_BIT = 0x20;

function isLetter(byte: number): boolean {
  return (byte | CASE_BIT) >= 0x61 && (byte | CASE_BIT) <= 0x7a;
}

/** The trie folds only ASCII, so other scripts' usual casings are entered one by one. */
function casings(name: string): string[] {
  const lower = name.toLowerCase();
  const title = lower.replace(/(?<!\p{L})\p{L}/gu, (letter) => letter.toUpperCase());
  return [name, lower, name.toUpperCase(), title];
}
