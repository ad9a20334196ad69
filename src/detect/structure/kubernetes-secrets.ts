// The values of a Kubernetes Secret, in YAML or JSON that comes as text. The reader follows a *manifest* from its
// `apiVersion`, its `kind`, its `data`, or `stringData`, which only a Secret has. kubectl prints `data` before `kind`, so
// values wait until the kind is known, but only while all of them are base64: a ConfigMap's seldom are.
// The items of a SecretList do not say their kind, and are read as more of the top level.
import {
  BACKSLASH,
  CLOSE_BRACE,
  CLOSE_BRACKET,
  COLON,
  COMMA,
  LINE_FEED,
  latin1,
  OPEN_BRACE,
  OPEN_BRACKET,
  SPACE,
} from "../../bytes.js";
import { QUOTES } from "../../decode/layers.js";
import { followsDash, type LineText, modelOf, readLinePrefix } from "../../decode/line-prefixes.js";
import { ROW } from "../../decode/rows.js";
import { endOf, sliceOf, type Tape } from "../../decode/tape.js";
import { findLineStop, goesOnAfter, textEndBefore, writtenBreakAt } from "../../decode/written-lines.js";
import { spend } from "../../meter.js";
import { addMatch, detectorOf, startOf } from "../../search/matches.js";
import { LINE_ENDS } from "../credentials/cursor.js";
import type { Reading, ReadStep } from "../reading.js";

export const KUBERNETES_SECRETS = "kubernetes-secrets";

interface Manifest {
  readonly detector: number;
  readonly start: number;
  at: number;
  isSecret: boolean;
  /** Whether its `items` may be Secrets. */
  mayBeList: boolean;
  /** Whether it began at `stringData`, and no key of that has come. It may yet be code or a schema. */
  isUnproven: boolean;
  /** Whether it began at `data`. Then only a kind can show that it is a manifest at all. */
  readonly isGuess: boolean;
  /** The key at the top level that the reader is under. */
  key: string;
  /** The start and end of each value that waits for the kind. */
  waiting: number[];
  /** Where a value starts that is still being read. */
  valueStart: number | undefined;
  readonly syntax: Yaml | Json;
}

interface Yaml {
  model: string;
  /** Of its line breaks, if it stands in a string. The first one shows that. */
  backslashes: number | undefined;
  /** The indentation of the keys under `data`. */
  indent: number;
  /** That of the keys of a list's items, or 0 outside them. */
  itemIndent: number;
  /** Whether a dash has stood before each key at the top level, as in a diff. */
  isAllDashed: boolean;
  /** The line that starts at `at` does not end before this. */
  readTo: number;
}

interface Json {
  /** How many backslashes stand before a quote, since a manifest may be in a string of another. */
  readonly escaping: number;
  /** Python prints its dictionaries with apostrophes. */
  readonly quote: number;
  isInItems: boolean;
  depth: number;
  backslashes: number;
  stringStart: number | undefined;
  afterColon: boolean;
}

interface Manifests extends Reading {
  readonly manifests: readonly Manifest[];
}

/** Kubernetes allows a Secret 1 MiB, and an annotation may repeat it. */
const MAX_MANIFEST_BYTES = 3 * 1024 * 1024;
/** Each cue of a manifest starts one, and so do those of its annotation. */
const MAX_MANIFESTS = 6;
const HEAD_BYTES = 512;
const LINE_STEPS = 1000;
const CUE = /(?:(\\*)(["']))?(api_?[Vv]ersion|kind|(?:stringD|d)ata)(\\*["'])?:(?: ?\\*["']?(\w+)\\*["']?)?$/;
const SCHEMA_KEY = /^(?:additionalProperties|description|type)$/;
/** How an item of a List opens. */
const FIRST_KEY = /^(?:apiVersion|kind|metadata)$/;
/** A ConfigMap's words, numbers and paths may be base64 by chance. */
const SETTING = /^(?:[A-Z_]+|[a-z]*(?:[A-Z_/][a-z]{2,})*\d*)$/;
const FLOW_MEMBER = /[{,]\s*["']?[\w./-]+["']?:\s+(?:"([^"]*)"|'([^']*)'|([^,{}]*[^,{}\s]))/dg;
/** vim's `list` and `cat -e` show a line's end as `$`. */
const BASE64 = /^(?:[\w+/]{4})*(?:[\w+/]{2}==|[\w+/]{3}=)?\$?$/;
/** A line of it, wrapped at any width. */
const WRAPPED_BASE64 = /^[\w+/]*={0,2}$/;
const TEMPLATE = /^(?:\{\{.*\}\}|\$\{.*\}|\$\(.*\)|\$[A-Z_]+|<[\w -]+>|[|>][+-]?\d?)$/;
const YAML_KEY = /^(?:\\*["'])?([\w./-]+)(?:\\*["'])?:(?:[ \t]+(?:\\*["'])?|\$?\r?$)/;
const KEY_SO_FAR = /^(?:\\*["'])?[\w./-]*(?:\\*["'])?$/;
/** All before the written line or the string that a manifest's first line is in. */
const OUTSIDE_STRING = /^.*(?:\\n|["'])/s;
const YAML_COMMENT = /^(?:"[^"]*"|'[^']*'|[^"'].*?)([ \t]#.*)/s;
const YAML_VALUE_END = /(?:\\{0,3}["'])?[ \t\r]*$/;

const DATA_KEY = /^(?:data|stringData)$/;

const isInData = ({ key }: Manifest): boolean => DATA_KEY.test(key);

/** Whether a value is yet to be filled in, or is only the sign that a block of lines follows. */
export function isTemplate(value: Uint8Array): boolean {
  return TEMPLATE.test(latin1(value, 0, Math.min(value.length, HEAD_BYTES)));
}

function hideWaiting({ waiting, detector }: Manifest, { found }: ReadStep): void {
  for (let value = 0; value < waiting.length; value += 2) addMatch(found, detector, waiting[value], waiting[value + 1]);
  waiting.length = 0;
}

/** These two return whether the manifest may still be a Secret. */
function takeValue(manifest: Manifest, step: ReadStep, start: number, end: number, base64 = BASE64): boolean {
  const { bytes, base } = step.tape;
  const opening = latin1(bytes, start - base, Math.min(end, start + HEAD_BYTES) - base);
  if (start === end || isTemplate(sliceOf(step.tape, start, end))) return true;
  manifest.isSecret ||= manifest.key === "stringData";
  if (!manifest.isSecret && !base64.test(opening)) return takeKind(manifest, undefined);
  manifest.waiting.push(start, end);
  const isOverdue = end - manifest.waiting[0] > step.maxUndecided;
  if (isOverdue && manifest.isGuess) return false;
  if (manifest.isSecret || isOverdue) hideWaiting(manifest, step);
  return true;
}

function takeKind(manifest: Manifest, kind: string | undefined): boolean {
  manifest.isSecret = kind === "Secret" || kind === "SecretList";
  manifest.mayBeList = kind === "SecretList";
  if (!manifest.isSecret) manifest.waiting = [];
  return manifest.isSecret;
}

/** Takes a member of a list's item. One that says what it is has a cue of its own, and ends the list's manifest. */
function takeItemMember(manifest: Manifest, word: string | undefined): boolean {
  const { key, isSecret } = manifest;
  if (isSecret || (key !== "apiVersion" && key !== "kind")) return true;
  if (key === "kind") takeKind(manifest, word);
  return false;
}

function takeDataKey(manifest: Manifest, key: string): boolean {
  const isSchema = manifest.isUnproven && SCHEMA_KEY.test(key);
  manifest.isUnproven = false;
  return !isSchema;
}

/** What follows `data:` on its line, which may be `{a: b}`. */
function takeInlineData(manifest: Manifest, step: ReadStep, start: number, end: number): boolean {
  const { bytes, base } = step.tape;
  const rest = latin1(bytes, start - base, end - base);
  if (!/^\s*\{.*\}\s*$/.test(rest)) return !manifest.isUnproven || /^\s*(?:#|$)/.test(rest);
  return [...rest.matchAll(FLOW_MEMBER)].every(({ indices = [] }) => {
    const [from, to] = indices.findLast(Boolean) as [number, number];
    return takeValue(manifest, step, start + from, start + to);
  });
}

/** Reads on, and returns whether the manifest goes on. */
function readYaml(manifest: Manifest, yaml: Yaml, step: ReadStep): boolean {
  const { bytes, base, length } = step.tape;
  const limit = Math.min(length, manifest.start + MAX_MANIFEST_BYTES - base);
  if (yaml.backslashes === undefined) {
    yaml.backslashes = writtenBreakAt(bytes, manifest.at - base, length);
    if (yaml.backslashes) yaml.model = yaml.model.replace(OUTSIDE_STRING, "");
  }
  const { backslashes } = yaml;
  if (backslashes === undefined) return true;
  for (let from = manifest.at - base; from < limit; from = manifest.at - base) {
    spend(LINE_STEPS);
    const stop = findLineStop(bytes, backslashes, from, yaml.readTo - base, limit);
    const end = textEndBefore(bytes, backslashes, from, stop);
    const isWhole = stop < length || step.last;
    yaml.readTo = base + stop;
    if (manifest.at > manifest.start) {
      if (!readYamlLine(manifest, yaml, step, from, end, isWhole)) return false;
    } else if (isInData(manifest) && backslashes === 0) {
      manifest.valueStart = manifest.at;
      if (isWhole && !takeInlineData(manifest, step, manifest.at, base + end)) return false;
    }
    if (!isWhole) return true;
    if (!goesOnAfter(bytes, backslashes, stop)) return false;
    manifest.at = yaml.readTo = base + stop + 1;
    manifest.valueStart = undefined;
  }
  return limit === length;
}

/** A line of a list's item, as if that item were the top level. */
function inItem(
  { key, mayBeList }: Manifest,
  yaml: Yaml,
  bytes: Uint8Array,
  { start, indent }: LineText,
  end: number,
): LineText & { readonly itemIndent: number } {
  const dash = start + 2 <= end && followsDash(bytes, start + 2) ? 2 : 0;
  const itemIndent = yaml.itemIndent || (key === "items" && mayBeList && dash ? indent + dash : 0);
  if (indent + dash === itemIndent) return { start: start + dash, indent: 0, itemIndent };
  return indent > itemIndent ? { start, indent: indent - itemIndent, itemIndent } : { start, indent, itemIndent: 0 };
}

function readYamlLine(
  manifest: Manifest,
  yaml: Yaml,
  step: ReadStep,
  from: number,
  end: number,
  isWhole: boolean,
): boolean {
  const { bytes, base } = step.tape;
  const text = readLinePrefix(yaml.model, bytes, from, end, isWhole);
  // While its prefix is in doubt, any of the line may be a value.
  manifest.valueStart = !text && isInData(manifest) ? base + from : undefined;
  if (!text) return true;
  const line = inItem(manifest, yaml, bytes, text, end);
  const head = latin1(bytes, line.start, Math.min(end, line.start + HEAD_BYTES));
  if (/^(?:#|\r?$)/.test(head) || (line.indent > 0 && !isInData(manifest))) return true;
  const key = YAML_KEY.exec(head);
  if (line.indent <= 0) {
    if (!key) return !isWhole && KEY_SO_FAR.test(head);
    const valueStart = base + line.start + key[0].length;
    if (!isWhole && DATA_KEY.test(key[1])) manifest.valueStart = valueStart;
    if (!isWhole) return true;
    yaml.itemIndent = line.itemIndent;
    const isNext = key[1] === "apiVersion" && manifest.key !== "kind" && !manifest.isGuess && line.itemIndent === 0;
    if (line.indent < 0 || isNext) return false;
    const isDashed = line.itemIndent === 0 && followsDash(bytes, line.start);
    yaml.isAllDashed &&= isDashed;
    if (isDashed && !yaml.isAllDashed && FIRST_KEY.test(key[1])) return false;
    [manifest.key, yaml.indent] = [key[1], 0];
    if (isInData(manifest)) return takeInlineData(manifest, step, valueStart, base + end);
    const word = /^\w*/.exec(head.slice(key[0].length))?.[0];
    return line.itemIndent > 0 ? takeItemMember(manifest, word) : key[1] !== "kind" || takeKind(manifest, word);
  }
  yaml.indent ||= line.indent;
  // A line that is indented further goes on with the value above it.
  const start = line.indent > yaml.indent ? line.start : key && line.start + key[0].length;
  if (start === null) return true;
  if (key && !takeDataKey(manifest, key[1])) return false;
  manifest.valueStart = base + start;
  if (!isWhole) return true;
  const isWrapped = line.indent > yaml.indent;
  const written = latin1(bytes, start - QUOTES[bytes[start - 1]], end);
  const valueEnd = end - (isWrapped ? 0 : (YAML_COMMENT.exec(written)?.[1].length ?? 0));
  const tail = latin1(bytes, Math.max(start, valueEnd - HEAD_BYTES), valueEnd);
  const to = base + valueEnd - tail.length + tail.search(YAML_VALUE_END);
  return takeValue(manifest, step, base + start, to, isWrapped ? WRAPPED_BASE64 : BASE64);
}

/** Any other colon is in a line's prefix, such as a time. */
function followsKey(bytes: Uint8Array, colon: number, quote: number): boolean {
  return bytes[colon - 1] === quote || (bytes[colon - 1] === SPACE && bytes[colon - 2] === quote);
}

function readJson(manifest: Manifest, json: Json, step: ReadStep): boolean {
  const { bytes, base } = step.tape;
  const end = Math.min(endOf(step.tape), manifest.start + MAX_MANIFEST_BYTES);
  spend(4 * (end - manifest.at));
  for (; manifest.at < end; manifest.at++) {
    const byte = bytes[manifest.at - base];
    const { stringStart, backslashes, escaping } = json;
    json.backslashes = byte === BACKSLASH ? backslashes + 1 : 0;
    const isQuote = byte === json.quote && backslashes % (2 * escaping + 2) === escaping;
    if (stringStart !== undefined) {
      if (byte === LINE_FEED || (isQuote && !takeJsonString(manifest, json, step, stringStart, manifest.at - escaping)))
        return false;
    } else if (isQuote) {
      json.stringStart = manifest.at + 1;
      if (json.depth === 1 && json.afterColon && isInData(manifest)) manifest.valueStart = json.stringStart;
    } else if (byte === COLON) json.afterColon ||= followsKey(bytes, manifest.at - base, json.quote);
    else if (byte === COMMA) json.afterColon = false;
    else if (byte === OPEN_BRACKET && json.depth === 0 && manifest.mayBeList && manifest.key === "items")
      [json.depth, json.isInItems, manifest.key] = [-1, true, ""];
    else if (byte === OPEN_BRACE || byte === OPEN_BRACKET) [json.depth, json.afterColon] = [json.depth + 1, false];
    else if (byte === CLOSE_BRACKET && json.depth === -1) [json.depth, json.isInItems] = [0, false];
    else if ((byte === CLOSE_BRACE || byte === CLOSE_BRACKET) && json.depth-- === 0 && !json.isInItems) return false;
  }
  return end === endOf(step.tape);
}

function takeJsonString(manifest: Manifest, json: Json, step: ReadStep, start: number, end: number): boolean {
  const { bytes, base } = step.tape;
  const isValue = manifest.valueStart !== undefined;
  json.stringStart = manifest.valueStart = undefined;
  if (isValue) return takeValue(manifest, step, start, end);
  const word = end - start <= "additionalProperties".length ? latin1(bytes, start - base, end - base) : "";
  if (manifest.isUnproven) return json.depth === 1 && takeDataKey(manifest, word);
  if (json.depth > 0) return true;
  if (json.afterColon && json.isInItems) return takeItemMember(manifest, word);
  if (json.afterColon) return manifest.key !== "kind" || takeKind(manifest, word);
  manifest.key = word;
  return true;
}

function openManifest({ bytes, base }: Tape, detector: number, cue: number): Manifest {
  // The cue of `data` takes in the end of its line.
  let at = cue;
  while (LINE_ENDS[bytes[at - 1 - base]]) at--;
  let lineStart = at - base;
  while (lineStart > Math.max(at - base - HEAD_BYTES / 2, 0) && bytes[lineStart - 1] !== LINE_FEED) lineStart--;
  const {
    1: escaping = "",
    2: quote = "",
    3: key = "",
    4: closingQuote,
    5: value,
    index = 0,
  } = CUE.exec(latin1(bytes, lineStart, at - base)) ?? ({} as Partial<RegExpExecArray>);
  const syntax: Yaml | Json =
    quote === "" || closingQuote === undefined
      ? {
          model: modelOf(bytes, lineStart, lineStart + index + escaping.length + quote.length),
          backslashes: undefined,
          indent: 0,
          itemIndent: 0,
          isAllDashed: followsDash(bytes, lineStart + index),
          readTo: at,
        }
      : {
          escaping: escaping.length,
          quote: quote.charCodeAt(0),
          isInItems: false,
          depth: 0,
          backslashes: 0,
          stringStart: undefined,
          afterColon: true,
        };
  return {
    detector,
    start: at,
    at,
    isSecret: key === "kind" || key === "stringData",
    mayBeList: value !== "Secret",
    isUnproven: key === "stringData",
    isGuess: key === "data",
    key,
    waiting: [],
    valueStart: undefined,
    syntax,
  };
}

/** Reads on to the end of the tape, and returns whether the manifest goes on from there. */
function readManifest(manifest: Manifest, step: ReadStep): boolean {
  const { syntax } = manifest;
  const goesOn =
    ("model" in syntax ? readYaml(manifest, syntax, step) : readJson(manifest, syntax, step)) && !step.last;
  // Output that was cut short leaves the kind unknown, or a value open.
  if (!goesOn && !("model" in syntax) && manifest.valueStart !== undefined)
    takeValue(manifest, step, manifest.valueStart, manifest.at);
  if ((!goesOn && !manifest.isGuess) || manifest.isSecret) hideWaiting(manifest, step);
  return goesOn;
}

/** The latest value, if it waits for the kind and does not read as a setting. */
function doubtfulIn({ waiting, valueStart, isGuess, isSecret }: Manifest, tape: Tape): number[] {
  if (isGuess && !isSecret) return [];
  if (valueStart !== undefined) return [valueStart, endOf(tape)];
  const [start, end] = waiting.slice(-2);
  const isShort = end - start < HEAD_BYTES;
  return isShort && SETTING.test(latin1(tape.bytes, start - tape.base, end - tape.base)) ? [] : waiting.slice(-2);
}

export function readKubernetesSecrets(step: ReadStep, reading: Reading | undefined): Manifests | undefined {
  const { tape, cues } = step;
  let manifests = (reading as Manifests | undefined)?.manifests ?? [];
  for (let cue = 0; cue < cues.length; cue += ROW) {
    const at = startOf(cues, cue);
    const upToCue = { ...step, tape: { ...tape, length: at - tape.base }, last: false };
    manifests = manifests.filter((manifest) => readManifest(manifest, upToCue));
    const opened = openManifest(tape, detectorOf(cues, cue), at);
    const isFollowed = opened.isGuess && manifests.some(({ isGuess }) => !isGuess);
    if (manifests.length < MAX_MANIFESTS && !isFollowed) manifests = [...manifests, opened];
  }
  manifests = manifests.filter((manifest) => readManifest(manifest, step));
  if (manifests.length === 0) return undefined;
  const hold = Math.min(...manifests.map(({ waiting, valueStart }) => waiting[0] ?? valueStart ?? endOf(tape)));
  return {
    hold,
    keepFrom: Math.min(hold, ...manifests.map(({ at }) => at)),
    detector: manifests[0].detector,
    doubtful: manifests.flatMap((manifest) => doubtfulIn(manifest, tape)),
    isWeak: manifests.every(({ isGuess, isSecret }) => isGuess && !isSecret),
    manifests,
  };
}
