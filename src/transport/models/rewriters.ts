// The two things that can be done to a reply: restoring it, and sanitizing it.

import { PLACEHOLDER_OPENING } from "../../decode/placeholder-shape.js";
import { ScrubdError } from "../../errors.js";
import { GrowingJson } from "../../formats/json/growing.js";
import { callOf } from "../../formats/sanitize.js";
import { PieceDecoder, PieceEncoder } from "../../library/strings.js";
import type { Hidden } from "../../library/vault/hidden.js";
import { type HiddenValues, Restorer } from "../../library/vault/restore.js";
import { selectProfile } from "../../policy/policy.js";
import type { JobInput, Report } from "../../service/operations.js";
import type { Service } from "../../service/service.js";
import { codec, type Params } from "./codec.js";
import type { Filter, Rewriter } from "./deltas.js";
import type { Values } from "./hide.js";
import { overParts } from "./partial-arguments.js";
import { written } from "./splice.js";

export interface ReplyRewriter extends Rewriter {
  /** Goes over whole replies or events, before their deltas are read. */
  prepare?(messages: Uint8Array[]): Promise<Uint8Array[]>;
}

/** The depth of what a tool is given. */
const IN_ARGUMENT = 1;

/** Looks a placeholder up in each of `sources`. `onRestored` hears of it before its value goes out. */
export function restoring(sources: Values[], onRestored: (placeholder: string, hidden: Hidden) => void): ReplyRewriter {
  const values: HiddenValues = {
    hasJson: sources.some((source) => [...source.values()].some(({ isJson }) => isJson)),
    get(placeholder) {
      const hidden = sources.find((source) => source.has(placeholder))?.get(placeholder);
      if (hidden) onRestored(placeholder, hidden);
      return hidden;
    },
  };
  const restorerOf = (isArguments: boolean): Restorer =>
    isArguments ? new Restorer(values, "json", false, IN_ARGUMENT) : new Restorer(values, "text-or-json", false, 0);
  return {
    filterOf(role) {
      if (role === "reasoning" || role === "parts") return undefined;
      const restorer = restorerOf(role === "arguments");
      return (piece, last) => restorer.restore(piece, last);
    },
    rewrite(role, json, key) {
      if (role !== "whole" || !json.includes(PLACEHOLDER_OPENING)) return json;
      if (!json.startsWith('"')) return new Restorer(values, "json", true, IN_ARGUMENT).restore(json, true);
      // A string is restored just as its deltas would be.
      const text: string = JSON.parse(Buffer.from(json, "latin1").toString());
      const restored = restorerOf(key === "arguments").restore(text, true);
      return restored === text ? json : written(restored).toString("latin1");
    },
  };
}

/** Events go to the pool as jobs. Their deltas, which come at the pace of a model, are sanitized on this thread. */
export function sanitizing(
  { pool, policies, tally }: Service,
  params: Params,
  charge: (bytes: number) => void,
): ReplyRewriter {
  const { rulebook } = policies.edition;
  const profile = selectProfile(rulebook.value.policy, params.profile);
  const call = callOf(profile, rulebook.value.limits);
  const count = (detector: number): void =>
    tally.addMatches(profile.name, new Map([[profile.detectors[detector].id, 1]]));
  return {
    isSanitizing: true,
    prepare: (messages) =>
      new Promise((resolve, reject) => {
        pool.submit<Report>({
          codec,
          job: { messages, input: { method: "ModelReply", params } satisfies JobInput },
          residents: [rulebook],
          bytes: messages.reduce((bytes, { length }) => bytes + length, 0),
          quick: false,
          withdrawn: false,
          done(outcome) {
            if ("code" in outcome) return reject(new ScrubdError(outcome.code, outcome.message));
            if (outcome.report.matches) tally.addMatches(profile.name, outcome.report.matches);
            resolve(outcome.messages);
          },
        });
      }),
    filterOf(role) {
      if (role === "textInPart") return undefined;
      const [text, encoder, decoder] = [new GrowingJson(call, count), new PieceEncoder(), new PieceDecoder()];
      const filter: Filter = (piece, last) => {
        const bytes = last ? Buffer.concat([encoder.encode(piece), encoder.end()]) : encoder.encode(piece);
        if (text.keepsAll) charge(bytes.length);
        return decoder.decode(text.read(bytes, last), last);
      };
      return role === "parts" ? overParts(filter) : filter;
    },
    rewrite: (role, json) => (role === "whole" ? json : json.startsWith("[") ? "[]" : "null"),
  };
}
