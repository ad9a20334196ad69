// Needs Linux, bash, zsh, less, vim and python3. A program's output goes to two emulators, as it is and through a live stream.
// After each key they must agree outside the secrets, and the second must never show 8 characters of one.
// SEEDS=50 tries more sequences of keys.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { spawn } from "@lydell/node-pty";
import fc from "fast-check";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { createSanitizer } from "../../src/index.js";
import { expandSamples } from "../../src/policy/samples.js";
import { folderWith } from "../support/command.js";
import { leaksIn, openEmulator, unmasked } from "../support/screens.js";

const random = (name: string, length: number) => createHash("sha512").update(name).digest("base64").slice(0, length);
const word = (name: string, length: number) => random(name, 80).replace(/\W/g, "").slice(0, length);
const TOKENS = Array.from({ length: 6 }, (_, index) => `ghp_${word(`token ${index}`, 36)}`);
const [PASSWORD, KNOWN] = [word("password", 14), word("known", 18)];
const KEY_ROWS = Array.from({ length: 26 }, (_, row) => random(`key ${row}`, row < 25 ? 64 : 24));
const SECRETS = [...TOKENS, PASSWORD, KNOWN, ...KEY_ROWS];
const [BEGIN, END] = [expandSamples("{{BEGIN}}"), expandSamples("{{END}}")];

const prose = (count: number) => Array.from({ length: count }, (_, line) => `line ${line} of the notes`);
const NOTES = [
  `first ${TOKENS[0]} end`,
  `DB_PASSWORD=${PASSWORD}`,
  `the value ${KNOWN} is known`,
  ...prose(7),
  ...TOKENS.slice(1).flatMap((token, index) => [`${"pad ".repeat(7 + index * 2)}${token} after`, ...prose(index * 2)]),
  ...prose(12),
];
const HISTORY = [
  "echo hello",
  `curl -H token:${TOKENS[0]} host`,
  "curl http://localhost:3000",
  "mysql -u root",
  `export DB_PASSWORD=${PASSWORD}`,
  "export KEY=abc",
  `echo a long line which wraps at the margin ${TOKENS[1]} end`,
  "kubectl get secret",
  `echo ${KNOWN} good`,
  "ls 2024",
  "ssh root@localhost",
  "echo good",
];
const FILES = {
  "key.pem": `${[BEGIN, ...KEY_ROWS, END, ...prose(3)].join("\n")}\n`,
  "notes.txt": `${NOTES.join("\n")}\n`,
  history: `${HISTORY.join("\n")}\n`,
  ".zshrc": "PS1='$ '; HISTSIZE=99; bindkey -e; fc -R history\n",
  ".bashrc": "PS1='$ '; history -r history\n",
};

const [UP, DOWN, RIGHT, LEFT] = [..."ABCD"].map((final) => `\x1bO${final}`);
const paste = (text: string) => `\x1b[200~${text}\x1b[201~`;
const SHELLS = { bash: "bash --rcfile .bashrc", zsh: "zsh -d" };
const VIM = "vim --clean -n --noplugin";
const until = (check: () => void) => vi.waitFor(check, { timeout: 10_000, interval: 5 });

async function run(command: string, { columns = 60, profile = "default" } = {}) {
  const cwd = folderWith(FILES);
  const env = { PATH: process.env.PATH, HOME: cwd, HISTFILE: "", LESSHISTFILE: "-", LC_ALL: "C.UTF-8" };
  const stream = (await createSanitizer({ profile })).createStream({ secrets: [KNOWN], terminal: { columns } });
  const [bare, sanitized] = [openEmulator(columns, 12), openEmulator(columns, 12)];
  const [file, ...args] = command.split(" ");
  const program = spawn(file, args, { cols: columns, rows: 12, name: "xterm-256color", cwd, env, encoding: null });
  onTestFinished(() => {
    program.kill("SIGKILL");
    stream.destroy();
  });
  program.onData((output) => {
    if (!stream.destroyed) stream.write(output);
    void bare.write(output);
  });
  const leaks = new Set<string>();
  stream.on("data", (output) => void sanitized.write(output));
  sanitized.terminal.onWriteParsed(() => {
    for (const piece of leaksIn(sanitized.rows(), SECRETS)) leaks.add(piece);
  });

  const status = (name: string) => readFileSync(`/proc/${program.pid}/${name}`, "latin1");
  const bytesRead = () => Number(/rchar: (\d+)/.exec(status("io"))[1]);
  const pressed: string[] = [];
  const story = () =>
    `after ${JSON.stringify(pressed)}\n${bare
      .rows()
      .map((row, at) => `${row}|${sanitized.rows()[at]}`)
      .join("\n")}\n`;
  const shows = (text: string | RegExp) => until(() => expect(sanitized.rows().join("\n"), story()).toMatch(text));

  /** Returns once the program has read the key and waits for the next. */
  async function press(key: string) {
    const before = bytesRead();
    pressed.push(key);
    stream.typed(key);
    program.write(key);
    await until(() => expect(bytesRead() >= before + key.length && /\) S /.test(status("stat")), story()).toBe(true));
  }

  async function agree() {
    await Promise.all([bare.write(""), sanitized.write("")]);
    await until(() => {
      const lifted = unmasked(sanitized.rows(), bare.rows(), [...SECRETS, BEGIN, END]);
      expect([lifted, sanitized.cursor()], story()).toEqual([bare.rows(), bare.cursor()]);
      expect(sanitized.styles(), story()).toEqual(bare.styles());
    });
    expect([...leaks], story()).toEqual([]);
  }

  async function play(keys: readonly string[]) {
    for (const key of keys) {
      await press(key);
      await agree();
    }
  }

  await shows(/\S/);
  return { press, play, shows, leaks };
}

const seeds = Array.from({ length: Number(process.env.SEEDS ?? 2) }, (_, seed) => seed);
const profileFor = (seed: number) => (seed % 2 ? "pii" : "default");
const keysFrom = (keys: readonly string[], seed: number) => fc.sample(fc.constantFrom(...keys), { seed, numRuns: 50 });

describe.each(Object.entries(SHELLS))("%s", (_name, shell) => {
  // Whatever the line has become, `:` runs nothing.
  const keys = [
    ...[UP, UP, UP, UP, DOWN, LEFT, RIGHT, "\x1bb", "\x1bb", "\x1bf", "\x01", "\x05", "\x7f", "\x7f", "\x0b", "\x0c"],
    ...["x", "s", " ", "\x17", "\x19", "\x01: \r", paste(` ${TOKENS[2]} `), paste(" mysql -u root")],
  ];
  test.each(seeds)("random keys, seed %i", async (seed) => {
    await (await run(shell, { profile: profileFor(seed) })).play(keysFrom(keys, seed));
  });

  test.each(["default", "pii"])("all of its history, and a completion, under %s", async (profile) => {
    const { play, shows } = await run(shell, { profile });
    await play([...HISTORY.map(() => UP), ...HISTORY.map(() => DOWN), ..."echo no\t"]);
    await shows("$ echo notes.txt");
  });

  test.each([
    "cat key.pem",
    "head -3 key.pem",
    "printf DB_PASSWORD=$(echo wren)5520x",
    "printf %s $(grep -o 'ghp_[^ ]*' -m1 notes.txt)",
    "bash -c 'printf \"Pass%s: \" word'",
  ])("the prompt and the next command come after %s", async (command) => {
    const { press, shows, leaks } = await run(shell);
    await press(`${command}; PS1=ready$((6*7))'> '\r`);
    await shows("ready42> ");
    for (const key of "echo next") await press(key);
    await shows("ready42> echo next");
    expect([...leaks]).toEqual([]);
  });
});

describe.each([...Object.values(SHELLS), "/usr/bin/python3 -q"])("%s", (command) => {
  test.each(["default", "pii"])("secrets that are typed key by key, under %s", async (profile) => {
    const { play, shows } = await run(command, { profile });
    await play([...`# ${TOKENS[3]} DB_PASSWORD=${PASSWORD} ${KNOWN} done`]);
    await shows(/# ghp_\*{36} DB_PASSWORD=\*/);
  });
});

describe("less", () => {
  const keys = [DOWN, DOWN, DOWN, UP, UP, " ", "b", "d", "u", "g", RIGHT, LEFT, LEFT, "\x0c", "/e\r", "/Z\r"];
  describe.each([
    ["less key.pem", 80],
    ["less key.pem", 50],
    ["less -N key.pem", 80],
    ["less -X key.pem", 80],
    ["less notes.txt", 60],
    ["less -N notes.txt", 60],
    ["less -S notes.txt", 60],
  ])("%s in %i columns", (command, columns) => {
    test.each(seeds)("random keys, seed %i", async (seed) => {
      await (await run(command, { columns, profile: profileFor(seed) })).play(keysFrom(keys, seed));
    });
  });

  test("a jump to the end of a key whose start it has shown", async () => {
    await (await run("less -c key.pem", { columns: 80 })).play(["G", ...Array(12).fill(UP)]);
  });
});

describe.each([
  ["key.pem", 80],
  ["notes.txt", 60],
])("vim on %s", (file, columns) => {
  const keys = [
    ...["j", "j", "k", "w", "9l", "$", "0", "x", "x", "u", "u", "iq\x03", "i \x03", "v$", "vj", "\x03", "\x03"],
    ...["\x05", "\x19", "\x04", "\x15", "\x06", "gg", "\x0c", "\x03:set number!\r"],
  ];
  test.each(seeds)("random keys, seed %i", async (seed) => {
    await (await run(`${VIM} ${file}`, { columns, profile: profileFor(seed) })).play(keysFrom(keys, seed));
  });
});
