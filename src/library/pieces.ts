import { checkInput } from "./options.js";
import { type Like, PieceDecoder, PieceEncoder } from "./strings.js";

/** Takes the pieces of a text through `step` as bytes. What comes out is of the first piece's kind, and never empty. */
export async function* mapPieces<Input extends string | Uint8Array>(
  source: AsyncIterable<Input> | Iterable<Input>,
  step: (data: Uint8Array, last: boolean) => Uint8Array,
): AsyncGenerator<Like<Input>, void> {
  const encoder = new PieceEncoder();
  const decoder = new PieceDecoder();
  let strings: boolean | undefined;
  const outputOf = (data: Uint8Array, last: boolean): Like<Input> =>
    (strings ? decoder.decode(step(data, last), last) : step(data, last)) as Like<Input>;
  for await (const piece of source) {
    checkInput(piece, "each piece");
    strings ??= typeof piece === "string";
    const output = outputOf(encoder.encode(piece), false);
    if (output.length > 0) yield output;
  }
  const rest = outputOf(encoder.end(), true);
  if (rest.length > 0) yield rest;
}
