import { readFileSync } from "node:fs";
import { join } from "node:path";
import { spawn } from "@lydell/node-pty";
import { expect, onTestFinished, test } from "vitest";
import { describeBothBackends } from "../support/backends.js";
import { eventually, folderWith, MAIN, TOKEN } from "../support/command.js";

const DONE = "\r\n<status ";

/** A shell outlives the command, so that this terminal loses none of its output. */
function inTerminal(args: string[], redirection = "") {
  const script = `before=$(stty -g); "$@" ${redirection}; status=$?; [ "$before" = "$(stty -g)" ] && printf '\n<status %s>' $status; read end`;
  const terminal = spawn("sh", ["-c", script, "sh", process.execPath, MAIN, ...args], {
    cols: 40,
    rows: 10,
    encoding: null,
  });
  let seen = "";
  terminal.onData((data) => {
    seen += (data as unknown as Buffer).toString("latin1");
  });
  onTestFinished(() => terminal.kill());
  return {
    terminal,
    shows: (text: string) => eventually(() => expect(seen).toBe(text)),
    /** Also proves that the terminal's modes were restored. */
    async finished() {
      await eventually(() => expect(seen.slice(-20)).toMatch(/<status \d+>$/));
      const [output, status] = seen.split(DONE);
      return { output, status: Number.parseInt(status, 10) };
    },
  };
}

describeBothBackends("exec on a terminal", (flags) => {
  const exec = (script: string, redirection?: string) =>
    inTerminal(["exec", ...flags(), "--", "sh", "-c", script], redirection);

  test("gives the command a terminal of the same size, and returns its status", async () => {
    const { finished } = exec(`[ -t 0 -a -t 1 -a -t 2 ] && stty size; printf '\\033[31m${TOKEN}\\033[0m'; exit 9`);
    expect(await finished()).toEqual({ output: "10 40\r\n\x1b[31mghp_***\x1b[0m", status: 9 });
  });

  test("learns a value from an ::add-mask:: line", async () => {
    const { output } = await exec("echo ::add-mask::violet harbour; echo a violet harbour").finished();
    expect(output).toMatch(/^::add-mask::\[REDACTED:[\w-]+\]\r\na \[REDACTED:known-secret\]\r\n$/);
  });

  test("leaves bare line feeds and invalid UTF-8 alone", async () => {
    expect((await exec("stty -opost; printf 'a\\nb\\377\\r\\n'").finished()).output).toBe("a\nb\xff\r\n");
  });

  test("loses no output when the command exits while the screen is slow", async () => {
    const { terminal, finished } = exec("seq 20000");
    terminal.pause();
    setTimeout(() => terminal.resume(), 1500);
    const lines = Array.from({ length: 20000 }, (_, index) => `${index + 1}\r\n`);
    expect((await finished()).output === lines.join("")).toBe(true);
  });

  test("shows each keystroke before the next, and hides a paste", async () => {
    const { terminal, shows, finished } = exec("printf '> '; read line");
    await shows("> ");
    let typed = "> ";
    for (const key of "github_p ") {
      terminal.write(key);
      typed += key;
      await shows(typed);
    }
    terminal.write(`${TOKEN}\r`);
    expect((await finished()).output).toBe(`${typed}ghp_***\r\n`);
  });

  test("shows a prompt that ends like the start of a secret", async () => {
    await exec("printf 'Really delete 3 tasks'; read line").shows("Really delete 3 tasks");
  });

  test("on the alternate screen, hides cell for cell, and knows the rest of a token again", async () => {
    const { terminal, shows, finished } = exec(
      `stty -echo -icanon; printf '\\033[?1049h${TOKEN} '; key=$(head -c 1); printf '${TOKEN.slice(-9)} sk'; read line`,
    );
    const masked = `\x1b[?1049h${"ghp_".padEnd(TOKEN.length, "*")} `;
    await shows(masked);
    terminal.write("j");
    await shows(`${masked}********* sk`);
    terminal.write("\r");
    await finished();
  });

  test("Backspace erases a whole letter", async () => {
    const { terminal, shows, finished } = exec(`stty -echo; printf '> '; read line; printf '[%s]' "$line"`);
    await shows("> ");
    terminal.write("aé\x7f\r");
    expect((await finished()).output).toBe("> [a]");
  });

  test("a long paste goes through", async () => {
    const { terminal, shows, finished } = exec("stty raw -echo; printf '> '; sleep 0.3; head -c 30000");
    await shows("> ");
    for (let piece = 0; piece < 30; piece++) {
      terminal.write("0123456789".repeat(100));
      await new Promise((resolve) => setTimeout(resolve, 5));
    }
    expect((await finished()).output).toBe(`> ${"0123456789".repeat(3000)}`);
  });

  test("follows a resize, and hides a secret wrapped at the new margin", async () => {
    const wrapped = `printf '12345678901234567 sk\\n-abcdefghij.'`;
    const { terminal, shows, finished } = exec(
      `trap "stty size; ${wrapped}; exit" WINCH; echo 1; while :; do sleep 0.05; done`,
    );
    await shows("1\r\n");
    terminal.resize(20, 5);
    expect((await finished()).output).toBe("1\r\n5 20\r\n12345678901234567 sk-***\r\n.");
  });

  test("Ctrl-C interrupts the command", async () => {
    const { terminal, shows, finished } = exec("echo 1; exec sleep 100");
    await shows("1\r\n");
    terminal.write("\x03");
    expect((await finished()).status).toBe(130);
  });

  test("when the terminal goes away, the command is hung up on", async () => {
    const note = join(folderWith(), "note");
    const { terminal, shows } = exec(`trap 'echo hung up > "${note}"; exit' HUP; echo 1; while :; do sleep 0.05; done`);
    await shows("1\r\n");
    terminal.kill("SIGKILL");
    await eventually(() => expect(readFileSync(note, "utf8")).toBe("hung up\n"));
  });

  test("a redirection is honoured", async () => {
    const { finished } = exec(`echo ${TOKEN}; echo noise >&2`, "2>/dev/null");
    expect(await finished()).toEqual({ output: "ghp_***\r\n", status: 0 });
  });
});
