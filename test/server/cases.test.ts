import { status } from "@grpc/grpc-js";
import { describe, expect, test } from "vitest";
import { WIRE_FORMATS } from "../../src/transport/grpc/messages.js";
import { expectOutput, readCases } from "../support/cases.js";
import { PLACES, serveAll } from "./stock-client.js";

const cases = ["text", "secrets", "terminal", "json", "structure"].flatMap(readCases);

describe.each(Object.entries(PLACES))("%s", (place, args) => {
  const shared = serveAll(args);

  test.each(cases)("$name", async (example) => {
    const { profile, format = "text", secrets, columns } = example;
    const options = { profile, format: WIRE_FORMATS[format], secrets };
    const terminal = columns ? { columns } : undefined;
    const unary = shared.client.call("Sanitize", { text: example.in, options, terminal });
    if (example.error) return expect(unary).rejects.toMatchObject({ code: status[example.error] });
    const { text } = await unary;
    expectOutput(example, text);
    if (format === "json") return;

    const stream = shared.client.open();
    stream.duplex.write({ options, terminal });
    for (const byte of Buffer.from(example.in)) {
      const written = stream.write({ data: Buffer.of(byte) });
      // Waiting spreads the bytes over many steps, but on a busy machine a live terminal would take it for a pause.
      if (!terminal) await written;
    }
    const streamed = await stream.end();
    if (terminal) expectOutput(example, streamed);
    else expect(streamed).toBe(text);
  });

  test("ran where it should", async () => {
    const jobs = (label) => shared.daemon.metric(`scrubd_jobs_total{place="${label}"}`);
    const [inline, pooled] = [await jobs("inline"), await jobs("pool")];
    // Known values are compiled in the pool whatever the setting.
    if (place === "in place") expect(inline).toBeGreaterThan(5 * pooled);
    else expect([inline, pooled > cases.length]).toEqual([0, true]);
  });
});
