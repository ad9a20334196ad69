// The servers that the daemon is measured against. Run as a child process, with "echo" or "textbook".
import * as grpc from "@grpc/grpc-js";
import { loadSync } from "@grpc/proto-loader";
import { Piscina } from "piscina";
import { PROTO_PATH, SERVICE, SERVICE_NAME } from "../../dist/transport/grpc/schema.js";

type Unary<Message> = grpc.handleUnaryCall<Message, Message>;

/** grpc-js answering in place, with nothing decoded or scanned. It is no ceiling, since scrubd skips part of its path. */
function addEcho(server: grpc.Server): void {
  const same = (bytes: Buffer): Buffer => bytes;
  const unary: Unary<Buffer> = (call, reply) => reply(null, call.request);
  const stream: grpc.handleBidiStreamingCall<Buffer, Buffer> = (call) => void call.pipe(call as never);
  server.register(SERVICE.Sanitize.path, unary, same, same, "unary");
  server.register(SERVICE.SanitizeStream.path, stream, same, same, "bidi");
}

/** What the libraries' tutorials lead to: a Piscina task for each call, which runs the RegExp chain. */
function addTextbook(server: grpc.Server): void {
  const filename = new URL("./textbook-worker.js", import.meta.url).href;
  const pool = new Piscina({ filename, minThreads: 1, maxThreads: 1 });
  const Sanitize: Unary<{ text: string }> = async (call, reply) =>
    reply(null, { text: await pool.run(call.request.text) });
  server.addService(loadSync(PROTO_PATH)[SERVICE_NAME] as grpc.ServiceDefinition, { Sanitize });
}

const server = new grpc.Server({ "grpc.enable_channelz": 0 });
(process.argv[2] === "echo" ? addEcho : addTextbook)(server);
server.bindAsync("127.0.0.1:0", grpc.ServerCredentials.createInsecure(), (error, port) => {
  if (error) throw error;
  process.send?.(`127.0.0.1:${port}`);
});
process.on("disconnect", () => process.exit());
