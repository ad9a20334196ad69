// A server to measure against runs in a process of its own, as the daemon does.
import { fork } from "node:child_process";
import { once } from "node:events";

/** The program sends its address to its parent, and exits when that disconnects. */
export async function startBaseline(program: URL, ...args: string[]): Promise<{ address: string; stop(): void }> {
  const child = fork(program, args);
  const [address] = await once(child, "message");
  return { address, stop: () => child.disconnect() };
}
