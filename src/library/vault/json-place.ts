// Follows JSON text as it comes, to say how a value must be escaped at its end. That is its *depth*:
//
//   {"a": 0, "b": "1", "c": "{\"d\": \"2\"}"}        each digit is its own depth
//
// A string holds a document for as long as what has come of it reads as the start of one, so nothing is looked ahead at.
// This takes text that is not quite JSON, as a model may write it. The lexer of formats/json would stop there.

/** As many strings as the JSON format reads documents in, and the string of the last of those. */
export const MAX_DEPTH = 5;
/** Past this, an object's keys are no longer told from values. */
const MAX_CONTAINERS = 1024;
const BLANK = /[ \t\r\n]/;
const BETWEEN_STRINGS = /[\d+.:,\]}Eaeflnrstu-]/;
const STRING_STOP = /["\\]/g;
const CONTROLS: Readonly<Record<string, string>> = { b: "\b", f: "\f", n: "\n", r: "\r", t: "\t" };

export class JsonPlace {
  readonly #level: number;
  /** Whether the text is said to be JSON. If not, it must look it. */
  readonly #isCertain: boolean;
  #isText = false;
  /** The bracket of each open list and object. */
  #containers = "";
  #openContainers = 0;
  /** The last character outside strings that is no blank. */
  #previous = "";
  #inString = false;
  #isEmptyValue = false;
  /** An escape that is not whole yet. */
  #escape = "";
  /** Follows the text of the open string, unless that cannot be a document. */
  #inner: JsonPlace | undefined;

  constructor(isCertain: boolean, level = 1) {
    this.#isCertain = isCertain;
    this.#level = level;
  }

  get depth(): number {
    return this.#inString ? 1 + (this.#inner?.depth ?? 0) : 0;
  }

  /** Whether the last character opened a string that is no key. */
  get opensValue(): boolean {
    return this.#inString && (this.#isEmptyValue || this.#inner?.opensValue === true);
  }

  read(text: string): void {
    for (let at = 0; at < text.length && !this.#isText; at++) {
      if (this.#inString && !this.#inner && this.#escape === "") {
        STRING_STOP.lastIndex = at;
        const stop = STRING_STOP.test(text) ? STRING_STOP.lastIndex - 1 : text.length;
        this.#isEmptyValue &&= stop === at;
        at = stop;
      }
      if (at < text.length) this.#take(text[at]);
    }
  }

  #take(character: string): void {
    if (this.#inString) this.#takeInString(character);
    else if (!BLANK.test(character)) this.#takeOutside(character);
  }

  #takeOutside(character: string): void {
    const opens = character === "{" || character === "[";
    // A line of JSON Lines may be a string. A string's text that opens with a quote is only a quotation.
    const fits =
      this.#openContainers === 0
        ? opens || (character === '"' && this.#level === 1)
        : opens || character === '"' || BETWEEN_STRINGS.test(character);
    if (!fits && !this.#isCertain) this.#isText = true;
    else if (character === '"') {
      this.#inString = true;
      this.#isEmptyValue = this.#previous === ":" || !this.#containers.endsWith("{");
      this.#inner = this.#level < MAX_DEPTH ? new JsonPlace(false, this.#level + 1) : undefined;
    } else if (opens) {
      if (this.#openContainers++ < MAX_CONTAINERS) this.#containers += character;
    } else if ((character === "}" || character === "]") && this.#openContainers > 0)
      this.#containers = this.#containers.slice(0, --this.#openContainers);
    this.#previous = character;
  }

  #takeInString(character: string): void {
    this.#isEmptyValue = false;
    let meant = character;
    if (this.#escape !== "") {
      const sequence = this.#escape + character;
      const isWhole = sequence[1] !== "u" || sequence.length === 6;
      this.#escape = isWhole ? "" : sequence;
      if (!isWhole) return;
      meant =
        sequence[1] === "u"
          ? String.fromCharCode(Number.parseInt(sequence.slice(2), 16))
          : (CONTROLS[character] ?? character);
    } else if (character === "\\") {
      this.#escape = character;
      return;
    } else if (character === '"') {
      this.#inString = false;
      return;
    }
    if (!this.#inner) return;
    this.#inner.#take(meant);
    if (this.#inner.#isText) this.#inner = undefined;
  }
}

/** In JSON Lines, each line begins anew, and may be mere text. */
export class JsonLinesPlace {
  #line = new JsonPlace(false);

  get depth(): number {
    return this.#line.depth;
  }

  get opensValue(): boolean {
    return this.#line.opensValue;
  }

  read(text: string): void {
    const lineStart = text.lastIndexOf("\n") + 1;
    if (lineStart > 0) this.#line = new JsonPlace(false);
    this.#line.read(text.slice(lineStart));
  }
}

export type AnyJsonPlace = JsonPlace | JsonLinesPlace;

export function jsonPlaceOf(format: string): AnyJsonPlace | undefined {
  // As the text of a string is read: it is JSON if it opens as an object or a list does, and for as long as it looks it.
  if (format === "text-or-json") return new JsonPlace(false, 2);
  return format === "json" ? new JsonPlace(true) : format === "jsonl" ? new JsonLinesPlace() : undefined;
}

/** How much of the text before a value these two need. Its quotes may be escaped any number of times. */
export const LEAD_LENGTH = 64;
export const AFTER_QUOTE = /(?:"|\\u0022)$/;
/** `"name": "`, as in a piece of JSON that is no document: a fenced block, a command, or the lines that an edit replaces. */
export const AFTER_NAME = /(?:"|\\u0022) *: *\\*(?:"|\\u0022)$/;

export function escapedFor(depth: number, text: string): string {
  return depth === 0 ? text : escapedFor(depth - 1, JSON.stringify(text).slice(1, -1));
}
