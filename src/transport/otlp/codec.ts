// From an export request as it came to the batch that goes upstream. This runs on any thread.
import { ScrubdError } from "../../errors.js";
import { type Encoding, otlpReader } from "../../formats/otlp/otlp.js";
import type { Signal } from "../../formats/otlp/shapes.js";
import { defineCodec, type Handler, type Operations } from "../../service/operations.js";
import { type Encoding as Compression, unframed } from "../grpc/frame.js";
import { ENDPOINTS } from "./endpoints.js";
import { jsonToProtobuf } from "./transcode.js";

export interface ExportParams {
  readonly profile: string;
  readonly encoding: Encoding;
  /** The encoding that the upstream is to get. Only JSON can become the other. */
  readonly forwardAs: Encoding;
  /** Present if the request is a frame of gRPC. */
  readonly compression?: Compression;
}

/** A reload can take the profile away. That is not the batch's fault, so its sender must keep it. */
function sanitizerOf(operations: Operations, signal: Signal, { profile, forwardAs }: ExportParams) {
  try {
    return operations.sanitizerWith(profile, otlpReader(signal, forwardAs));
  } catch {
    throw new ScrubdError("UNAVAILABLE", "the policy no longer has the profile of --otlp-profile");
  }
}

function exporter(signal: Signal): Handler<ExportParams> {
  return ([request], operations, params) => {
    const { compression, encoding, forwardAs } = params;
    const message = compression ? unframed(request, compression, operations) : request;
    const batch = encoding === forwardAs ? message : jsonToProtobuf(signal, message);
    return [sanitizerOf(operations, signal, params)(batch).output];
  };
}

export const codec = defineCodec(
  import.meta.url,
  Object.fromEntries(ENDPOINTS.map(({ method, signal }) => [method, exporter(signal)])),
);
