// Random JSON, spelt in every way that the grammar allows, together with the exact output wanted for it.
import fc from "fast-check";
import { expandSamples } from "../../src/policy/samples.js";

/** A piece of input, and what it must become. */
export interface Pair {
  input: string;
  wanted: string;
}

const same = (text: string): Pair => ({ input: text, wanted: text });

export function join(...parts: (Pair | string)[]): Pair {
  const pairs = parts.map((part) => (typeof part === "string" ? same(part) : part));
  return { input: pairs.map((pair) => pair.input).join(""), wanted: pairs.map((pair) => pair.wanted).join("") };
}

/** Style 0 escapes only what it must. */
function spellCharacter(character: string, style: number): string {
  const units = character.split("").map((unit) => unit.charCodeAt(0).toString(16).padStart(4, "0"));
  if (style === 1) return units.map((unit) => `\\u${unit}`).join("");
  if (style === 2) return units.map((unit) => `\\u${unit.toUpperCase()}`).join("");
  return style === 3 && character === "/" ? "\\/" : JSON.stringify(character).slice(1, -1);
}

const styles = fc.oneof(fc.constant([0]), fc.array(fc.nat(7), { minLength: 1, maxLength: 9 }));

export function spelt(texts: fc.Arbitrary<string>): fc.Arbitrary<string> {
  return fc
    .tuple(texts, styles)
    .map(([text, turns]) => [...text].map((letter, at) => spellCharacter(letter, turns[at % turns.length])).join(""));
}

const harmless = fc.string({ unit: fc.constantFrom(...'xyz7 é漢🦉"\\/\n\t\0,:{}[]', "\ud800"), maxLength: 8 });

export const KNOWN_VALUE = "plum/Otter é-7391";
const PLANTS = [
  [expandSamples("sk-{{A24}}"), "sk-***"],
  [expandSamples("ghp_{{A36}}"), "ghp_***"],
  [KNOWN_VALUE, "[REDACTED:known-secret]"],
];
const plant = fc
  .constantFrom(...PLANTS)
  .chain(([secret, marker]) => spelt(fc.constant(secret)).map((input) => ({ input, wanted: marker })));

const numbers = fc.oneof(
  fc.constantFrom("0", "-0", "2.50", "1E+2", "1e-07", "18446744073709551557"),
  fc.double({ noNaN: true, noDefaultInfinity: true }).map(String),
);
const literals = fc.constantFrom("true", "false", "null");
const sensitiveKeys = spelt(fc.constantFrom("password", "DB_PASSWORD", "userPassword", "api-key", "Api.Key"));

const isStandIn = (value) =>
  typeof value === "string" &&
  /^[x ]{3,}$|^[[{:/\\].{2}|^[\0!-/:-@[-`{-~ ]*\{\}[\0!-/:-@[-`{-~ ]*$|^(\W)\1\1/s.test(value);

/** `texts` are the contents of strings and keys. A document on one line has no line feed among its blanks. */
export function documentsOf(texts: fc.Arbitrary<Pair>, options: { sensitive: boolean; oneLine?: boolean }) {
  const blanks = fc.constantFrom("", "", "", " ", "\t", ...(options.oneLine ? [] : ["\n  ", "\r\n"]));
  const padded = (pairs) => fc.tuple(blanks, pairs, blanks).map((parts) => join(...parts));
  const listed = (items, opening, closing) =>
    fc
      .tuple(fc.array(padded(items), { maxLength: 4 }), blanks)
      .map(([all, blank]) => join(opening, ...all.flatMap((item, at) => (at ? [",", item] : [item])), blank, closing));
  const strings = texts.map((text) => join('"', text, '"'));
  const { value } = fc.letrec<{ value: Pair }>((tie) => {
    const member = fc.tuple(strings, blanks, blanks, tie("value")).map(([key, a, b, to]) => join(key, a, ":", b, to));
    // What is empty, or could be a mask, a slot or a path, is no secret.
    const notEmpty = tie("value").filter(
      ({ input }) => !/^(?:\[\s*\]|\{\s*\})$/.test(input) && !isStandIn(JSON.parse(input)),
    );
    const hiddenMember = fc.tuple(sensitiveKeys, blanks, notEmpty).map(([key, blank, { input }]) => {
      const stays = /^(?:true|false|null|"")$/.test(input);
      return join(`"${key}":`, blank, { input, wanted: stays ? input : '"[REDACTED:credential]"' });
    });
    const members = options.sensitive ? fc.oneof(member, member, hiddenMember) : member;
    return {
      value: fc.oneof(
        { maxDepth: 3 },
        strings,
        fc.oneof(numbers, literals).map(same),
        listed(tie("value"), "[", "]"),
        listed(members, "{", "}"),
        listed(members, "{", "}"),
      ),
    };
  });
  return padded(value) as fc.Arbitrary<Pair>;
}

export const cleanTexts = spelt(harmless).map(same);

/** Blanks set each secret off, so that it starts a word and its own end is plain. */
export const plantedTexts = fc.oneof(
  cleanTexts,
  fc.tuple(cleanTexts, plant, cleanTexts).map(([before, secret, after]) => join(before, " ", secret, " ", after)),
);

/** Text made of fragments, with no claim about its output. */
export function fragmentTexts(fragments: readonly string[], spell = spelt): fc.Arbitrary<Pair> {
  return spell(fc.string({ unit: fc.constantFrom(...fragments), maxLength: 6 })).map(same);
}

/** Mostly invalid, and only just. */
export const damagedDocuments = fc
  .tuple(
    documentsOf(cleanTexts, { sensitive: false }),
    fc.array(fc.tuple(fc.nat(), fc.nat(2), fc.constantFrom("", ...'"\\,:{}[]01-+.eEu/tn \n\v\x7f\u00a0')), {
      maxLength: 2,
    }),
  )
  .map(([{ input }, changes]) =>
    changes.reduce((text, [place, dropped, added]) => {
      const at = place % (text.length + 1);
      return text.slice(0, at) + added + text.slice(at + dropped);
    }, input),
  );
