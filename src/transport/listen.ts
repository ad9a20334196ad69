import { lookup } from "node:dns/promises";
import { once } from "node:events";
import { chmodSync, lstatSync, unlinkSync } from "node:fs";
import { type AddressInfo, BlockList, connect, type Server, type Socket } from "node:net";
import { getSystemErrorMap } from "node:util";
import { ScrubdError } from "../errors.js";
import type { Tally } from "../service/tally.js";

export type Address = { readonly host: string; readonly port: number } | { readonly path: string };

/** What `sun_path` holds, on Linux and on macOS. Node 20 cuts a longer path short and binds that. */
const MAX_SOCKET_PATH_BYTES = process.platform === "linux" ? 107 : 103;

const LOOPBACK = new BlockList();
LOOPBACK.addSubnet("127.0.0.0", 8, "ipv4");
LOOPBACK.addAddress("::1", "ipv6");

function show(address: Address): string {
  if ("path" in address) return `unix:${address.path}`;
  return address.host.includes(":") ? `[${address.host}]:${address.port}` : `${address.host}:${address.port}`;
}

function cannotListen(address: Address, error: unknown): ScrubdError {
  const { errno, message } = error as NodeJS.ErrnoException;
  const cause = getSystemErrorMap().get(errno ?? 0)?.[1] ?? message;
  return new ScrubdError("UNAVAILABLE", `cannot listen on ${show(address)}: ${cause}`);
}

/** Whether only this machine can reach the address. */
export async function isLocal(address: Address): Promise<boolean> {
  if ("path" in address) return true;
  const found = await lookup(address.host, { all: true }).catch((error) =>
    Promise.reject(cannotListen(address, error)),
  );
  return found.every(({ address: ip, family }) => LOOPBACK.check(ip, family === 6 ? "ipv6" : "ipv4"));
}

/** Removes the socket that a killed daemon left. Any other file, and a socket that answers, stays. */
async function removeStaleSocket(path: string): Promise<void> {
  const file = lstatSync(path, { throwIfNoEntry: false });
  if (file === undefined) return;
  if (!file.isSocket()) throw new Error("a file that is not a socket is in the way");
  const probe = connect(path);
  try {
    await once(probe, "connect");
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ECONNREFUSED") unlinkSync(path);
  } finally {
    probe.destroy();
  }
}

async function listenOnSocket(server: Server, path: string, mode: number): Promise<void> {
  if (Buffer.byteLength(path) > MAX_SOCKET_PATH_BYTES)
    throw new Error(`the path is over ${MAX_SOCKET_PATH_BYTES} bytes`);
  await removeStaleSocket(path);
  // The socket is made inside `listen`, and must not be open to others even for a moment.
  const umask = process.umask(0o177);
  server.listen({ path });
  process.umask(umask);
  await once(server, "listening");
  chmodSync(path, mode);
}

/** Returns the address as it was bound, with the port that 0 turned into. */
export async function listen(server: Server, address: Address, socketMode: number): Promise<string> {
  try {
    if ("path" in address) {
      await listenOnSocket(server, address.path, socketMode);
      return show(address);
    }
    await once(server.listen(address), "listening");
    const { address: host, port } = server.address() as AddressInfo;
    return show({ host, port });
  } catch (error) {
    throw cannotListen(address, error);
  }
}

export function limitConnections(server: Server, maxConnections: number, tally: Tally): void {
  server.maxConnections = maxConnections;
  server.on("drop", () => tally.refusedConnections++);
  server.on("connection", (socket: Socket) => {
    tally.openConnections++;
    socket.once("close", () => tally.openConnections--);
  });
}
