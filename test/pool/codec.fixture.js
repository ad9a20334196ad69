// A codec that does as its job's input says, and reports where it ran.
import { spend } from "../../dist/meter.js";

const seen = new WeakSet();

export const codec = {
  url: import.meta.url,
  run({ messages, input: { busyMs = 0, hoard, mebibytes = Infinity, append } }, residents, inline) {
    for (const end = performance.now() + busyMs; performance.now() < end; ) spend(1e6);
    for (const kept = []; hoard && kept.length < mebibytes; ) {
      kept.push(hoard === "buffers" ? Buffer.alloc(1 << 20, 1) : Array(1 << 17).fill(0.5));
      if (hoard !== "unmetered") spend(1e6);
    }
    const fresh = residents.map((value) => !seen.has(value));
    for (const value of residents) seen.add(value);
    if (append) residents[0].push(append);
    return { messages, report: { inline, fresh, residents } };
  },
};
