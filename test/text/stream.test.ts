import { describe, expect, test } from "vitest";
import { advanceStream, openStream, streamHeldBytes } from "../../src/formats/sanitize.js";
import { knownOf, OPTIONS, profileOf } from "../support/engine.js";

const profile = profileOf([
  { pattern: "sk-\\w{6,}", wordStart: true },
  "\\.claude/\\w+",
  { pattern: "pw=(\\S+)", capture: 1, entropy: 0 },
  "(?:^ +)?\\[NOTE\\].*",
  "\\d{12}",
  "done\\(",
  "note-\\w+\\.md",
]);

function open(options = OPTIONS, rules = profile) {
  const state = openStream(options);
  const known = options.known ?? knownOf();
  const step = (events) => Buffer.from(advanceStream(rules, state, { ...events, known, live: true }).output).toString();
  return {
    state,
    known,
    step,
    print: (chunk) => step({ data: Buffer.from(chunk) }),
    pause: () => step({ silence: true }),
    close: () => step({ last: true }),
    type: (keys) => step({ typed: Buffer.from(keys) }),
    echo(keys) {
      this.type(keys);
      return this.print(keys);
    },
  };
}

describe("holding back", () => {
  test.each([
    ["a prompt", "$ ", "$ "],
    ["a partial match", "a sk-ab", "a "],
    ["a word that only looks like one", "task-ab", "task-ab"],
    ["the context before a value", "pw=", "pw="],
    ["a value that awaits its filter", "pw=ab", "pw="],
    ["a match that cannot grow", "done(", "«5»"],
    ["a certain match", "sk-abcdef", "«0»"],
    ["an unfinished sequence", "a\x1b[?", "a\x1b[?"],
    ["a colour after a certain match", "sk-abcdef\x1b[m", "«0»\x1b[m"],
  ])("%s", (_name, chunk, sent) => expect(open().print(chunk)).toBe(sent));

  test.each([
    ["a certain match", "sk-abcdef", "x"],
    ["a coloured one", "sk-abcdef", "\x1b[1mx"],
    ["an endless string", "\x1b]0;", "x"],
    ["an endless CSI", "\x1b[", ";"],
    ["carriage returns at the margin", "0123456 sk", "\r"],
  ])("%s does not grow the state", (_name, head, unit) => {
    const stream = open({ ...OPTIONS, columns: unit === "\r" ? 10 : 0 });
    stream.print(head);
    for (let turn = 0; turn < 300; turn++) stream.print(unit.repeat(1000));
    expect(streamHeldBytes(stream.state)).toBe(0);
    expect(process.getBuiltinModule("v8").serialize(stream.state).length).toBeLessThan(60_000);
  });
});

describe("a silence", () => {
  test.each([
    ["the last dot", "Loading...", "."],
    ["blanks", "  ", "  "],
    ["four bytes of an opening", "note-abc", "note"],
    ["no byte of a value", "sk-abc", "sk-"],
    ["no value after its context", "pw=abc", ""],
    ["no digits", "12345", ""],
    ["a whole sequence that a match might start in", "\x1b[6n", "n"],
  ])("releases %s", (_name, chunk, released) => {
    const stream = open();
    stream.print(chunk);
    expect(stream.pause()).toBe(released);
    expect(stream.pause()).toBe("");
  });

  test("leaves the rest of the match to be hidden", () => {
    const stream = open();
    expect([stream.print("a sk-abc"), stream.pause(), stream.print("def."), stream.close()]).toEqual([
      "a ",
      "sk-",
      "«0»",
      ".",
    ]);
  });

  test("releases nothing of a known value", () => {
    const stream = open({ ...OPTIONS, known: knownOf("sk-plum") });
    expect([stream.print("sk-p"), stream.pause(), stream.print("lum"), stream.close()].join("|")).toMatch(
      /^\|\|.*known-secret/,
    );
  });
});

describe("typing", () => {
  test("shows each keystroke at once", () => {
    const stream = open();
    const keys = [..."sk-abc task-abcdefgh é "];
    expect(keys.map((key) => stream.echo(key))).toEqual(keys);
  });

  test("hides a paste cell for cell, and paints over the letters typed before it", () => {
    const stream = open();
    expect([stream.echo("s"), stream.echo("k-abcdef") + stream.pause(), stream.echo(" ")]).toEqual([
      "s",
      "********\x1b[9D*\x1b[8C",
      " ",
    ]);
  });

  test("shows keystrokes that are echoed together, or in colour", () => {
    const stream = open();
    for (const key of "sk-") stream.type(key);
    expect([stream.print("sk"), stream.print("\x1b[1m-\x1b[m")]).toEqual(["sk", "\x1b[1m-\x1b[m"]);
  });

  test.each([
    ["held", "sk-ab", ""],
    ["being dropped", "sk-abcdef", "«0»"],
  ])("releases nothing of a value that is %s, even if the keys are the same", (_name, printed, sent) => {
    const stream = open();
    expect([stream.print(printed), stream.echo("c"), stream.echo("d")]).toEqual([sent, "", ""]);
  });

  test("takes no output for an echo that only starts like one, or comes too late", () => {
    const stream = open();
    stream.type("1");
    expect(stream.print("123")).toBe("");
    expect(stream.print(" ")).toBe("123 ");
    stream.type("1");
    stream.step({ forgetTyped: true });
    expect(stream.print("1")).toBe("");
  });
});

test("a resize moves the margin", () => {
  const stream = open({ ...OPTIONS, columns: 80 });
  expect(stream.print("a sk-abc\r\ndef\r\n")).toBe("a sk-abc\r\ndef\r\n");
  stream.step({ columns: 8 });
  expect(stream.print("a sk-abc\r\ndef\r\n")).toBe("a «0»\r\n\r\n");
});

test("a known value added in mid-stream hides the rest of itself", () => {
  const stream = open();
  expect(stream.print("id plum-")).toBe("id plum-");
  stream.known.add(["plum-otter"]);
  expect(stream.print("otter, plum-otter, ")).toBe("[REDACTED:known-secret], [REDACTED:known-secret], ");
});

test("a prefix that a silence released is not written again by the marker", () => {
  const keepsPrefix = profileOf([{ pattern: "sk-\\w{6,}", action: { kind: "marker", text: "sk-***" } }]);
  const stream = open(OPTIONS, keepsPrefix);
  expect([stream.print("sk-a"), stream.pause(), stream.print("bcdef") + stream.close()]).toEqual(["", "sk-", "***"]);
});
