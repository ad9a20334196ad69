// Needs chromium. With SCREENSHOT=docs/dashboard.png it also renews the picture.
import { execFileSync } from "node:child_process";
import { chromium } from "playwright-core";
import { expect, onTestFinished, test } from "vitest";
import { useDaemon } from "../support/backends.js";
import { eventually } from "../support/command.js";
import { startDaemon } from "../support/daemon.js";
import { SECRET_PIECE, startDashboard } from "../support/dashboard.js";

const daemon = useDaemon();

async function newPage() {
  const executablePath = execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
  const browser = await chromium.launch({ executablePath });
  onTestFinished(() => browser.close());
  return browser.newPage({ viewport: { width: 1190, height: 660 } });
}

test("in a browser, typing echoes, colours show, and no secret arrives", async () => {
  const { href } = await startDashboard(daemon().grpc);
  const page = await newPage();

  const received = { job: "", live: "", shell: "" };
  const errors: Error[] = [];
  page.on("pageerror", (error) => errors.push(error));
  page.on("websocket", (socket) =>
    socket.on("framereceived", ({ payload }) => {
      received[new URL(socket.url()).pathname.slice(1)] += payload;
    }),
  );
  page.on("response", async (response) => {
    if (new URL(response.url()).pathname !== "/job") return;
    const body = await response.text().catch(() => "");
    received.job += body;
  });
  await page.goto(href);

  const screen = async (id: string) => (await page.locator(`#${id} .xterm-rows`).innerText()).replaceAll("\u00a0", " ");
  const shows = (id: string, text: string) => eventually(async () => expect(await screen(id)).toContain(text));
  const colourOf = (id: string, text: string) =>
    page
      .locator(`#${id} .xterm-rows span`, { hasText: text })
      .last()
      .evaluate((span) => getComputedStyle(span).color);

  for (const id of ["pages", "live"]) {
    await shows(id, "Deployed");
    await shows(id, "release tag with ghp_***");
    expect(await colourOf(id, "✓")).toBe("rgb(78, 154, 6)");
  }

  let typed = "shop$ ";
  await shows("shell", typed);
  for (const key of "echo each key shows at once, but a pasted github token does not: ") {
    await page.keyboard.type(key);
    typed += key;
    await eventually(() => expect(received.shell.endsWith(typed.slice("shop$ ".length))).toBe(true));
  }
  await page.keyboard.insertText(`ghp_${SECRET_PIECE.repeat(12)}`);
  await page.keyboard.press("Enter");
  await shows("shell", `${typed}ghp_***`);

  await page.keyboard.type("node examples/dashboard/job.js | grep --color=always 'p_Z'\n");
  await eventually(async () => expect(await screen("shell")).toMatch(/release tag with ghp_\*\*\*\s+shop\$/));
  await page.keyboard.type("ls --color examples\n");
  await shows("shell", "pino-logger.js");
  expect(await colourOf("shell", "python")).toBe("rgb(114, 159, 207)");

  await eventually(async () => expect(await page.locator("#pages .status").innerText()).toBe("done"));
  for (const bytes of [...Object.values(received), await page.content()]) {
    expect(bytes).toContain("ghp_***");
    expect(bytes).not.toContain(SECRET_PIECE.slice(1) + SECRET_PIECE);
  }
  expect(errors).toEqual([]);
  if (process.env.SCREENSHOT) await page.screenshot({ path: process.env.SCREENSHOT });
});

test("it fits the window, says what is wrong, and runs the job again", async () => {
  let own = await startDaemon();
  onTestFinished(() => own.signal("SIGKILL"));
  const { href, origin } = await startDashboard(own.grpc);
  const page = await newPage();
  const says = (selector: string, text: RegExp) =>
    eventually(async () => expect(await page.locator(selector).innerText()).toMatch(text));

  await page.goto(origin);
  await says("#fault", /no token\. Open/);
  await page.goto(`${origin}/#0`);
  await says("#fault", /token is wrong/);
  await page.goto(href);
  await says("#live .status", /done/);
  await says("#fault", /^$/);

  await page.setViewportSize({ width: 600, height: 500 });
  await page.keyboard.type("until [ $(tput cols) -lt 70 ]; do sleep 0.1; done; echo narrow$((6*7))\n");
  await says("#shell .xterm-rows", /narrow42/);
  expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(600);

  own.signal("SIGSTOP");
  await says("#fault", /daemon hangs.*Restart it/);
  own.signal("SIGKILL");
  await says("#fault", /not running.*npm start/);
  await page.click("button");
  await says("#live .status", /failed: run it again/);

  own = await startDaemon(["--grpc", own.grpc]);
  await says("#fault", /^$/);
  await page.click("button");
  for (const id of ["pages", "live"]) await says(`#${id} .xterm-rows`, /Deployed/);
}, 120_000);
