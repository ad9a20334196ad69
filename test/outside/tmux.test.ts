// Needs tmux, bash, less and vim. Each session runs bare and under `scrubd exec`, and the screens must agree.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { eventually, folderWith, MAIN, TOKEN } from "../support/command.js";

const LINES = Array.from(
  { length: 200 },
  (_, index) => `line ${index} asks \x1b[3${index % 8}mwhy\x1b[0m 世界 g\n`,
).join("");
const MASKED = "ghp_".padEnd(TOKEN.length, "*");
const BASH = ["env", "PS1=$ ", "HISTFILE=", "bash", "--norc"];
const BAR = `for i in 1 2 3; do printf '\\r[%-3s] tasks' $(seq -s '' $i); sleep 0.1; done; printf ' Loading...'; read`;

function session(command: string[]) {
  const cwd = folderWith({
    "lines.txt": LINES,
    "secret.txt": `before ${TOKEN} after\n`,
    "wrapped.txt": `some long text that pushes it to the margin ${TOKEN} after\n`,
  });
  const options = { cwd, encoding: "utf8", env: { ...process.env, LC_ALL: "C.UTF-8" } } as const;
  const tmux = (...args: string[]) =>
    execFileSync("tmux", ["-f", "/dev/null", "-S", join(cwd, "tmux"), ...args], options);
  tmux("new-session", "-d", "-x", "60", "-y", "12", ...command);
  onTestFinished(() => void tmux("kill-server"));
  const screen = () => tmux("capture-pane", "-p", "-e", ";", "display", "-p", "#{cursor_x},#{cursor_y}");
  return { tmux, screen, shows: (text: string) => eventually(() => expect(screen()).toContain(text)) };
}

const underExec = (command: string[]) => session([process.execPath, MAIN, "exec", "--", ...command]);
const keys = (...names: string[]) => ["send-keys", ...names];
const RESIZE = ["resize-window", "-x", "40", "-y", "8"];

// A step is a tmux command, and text that the screen shows once it has been handled.
test.each<[string, string[], string, [string[], string][]]>([
  [
    "bash",
    BASH,
    "$",
    [
      [keys("echo é sk", "Left", "Left", "a", "Enter"), "\né ask\n"],
      [keys("cat li", "Tab"), "cat lines.txt"],
      [keys("C-u", "echo $((6*7)); sleep 99", "Enter"), "\n42\n"],
      [keys("C-z"), "Stopped"],
      [keys("p=$(jobs -p); disown; kill -9 $p; clear; echo $((7*7)); cat", "Enter"), "49\n"],
      [keys("C-c"), "^C\n$"],
    ],
  ],
  [
    "less",
    ["less", "-R", "lines.txt"],
    "line 10 ",
    [
      [keys("Space"), "line 21 "],
      [keys("/line 150", "Enter"), "line 160 "],
      [RESIZE, "line 15"],
      [keys("g"), "line 0 "],
    ],
  ],
  [
    "vim",
    ["vim", "--clean", "-n", "lines.txt"],
    "line 10 ",
    [
      [keys("G", "o", "typed g"), "typed g"],
      [keys("Escape", ":vsplit", "Enter", "gg"), "line 0 "],
      [RESIZE, "line 0 "],
      [keys(":only", "Enter", "50G", "C-l"), "line 49 "],
    ],
  ],
  ["a progress bar", ["bash", "-c", BAR], "[123] tasks Loading...", []],
])("%s looks the same", async (_name, command, first, steps) => {
  const [bare, wrapped] = [session(command), underExec(command)];
  for (const [step, text] of [[undefined, first], ...steps]) {
    for (const { tmux, shows } of [bare, wrapped]) {
      if (step) tmux(...step);
      await shows(text);
    }
    await eventually(() => expect(wrapped.screen()).toBe(bare.screen()));
  }
});

test.each([
  ["cat", "ghp_***"],
  ["less", MASKED],
  ["vim --clean -n", MASKED],
])("%s shows a file with its secret hidden", async (viewer, hidden) => {
  const { tmux, shows } = underExec(BASH);
  await shows("$");
  tmux(...keys(`${viewer} secret.txt`, "Enter"));
  await shows(`before ${hidden} after`);
});

test("a secret pasted into bash is hidden, also where it wraps", async () => {
  const { tmux, screen, shows } = underExec(BASH);
  await shows("$");
  tmux("set-buffer", `echo ${"-".repeat(35)} ${TOKEN} end`, ";", "paste-buffer", "-p");
  await shows("end");
  tmux(...keys("Enter"));
  await shows(`\n${"-".repeat(35)} ghp_*** end`);
  expect(screen()).not.toContain(TOKEN.slice(-6));
});

test.each([
  ["less", "less wrapped.txt", ["/pushes", "Enter", "/drawn"]],
  ["vim", "vim --clean -n wrapped.txt", ["C-l", "/drawn"]],
])("%s hides a secret on both rows where it wraps a line", async (_name, viewer, redraw) => {
  const { tmux, screen, shows } = underExec(viewer.split(" "));
  await shows("after");
  expect(screen()).not.toContain(TOKEN.slice(-6));
  tmux(...keys(...redraw));
  await shows("/drawn");
  expect(screen()).toContain("ghp_***");
  expect(screen()).not.toContain(TOKEN.slice(-6));
});
