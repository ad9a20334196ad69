// A rule that could start at any word would make every terminal lag. The built-in ones wait only on their own prefixes.
import { expect, test } from "vitest";
import { advanceStream, openStream, streamHeldBytes } from "../../src/formats/sanitize.js";
import { loadProfile } from "../../src/policy/load.js";
import { OPTIONS } from "../support/engine.js";

const profile = await loadProfile("default");
const PRINTABLE = Array.from({ length: 95 }, (_, index) => String.fromCharCode(0x20 + index));
const PROMPTS = [
  "bob@box:~/src$ ",
  "Password: ",
  "New password: (leave blank to skip) ",
  "? Password: › ",
  "Token: [none] ",
  "? GitHub token: [input is hidden] ",
  "Password: *",
  "Password: ******",
  "Password: •••",
  "Loading...",
  "Continue? [y/N] ",
  "12.5M 40% eta 0:01:02",
  "mysql> ",
  "OK",
  "No",
  "3fa9c07e",
  "3fa9c07e51d8",
  "1735689600",
  "getUserName",
];

test("a pause after a prompt or after any one character leaves nothing held", () => {
  const held = [...PROMPTS, ...PRINTABLE.map((character) => `done ${character}`)].filter((text) => {
    const state = openStream(OPTIONS);
    advanceStream(profile, state, { data: Buffer.from(text) });
    advanceStream(profile, state, { live: true, silence: true });
    return streamHeldBytes(state) > 0;
  });
  expect(held).toEqual([]);
});

test("two dots in a row end what might have been a mailbox", async () => {
  const pii = await loadProfile("pii");
  const state = openStream(OPTIONS);
  advanceStream(pii, state, { data: Buffer.from("Loading...") });
  advanceStream(pii, state, { live: true, silence: true });
  expect(streamHeldBytes(state)).toBe(0);
});

test("a key with a kept prefix is certain before its end", () => {
  const state = openStream(OPTIONS);
  const { output } = advanceStream(profile, state, { data: Buffer.from("use sk-abcdef") });
  expect([Buffer.from(output).toString(), streamHeldBytes(state)]).toEqual(["use sk-***", 0]);
});
