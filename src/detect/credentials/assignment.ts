// Reads backwards from a value to the name that it is given to.
import { ending } from "../validator.js";

export interface Assignment {
  /** The text up to the name, earlier lines included. */
  readonly before: string;
  readonly name: string;
  /** All between the name and the value. */
  readonly gap: string;
  /** The quote that opens the value, or nothing. */
  readonly quote: string;
}

const endsInAssignment = ending(
  /([\w.-]*[A-Za-z0-9])((?: Type=\S+")?(?:\\*["'`])?(?:(?:: ?| )(?:&(?:'static )?str|[Ss]tring|str|bytes|SecretStr|Optional\[str\]) ?)?[^\w"'`]*(?:\b[bruN]|@)?(\\*["'`]+)?)/,
);
const BYTE_ORDER_MARK = "\xef\xbb\xbf";
const WRITTEN_ESCAPE = /^[nrt]/;
const ENCODED_PUNCTUATION = /(?:%|\\u00)(2[26]|3[ACDEF]|5[BD])|&quot;|&#34;/gi;
/** All that can lie between two strings of a JSON text. */
export const JSON_BETWEEN_STRINGS = /^(?![,:]\d+$)\s*[,:}\]](?:[\s,:{}[\]\d.eE+-]|\\+[nrt]|true|false|null)*$/;
const CODE_AFTER_STRING = /^[\s+.,;:)\]}%>/|?&]/;

/** The last line of a text, where a written `\n` ends a line too. */
export function lastLineOf(text: string): string {
  let start = text.length;
  for (; start > 0; start--) {
    const previous = text[start - 1];
    if (previous === "\n" || previous === "\r") break;
    if ((previous === "n" || previous === "r") && text[start - 2] === "\\") break;
  }
  return text.slice(text.startsWith(BYTE_ORDER_MARK, start) ? start + BYTE_ORDER_MARK.length : start);
}

/** Makes a matcher for the whole of a text's last line, which reads no further back than it must. */
export function openingLine(pattern: RegExp): (text: string) => RegExpExecArray | null {
  return ending(new RegExp(`(?:^|[\\r\\n]|\\\\[nr])(?:${BYTE_ORDER_MARK})?${pattern.source}`));
}

export const endsInIndentation = openingLine(/[ \t]+/);

function decodePunctuation(text: string): string {
  if (!text.includes("%") && !text.includes("&") && !text.includes("\\")) return text;
  return text.replace(ENCODED_PUNCTUATION, (_all, hex = "22") => String.fromCharCode(Number.parseInt(hex, 16)));
}

export function readAssignment(encodedLead: string): Assignment {
  const lead = decodePunctuation(encodedLead);
  const found = endsInAssignment(lead);
  if (!found) return { before: lead, name: "", gap: "", quote: "" };
  const gap = found[2];
  const nameEnd = lead.length - gap.length;
  const name = lead[nameEnd - found[1].length - 1] === "\\" ? found[1].replace(WRITTEN_ESCAPE, "") : found[1];
  return { before: lead.slice(0, nameEnd - name.length), name, gap, quote: found[3] ?? "" };
}

/** Whether the "opening" quote in fact closes a string that ends in the name, as in `"password: " + value`. */
export function closesString({ before, gap, quote }: Assignment, value: string): boolean {
  if (quote === "") return false;
  if (JSON_BETWEEN_STRINGS.test(value)) return true;
  if (/["'`]/.test(gap.slice(0, -quote.length))) return false;
  if (/^ ?\+.*\+ ?$/.test(value)) return true;
  return CODE_AFTER_STRING.test(value) && lastLineOf(before).split(quote).length % 2 === 0;
}

/** Whether an unquoted value holds the quote that closes a string around its name, as in `href="?token=a">`. */
export function leavesString({ before }: Assignment, value: string): boolean {
  const quotes = value.match(/["'`]/g) ?? [];
  return quotes.some((quote) => lastLineOf(before).split(quote).length % 2 === 0);
}
