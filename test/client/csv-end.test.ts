import { expect, test } from "vitest";
import { createClient } from "../../src/client/index.js";
import { useDaemon } from "../support/backends.js";

const daemon = useDaemon();

test.each([1, 20_000])("all %d rows before a quote that is never closed come out, and then the error", async (rows) => {
  const client = createClient({ address: daemon().grpc });
  const table = `a,b\n${"1,x\n".repeat(rows)}`;
  let output = "";
  const read = async () => {
    for await (const piece of client.sanitizeIterable([`${table}2,"cut`], { format: "csv" })) output += piece;
  };
  await expect(read()).rejects.toThrow(`row ${rows + 2}: a quoted cell is never closed`);
  expect(output.length).toBe(table.length);
  client.close();
});
