import {
  type Document,
  type ErrorCode,
  isMap,
  isNode,
  isPair,
  isScalar,
  isSeq,
  LineCounter,
  parseDocument,
  visit,
} from "yaml";
import type { z } from "zod";
import { type KeyPath, Place } from "./place.js";
import { validate } from "./validate.js";

/** A file's checked content, and the place from which to name a part of it. */
export interface Located<T> {
  readonly config: T;
  readonly place: Place;
}

interface Fault {
  readonly offset: number;
  readonly cause: string;
}

const INVALID = "invalid YAML or JSON";
const NEEDS_QUOTES = "text that starts with *, ! or another sign needs single quotes";
const PATTERN_KEYS = ["pattern", "patterns", "matches"];

/** Where the parser's message would quote the file, or speak of the parser's own interface. */
const OWN_WORDING: Partial<Record<ErrorCode, string>> = {
  BAD_COLLECTION_TYPE: NEEDS_QUOTES,
  TAG_RESOLVE_FAILED: NEEDS_QUOTES,
  BAD_DIRECTIVE: "a line that starts with % is no known directive",
  BAD_DQ_ESCAPE: "a backslash in double quotes must be doubled; in YAML, single quotes need no escapes",
  BLOCK_AS_IMPLICIT_KEY: 'the line is indented too far, or holds ": " in text with no quotes',
  MULTILINE_IMPLICIT_KEY: 'the line is not "key: value", with a colon and a plain space, nor a # comment',
  MULTIPLE_DOCS: "the file holds more than one document",
  UNEXPECTED_TOKEN: "unexpected text; check the indentation, and put patterns and markers in single quotes",
};

function offsetOf(document: Document, path: KeyPath): number {
  let node: unknown = document.contents;
  let offset = document.contents?.range?.[0] ?? 0;
  for (const key of path) {
    const pair = isMap(node) && node.items.find((item) => isScalar(item.key) && String(item.key.value) === key);
    const start = pair ? pair.key : isSeq(node) && node.items[Number(key)];
    if (!isNode(start) || !start.range) break;
    offset = start.range[0];
    node = pair ? pair.value : start;
  }
  return offset;
}

/** Commenting out a list's last item leaves its key with no value, which means an empty list. */
function dropEmptyLists(key: unknown, value: unknown): unknown {
  const isList = /^(?:rules|disable|include|keywords|examples|counter_examples|values|patterns)$/.test(String(key));
  return value === null && isList ? undefined : value;
}

function findUnreadable(document: Document): Fault | undefined {
  // A warning counts too: it means that some text was not read as it was written.
  const error = document.errors[0] ?? document.warnings[0];
  return error && { offset: error.pos[0], cause: `${INVALID}: ${OWN_WORDING[error.code] ?? error.message}` };
}

/** Finds what parses, but not to what its author meant. */
function findMisread(document: Document, text: string): Fault | undefined {
  let fault: Fault | undefined;
  visit(document, {
    Alias(_key, alias) {
      if (!alias.resolve(document)) fault ??= { offset: alias.range?.[0] ?? 0, cause: `${INVALID}: ${NEEDS_QUOTES}` };
    },
    Scalar(key, { range, type }, ancestors) {
      const keys = ancestors.filter(isPair).map((pair) => String(pair.key));
      const isPattern = key !== "key" && (PATTERN_KEYS.includes(keys.at(-1) ?? "") || keys.at(-2) === "definitions");
      // In double quotes, a backslash can join the lines.
      if (!isPattern || !range || type === "QUOTE_DOUBLE") return;
      const lines = text.slice(range[0], range[1]).trim().split("\n");
      if (lines.length <= (type?.startsWith("BLOCK") ? 2 : 1)) return;
      const cause = "a pattern over several lines gains spaces or line breaks; join them, or use definitions";
      fault ??= { offset: range[0], cause };
    },
  });
  return fault;
}

/** Parses YAML, of which JSON is a part, and checks it against a schema. */
export function parseYamlFile<T>(file: string, text: string, schema: z.ZodType<T>): Located<T> {
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, prettyErrors: false, merge: true, stringKeys: true });
  const fault = findUnreadable(document) ?? findMisread(document, text);
  if (fault) throw Place.atLine(file, lineCounter.linePos(fault.offset).line).error(fault.cause);
  const place = new Place(file, (path) => lineCounter.linePos(offsetOf(document, path)).line);
  let value: unknown;
  try {
    value = document.toJS({ reviver: dropEmptyLists });
  } catch (error) {
    throw place.error(`${INVALID}: ${(error as Error).message}`);
  }
  // An editor that has truncated a file and not yet written it must not switch its rules off.
  if (value === null) throw place.error("the file is empty");
  return { config: validate(schema, value, place), place };
}
