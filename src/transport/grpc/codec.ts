// Each gRPC method, from the frames of its request to those of its reply. It runs on any thread, and loads no grpc-js.
import { isUtf8 } from "node:buffer";
import protobuf from "protobufjs";
import { NO_BYTES } from "../../bytes.js";
import { ScrubdError } from "../../errors.js";
import type { Format, Sanitized } from "../../formats/sanitize.js";
import { checkedKey } from "../../library/options.js";
import { defineCodec, type Handler, type Operations } from "../../service/operations.js";
import type { Options, Piece } from "../../service/session.js";
import { type Encoding, frameOf, isCompressed, PREFIX_BYTES, unframed } from "./frame.js";
import type * as wire from "./messages.js";
import { contentReply, type ReplyState, StreamReplies, wellFormed } from "./replies.js";
import * as schema from "./schema.js";

const NO_OPTIONS: Options = { profile: "", format: undefined, secrets: [], secretWords: [], findings: false };
/** By their number on the wire. */
const FORMATS: readonly (Format | undefined)[] = [undefined, "text", "json", "jsonl", "csv"];
/** The number of the field that holds a batch's items, or a prompt's sections. */
const ITEM_FIELD = 1;
/** Copying this much costs less than starting a scan. */
const SHORT_BYTES = 8 * 1024;

function malformed(): ScrubdError {
  return new ScrubdError("INVALID_ARGUMENT", "the request is not a valid protobuf message for this method");
}

function decode<Message>(type: schema.MessageType<Message>, encoded: Uint8Array): Message {
  try {
    return type.decode(encoded);
  } catch {
    throw malformed();
  }
}

/** Counts a batch's items or a prompt's sections before any is decoded. */
function checkItemCount(encoded: Uint8Array, maxItems: number): void {
  const reader = new protobuf.Reader(encoded);
  let items = 0;
  try {
    while (reader.pos < reader.len && items <= maxItems) {
      const tag = reader.tag();
      if (tag >>> 3 === ITEM_FIELD) items++;
      reader.skipType(tag & 7);
    }
  } catch {
    throw malformed();
  }
  if (items > maxItems) {
    throw new ScrubdError("RESOURCE_EXHAUSTED", `the request has over ${maxItems} items (--max-items)`);
  }
}

function checkedText(text: Uint8Array): Uint8Array {
  if (isUtf8(text)) return text;
  throw new ScrubdError("INVALID_ARGUMENT", "a string field is not valid UTF-8; send other bytes as `data`");
}

function contentOf(message: wire.Content, field: wire.Content["content"]): Uint8Array {
  if (field === undefined) return NO_BYTES;
  return field === "text" ? checkedText(message.text) : message.data;
}

function placeholderKeyOf(
  { placeholders, placeholderKey }: wire.Options,
  operations: Operations,
): Uint8Array | undefined {
  if (placeholderKey.length === 0) return placeholders ? operations.placeholderKey : undefined;
  if (placeholders) return checkedKey(placeholderKey, "placeholder_key");
  throw new ScrubdError("INVALID_ARGUMENT", "placeholder_key is set, but placeholders is not");
}

function optionsOf(options: wire.Options | null, operations: Operations): Options {
  if (options === null) return NO_OPTIONS;
  const { profile, format, secrets, secretWords, withFindings } = options;
  const placeholderKey = placeholderKeyOf(options, operations);
  const findings = withFindings || placeholderKey !== undefined;
  if (format in FORMATS) return { profile, format: FORMATS[format], secrets, secretWords, findings, placeholderKey };
  throw new ScrubdError("INVALID_ARGUMENT", "unknown format; there are text, JSON, JSON Lines and CSV");
}

/** Answers in the field that the content came in. */
function answerContent(
  message: wire.Content,
  sanitize: (input: Uint8Array) => Sanitized,
  options: Options,
): wire.Draft<wire.SanitizeResponse> {
  const field = message.content;
  const input = contentOf(message, field);
  const { output, redactions, findings } = sanitize(input);
  const content = field === "text" && output !== input ? wellFormed(output) : output;
  return contentReply(field ?? "text", content, redactions, options.findings ? findings : undefined);
}

function answerSanitize([encoded]: Uint8Array[], operations: Operations): Uint8Array[] {
  const request = decode(schema.sanitizeRequest, encoded);
  const options = optionsOf(request.options, operations);
  const reply = answerContent(request, operations.sanitizer(options, request.terminal?.columns), options);
  return [frameOf(schema.sanitizeResponse, reply, operations.replyBytes)];
}

function answerBatch([encoded]: Uint8Array[], operations: Operations): Uint8Array[] {
  checkItemCount(encoded, operations.limits.maxItems);
  const request = decode(schema.batchRequest, encoded);
  const options = optionsOf(request.options, operations);
  const sanitize = operations.sanitizer(options);
  const results = request.items.map((item): wire.Draft<wire.BatchResult> => {
    try {
      return answerContent(item, sanitize, options);
    } catch (error) {
      if (!(error instanceof ScrubdError)) throw error;
      return { error: { code: schema.STATUS_CODES[error.code], message: error.message } };
    }
  });
  return [frameOf(schema.batchResponse, { results }, Math.max(encoded.length, operations.replyBytes))];
}

/** Each piece costs a scan, so short content joins the piece before it, if that came in the same field. */
function piecesOf(
  encoded: Uint8Array[],
  operations: Operations,
): { pieces: Piece[]; fields: wire.Content["content"][] } {
  const groups: { request: wire.SanitizeStreamRequest; field: wire.Content["content"]; parts: Uint8Array[] }[] = [];
  for (const message of encoded) {
    const request = decode(schema.streamRequest, message);
    const field = request.content;
    const data = contentOf(request, field);
    const isContentAlone = !request.options && !request.terminal && request.typed.length === 0;
    const previous = groups.at(-1);
    if (previous && previous.field === field && isContentAlone && data.length < SHORT_BYTES) previous.parts.push(data);
    else groups.push({ request, field, parts: [data] });
  }
  const pieces = groups.map(({ request: { options, terminal, typed }, parts }) => ({
    data: parts.length === 1 ? parts[0] : Buffer.concat(parts),
    options: options ? optionsOf(options, operations) : undefined,
    columns: terminal?.columns,
    typed: typed.length > 0 ? typed : undefined,
  }));
  return { pieces, fields: groups.map(({ field }) => field) };
}

function answerStream(encoded: Uint8Array[], operations: Operations): Uint8Array[] {
  const { pieces, fields } = piecesOf(encoded, operations);
  const { session, released, sentTo, last } = operations.advanceStream(pieces);
  const replies = new StreamReplies(session.encoder as ReplyState | undefined, session.findings);
  for (const [at, sanitized] of released.entries()) replies.add(sanitized, fields[at]);
  replies.flush(last, session.placeholders ? sentTo : 0);
  session.encoder = replies.state;
  return replies.frames;
}

function answerPrompt([encoded]: Uint8Array[], operations: Operations): Uint8Array[] {
  checkItemCount(encoded, operations.limits.maxItems);
  const request = decode(schema.promptRequest, encoded);
  const sections = request.sections.map((section) => {
    const format = section.content;
    return { tag: section.tag, format: format ?? "text", content: format ? checkedText(section[format]) : NO_BYTES };
  });
  const options = optionsOf(request.options, operations);
  const { prompt, systemClause, redactions, placed } = operations.buildPrompt(sections, options);
  const placeholders = options.placeholderKey && placed.map((findings) => ({ findings }));
  const reply = { prompt: wellFormed(prompt), systemClause, redactions, sections: placeholders };
  return [frameOf(schema.promptResponse, reply, operations.replyBytes)];
}

function answerProfiles([encoded]: Uint8Array[], operations: Operations): Uint8Array[] {
  decode(schema.profilesRequest, encoded);
  return [frameOf(schema.profilesResponse, operations.listProfiles())];
}

/** Hands a method its messages, out of their frames and inflated. */
function framed(answer: (messages: Uint8Array[], operations: Operations) => Uint8Array[]): Handler<Encoding> {
  return (frames, operations, encoding) => {
    const messages = frames.map((frame) => unframed(frame, encoding, operations));
    return answer(messages, operations);
  };
}

/** From a method's bare messages to the frames of its reply. */
export const ANSWERS = {
  Sanitize: answerSanitize,
  SanitizeBatch: answerBatch,
  SanitizeStream: answerStream,
  BuildPrompt: answerPrompt,
  ListProfiles: answerProfiles,
} satisfies Record<schema.MethodName, unknown>;

export const codec = defineCodec(
  import.meta.url,
  Object.fromEntries(Object.entries(ANSWERS).map(([name, answer]) => [name, framed(answer)])),
);

/** Whether a stream's request is content alone, with no line feed. Anything else, malformed or not, is for a step. */
export function staysInLine(frame: Uint8Array): boolean {
  if (isCompressed(frame)) return false;
  try {
    const request = schema.streamRequest.decode(frame.subarray(PREFIX_BYTES));
    const { content, options } = request;
    return options === null && content !== undefined && !request[content].includes(0x0a);
  } catch {
    return false;
  }
}
