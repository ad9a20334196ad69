import { expandSamples } from "../../src/policy/samples.js";

export const TOKEN = expandSamples("ghp_{{A36}}");
export const KEY = "a key of sixteen bytes or more";
export const PLACEHOLDERS = /REDACTED_[A-Z\d_]+_[\da-f]{12}/g;
export const KEY_LINES = [
  `-----BEGIN ${"RSA PRIVATE"} KEY-----`,
  ...expandSamples("MIIE{{A60}} {{A32}}+{{A31}} {{A20}}/{{A43}} {{A22}}==").split(" "),
  `-----END ${"RSA PRIVATE"} KEY-----`,
];

/** The pieces take the sizes in turn. */
export async function* cut(input, sizes: number[]) {
  for (let at = 0, turn = 0; at < input.length; turn++) {
    const size = sizes[turn % sizes.length];
    yield input.slice(at, at + size);
    at += size;
  }
}

export async function joined(pieces) {
  const all = [];
  for await (const piece of pieces) all.push(piece);
  return typeof all[0] === "object" ? Buffer.concat(all) : all.join("");
}

export const csvCell = (text: string) => `"${text.replaceAll('"', '""')}"`;
