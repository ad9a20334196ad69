// Preloaded into a daemon, on Linux. Prints each long turn of the gRPC thread's event loop, in milliseconds of that
// thread's CPU time. A clock would also count the time that a busy machine gave to others.
const { readFileSync } = require("node:fs");
const { isMainThread } = require("node:worker_threads");

const cpuMs = () => Number.parseInt(readFileSync("/proc/thread-self/schedstat", "latin1"), 10) / 1e6;

if (isMainThread) {
  let before = cpuMs();
  setInterval(() => {
    const now = cpuMs();
    if (now - before > 10) process.stderr.write(`turn ${Math.round(now - before)}\n`);
    before = now;
  }, 2).unref();
}
