// A large chunk needs large buffers only while it is read, and fresh memory costs about as much as decoding into it.
// So a thread keeps a few, all of one size.

export const SPARE_BUFFER_BYTES = 256 * 1024;
/** A terminal's three views take two each, and its pieces one. */
const MAX_SPARES = 7;

const spares: ArrayBufferLike[] = [];

export function borrowBuffer(): ArrayBufferLike {
  return spares.pop() ?? Buffer.allocUnsafeSlow(SPARE_BUFFER_BYTES).buffer;
}

/** Takes any buffer that nothing refers to any longer, and keeps it if it can serve as a spare. */
export function returnBuffer(buffer: ArrayBufferLike): void {
  if (buffer.byteLength === SPARE_BUFFER_BYTES && spares.length < MAX_SPARES) spares.push(buffer);
}
