// Profiles and calls for the tests of formats. Results are plain strings and offsets, so that they compare exactly.
import { compileProfile } from "../../src/formats/compile-profile.js";
import { advanceStream, type CallOptions, openStream, sanitize } from "../../src/formats/sanitize.js";
import { DEFAULT_LIMITS } from "../../src/limits.js";
import { loadProfile } from "../../src/policy/load.js";
import { KnownList } from "../../src/search/known/known-values.js";
import { byPlace } from "./engine.js";

const { prompt } = await loadProfile("secrets");

/** Rule `n` is named `rn`, and its marker is `«n»`. */
export function profileWith(rules, json = {}, accelerate = true) {
  const specs = rules.map((rule, index) => ({
    id: `r${index}`,
    action: { kind: "marker", text: `«${index}»` },
    ...(typeof rule === "string" ? { pattern: rule } : rule),
  }));
  const { sensitiveKeys = { credential: ["password", "api_key"], "bearer-token": ["authorization", "x_api_key"] } } =
    json;
  const keys = Object.entries(sensitiveKeys).flatMap(([group, names]) => names.map((name) => ({ name, group })));
  return {
    ...compileProfile({ name: "test", rules: specs, vocabulary: { words: {}, keys }, json, tags: [] }, { accelerate }),
    prompt,
  };
}

export function optionsOf(format, more = {}): CallOptions {
  const limits = { ...DEFAULT_LIMITS, ...more.limits };
  return { format, known: new KnownList(limits, more.secrets), limits };
}

function joined(results) {
  return {
    output: Buffer.concat(results.map((result) => result.output)).toString(),
    redactions: results.reduce((sum, result) => sum + result.redactions, 0),
    findings: results
      .flatMap((result) => result.findings)
      .map(({ rule, start, end }) => ({ rule, start, end }))
      .sort(byPlace),
  };
}

export function call(profile, format, input, more?) {
  return joined([sanitize(profile, Buffer.from(input), optionsOf(format, more))]);
}

/** Chunks take the sizes in turn, and the state is cloned between them, as on its way to a worker. */
export function streamIn(format, profile, input, sizes: number[], more?) {
  const bytes = Buffer.from(input);
  const { known, ...options } = optionsOf(format, more);
  let state = openStream(options);
  const results = [];
  for (let at = 0, turn = 0; at < bytes.length; turn++) {
    const size = sizes[turn % sizes.length];
    results.push(advanceStream(profile, state, { data: bytes.subarray(at, at + size), known }));
    if (turn % 7 === 0) state = structuredClone(state);
    at += size;
  }
  results.push(advanceStream(profile, state, { last: true, known }));
  return joined(results);
}

export const streamLines = streamIn.bind(undefined, "jsonl");

export function failureOf(work) {
  try {
    work();
  } catch (error) {
    return error;
  }
  throw new Error("nothing was thrown");
}
