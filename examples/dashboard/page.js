import { FitAddon } from "./addon-fit.js";
import { Terminal } from "./xterm.js";

const token = location.hash.slice(1);
const query = `token=${encodeURIComponent(token)}`;
const JOB_FAILED = "failed: run it again";
const pause = () => new Promise((resolve) => setTimeout(resolve, 1000));

function terminalIn(id, options) {
  const terminal = new Terminal({ fontSize: 14, lineHeight: 1.2, theme: { background: "#161b22" }, ...options });
  const [fitter, element] = [new FitAddon(), document.querySelector(`#${id} .screen`)];
  terminal.loadAddon(fitter);
  terminal.open(element);
  new ResizeObserver(() => fitter.fit()).observe(element);
  return terminal;
}

function showStatus(id, text) {
  document.querySelector(`#${id} .status`).textContent = text;
}

/** What is wrong, and what to do about it. */
async function findFault() {
  const printed = "Open the whole address that server.js printed.";
  if (!token) return `This address has no token. ${printed}`;
  const response = await fetch(`/fault?${query}`).catch(() => undefined);
  if (!response) return `The dashboard's server has stopped. Start it again. ${printed}`;
  return response.ok ? response.text() : `The token is wrong, or from an earlier run. ${printed}`;
}

function connect(id, terminal, failed) {
  const socket = new WebSocket(`ws://${location.host}/${id}?${query}`);
  socket.binaryType = "arraybuffer";
  socket.onmessage = ({ data }) => terminal.write(new Uint8Array(data));
  socket.onclose = ({ code }) => showStatus(id, code === 1000 || code === 1005 ? "done" : failed);
  socket.addEventListener("open", () => showStatus(id, "connected"));
  return socket;
}

async function loadPages(terminal, signal) {
  let offset = 0;
  for (let state = "more"; state === "more" || state === "running"; ) {
    if (state === "running") await pause();
    const response = await fetch(`/job?offset=${offset}&${query}`, { signal });
    const page = new Uint8Array(await response.arrayBuffer());
    terminal.write(page);
    offset += page.length;
    state = response.headers.get("job-state") ?? "failed";
    showStatus("pages", state === "failed" ? JOB_FAILED : state);
  }
}

const [pages, live] = ["pages", "live"].map((id) => terminalIn(id, { convertEol: true, disableStdin: true }));

/** Returns the way to stop watching. */
function watchJob() {
  const watching = new AbortController();
  const socket = connect("live", live, JOB_FAILED);
  loadPages(pages, watching.signal).catch(() => watching.signal.aborted || showStatus("pages", JOB_FAILED));
  return () => {
    watching.abort();
    socket.onclose = null;
    socket.close();
    for (const terminal of [pages, live]) terminal.reset();
  };
}

let stopWatching = watchJob();
document.querySelector("button").onclick = async () => {
  await fetch(`/job?${query}`, { method: "POST" }).catch(() => {});
  stopWatching();
  stopWatching = watchJob();
};

const shell = terminalIn("shell");
const socket = connect("shell", shell, "ended: reload for a new one");
const send = (input) => socket.readyState === WebSocket.OPEN && socket.send(input);
const sendSize = () => send(`\x1b[8;${shell.rows};${shell.cols}t`);
socket.onopen = sendSize;
shell.onResize(sendSize);
shell.onData(send);
shell.focus();

addEventListener("hashchange", () => location.reload());
for (; ; await pause()) document.querySelector("#fault").textContent = await findFault();
