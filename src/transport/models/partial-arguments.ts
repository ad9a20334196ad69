// Gemini streams a tool's arguments as *parts*, each a value or a piece of a string, with its path. What one value is may
// depend on the others, so they are sanitized as the JSON that they spell, which is then taken apart again:
//
//   {"jsonPath": "$.env[0].value", "stringValue": "wr", "willContinue": true}     {"env":[{"value":"wr
import { escapedFor } from "../../library/vault/json-place.js";
import { type Filter, unknownDelta } from "./deltas.js";

interface Part {
  readonly jsonPath?: string;
  readonly stringValue?: string;
  readonly numberValue?: number | string;
  readonly boolValue?: boolean;
  readonly nullValue?: string | null;
  readonly willContinue?: boolean;
}

/** A member's key, or an item's index. */
type Key = string | number;

const SEGMENT = /\[(\d+)\]|\[(["'])((?:\\.|(?!\2)[^\\])*)\2\]|\.([^.[]+)/gy;
const EMPTY_LIST = "[]";
const IN_STRING = /(?:[^"\\]+|\\.)*("?)/y;
const BETWEEN_STRINGS = /[\w.+-]+|./y;

const openerOf = (key: Key): string => (typeof key === "number" ? "[" : "{");
const closerOf = (key: Key): string => (typeof key === "number" ? "]" : "}");
const labelOf = (key: Key): string => (typeof key === "number" ? "" : `${JSON.stringify(key)}:`);

/** Parts to JSON. They must come in the document's order, as clients take them to. */
class Joiner {
  /** By key, how paths spell it. */
  readonly spellings = new Map<Key, string>();
  readonly #paths = new Set<string>();
  #keys: Key[] = [];
  /** The path of the string that is open. */
  #open: string | undefined;

  add(part: Part): string {
    const { jsonPath, stringValue, willContinue } = part ?? {};
    if (typeof jsonPath !== "string" || typeof (stringValue ?? "") !== "string") throw unknownDelta();
    const goesOn = jsonPath === this.#open;
    if (!goesOn && typeof stringValue !== "string") {
      const scalar = part.nullValue === undefined ? (part.numberValue ?? part.boolValue) : null;
      if (scalar === undefined && (willContinue || jsonPath === "$")) return "";
      return this.#moveTo(jsonPath) + JSON.stringify(scalar === undefined ? emptyAt(jsonPath) : scalar);
    }
    const text = (goesOn ? "" : `${this.#moveTo(jsonPath)}"`) + escapedFor(1, stringValue ?? "");
    this.#open = jsonPath;
    return willContinue ? text : text + this.#closeTo(this.#keys.length);
  }

  end(): string {
    return this.#closeTo(0);
  }

  #closeTo(depth: number): string {
    const quote = this.#open === undefined ? "" : '"';
    this.#open = undefined;
    return quote + this.#keys.slice(depth).map(closerOf).reverse().join("");
  }

  #moveTo(path: string): string {
    const [before, keys] = [this.#keys, this.#keysOf(path)];
    const fork = keys.findIndex((key, at) => key !== before[at]);
    const fits = (key: Key, at: number): boolean => {
      const previous = at === fork ? before[at] : undefined;
      if (previous === undefined) return typeof key === "string" || key === 0;
      return typeof previous === "string" ? typeof key === "string" : key === previous + 1;
    };
    const isInOrder = fork >= 0 && (fork < before.length || fork === 0) && !this.#paths.has(path);
    if (!isInOrder || keys.some((key, at) => at >= fork && !fits(key, at))) throw unknownDelta();
    const opened = keys
      .slice(fork)
      .map((key, at) => (at === 0 && before.length > 0 ? "," : openerOf(key)) + labelOf(key));
    const text = this.#closeTo(fork + 1) + opened.join("");
    this.#paths.add(path);
    this.#keys = keys;
    return text;
  }

  #keysOf(path: string): Key[] {
    const rest = path.slice(1, path.endsWith(EMPTY_LIST) ? -EMPTY_LIST.length : undefined);
    const segments = [...rest.matchAll(SEGMENT)];
    if (path[0] !== "$" || segments.map(([spelt]) => spelt).join("") !== rest) throw unknownDelta();
    return segments.map(([spelt, index, , inQuotes, plain]) => {
      if (index !== undefined) return Number(index);
      this.spellings.set(inQuotes ?? plain, spelt);
      return inQuotes ?? plain;
    });
  }
}

function emptyAt(path: string): object {
  return path.endsWith(EMPTY_LIST) ? [] : {};
}

/** JSON with no blanks to parts. No piece may end inside an escape, a number or a literal. */
class Splitter {
  readonly #spellings: Joiner["spellings"];
  /** An object's is undefined until its next key is whole. */
  readonly #keys: (Key | undefined)[] = [];
  /** What has come of the open string and is in no part yet. */
  #string: string | undefined;
  #previous = "";

  constructor(spellings: Joiner["spellings"]) {
    this.#spellings = spellings;
  }

  read(json: string): Part[] {
    const parts: (Part | undefined)[] = [];
    for (let at = 0; at < json.length; ) {
      const pattern = this.#string === undefined ? BETWEEN_STRINGS : IN_STRING;
      pattern.lastIndex = at;
      const [token, quote] = pattern.exec(json) as RegExpExecArray;
      at += token.length;
      parts.push(this.#string === undefined ? this.#take(token) : this.#takeString(token, quote !== ""));
      this.#previous = token;
    }
    return parts.filter((part) => part !== undefined);
  }

  get #path(): string {
    const spelt = (key?: Key): string =>
      typeof key === "number" ? `[${key}]` : (this.#spellings.get(key as string) ?? `[${JSON.stringify(key)}]`);
    return `$${this.#keys.map(spelt).join("")}`;
  }

  #take(token: string): Part | undefined {
    const keys = this.#keys;
    if (token === '"') this.#string = "";
    else if (token === "{" || token === "[") keys.push(token === "[" ? 0 : undefined);
    else if (token === ",") {
      const key = keys.pop();
      keys.push(typeof key === "number" ? key + 1 : undefined);
    } else if (token === "}" || token === "]") {
      keys.pop();
      if (this.#previous === "{") return { jsonPath: this.#path };
      if (this.#previous === "[") return { jsonPath: this.#path + EMPTY_LIST };
    } else if (token !== ":") {
      const [jsonPath, value] = [this.#path, JSON.parse(token)];
      if (value === null) return { jsonPath, nullValue: "NULL_VALUE" };
      return typeof value === "boolean" ? { jsonPath, boolValue: value } : { jsonPath, numberValue: value };
    }
    return undefined;
  }

  #takeString(token: string, ends: boolean): Part | undefined {
    const text = this.#string + JSON.parse(ends ? `"${token}` : `"${token}"`);
    const isKey = this.#keys.at(-1) === undefined;
    this.#string = ends ? undefined : isKey ? text : "";
    if (!isKey) return { jsonPath: this.#path, stringValue: text, ...(!ends && { willContinue: true }) };
    if (ends) this.#keys.splice(-1, 1, text);
    return undefined;
  }
}

/** Makes a filter of JSON into one of parts. Its pieces are lists of them, as `Deltas` gives and takes those. */
export function overParts(filter: Filter): Filter {
  const joiner = new Joiner();
  const splitter = new Splitter(joiner.spellings);
  return (piece, last) => {
    const parts: Part[] = JSON.parse(`[${piece}]`);
    const json = parts.map((part) => joiner.add(part)).join("") + (last ? joiner.end() : "");
    return JSON.stringify(splitter.read(filter(json, last))).slice(1, -1);
  };
}
