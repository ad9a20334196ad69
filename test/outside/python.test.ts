// Needs a python3 with grpcio and grpcio-tools.
import { expect, test } from "vitest";
import { useDaemon } from "../support/backends.js";
import { folderWith, pythonWith, ROOT, run } from "../support/command.js";

const daemon = useDaemon();

test("the Python example calls the daemon through stubs generated from the proto file", async () => {
  const python = pythonWith("grpc, grpc_tools");
  const stubs = folderWith();
  const outputs = [`--python_out=${stubs}`, `--grpc_python_out=${stubs}`];
  const protoc = ["-m", "grpc_tools.protoc", "-I", "proto", ...outputs, "scrubd/v1/scrubd.proto"];
  expect(await run(python, protoc, { cwd: ROOT })).toMatchObject({ status: 0 });

  const env = { ...process.env, PYTHONPATH: stubs };
  expect(await run(python, ["examples/python/client.py", daemon().grpc], { cwd: ROOT, env })).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(
      /^unary: ghp_\*{3} at the café\nstream: ghp_\*{3} done\nfor the model: café REDACTED_\w+\nfor the tool: gh auth login ghp_(?:Zx9){12}\n$/,
    ),
  });
});
