// The proxy's work that runs on the pool: hiding in a request, and sanitizing a reply but for its deltas.
import { lexDocument } from "../../formats/json/lexer.js";
import { withTokens } from "../../formats/json/tokens.js";
import { uncapped } from "../../formats/profile.js";
import { sanitize } from "../../formats/sanitize.js";
import type { Method } from "../../service/call.js";
import { defineCodec } from "../../service/operations.js";
import { APIS, type ApiName } from "./apis/apis.js";
import type { Sanitize } from "./files.js";
import { type Earlier, type HiddenRequest, hideRequest, NO_VALUES, type Values } from "./hide.js";
import { editsAround } from "./opaque.js";
import { withEdits } from "./splice.js";

export interface Params {
  readonly api: ApiName;
  readonly profile: string;
  /** For a request that is long enough to have runs. */
  earlier?: Earlier;
}

export type Notes = Pick<HiddenRequest, "values" | "runs">;

export const codec = defineCodec<Params>(import.meta.url, {
  /** Gives the body to send, and notes its values and runs. */
  ModelRequest([message], operations, { api, profile: name, earlier }) {
    const { limits, placeholderKey, resident = NO_VALUES } = operations;
    const profile = uncapped(operations.select(name));
    const hider = { profile, limits, placeholderKey, api: APIS[api], readsAll: () => operations.needWorker() };
    const { body, values, counts, runs } = hideRequest(hider, message, resident as Values, earlier);
    for (const each of counts) operations.addMatches(each);
    operations.report.notes = { values, runs } satisfies Notes;
    return [body];
  },

  /** Each message is a whole reply or the data of an event. */
  ModelReply(messages, operations, { api, profile }) {
    const selected = uncapped(operations.select(profile));
    const hide: Sanitize = (input, options) => {
      const { output, counts } = sanitize(selected, input, { ...options, limits: operations.limits, findings: false });
      if (counts) operations.addMatches(counts);
      return output;
    };
    return messages.map((message) => {
      const isJson = withTokens((tokens) => lexDocument(message, tokens) === undefined);
      return isJson
        ? withEdits(message, editsAround(selected, APIS[api].opaqueInReply, message, hide))
        : hide(message, { format: "text" });
    });
  },
});

export const MODEL_REQUEST: Method = { name: "ModelRequest", codec, framingBytes: 0, isStream: false };
