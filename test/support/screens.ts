// Two emulated screens: one gets a program's output as it is, the other through scrubd.
import xterm from "@xterm/headless";

export function openEmulator(columns: number, rows: number) {
  const terminal = new xterm.Terminal({ cols: columns, rows, allowProposedApi: true, logLevel: "off" });
  const lines = () => {
    const { baseY, getLine } = terminal.buffer.active;
    return Array.from({ length: terminal.rows }, (_, row) => getLine.call(terminal.buffer.active, baseY + row));
  };
  return {
    terminal,
    write: (data: string | Uint8Array) => new Promise<void>((resolve) => terminal.write(data, resolve)),
    rows: () => lines().map((line) => line.translateToString(false, 0, terminal.cols)),
    cursor: () => [terminal.buffer.active.cursorX, terminal.buffer.active.cursorY],
    styles: () =>
      lines().map((line) =>
        Array.from({ length: terminal.cols }, (_, column) => {
          const cell = line.getCell(column);
          return [cell.getFgColor(), cell.getBgColor(), cell.isBold(), cell.isInverse(), cell.isUnderline()].join();
        }).join(" "),
      ),
  };
}

export function piecesOf(secrets: readonly string[], length = 8): string[] {
  return secrets.flatMap((secret) =>
    Array.from({ length: secret.length - length + 1 }, (_, at) => secret.slice(at, at + length)),
  );
}

/** A piece counts across the margin too. */
export function leaksIn(rows: readonly string[], secrets: readonly string[]): string[] {
  const text = rows.join("");
  return piecesOf(secrets).filter((piece) => text.includes(piece));
}

/** The sanitized rows, with each mask lifted that lies in a word with some of a secret in it. */
export function unmasked(rows: readonly string[], bare: readonly string[], secrets: readonly string[]): string[] {
  const [cells, text] = [[...rows.join("\n")], bare.join("\n")];
  const traces = piecesOf(secrets, 3);
  const fullRow = bare[0].length;
  for (const { 0: word, index } of text.matchAll(/(?:\S(?:\n(?=\S))?)+/g)) {
    // At the margin, a word may be a secret's first or last letter or two.
    const atMargin = word.length < 4 && index % (fullRow + 1) < 8;
    if (!atMargin && !traces.some((trace) => word.replaceAll("\n", "").includes(trace))) continue;
    for (let at = index; at < index + word.length; at++) if (cells[at] === "*") cells[at] = text[at];
  }
  return cells.join("").split("\n");
}
