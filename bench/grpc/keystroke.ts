import { strictEqual } from "node:assert";
import { once } from "node:events";
import { streamRequest, streamResponse } from "../../dist/transport/grpc/schema.js";
import { dial, frame, request } from "../../test/support/raw-grpc.js";

const TYPED = "git push origin main && ssh deploy@host -- ls skills ";
const WARM_UP_KEYS = 2000;

function openTerminal(address: string): { press(key: string): Promise<number>; close(): void } {
  const session = dial(address);
  const { stream } = request(session, "SanitizeStream");
  let terminal: { columns: number } | undefined = { columns: 120 };
  return {
    async press(key) {
      const bytes = Buffer.from(key);
      const message = frame(streamRequest.encode({ typed: bytes, data: bytes, terminal }));
      terminal = undefined;
      const started = performance.now();
      stream.write(message);
      const [reply] = await once(stream, "data");
      const micros = (performance.now() - started) * 1000;
      strictEqual(String(streamResponse.decode(reply.subarray(5)).data), key);
      return micros;
    },
    close: () => session.destroy(),
  };
}

/** The sorted round trips of a keystroke's echo on each server, in microseconds. The servers take turns. */
export async function keystrokeMicros(seconds: number, ...addresses: string[]): Promise<number[][]> {
  const terminals = addresses.map(openTerminal);
  const micros = addresses.map((): number[] => []);
  let deadline = Number.POSITIVE_INFINITY;
  for (let key = 0; performance.now() < deadline; key++) {
    if (key === WARM_UP_KEYS) deadline = performance.now() + seconds * 1000;
    for (const [index, terminal] of terminals.entries()) {
      const trip = await terminal.press(TYPED[key % TYPED.length]);
      if (key >= WARM_UP_KEYS) micros[index].push(trip);
    }
  }
  for (const terminal of terminals) terminal.close();
  return micros.map((trips) => trips.sort((one, other) => one - other));
}
