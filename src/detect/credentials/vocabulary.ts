// The packs' word lists as one trie, which is walked from a word's last byte. Most words leave it within two steps,
// and none is decoded to a string. Letter case and the separators between words make no difference.
import { isDigit } from "../../bytes.js";

/** A bit for each list that a pack may fill. packs/secrets/words.yaml says what each is for. */
export const WORD_LISTS = {
  password: 1 << 0,
  secret: 1 << 1,
  ambiguous: 1 << 2,
  pin: 1 << 3,
  weak: 1 << 4,
  faint: 1 << 5,
  parameter: 1 << 6,
  header: 1 << 7,
  cookie: 1 << 8,
  harmless: 1 << 9,
  neutral: 1 << 10,
  code: 1 << 11,
  prose: 1 << 12,
  message: 1 << 13,
  copula: 1 << 14,
  owner: 1 << 15,
} as const;

export type WordList = keyof typeof WORD_LISTS;

/** The lists whose words make a name sensitive. */
export const SENSITIVE = WORD_LISTS.harmless - 1;
export const PLURAL = 1 << 16;
/** One of the profile's sensitive keys, and one that its operator put there. */
export const LISTED = 1 << 17;
export const ADDED = 1 << 18;

export interface SensitiveKey {
  readonly name: string;
  /** The id of its marker. */
  readonly group: string;
  readonly added: boolean;
}

export interface VocabularySpec {
  readonly words: Readonly<Partial<Record<WordList, readonly string[]>>>;
  readonly keys: readonly SensitiveKey[];
}

/** Plain data. The edges are a hash table, and a node is known by the slot of the edge that leads to it. */
export interface Vocabulary {
  /** `parent * 256 + byte`, or 0 in a free slot. */
  readonly edges: Int32Array;
  /** By node: the lists of the word that starts there. */
  readonly lists: Int32Array;
  /** By the node of a sensitive key: its detector. */
  readonly detectors: ReadonlyMap<number, number | undefined>;
}

export const ROOT = 0;
/** What `FOLDED` has for the bytes that part words. */
export const SEPARATOR = 0;
export const FOLDED = Uint8Array.from({ length: 256 }, (_, byte) =>
  byte >= 0x80 || isDigit(byte) ? byte : /[a-z]/i.test(String.fromCharCode(byte)) ? byte | 0x20 : SEPARATOR,
);

function slotOf(edges: Int32Array, edge: number): number {
  const mask = edges.length - 1;
  let slot = (Math.imul(edge, 0x9e3779b1) >>> 8) & mask;
  while (slot === ROOT || (edges[slot] !== edge && edges[slot] !== 0)) slot = (slot + 1) & mask;
  return slot;
}

/** `ROOT` if no word goes on with this folded byte. */
export function childOf({ edges }: Vocabulary, node: number, folded: number): number {
  const slot = slotOf(edges, node * 256 + folded);
  return edges[slot] === 0 ? ROOT : slot;
}

/** The lists that have exactly this word. */
export function listsOf(vocabulary: Vocabulary, text: Uint8Array, start: number, end: number): number {
  let node = ROOT;
  for (let at = end - 1; at >= start; at--) {
    if (FOLDED[text[at]] === SEPARATOR) continue;
    node = childOf(vocabulary, node, FOLDED[text[at]]);
    if (node === ROOT) break;
  }
  return vocabulary.lists[node];
}

/** The trie folds only ASCII, so other scripts' usual casings are entered one by one. */
function casings(word: string): string[] {
  if (/^[ -~]*$/.test(word)) return [word];
  const lower = word.toLowerCase();
  return [word, lower, word.toUpperCase(), lower.replace(/(?<!\p{L})\p{L}/gu, (letter) => letter.toUpperCase())];
}

export function compileVocabulary(
  { words, keys }: VocabularySpec,
  detectorOf: (group: string) => number | undefined,
): Vocabulary {
  const entries = keys.map(({ name, added }): [string, number] => [name, added ? LISTED | ADDED : LISTED]);
  for (const [list, bit] of Object.entries(WORD_LISTS)) {
    for (const word of words[list as WordList] ?? []) {
      entries.push([word, bit]);
      if (bit & (SENSITIVE | WORD_LISTS.harmless)) entries.push([`${word}s`, bit | PLURAL]);
    }
  }
  const bytes = entries.reduce((sum, [word]) => sum + Buffer.byteLength(casings(word).join("")), 1);
  const edges = new Int32Array(2 ** Math.ceil(Math.log2(bytes + 2)));
  const lists = new Int32Array(edges.length);
  const detectors = new Map<number, number | undefined>();
  entries.forEach(([word, bits], index) => {
    for (const spelling of casings(word)) {
      let node = ROOT;
      for (const byte of Buffer.from(spelling).reverse()) {
        if (FOLDED[byte] === SEPARATOR) continue;
        const edge = node * 256 + FOLDED[byte];
        node = slotOf(edges, edge);
        edges[node] = edge;
      }
      if (node === ROOT) continue;
      lists[node] |= bits;
      if (index < keys.length) detectors.set(node, detectorOf(keys[index].group));
    }
  });
  return { edges, lists, detectors };
}
