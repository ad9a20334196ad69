// A text is wrapped as a container runtime logs it, cut anywhere. The oracle is the same text as one plain stream.
import assert from "node:assert/strict";
import fc from "fast-check";
import { loadProfile } from "../../src/policy/load.js";
import { expandSamples } from "../../src/policy/samples.js";
import { readCases } from "./cases.js";
import { call, streamIn } from "./formats.js";

const standard = await loadProfile("default");
const TIME = "2027-01-02T10:00:01.123456789Z";
/** These stay in a log, though a match in plain text takes them along. */
const NO_SECRET = /\s|\\[nr]|-{5}(?:BEGIN|END) [\w ]+-{5}|\x1b\[[\d;]*[A-Za-z]/g;

/** A log already, or a match of fixed words on several lines, the first of which goes out before the others come. */
const UNFIT = / std(?:out|err) [PF] |^Opus\n/;

const OWN_TEXTS = [
  "{{BEGIN}}\n{{A64}}\n{{U32}}{{A32}}\n{{A10}}==\n{{END}}",
  "{{BEGIN EC}}\n{{A64}}\nword\n{{END EC}}",
  "\x1b[31msk-proj-{{A40}}\x1b[0m and ghp_{{A10}}\x1b[1;32m{{U26}}\x1b[0m",
  "env:\n  - name: DB_PASSWORD\n    value: Tulip7gravel42\n  - name: MODE\n    value: fast",
  "client_secret: |\n  Tulip7gravel42\n  heron-moss-77\nport: 1",
  "password:\n  Tulip7gravel42\nport: 1",
  "args:\n  - --password\n  - Tulip7gravel42",
  '{\n  "name": "API_KEY",\n  "value": "{{A24}}"\n}',
  "<password>\n  Tulip7gravel42\n</password>",
  "apiVersion: v1\ndata:\n  smtp: d3Jlbg==\n  blob: {{A16}}\nkind: Secret",
  "INSERT INTO users (name, password) VALUES\n  ('bob', 'wren'),\n  ('ann', 'plumtree');",
  "h.example\tFALSE\t/\tTRUE\t0\tsid\t{{A20}}",
  "machine h.example\n  login bob\n  password Tulip7gravel42",
  "mnemonic: |\n  fig elm oak fern moss kelp dune wren tern plum otter heron",
  "- value: Xk9wTr4vL2pq8Zn\n  name: DB_PASSWORD",
  "stringData:\n  greeting: hello there\ntype: Opaque",
  "AKIA{{U16}}\n{{A40}}",
  '"db": {\n  "sensitive": true,\n  "type": "string",\n  "value": "plumtree"\n}',
  "GET /health 200\nhéllo 日本語 😀\n\nready",
].map(expandSamples);

export const CONTAINER_TEXTS = [
  ...OWN_TEXTS.map((text) => ({ in: text, secrets: undefined })),
  { in: "a: first-line-aa1\na: yes\na: third-line-cc3", secrets: ["first-line-aa1\nyes\nthird-line-cc3"] },
  ...["text", "secrets", "credentials", "structure"]
    .flatMap(readCases)
    .filter((each) => !(each.format || each.profile || each.error || UNFIT.test(each.in))),
];

export const RUNTIMES = {
  CRI: {
    head: (stream, isFinal) => `${TIME} ${stream} ${isFinal ? "F" : "P"} `,
    write: (character) => character,
    tail: (_stream, isFinal) => (isFinal ? "" : "\n"),
    without: (line) => line.slice(0, `${TIME} stdout F `.length),
  },
  Docker: {
    head: () => '{"log":"',
    write: (character) => JSON.stringify(character).slice(1, -1).replace("<", "\\u003c"),
    tail: (stream) => `","stream":"${stream}","time":"${TIME}"}\n`,
    without: (line) => line && { ...JSON.parse(line), log: undefined },
  },
};

/** Each part as a line of the log, and for each of its characters the offsets in the text and in that line. */
function partsOf({ head, write, tail }, stream, text, lengths) {
  const parts = [];
  let offset = 0;
  for (const line of text.match(/[^\n]*\n/g)) {
    for (const characters = [...line]; characters.length > 0; ) {
      const taken = characters.splice(0, lengths[parts.length % lengths.length]);
      const isFinal = characters.length === 0;
      const part = { line: head(stream, isFinal), places: [] };
      for (const character of taken) {
        part.places.push([offset, Buffer.byteLength(part.line)]);
        part.line += write(character);
        offset += Buffer.byteLength(character);
      }
      part.line += tail(stream, isFinal);
      parts.push(part);
    }
  }
  return parts;
}

const covers = ({ findings }, offset) => findings.some(({ start, end }) => start <= offset && offset < end);

/** Checks the log of two streams, and returns what it hides of each that plain text does not. */
export function checkLog(runtime, format, examples, lengths, turns, sizes) {
  const more = { secrets: examples.flatMap(({ secrets = [] }) => secrets) };
  const streams = examples.map((example, index) => {
    const text = `${example.in}\n`;
    return { text, parts: partsOf(runtime, index ? "stderr" : "stdout", text, lengths), places: [] };
  });
  let log = "";
  for (let turn = 0; streams.some(({ parts }) => parts.length > 0); turn++) {
    const open = streams.filter(({ parts }) => parts.length > 0);
    const { parts, places } = open[turns[turn % turns.length] % open.length];
    const part = parts.shift();
    for (const [inText, inLine] of part.places) places.push([inText, Buffer.byteLength(log) + inLine]);
    log += part.line;
  }
  const result = call(standard, format, log, more);
  assert.deepEqual(streamIn(format, standard, log, sizes, more), result);
  assert.deepEqual(result.output.split("\n").map(runtime.without), log.split("\n").map(runtime.without));
  return streams.map(({ text, places }) => {
    const plain = call(standard, "text", text, more);
    const bytes = Buffer.from(text).toString("latin1");
    const telling = bytes.replace(NO_SECRET, (kept) => " ".repeat(kept.length));
    const only = (isHidden, other) =>
      places.flatMap(([inText, inLog]) =>
        telling[inText] !== " " && covers(plain, inText) === isHidden && covers(result, inLog) === other
          ? bytes[inText]
          : [],
      );
    assert.equal(only(true, false).join(""), "", `leaked in\n${result.output}`);
    return only(false, true).join("");
  });
}

const example = fc.oneof(
  fc.constantFrom(...CONTAINER_TEXTS.slice(0, OWN_TEXTS.length + 1)),
  fc.constantFrom(...CONTAINER_TEXTS),
);

export const containerLogsAsPlain = fc.property(
  fc.constantFrom("CRI", "Docker"),
  fc.constantFrom("text", "jsonl"),
  fc.array(example, { minLength: 1, maxLength: 2 }),
  fc.array(fc.oneof(fc.integer({ min: 1, max: 40 }), fc.constant(16384)), { minLength: 1, maxLength: 5 }),
  fc.array(fc.nat(1), { minLength: 1, maxLength: 5 }),
  fc.array(fc.integer({ min: 1, max: 300 }), { minLength: 1, maxLength: 3 }),
  (runtime, ...rest) => void checkLog(RUNTIMES[runtime], ...rest),
);
