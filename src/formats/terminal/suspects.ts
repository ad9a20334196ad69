// Text that stops short may be whole, or a secret that a pause or the margin has cut. `export KEY=abc` and `echo hello`
// could both go on as one, and must show. So a candidate is *suspect* only if more than its own letters speak for it.
import { isAlphanumeric, latin1 } from "../../bytes.js";
import { sourceStart } from "../../decode/decoded.js";
import { newRows, ROW } from "../../decode/rows.js";
import { endOf, sliceOf, type Tape, tapeOf } from "../../decode/tape.js";
import type { Finder, Search } from "../../detect/finder.js";
import { TOPIC_READER } from "../../detect/readers.js";
import { openScan, type Scan, scanTape, sourceHoldOf } from "../../detect/scan.js";
import { fixedOpeningEnd } from "../../regex/opening.js";
import { ENCODED } from "../../search/known/spellings.js";
import { walkHold } from "../../search/known/walk.js";
import { endOfMatch, startOf } from "../../search/matches.js";
import type { SuspendedRun } from "../../search/rules/hold-back.js";
import type { Rule } from "../../search/rules/rule-set.js";
import { isDistinctive, PIECE_BYTES } from "./memory.js";

/** How a text comes to stop: a program has written it so far, or put its cursor back there, or a person or the margin has. */
export type Stop = "written" | "placed" | "typed" | "cut";

/** With a prefix such as `ghp_`, one more would make a piece. */
export const MIN_SUSPECT_BYTES = 4;
/** A candidate of this length is not yet worth a look. */
const SHORT_CANDIDATE_BYTES = 1;
const MAX_OPENING_BYTES = 32;
/** A known value has no opening, so its first bytes stand for one. */
const KNOWN_OPENING_BYTES = 3;
const MAX_VALUE_BYTES = 256;
/** `ghp_`, `AKIA` and `eyJ`, but no word. */
const VENDOR_OPENING = /^(?!.[a-z]*$)\S{3,}$/;
/** `://app:` and `/services/`. A port or a variable may stand there too. */
const ADDRESS_CONTEXT = /\S\S[:/]$/;
const PORT_OR_VARIABLE = /^(?:\d{1,5}(?![A-Za-z\d])|[$<{])/;
/** `key=` and `v2.local.`. */
const NAME_CONTEXT = /..[:="' .!|]$/s;
const LAST_VALUE = /[^\s:="']*$/;
const IN_PROSE = /\w $/;
/** After a name such as `password`, even this is hidden. Letters that spell nothing would be so after `key` too. */
const PLAIN_ENDING = "walnut";
/** It makes an e-mail address of whatever has its `@`. */
const ADDRESS_ENDING = "q.zx";
const IN_ADDRESS = /(?:@|%40)\S*$/;
/** `ssh root@db` and `npm i react@latest`. */
const LOGIN_OR_PACKAGE = /\b(?:ssh|sftp|mosh|rsync|systemctl|p?npm|npx|yarn|install) .*@(?:[\w-]*|\d[\dx.]*)$/;
/** Longer than a port, a process id or a version, or in groups: `41111111`, `4111 1`, `536-90` and `GB82W`. */
const LONG_NUMBER = /^[+\d][\d.]{7}|^[A-Z]{2}\d\d\w|^(?=(?:\D*\d){5}).+[^\w.]\w/;
const PORT_MAPPING = /^\d+:\d+$/;
/** As long as a piece, and no commit id or hash. */
const LONG_WORDS = /(?![\da-f]+(?![a-z\d]))[a-z\d]{8,}/gi;
const WORD_PARTS = /[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g;
/** The parts of a name such as `getHTTPResponse2` are longer, on average. */
const MAX_RANDOM_PART_BYTES = 3.5;
const BEFORE_WORD = /^[\s"'=:]?$/;

function textIn({ bytes, base }: Tape, from: number, to: number): string {
  return latin1(bytes, Math.max(from - base, 0), to - base);
}

/** Where the match starts that the text would end in, if it went on with the ending. */
function probedFrom(search: Search, tape: Tape, ending: string): number {
  const [end, found] = [endOf(tape), newRows()];
  const longer = tapeOf(Buffer.concat([sliceOf(tape, tape.base, end), Buffer.from(ending)]), tape.base);
  scanTape(search, openScan(tape.base), longer, true, found);
  let from = end;
  for (let match = 0; match < found.length; match += ROW)
    if (endOfMatch(found, match) > end) from = Math.min(from, startOf(found, match));
  return from;
}

/** Where the earliest value of `minBytes` or more starts that a prefix or a name marks. */
function markedFrom(search: Search, { runs, known, readings }: Finder, tape: Tape, minBytes: number): number {
  const { bytes, base, length } = tape;
  const { rules } = search.profile.rules;
  const end = endOf(tape);
  const textOf = (from: number, to: number): string => textIn(tape, from, to);
  const isRandom = (from: number): boolean =>
    !/\s/.test(textOf(from, end)) && isDistinctive(bytes, from - base, length);
  const starts = known.map(({ scan }) => scan.hold).filter((hold) => hold + KNOWN_OPENING_BYTES + minBytes <= end);
  for (const { rule, holdBack } of runs) {
    const { hold, earliest } = holdBack;
    if (rules[rule].isCue || hold + minBytes > end) continue;
    const value = valueFrom(rules[rule], tape, hold);
    const [context, opening] = [textOf(earliest, hold), textOf(hold, value)];
    const isSuspect =
      (holdBack.certain && hold + 1 < end) ||
      (VENDOR_OPENING.test(opening) && textOf(hold - 1, hold) !== "$") ||
      (ADDRESS_CONTEXT.test(context) && !PORT_OR_VARIABLE.test(textOf(value, end))) ||
      ((opening.length > 1 || NAME_CONTEXT.test(context)) && isRandom(value));
    if (isSuspect) starts.push(value);
  }
  // Any of the words after a topic such as `login` may be a password, and nearly none is.
  const holds = readings.filter(([reader, { hold }]) => reader !== TOPIC_READER || hold + PIECE_BYTES <= end);
  const held = Math.min(end, ...holds.map(([, { hold }]) => hold));
  const value = end - (LAST_VALUE.exec(textOf(Math.max(held, end - MAX_VALUE_BYTES), end))?.[0].length ?? 0);
  if (isRandom(value)) starts.push(value);
  else if (value + minBytes <= end && !IN_PROSE.test(textOf(value - 2, value)))
    starts.push(Math.max(probedFrom(search, tape, PLAIN_ENDING), value));
  return Math.min(end, ...starts.filter((start) => start + minBytes <= end));
}

/** The rules that hold any word, as the one for addresses does. That they hold one says nothing of it. */
function rulesForAnyWord(search: Search): number[] {
  const scan = openScan(0);
  scanTape(search, scan, tapeOf(Buffer.from(PLAIN_ENDING)), false, newRows());
  return scan.finder.runs.filter(({ holdBack }) => holdBack.hold === 0).map(({ rule }) => rule);
}

function looksRandom(word: string): boolean {
  return word.length < (word.match(WORD_PARTS)?.length ?? 0) * MAX_RANDOM_PART_BYTES;
}

/** Where a rule's value starts, after the opening that the rule fixes. */
function valueFrom({ program }: Rule, { bytes, base, length }: Tape, hold: number): number {
  return base + fixedOpeningEnd(program, bytes, hold - base, length, MAX_OPENING_BYTES);
}

/** Where a candidate's value starts that is a long number, or looks random. */
function unusualFrom(search: Search, { runs }: Finder, tape: Tape): number {
  const end = endOf(tape);
  const { rules } = search.profile.rules;
  const unusual = runs.filter(({ rule, holdBack }) => {
    const text = textIn(tape, holdBack.hold, end);
    const isNumber = rules[rule].silenceBytes === 0 && LONG_NUMBER.test(text) && !PORT_MAPPING.test(text);
    return !rules[rule].isCue && (isNumber || text.match(LONG_WORDS)?.some(looksRandom));
  });
  const spared = unusual.length > 0 ? rulesForAnyWord(search) : [];
  const own = unusual.filter(({ rule }) => !spared.includes(rule));
  return Math.min(end, ...own.map(({ rule, holdBack }) => valueFrom(rules[rule], tape, holdBack.hold)));
}

/** Where a last word starts that is an address with its `@`, or begins a known value. Few commands end so. */
function begunFrom(search: Search, finder: Finder, tape: Tape): number {
  const end = endOf(tape);
  const text = textIn(tape, end - MAX_VALUE_BYTES, end);
  const opensWord = (at: number): boolean =>
    at < end && isAlphanumeric(tape.bytes[at - tape.base]) && BEFORE_WORD.test(textIn(tape, at - 1, at));
  // An encoding has several spellings, which begin many short words by chance.
  const known = finder.known.flatMap(({ scan }, index) =>
    (scan.walks ?? []).filter(({ root }) => root !== ENCODED).map((walk) => walkHold(walk, search.known[index].reach)),
  );
  const isAddress = IN_ADDRESS.test(text) && !LOGIN_OR_PACKAGE.test(text);
  return Math.min(isAddress ? probedFrom(search, tape, ADDRESS_ENDING) : end, ...known.filter(opensWord));
}

/** Where the earliest suspect value starts, or else the end of the tape, which the scan has read. */
export function suspectFrom(search: Search, { finder, line }: Scan, tape: Tape, stop: Stop): number {
  const starts = [markedFrom(search, finder, tape, stop === "typed" || stop === "cut" ? MIN_SUSPECT_BYTES : 1)];
  if (stop !== "placed") starts.push(unusualFrom(search, finder, tape));
  if (stop === "written" || stop === "cut") starts.push(begunFrom(search, finder, tape));
  if (line) {
    const { decoded, scan } = line.view;
    const from = suspectFrom(search, scan, decoded.tape, stop);
    if (from < endOf(decoded.tape)) starts.push(sourceStart(decoded, from));
  }
  return Math.min(...starts);
}

/**
 * Whether so many more bytes, if they are typed, could bring a match or a suspect value. Most words begin some rule's
 * opening, as `git` does `github_pat_`, and are still far from both.
 */
export function isNearSecret(search: Search, { finder, line }: Scan, tape: Tape, moreBytes: number): boolean {
  const { runs, known, readings, deferred, offset } = finder;
  const end = endOf(tape) + moreBytes;
  const isHeld = (hold: number): boolean => hold + SHORT_CANDIDATE_BYTES < offset;
  const isNear = ({ rule: index, holdBack: { hold, earliest } }: SuspendedRun): boolean => {
    const rule = search.profile.rules.rules[index];
    if (!isHeld(hold)) return false;
    if (earliest < hold || end - hold >= rule.minBytes) return true;
    return end - hold >= MIN_SUSPECT_BYTES && end - valueFrom(rule, tape, hold) >= MIN_SUSPECT_BYTES;
  };
  return (
    deferred !== undefined ||
    runs.some(isNear) ||
    known.some(({ scan }) => isHeld(scan.hold)) ||
    readings.some(([, { hold }]) => isHeld(hold)) ||
    (line !== undefined && isHeld(sourceHoldOf(line.view)))
  );
}
