// What the dashboard shows. Every byte passes through the daemon before it is stored or sent.
import { spawn } from "node:child_process";
import { pipeline } from "node:stream";
import { fileURLToPath } from "node:url";
import pty from "@lydell/node-pty";
import { createWebSocketStream } from "ws";

const PAGE_BYTES = 256;
const FIRST_SIZE = { cols: 80, rows: 24 };
/** The page tells its size with xterm's own sequence for that: rows, then columns. */
const RESIZE = /^\x1b\[8;([1-9]\d{0,2});([1-9]\d{0,2})t$/;
const INTERNAL_ERROR = 1011;

/** Sanitized once, as it is produced, and cut into pages afterwards: a page alone could hold half a secret. */
export class Job {
  #output = Buffer.alloc(0);
  #state = "running";
  #viewers = new Set();
  #stream;

  constructor(client) {
    const script = fileURLToPath(new URL("job.js", import.meta.url));
    const child = spawn(process.execPath, [script], { stdio: ["ignore", "pipe", "ignore"] });
    const store = async (chunks) => {
      for await (const chunk of chunks) {
        this.#output = Buffer.concat([this.#output, chunk]);
        for (const viewer of this.#viewers) viewer.send(chunk);
      }
    };
    this.#stream = client.createStream();
    pipeline(child.stdout, this.#stream, store, (error) => {
      this.#state = error ? "failed" : "done";
      for (const viewer of this.#viewers) this.#dismiss(viewer);
    });
  }

  stop() {
    this.#stream.destroy();
  }

  page(offset) {
    const bytes = this.#output.subarray(offset, offset + PAGE_BYTES);
    return { bytes, state: offset + bytes.length < this.#output.length ? "more" : this.#state };
  }

  watch(socket) {
    socket.send(this.#output);
    if (this.#state !== "running") return this.#dismiss(socket);
    this.#viewers.add(socket);
    socket.on("close", () => this.#viewers.delete(socket));
  }

  #dismiss(socket) {
    socket.close(this.#state === "failed" ? INTERNAL_ERROR : 1000);
  }
}

/** pty -> sanitizer -> socket. Each message from the browser is one input event, or its size. */
export function openShell(client, socket) {
  const env = { ...process.env, PS1: "\\[\\e[36m\\]shop\\[\\e[0m\\]$ ", HISTFILE: "" };
  const shell = pty.spawn("bash", ["--norc"], { ...FIRST_SIZE, name: "xterm-256color", env });
  const sanitizer = client.createStream({ terminal: { columns: FIRST_SIZE.cols } });
  shell.onData((output) => sanitizer.write(output) || shell.pause());
  sanitizer.on("drain", () => shell.resume());
  let running = true;
  shell.onExit(() => {
    running = false;
    sanitizer.end();
  });

  const browser = createWebSocketStream(socket);
  browser.on("data", (input) => {
    const [, rows, columns] = RESIZE.exec(input)?.map(Number) ?? [];
    if (columns) {
      sanitizer.resize(columns);
      if (running) shell.resize(columns, rows);
    } else {
      sanitizer.typed(input);
      shell.write(input);
    }
  });
  socket.on("close", () => shell.kill());
  pipeline(sanitizer, browser, () => {});
}
