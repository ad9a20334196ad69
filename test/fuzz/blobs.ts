// Passes random base64, in every layout, through the built-in profiles, and fails if any of it changes.
import { parseArgs } from "node:util";
import { createSanitizer } from "../../dist/index.js";
import { ENCODINGS, LAYOUTS, randomBytesOf } from "../support/blobs.js";

const PROFILES = ["default", "agent", "pii"];
/** Under the limit on one message, with every escape. */
const BLOB_BYTES = 2 * 1024 * 1024;

const { values } = parseArgs({
  options: { megabytes: { type: "string", default: "1024" }, seed: { type: "string", default: "1" } },
});
const blobs = Math.ceil((Number(values.megabytes) * 1024 * 1024) / BLOB_BYTES);
if (!(blobs > 0)) throw new Error("--megabytes must be a positive number");
const sanitizers = await Promise.all(PROFILES.map((profile) => createSanitizer({ profile })));

function* chunksOf(input: Buffer, size: number) {
  for (let at = 0; at < input.length; at += size) yield input.subarray(at, at + size);
}

for (const encoding of ENCODINGS) {
  for (const [name, layout] of Object.entries(LAYOUTS)) {
    const random = randomBytesOf(`${values.seed} ${encoding} ${name}`);
    let changed = 0;
    for (let blob = 0; blob < blobs; blob++) {
      const input = Buffer.from(layout(random((BLOB_BYTES / 4) * 3).toString(encoding)));
      const outputs = sanitizers.map((sanitizer) => sanitizer.sanitize(input));
      // The profiles take turns at the other ways of reading.
      const sanitizer = sanitizers[blob % sanitizers.length];
      if (name.startsWith("JSON")) outputs.push(sanitizer.sanitize(input, { format: "json" }));
      const pieces = [];
      const chunks = chunksOf(input, 500 + random(2).readUInt16LE());
      for await (const piece of sanitizer.sanitizeIterable(chunks)) pieces.push(piece);
      if (![...outputs, Buffer.concat(pieces)].every((output) => input.equals(output))) changed++;
    }
    console.log(`${encoding}, ${name}: ${changed} of ${blobs} blobs changed`);
    if (changed > 0) process.exitCode = 1;
  }
}
