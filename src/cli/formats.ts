import { extname } from "node:path";
import { ScrubdError } from "../errors.js";
import type { Format } from "../formats/sanitize.js";

export { FORMATS } from "../library/options.js";

const FORMAT_OF_EXTENSION: Readonly<Record<string, Format>> = {
  ".json": "json",
  ".har": "json",
  ".jsonl": "jsonl",
  ".ndjson": "jsonl",
  ".csv": "csv",
  ".tsv": "csv",
};

export function formatOfFile(path: string): Format {
  return FORMAT_OF_EXTENSION[extname(path.toLowerCase().replace(/\.gz$/, ""))] ?? "text";
}

/** Joins a JSON document's chunks. With its size known beforehand, it is held only once. */
export async function readDocument(chunks: AsyncIterable<Uint8Array>, maxBytes: number, size = 0): Promise<Buffer> {
  const tooLarge = (): ScrubdError =>
    new ScrubdError(
      "RESOURCE_EXHAUSTED",
      `the JSON document is over ${maxBytes} bytes; raise --max-message-bytes, or use --format jsonl or text, which take any length`,
    );
  if (size > maxBytes) throw tooLarge();
  const expected = Buffer.allocUnsafe(size);
  const further: Buffer[] = [];
  let length = 0;
  for await (const chunk of chunks) {
    const room = Math.max(size - length, 0);
    if (room > 0) expected.set(chunk.subarray(0, room), length);
    if (room < chunk.length) further.push(Buffer.from(chunk.subarray(room)));
    length += chunk.length;
    if (length > maxBytes) throw tooLarge();
  }
  return further.length > 0 ? Buffer.concat([expected, ...further]) : expected.subarray(0, length);
}
