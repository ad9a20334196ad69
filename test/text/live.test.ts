import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { advanceStream, openStream, streamHeldBytes } from "../../src/formats/sanitize.js";
import { loadProfile } from "../../src/policy/load.js";
import { expandSamples } from "../../src/policy/samples.js";
import { knownOf, OPTIONS, profileOf } from "../support/engine.js";
import { leaksIn, openEmulator } from "../support/screens.js";

const [standard, pii] = [await loadProfile("default"), await loadProfile("pii")];
const VALUE = expandSamples("{{A36}}");
const TOKEN = `ghp_${VALUE}`;
const MASKED = `ghp_${"*".repeat(36)}`;
const [EDITING, DONE, ALTERNATE, UP] = ["\x1b[?2004h", "\x1b[?2004l", "\x1b[?1049h", "\x1b[A"];
const PASSWORD = "wren5520xQ";
const KNOWN = "Plum7-otter-9";
const [ADDRESS, CARD] = ["wren.quill@mail.example", "4111 1111 1111 1111"];
const paste = (text: string) => `\x1b[200~${text}\x1b[201~`;

/** The state is cloned at each step, as on its way to a worker. */
function open({ profile = standard, columns = 60, known = knownOf() } = {}) {
  let state = openStream({ ...OPTIONS, columns });
  let sent = "";
  const step = (events) => {
    const output = Buffer.from(advanceStream(profile, state, { ...events, known, live: true }).output).toString();
    state = structuredClone(state);
    sent += output;
    return output;
  };
  const print = (chunk: string) => step({ data: Buffer.from(chunk) });
  const say = (chunk: string) => print(chunk) + step({ silence: true });
  return {
    state: () => state,
    step,
    print,
    /** Prints, and then falls silent. */
    say,
    answer: (key: string, chunk: string) => step({ typed: Buffer.from(key) }) + say(chunk),
    async screen() {
      const emulator = openEmulator(columns, 8);
      await emulator.write(sent);
      return emulator;
    },
    async rows() {
      return (await this.screen()).rows().map((row) => row.trimEnd());
    },
  };
}

describe("a line editor", () => {
  test.each([
    "echo hello",
    "ls 2024",
    "git log",
    "cat notes.txt",
    "kill 4194303",
    "cd 2024-01-15",
    "nvm use 20.19.0",
    "ssh root@localhost",
    "npm i react@latest",
    "git clone git@git.example:a/b",
    "ls -P",
    "docker login registry",
    "aws sso login --profile dev2",
    "yarn add vite@5.x",
    "docker run -p 8080:8080",
    "kubectl logs web-7d4b9c8f6-x2k4q",
    "docker rm 3fa9c07e-51d8-4624-9fa9-c07e51d8b624",
    "curl http://localhost:3000",
    "mysql -u root",
    "export KEY=abc",
    "kubectl get secret",
    "echo 世界 sk",
    "git show bdd21810882dbba8485ac44c871482dfc6",
    "grep -r glEnableVertexAttribArray2",
    "cd src/my-App2024/build_X86x64",
  ])("shows a recalled %j whole", (line) => {
    for (const profile of [standard, pii]) {
      const stream = open({ profile, known: knownOf(KNOWN) });
      stream.say(`${EDITING}$ `);
      expect(stream.answer(UP, line)).toBe(line);
      expect(stream.answer(paste(` ${line} `), ` ${line} `)).toBe(` ${line} `);
    }
  });

  test("shows a completion of keys that came in one event", () => {
    const stream = open({ profile: pii });
    stream.say(`${EDITING}$ `);
    expect(stream.answer("cat no\t", "cat notes")).toBe("cat notes");
  });

  test("hides cell for cell, wide characters too", () => {
    const stream = open({ known: knownOf("雪の日-plum") });
    stream.say(`${EDITING}$ `);
    expect(stream.answer(UP, `a ${TOKEN} 雪の日-plum`)).toBe(`a ${MASKED} ${"*".repeat(11)}`);
  });

  test("shows a letter again that the next command shares with a secret", async () => {
    const stream = open({ known: knownOf("gnarled-oak") });
    stream.say(`${EDITING}$ `);
    stream.answer(UP, "echo \x1b[1mgnarled-oak\x1b[m");
    stream.answer(UP, `${"\b".repeat(10)}ood\x1b[K`);
    const screen = await stream.screen();
    expect([screen.rows()[0].trimEnd(), screen.cursor()]).toEqual(["$ echo good", [11, 0]]);
    expect(screen.terminal.buffer.active.getLine(0).getCell(7).isBold()).toBeTruthy();
  });

  test.each([
    ["DB_PASSWORD=wren5520x", "DB_PASSWORD=[REDACTED:credential]"],
    ["Password: ", "Password: "],
    [TOKEN, "ghp_***"],
    [expandSamples("{{BEGIN}}\r\n{{A64}}\r\n"), "[REDACTED:private-key]\r\n"],
  ])("gets its prompt after %j, at any split", (output, shown) => {
    const input = `${output}${EDITING}host7$ `;
    for (let cut = 0; cut < input.length; cut++) {
      const stream = open({ columns: 100 });
      expect(stream.print(input.slice(0, cut)) + stream.say(input.slice(cut))).toBe(`${shown}${EDITING}host7$ `);
    }
  });

  test.each([
    "Password: ",
    "Enter your API key: ",
    "token = ",
    "Enter PEM pass phrase:",
    "Enter password again",
    "Generating key pair...",
  ])("has %j shown while a command reads", (prompt) => {
    expect(open().say(prompt)).toBe(prompt);
  });

  test("hides a secret in a title", () => {
    expect(open().say(`${EDITING}\x1b]0;${TOKEN}\x07$ `)).toBe(`${EDITING}\x1b]0;${MASKED}\x07$ `);
  });
});

describe.each([
  ["a line editor", EDITING],
  ["a program that sets no mode", ""],
])("typing in %s", (_name, mode) => {
  async function type(line: string, options = {}) {
    const stream = open({ columns: 30, known: knownOf(KNOWN), ...options });
    const emulator = openEmulator(30, 8);
    await emulator.write(stream.say(`${mode}$ `));
    for (const [at, key] of [...line].entries()) {
      await emulator.write(stream.step({ typed: Buffer.from(key) }) + stream.print(key));
      expect(emulator.rows().join("").trimEnd().length).toBe(`$ ${line.slice(0, at + 1)}`.trimEnd().length);
      expect(leaksIn(emulator.rows(), [TOKEN, PASSWORD, KNOWN])).toEqual([]);
    }
    return { stream, emulator, shown: () => emulator.rows().join("").trimEnd().slice(2) };
  }

  test.each([
    [`a ${TOKEN} b`, `a ${MASKED} b`],
    [`over the right margin ${TOKEN}`, `over the right margin ${MASKED}`],
    [`DB_PASSWORD=${PASSWORD} b`, "DB_PASSWORD=********** b"],
    [`postgres://app:${PASSWORD}@db b`, "postgres://app:**********@db b"],
    [`a ${KNOWN} b`, "a ************* b"],
    ["npm_config is no secret", "npm_config is no secret"],
    ["curl http://localhost:30000", "curl http://localhost:30000"],
  ])("echoes each key with no wait, and no piece of a secret: %j", async (line, shown) => {
    expect((await type(line)).shown()).toBe(shown);
  });

  test("paints over a secret that is all fixed text", async () => {
    const profile = profileOf(["vault-7"]);
    expect((await type("ssh vault-7 b", { profile })).shown()).toBe("ssh ******* b");
  });

  test("masks a card number from its second group on", async () => {
    expect((await type("pay 4111 1", { profile: pii })).shown()).toBe("pay **** *");
  });

  test("paints over an address once it is one", async () => {
    expect((await type("to wren@mail.example b", { profile: pii })).shown()).toBe("to ***************** b");
  });

  test.each(mode ? [`\r\n${DONE}`, `${DONE}\r\n`] : ["\r\n"])(
    "shows a word that Enter proves harmless, and remembers one that it does not: %j",
    async (lineEnd) => {
      const harmless = await type("cd npm_config");
      await harmless.emulator.write(harmless.stream.answer("\r", lineEnd));
      expect(harmless.shown()).toBe("cd npm_config");
      const { stream } = await type(`DB_PASSWORD=${PASSWORD}`);
      expect(stream.answer("\r", `${lineEnd}${PASSWORD}\r\n`)).toMatch(/\*{10}\r\n$/);
    },
  );
});

test.each(["|", "│"])("a token that wraps in a pane beside %s is hidden, and its neighbour stays", async (bar) => {
  const stream = open({ columns: 41 });
  const left = (token) => ["a", `one two ${token.slice(0, 12)}`, token.slice(12, 32), `${token.slice(32)} b`, "c"];
  const rowsWith = (token) =>
    left(token).map((row, at) => `${row.padEnd(20)}${bar}${["d", "e", "f", "g", "h"][at].repeat(19)}`);
  const frame = rowsWith(TOKEN).map((row, at) => `\x1b[${at + 1}H${row}`);
  stream.say(`${ALTERNATE}${frame.join("")}\x1b[H`);
  expect((await stream.rows()).slice(0, 5)).toEqual(rowsWith(MASKED));
});

describe("a program that sets no mode", () => {
  test.each([
    "Press any key to continue",
    "\x1b[1mYour name\x1b[m",
    "Loading...",
    "Retrying in 5",
    "Hit q to leave",
    "Enter the password to continue",
  ])("has its prompt %j shown after a silence, or with a key's echo", (prompt) => {
    const [waiting, typing] = [open({ profile: pii }), open({ profile: pii })];
    expect(waiting.say(prompt)).toBe(prompt);
    expect(typing.say(prompt) + typing.answer("y", "y")).toBe(`${prompt}y`);
  });

  test("has any other prompt's last word shown with a key's echo", () => {
    const stream = open({ profile: pii });
    expect([stream.say("Wählen Sie"), stream.answer("j", "j")]).toEqual(["Wählen ", "Siej"]);
  });

  test("has no letters released that go on from a rule's opening", () => {
    const stream = open({ profile: profileOf(["SK[a-f]{12}"]) });
    expect(stream.say("Use your SKabc") + stream.say("de")).toBe("Use your SK");
  });

  test("has the last letter of a word shown, though it begins a known value", () => {
    expect(open({ known: knownOf("sparrow-71") }).say("Fetching packages")).toBe("Fetching packages");
  });

  test.each([
    ["", "wren"],
    ["Sent to ", "wren"],
    ["Card ", "41"],
    ["Type your ", "Pl"],
    ["to=", "wren"],
    ["Sent to ", "wren.quill"],
    ["Sent to ", "wren@mail"],
    ["Card ", "4111"],
    ["Password: ", "wren"],
    ["Take ", "Plum"],
  ])("has no silence release the end of %j%j", (before, held) => {
    const stream = open({ profile: pii, known: knownOf(KNOWN) });
    expect(stream.say(before + held) + stream.step({ silence: true })).toBe(before);
  });

  test("has its history drawn cell for cell, and its next output flow", async () => {
    const stream = open({ profile: pii });
    stream.say(">>> ");
    expect(stream.answer(UP, `password=${PASSWORD}`)).toBe("password=**********");
    stream.answer(UP, `${"\b".repeat(19)}import collections2`);
    expect((await stream.rows())[0]).toBe(">>> import collections2");
    expect(stream.answer("\r", `\r\n${TOKEN}\r\n`)).toBe("\r\nghp_***\r\n");
  });

  test("has the echo of a paste hidden cell for cell", () => {
    const stream = open();
    stream.say("> ");
    expect(stream.answer(`f("${TOKEN}")`, `f("${TOKEN}")`)).toBe(`f("${MASKED}")`);
  });

  test("has a wrapped token hidden after a long typed line, and its state stays small", () => {
    const stream = open({ columns: 20 });
    for (const key of "echo hello ".repeat(200)) expect(stream.answer(key, key)).toBe(key);
    expect(stream.state().reader.text.terminal.unwrapped.decoded.tape.length).toBeLessThan(4096);
    expect(stream.answer("\r", `\r\n${TOKEN.slice(0, 20)}\r\n${TOKEN.slice(20)}!`)).toBe("\r\nghp_***\r\n!");
  });

  test("keeps a key hidden that it prints while someone types", () => {
    const stream = open({ columns: 80 });
    const row = [...expandSamples("{{A64}}")].reverse().join("");
    stream.say(expandSamples("{{BEGIN}}\r\n{{A64}}\r\n"));
    expect(stream.answer("\t", row.slice(0, 30)) + stream.answer("\r", `${row.slice(30)}\r\n`)).not.toMatch(/\w{3}/);
  });
});

describe("a pause in a secret releases nothing", () => {
  async function shownAtEachPause(
    mode: string,
    before: string,
    secret: string,
    after: string,
    { erase = "", key = UP } = {},
  ) {
    const shown = new Set();
    for (let cut = 1; cut < secret.length; cut++) {
      const stream = open({ profile: pii, columns: 100, known: knownOf(KNOWN) });
      stream.say(mode);
      stream.answer(key, before + secret.slice(0, cut) + erase);
      shown.add((await stream.rows())[0].slice(before.length).replace(/[* ]/g, ""));
      stream.say(`${secret.slice(cut)}${after}\r\n`);
      expect((await stream.rows())[0]).toBe(before + secret.replace(/\S/g, "*") + after);
    }
    return [...shown];
  }

  const marked = [
    ["a ghp_", VALUE, " b"],
    ["DB_PASSWORD=", PASSWORD, " b"],
    ["postgres://app:", PASSWORD, "@db"],
    ['{"password": "', PASSWORD, '"}'],
  ];
  describe.each([
    ["a line editor", EDITING, ""],
    ["a pager", ALTERNATE, ""],
    ["a pager, after an erase", ALTERNATE, "\x1b[K"],
  ])("in the answer of %s", (_name, mode, erase) => {
    test.each(marked)("after %j", async (before, secret, after) => {
      expect(await shownAtEachPause(mode, before, secret, after, { erase })).toEqual([""]);
    });
  });

  test.each([ALTERNATE, `${ALTERNATE}${EDITING}\x1b[?25l`])("where nothing marks it, in a frame: %j", async (mode) => {
    for (const secret of [KNOWN, ADDRESS, CARD]) expect(await shownAtEachPause(mode, "a ", secret, " b")).toEqual([""]);
  });

  test.each([
    [KNOWN, ""],
    [CARD, "4111"],
    ["4111111111111111", "4111111"],
    ["536-90-4399", "536-9"],
    ["+1 415 555 0132", "+1415"],
    ["GB82WEST12345698765432", "GB82"],
    [ADDRESS, "wren.quill"],
    ["%2B14155550132", "%2B141555"],
    [expandSamples("MTA4NzY1{{A18}}.G{{A5}}.{{A38}}"), "MTA4NzY"],
  ])("of %j in a recalled line, but for %j, which a whole command may end in", async (secret, start) => {
    for (const erase of ["", "\x1b[K"]) {
      const shown = await shownAtEachPause(EDITING, "a ", secret, " b", { erase });
      expect(shown.sort().at(-1)).toBe(start);
    }
  });

  test.each([KNOWN, ADDRESS, CARD])("of %j in the echo of a paste", async (secret) => {
    expect(await shownAtEachPause(EDITING, "a ", secret, " b", { key: paste(`a ${secret} b`) })).toEqual([""]);
  });

  test.each([KNOWN, ADDRESS, CARD])("of %j from a job in the background, just after a key's echo", async (secret) => {
    for (let cut = 1; cut < secret.length; cut++) {
      const stream = open({ profile: pii, known: knownOf(KNOWN) });
      stream.say(`${EDITING}$ `);
      stream.answer("x", "x");
      expect(stream.say(` ${secret.slice(0, cut)}`)).toMatch(/^[* ]*$/);
    }
  });

  test("and what turns out to be none is shown again", async () => {
    const stream = open();
    stream.say(`${EDITING}$ `);
    expect(stream.answer(UP, "cd npm_conf")).toBe("cd npm_****");
    stream.say("ig now");
    expect((await stream.rows())[0]).toBe("$ cd npm_config now");
  });

  test.each([
    ["after Enter in a line editor", [EDITING, "\r", `\r\n${DONE}`]],
    ["after a key in a command that runs", ["", "x", ""]],
    ["with no key, on the alternate screen", [ALTERNATE, "", ""]],
    ["after Enter on the alternate screen", [ALTERNATE, "\r", ""]],
  ])("%s", (_name, [before, key, after]) => {
    const stream = open();
    stream.say(before);
    expect(stream.answer(key, `${after}a ${TOKEN.slice(0, 9)}`)).toBe(`${after}a ghp_`);
    expect(stream.say(`${TOKEN.slice(9)} b`)).toMatch(/^\*+ b$/);
  });

  test.each([9, 20])("and in answer to a key, %i characters of it are masked before it is certain", async (cut) => {
    const stream = open();
    stream.say(ALTERNATE);
    expect(stream.answer("j", TOKEN.slice(0, cut))).not.toContain(VALUE.slice(0, 2));
    stream.say(`${TOKEN.slice(cut)} b`);
    expect((await stream.rows())[0]).toBe(`${MASKED} b`);
  });

  test("nor does a mode that is set inside it", async () => {
    const stream = open();
    stream.say(`a ${TOKEN.slice(0, 9)}${EDITING}${TOKEN.slice(9)} b`);
    expect((await stream.rows())[0]).toBe(`a ${MASKED} b`);
  });
});

describe("what has been hidden", () => {
  test("is known again from any 8 characters, in a command's output too", () => {
    const stream = open();
    stream.say(`${TOKEN}\r\n`);
    expect(stream.say(`${VALUE.slice(3, 8)}\x1b[1m${VALUE.slice(8, 12)}: not found\r\n`)).toBe(
      "*****\x1b[1m****: not found\r\n",
    );
    expect(stream.say(`${ALTERNATE}${VALUE.slice(20)} b`)).toBe(`${ALTERNATE}${"*".repeat(16)} b`);
  });

  test("does not hide a word all over a command's output", () => {
    const stream = open();
    expect(stream.say("postgres://app:postgres@db\r\n")).not.toContain(":postgres@");
    expect(stream.say("postgres is up\r\n")).toBe("postgres is up\r\n");
  });

  test("is remembered within a bound, the newest last to go", () => {
    const stream = open();
    const tokenOf = (index: number) => `ghp_${index.toString(36).padStart(3, "Q").repeat(3)}${VALUE.slice(9)}`;
    for (let turn = 0; turn < 40; turn++)
      stream.print(Array.from({ length: 100 }, (_, index) => `${tokenOf(turn * 100 + index)}\r\n`).join(""));
    expect(process.getBuiltinModule("v8").serialize(stream.state()).length).toBeLessThan(200_000);
    expect(stream.say(`${tokenOf(3999).slice(4, 13)}\r\n`)).toBe("*********\r\n");
  });
});

describe("a full-screen program", () => {
  test("has a row painted over when the row before it comes up", async () => {
    const stream = open({ columns: 20 });
    stream.say(`${ALTERNATE}\x1b[H${TOKEN.slice(20)}\r\n b\x1b[8;1H:`);
    stream.answer("k", `\x1b[H\x1bM${TOKEN.slice(0, 20)}\x1b[8;1H\x1b[K:`);
    const screen = await stream.screen();
    expect([screen.rows().join("").slice(0, 42), screen.cursor()]).toEqual([`${MASKED} b`, [1, 7]]);
  });

  test.each(["\x1b[C", "Q"])("takes no move over a hidden letter for its echo: %j", async (move) => {
    const stream = open();
    stream.say(`${ALTERNATE}${TOKEN}\x1b[1;5H`);
    stream.answer("Q", move);
    expect((await stream.rows())[0]).toBe(MASKED);
  });

  test("keeps a held row of a key hidden over a resize", () => {
    const stream = open({ columns: 80 });
    const row = [...expandSamples("{{A64}}")].reverse().join("");
    stream.answer(" ", expandSamples(`${ALTERNATE}{{BEGIN}}\r\n{{A64}}\r\n:`));
    stream.step({ typed: Buffer.from("j") });
    const sent = stream.print(`\r\x1b[K${row}`) + stream.step({ columns: 70 }) + stream.step({ silence: true });
    expect(sent).toBe(`\r\x1b[K${"*".repeat(64)}`);
  });

  test("keeps a certificate that follows a key", async () => {
    const stream = open({ columns: 80 });
    const rowOf = (index: number) => expandSamples("{{A200}}").slice(index, index + 64);
    const row = (index: number) => `${[...rowOf(index)].reverse().join("")}\r\n`;
    stream.say(expandSamples(`${ALTERNATE}{{BEGIN}}\r\n{{A64}}\r\n:`));
    stream.answer(" ", expandSamples("\r\x1b[K{{END}}\r\n-----BEGIN CERTIFICATE-----\r\n:"));
    for (let index = 0; index < 40; index++) expect(stream.answer("j", `\r\x1b[K${row(index)}:`)).toContain(row(index));
  });

  test.each(["x", "x\r\n", "\x1b[999;999Hx", "\x1b[999b", "\x1b[999@x\r", "\x1b[38;5;1m", "\x1b[9L\x1b[9Bx"])(
    "keeps its state within a bound under endless %j",
    (unit) => {
      const stream = open({ columns: 20 });
      stream.print(ALTERNATE);
      for (let turn = 0; turn < 8; turn++) stream.print(unit.repeat(300));
      expect(streamHeldBytes(stream.state())).toBeLessThan(5000);
      expect(process.getBuiltinModule("v8").serialize(stream.state()).length).toBeLessThan(100_000);
    },
  );

  const drawing = fc.constantFrom(
    ...["\r\n", "\r", "\n", "\b", "\t", " ", "  ok ", " 雪 ", "\x1b[K", "\x1b[1K", "\x1b[J", "\x1b[2J", "\x1b[H"],
    ...["\x1b[3;5H", "\x1b[8;1H", "\x1b[2A", "\x1b[B", "\x1b[4C", "\x1b[9D", "\x1b[2@", "\x1b[P", "\x1b[3X", "\x1b[L"],
    ...["\x1b[M", "\x1bM", "\x1b[2S", "\x1b[T", "\x1b[2;6r", "\x1b[r", "\x1b[7m", "\x1b[31m", "\x1b[m"],
    ...[` ${TOKEN} `, ` ${TOKEN} `, ` ${VALUE.slice(5, 25)} `],
  );
  test("shows no piece of a secret, and keeps its cursor, whatever it draws", async () => {
    const frames = fc.array(fc.array(drawing, { minLength: 1, maxLength: 6 }), { maxLength: 12, size: "max" });
    const property = fc.asyncProperty(frames, async (parts) => {
      const stream = open({ columns: 30 });
      const [bare, sanitized] = [openEmulator(30, 8), openEmulator(30, 8)];
      for (const frame of [`${ALTERNATE}\x1b[1;8r${TOKEN} `, ...parts.map((each) => each.join(""))]) {
        await Promise.all([bare.write(frame), sanitized.write(stream.answer(UP, frame))]);
        expect(leaksIn(sanitized.rows(), [TOKEN])).toEqual([]);
        expect([sanitized.cursor(), sanitized.styles()]).toEqual([bare.cursor(), bare.styles()]);
        const [cells, bareCells] = [sanitized.rows().join(""), bare.rows().join("")];
        if (!bareCells.includes("雪")) expect(cells.replace(/\*/g, (_, at) => bareCells[at])).toBe(bareCells);
      }
    });
    await fc.assert(property, { seed: 15, numRuns: 100 });
  });
});
