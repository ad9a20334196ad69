// Rewrites a stream of server-sent events. Its text is read one character a byte, so that no byte changes on the way.
import { createParser } from "eventsource-parser";
import { latin1 } from "../../bytes.js";
import { ScrubdError } from "../../errors.js";
import type { Deltas, ReplyEvent } from "./deltas.js";
import type { ReplyRewriter } from "./rewriters.js";

/** An event, or a line that is no part of one: a comment that keeps the connection alive, or Gemini's bare error. */
interface Frame extends ReplyEvent {
  readonly id?: string;
  readonly isLine?: true;
}

/** Ends a stream of Chat Completions. */
const DONE = Buffer.from("[DONE]");

function framed({ name, id, data, isLine }: Frame): string {
  const text = latin1(data, 0, data.length);
  if (isLine) return text.startsWith(":") ? `${text}\n\n` : `${text}\n`;
  const head = (name === undefined ? "" : `event: ${name}\n`) + (id === undefined ? "" : `id: ${id}\n`);
  return `${head}data: ${text.replaceAll("\n", "\ndata: ")}\n\n`;
}

/** Gives what can be sent after each chunk. */
export async function* rewriteEvents(
  chunks: AsyncIterable<Buffer>,
  deltas: Deltas,
  rewriter: ReplyRewriter,
  maxEventBytes: number,
): AsyncGenerator<Buffer> {
  const frames: Frame[] = [];
  const addLine = (line: string): unknown => frames.push({ data: Buffer.from(line, "latin1"), isLine: true });
  const parser = createParser({
    maxBufferSize: maxEventBytes,
    onEvent: ({ event, id, data }) => frames.push({ name: event, id, data: Buffer.from(data, "latin1") }),
    onComment: (comment) => addLine(`: ${comment}`),
    onRetry: (ms) => addLine(`retry: ${ms}`),
    onError({ line }) {
      if (line === undefined) throw new ScrubdError("UNAVAILABLE", `an event is over ${maxEventBytes} bytes`);
      addLine(line);
    },
  });
  const rewrite = async (text: string): Promise<string> => {
    parser.feed(text);
    const taken = frames.splice(0);
    const prepared = taken.length > 0 ? await rewriter.prepare?.(taken.map(({ data }) => data)) : undefined;
    let output = "";
    for (const [at, original] of taken.entries()) {
      const frame = { ...original, data: prepared?.[at] ?? original.data };
      const { before, data } = DONE.equals(frame.data) ? { before: deltas.end(), data: DONE } : deltas.read(frame);
      output += before.map(framed).join("") + framed({ ...frame, data });
    }
    return output;
  };
  for await (const chunk of chunks) yield Buffer.from(await rewrite(chunk.toString("latin1")), "latin1");
  // Clients take a last event that lacks its blank line.
  yield Buffer.from((await rewrite("\n\n")) + deltas.end().map(framed).join(""), "latin1");
}
