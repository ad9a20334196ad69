// One export request of OTLP, a *batch*. It is read into an outline, the JSON format sanitizes that, and only the fields that
// it changed are written again. A clean batch gets no edit.
import { endOf, sliceOf, tapeOf } from "../../decode/tape.js";
import type { Sink } from "../../redact/writer.js";
import type { Call, FormatReader } from "../format.js";
import { JSON_DOCUMENT } from "../json/document.js";
import { ANY_DEPTH } from "../json/lexer.js";
import { withTokens } from "../json/tokens.js";
import { type Profile, uncapped } from "../profile.js";
import { JsonBatch, lexRequest } from "./json.js";
import { type Edit, Outline } from "./outline.js";
import { ProtobufBatch } from "./protobuf.js";
import { REQUESTS, type Signal } from "./shapes.js";

export type Encoding = "protobuf" | "json";

const forOutlines = new WeakMap<Profile, Profile>();

/** A path starts at an attribute's key or inside a body, one level down in the outline. */
function profileForOutline(profile: Profile): Profile {
  const { fieldPaths } = profile;
  if (!forOutlines.has(profile)) {
    forOutlines.set(profile, {
      ...uncapped(profile),
      fieldPaths: fieldPaths.flatMap((step, at) => (typeof fieldPaths[at - 1] === "string" ? [step] : ["*", step])),
    });
  }
  return forOutlines.get(profile) as Profile;
}

function hideBatch(call: Call, signal: Signal, batch: ProtobufBatch | JsonBatch, outline: Outline, sink: Sink): void {
  batch.read(REQUESTS[signal]);
  const edits: Edit[] = [];
  JSON_DOCUMENT.read(
    { ...call, profile: profileForOutline(call.profile), limits: { ...call.limits, maxJsonDepth: ANY_DEPTH } },
    undefined,
    tapeOf(outline.finish()),
    { last: true },
    {
      edit: (from, to, bytes) => edits.push({ from, to, bytes: Buffer.from(bytes) }),
      redacted: sink.redacted.bind(sink),
      found: sink.found.bind(sink),
    },
  );
  for (const { from, to, bytes } of batch.editsFor(outline.changesOf(edits))) sink.edit(from, to, bytes);
}

/** Its findings are in the offsets of the outline, and so serve only to be counted. */
export function otlpReader(signal: Signal, encoding: Encoding): FormatReader<undefined> {
  return {
    ...JSON_DOCUMENT,
    read(call, _state, input, _events, sink) {
      const bytes = sliceOf(input, 0, endOf(input));
      const outline = new Outline();
      if (encoding === "protobuf") hideBatch(call, signal, new ProtobufBatch(bytes, outline), outline, sink);
      else
        withTokens((tokens) =>
          hideBatch(call, signal, new JsonBatch(lexRequest(bytes, tokens), outline), outline, sink),
        );
      return bytes.length;
    },
  };
}
