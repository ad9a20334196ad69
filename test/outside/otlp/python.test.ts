// Needs a python3 with opentelemetry-sdk and opentelemetry-exporter-otlp.
import { expect, test } from "vitest";
import { REQUESTS } from "../../../src/formats/otlp/shapes.js";
import { pythonWith, ROOT, run, TOKEN } from "../../support/command.js";
import { describeSdk, PASSWORD } from "../../support/otlp-sdk.js";

const python = pythonWith("opentelemetry.sdk, opentelemetry.exporter.otlp.proto.grpc");

describeSdk("Python's SDK", ["http/protobuf", "grpc"], async (environment) => {
  const env = { ...process.env, ...environment, no_proxy: "127.0.0.1" };
  // For gRPC it knows no such value.
  if (env.OTEL_EXPORTER_OTLP_COMPRESSION === "none") env.OTEL_EXPORTER_OTLP_COMPRESSION = undefined;
  const args = ["test/outside/otlp/app.py", TOKEN, PASSWORD];
  expect(await run(python, args, { cwd: ROOT, env })).toMatchObject({ status: 0 });
});

test.each([
  ["logs", "logs"],
  ["traces", "trace"],
  ["metrics", "metrics"],
])("the table of %s has every field of Python's definitions", async (signal, name) => {
  const fields = JSON.parse((await run(python, ["test/outside/otlp/definitions.py", name], { cwd: ROOT })).stdout);
  expect(fields.length).toBeGreaterThan(50);
  for (const [path, ...official] of fields) {
    const field = path.reduce(({ shape }, step) => shape.byName.get(step), { shape: REQUESTS[signal] });
    const ours = field && [field.name, field.number, field.type === "id" ? "bytes" : field.type, field.isRepeated];
    expect(ours, path.join(".")).toEqual(official);
  }
});
