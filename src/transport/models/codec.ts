// The proxy's work that runs on the pool: hiding in a request, and sanitizing a reply but for its deltas.
import { randomUUID } from "node:crypto";
import { lexDocument } from "../../formats/json/lexer.js";
import { withTokens } from "../../formats/json/tokens.js";
import type { Profile } from "../../formats/profile.js";
import { sanitize } from "../../formats/sanitize.js";
import type { Method } from "../../service/call.js";
import { defineCodec, type Operations } from "../../service/operations.js";
import { APIS, type ApiName } from "./apis/apis.js";
import type { Sanitize } from "./files.js";
import { hideRequest, NO_VALUES, type Values } from "./hide.js";
import { sanitizeAround } from "./opaque.js";

export interface Params {
  readonly api: ApiName;
  readonly profile: string;
  readonly caller: string;
}

const UNCAPPED = { maxStringLength: Infinity, maxListItems: Infinity };

/** By the policy's own. A reload brings new ones. */
const profiles = new WeakMap<Profile, { readonly profile: Profile; readonly id: string }>();

/** A profile's caps are for one document in a prompt. Here they would cut the history and its images. */
function profileOf(operations: Operations, name: string): { profile: Profile; id: string } {
  const own = operations.select(name);
  const uncapped = profiles.get(own) ?? {
    profile: { ...own, maxTextBytes: Infinity, json: { ...own.json, ...UNCAPPED } },
    id: randomUUID(),
  };
  profiles.set(own, uncapped);
  return uncapped;
}

export const codec = defineCodec<Params>(import.meta.url, {
  /** Gives the body to send, and its values as JSON. */
  ModelRequest([message], operations, { api, profile: name, caller }) {
    const { limits, placeholderKey, resident = NO_VALUES } = operations;
    const { profile, id } = profileOf(operations, name);
    const hider = { profile, limits, placeholderKey, context: `${id} ${api} ${caller}` };
    const { body, values, counts } = hideRequest(hider, APIS[api], message, resident as Values);
    for (const each of counts) operations.addMatches(each);
    return [body, Buffer.from(JSON.stringify([...values]))];
  },

  /** Each message is a whole reply or the data of an event. */
  ModelReply(messages, operations, { api, profile }) {
    const selected = profileOf(operations, profile).profile;
    const hide: Sanitize = (input, options) => {
      const { output, counts } = sanitize(selected, input, { ...options, limits: operations.limits, findings: false });
      if (counts) operations.addMatches(counts);
      return output;
    };
    return messages.map((message) => {
      const isJson = withTokens((tokens) => lexDocument(message, tokens) === undefined);
      return isJson
        ? sanitizeAround(selected, APIS[api].opaqueInReply, message, hide)
        : hide(message, { format: "text" });
    });
  },
});

export const MODEL_REQUEST: Method = { name: "ModelRequest", codec, framingBytes: 0, isStream: false };
