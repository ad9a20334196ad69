// A frame is a message as gRPC sends it: a byte that says whether it is compressed, its length in four, then itself.
import { gunzipSync, inflateSync } from "node:zlib";
import protobuf from "protobufjs";
import { ScrubdError } from "../../errors.js";
import type { Operations } from "../../service/operations.js";
import type { Draft } from "./messages.js";
import type { MessageType } from "./schema.js";

export const ENCODINGS = ["identity", "deflate", "gzip"] as const;
export type Encoding = (typeof ENCODINGS)[number];

export const PREFIX_BYTES = 5;

/** Room for the small fields around the content, so that the writer need not grow and copy it again. */
const SLACK_BYTES = 32;

export function isCompressed(frame: Uint8Array): boolean {
  return frame[0] !== 0;
}

/** The frame's message, inflated if need be. Nothing if it inflates to more than `maxBytes`. */
export function messageOf(frame: Uint8Array, encoding: Encoding, maxBytes: number): Uint8Array | undefined {
  const body = new Uint8Array(frame.buffer, frame.byteOffset + PREFIX_BYTES, frame.length - PREFIX_BYTES);
  if (!isCompressed(frame)) return body;
  try {
    return (encoding === "gzip" ? gunzipSync : inflateSync)(body, { maxOutputLength: maxBytes });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ERR_BUFFER_TOO_LARGE") return undefined;
    throw new ScrubdError("INTERNAL", `the message is marked as compressed with ${encoding}, but does not inflate`);
  }
}

export function messageTooLarge(maxBytes: number): ScrubdError {
  const message = `the message is over ${maxBytes} bytes (--max-message-bytes); send it in pieces on a stream`;
  return new ScrubdError("RESOURCE_EXHAUSTED", message);
}

/** As `messageOf`, in a job. */
export function unframed(frame: Uint8Array, encoding: Encoding, operations: Operations): Uint8Array {
  const { maxMessageBytes } = operations.limits;
  if (isCompressed(frame)) operations.needWorker();
  const message = messageOf(frame, encoding, maxMessageBytes);
  if (message === undefined) throw messageTooLarge(maxMessageBytes);
  return message;
}

/** Encodes straight into the frame. `contentBytes` is a guess at the message's size. */
export function frameOf<Message>(
  type: Pick<MessageType<Message>, "write">,
  message: Draft<Message>,
  contentBytes = 0,
): Buffer {
  const writer = protobuf.Writer.create();
  writer.buf = Buffer.allocUnsafe(PREFIX_BYTES + contentBytes + SLACK_BYTES);
  writer.pos = PREFIX_BYTES;
  const frame = type.write(message, writer).finish(true) as Buffer;
  frame[0] = 0;
  frame.writeUInt32BE(frame.length - PREFIX_BYTES, 1);
  return frame;
}

export function frameOfEncoded(message: Uint8Array): Buffer {
  return frameOf<object>({ write: (_draft, writer) => writer.raw(message) }, {}, message.length);
}
