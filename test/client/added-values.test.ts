import { once } from "node:events";
import { expect, onTestFinished, test } from "vitest";
import { createClient } from "../../src/client/index.js";
import { useDaemon } from "../support/backends.js";

const daemon = useDaemon();

test("values added on a worker are hidden by the small steps between, on the gRPC thread", async () => {
  const client = createClient({ address: daemon().grpc });
  const stream = client.createStream();
  onTestFinished(() => {
    stream.destroy();
    client.close();
  });
  for (const value of ["plumtree", "quinceberry", "marmalade"]) {
    stream.addSecrets([value]);
    for (let step = 0; step < 5; step++) {
      stream.write(`${value} !\n\n`);
      let output = "";
      while (!output.includes("!")) output += (await once(stream, "data"))[0];
      expect(output.trim()).toBe("[REDACTED:known-secret] !");
    }
  }
});
