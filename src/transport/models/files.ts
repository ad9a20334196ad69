// A file that is attached to a message. Only media pass unread: any other is sanitized as text, or refused.
import { ScrubdError } from "../../errors.js";
import type { Document } from "../../formats/json/values.js";
import type { CallOptions } from "../../formats/sanitize.js";
import { HEAD_BYTES, holdsBinary, sampleOf, unreadableOf } from "../../formats/unreadable.js";
import { willAllocate } from "../../meter.js";
import { membersOf, stringAt } from "./paths.js";

/** Gives the input itself if it hides nothing. */
export type Sanitize = (input: Uint8Array, options: Pick<CallOptions, "format" | "keep" | "onEdit">) => Uint8Array;

const DATA_URL = /^data:([^,]{0,200});base64,/i;
const TYPE_KEYS = ["media_type", "mimeType", "mime_type"];
/** Some encoders escape the slash. */
const MEDIA_TYPE = /^(?:(?:image|audio|video)\\?\/(?!svg)|application\\?\/pdf)/i;
/** For media that come with no type of their own. */
const MEDIA_SIGNATURE =
  /^(?:%PDF-|\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF.{4}(?:WEBP|WAVE)|\0.{3}ftyp|OggS\0|ID3[\x02-\x04])/s;
const NOT_BASE64 = /[^\w+/=\s-]|=\s*[^=\s]/;
/** With no mark before it, as where PowerShell has added to a log. */
const STRETCH_OF_UTF16 = /(?:[ -~]\0){8}/;
const MAX_TOKEN_LENGTH = 1024;

export function isMedia(type: string): boolean {
  return MEDIA_TYPE.test(type);
}

/** What a string's data URL says, or else the object that holds it. */
export function mediaTypeAt(document: Document, token: number, holder?: number): string | undefined {
  const { bytes, tokens } = document;
  const start = tokens.contentStart(token);
  const own = DATA_URL.exec(sampleOf(bytes, start, Math.min(start + HEAD_BYTES, tokens.contentEnd(token))))?.[1];
  if (own !== undefined || holder === undefined) return own;
  const members = membersOf(document, holder);
  const type = TYPE_KEYS.map((key) => members.get(key)).find((value) => value !== undefined);
  return type !== undefined && tokens.isString(type) ? stringAt(document, type) : undefined;
}

function unreadable(kind: string): ScrubdError {
  return new ScrubdError(
    "INVALID_ARGUMENT",
    `an attached file is ${kind}, which no rule can see into; attach its text in UTF-8`,
  );
}

/** Gives the content itself if it hides nothing. */
function sanitizedContent(content: Buffer, sanitize: Sanitize): Uint8Array {
  const head = sampleOf(content, 0, HEAD_BYTES);
  if (MEDIA_SIGNATURE.test(head)) return content;
  const kind = unreadableOf(head)?.kind;
  if (kind === "UTF-16" && content.length % 2 === 0) {
    const ordered = (bytes: Buffer): Buffer => (/^(?:\xfe\xff|\0)/.test(head) ? Buffer.from(bytes).swap16() : bytes);
    const text = Buffer.from(ordered(content).toString("utf16le"));
    const output = sanitize(text, { format: "text" });
    return output === text ? content : ordered(Buffer.from(Buffer.from(output).toString(), "utf16le"));
  }
  if (kind) throw unreadable(kind);
  if (holdsBinary(content) || (content.includes(0) && STRETCH_OF_UTF16.test(content.toString("latin1"))))
    throw unreadable("binary data");
  return sanitize(content, { format: "text" });
}

/** Gives the string with the file's text sanitized. What is not base64 is itself the text. */
export function sanitizedFile(file: string, sanitize: Sanitize): string {
  const opening = DATA_URL.exec(file)?.[0] ?? "";
  const encoded = file.slice(opening.length);
  const encoding = NOT_BASE64.test(encoded) ? "utf8" : "base64";
  willAllocate(encoded.length);
  const content = Buffer.from(encoded, encoding);
  const output = sanitizedContent(content, sanitize);
  if (output !== content) return opening + Buffer.from(output).toString(encoding);
  // A token that was sent as it is passes for base64.
  if (opening !== "" || file.length > MAX_TOKEN_LENGTH) return file;
  return Buffer.from(sanitize(Buffer.from(file), { format: "text" })).toString();
}
