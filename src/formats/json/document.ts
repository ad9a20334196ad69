// One JSON document. All that is not hidden or capped stays byte for byte.
import { borrowRows, returnRows } from "../../decode/rows.js";
import { endOf, sliceOf, tapeOf } from "../../decode/tape.js";
import { ScrubdError } from "../../errors.js";
import { type Sink, Writer } from "../../redact/writer.js";
import type { Call, FormatReader } from "../format.js";
import { cutToCaps, hasCaps } from "./caps.js";
import { errorOfFault } from "./fault.js";
import { hideDocument } from "./fields.js";
import { lexDocument } from "./lexer.js";
import { MAX_DOCUMENT_BYTES, withTokens } from "./tokens.js";
import type { Document } from "./values.js";

export const JSON_DOCUMENT: FormatReader<undefined> = {
  open: () => undefined,

  read(call, _state, input, { last }, sink) {
    if (!last) return 0;
    const bytes = sliceOf(input, 0, endOf(input));
    const { maxJsonDepth } = call.limits;
    if (bytes.length > MAX_DOCUMENT_BYTES)
      throw new ScrubdError("RESOURCE_EXHAUSTED", "a JSON document is over the limit of 2 GiB; use JSON Lines");
    withTokens((tokens) => {
      const fault = lexDocument(bytes, tokens, maxJsonDepth);
      if (fault) throw errorOfFault(bytes, fault, maxJsonDepth);
      const document = { bytes, tokens };
      call.keep?.(document);
      withCaps(call, document, sink, (inner) => hideAlone(call, document, inner));
    });
    return bytes.length;
  },

  keepFrom: () => 0,
};

function hideAlone(call: Call, document: Document, sink: Sink): void {
  const outside = borrowRows();
  hideDocument(call, document, outside, sink);
  returnRows(outside);
}

/** Runs `hide`, and applies the profile's caps to its result, so that they never cut a secret in half. This uses up the tokens. */
export function withCaps(call: Call, document: Document, sink: Sink, hide: (sink: Sink) => void): void {
  const { json } = call.profile;
  if (!hasCaps(json)) {
    hide(sink);
    return;
  }
  const hidden = edited(call, document, (writer) =>
    hide({ edit: writer.edit.bind(writer), redacted: sink.redacted.bind(sink), found: sink.found.bind(sink) }),
  );
  let capped = edited(call, hidden, (writer) => cutToCaps(hidden, json, writer));
  if (capped !== hidden) {
    // A cut can make a match, as when `<rules` ends up as `<rule…`.
    const again = edited(call, capped, (writer) => hideAlone(call, capped, writer));
    capped = edited(call, again, (writer) => cutToCaps(again, json, writer));
  }
  if (capped !== document) sink.edit(0, document.bytes.length, capped.bytes);
}

/** The document itself if `edit` changes nothing. A changed one takes over its tokens. */
function edited({ profile }: Call, document: Document, edit: (writer: Sink) => void): Document {
  const writer = new Writer(tapeOf(document.bytes), 0, profile.detectors, false);
  edit(writer);
  const { output } = writer.finish(document.bytes.length);
  if (output === document.bytes) return document;
  if (lexDocument(output, document.tokens)) throw new ScrubdError("INTERNAL", "sanitizing broke the JSON");
  return { bytes: output, tokens: document.tokens };
}
