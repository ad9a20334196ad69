// The two things that can be done to a reply: restoring it, and sanitizing it.
import { ScrubdError } from "../../errors.js";
import { GrowingJson } from "../../formats/json/growing.js";
import { callOf } from "../../formats/sanitize.js";
import { PieceDecoder, PieceEncoder } from "../../library/strings.js";
import { type Hidden, spellingOf } from "../../library/vault/hidden.js";
import { escapedFor } from "../../library/vault/json-place.js";
import { type HiddenValues, Restorer } from "../../library/vault/restore.js";
import { selectProfile } from "../../policy/policy.js";
import type { JobInput, Report } from "../../service/operations.js";
import type { Service } from "../../service/service.js";
import { codec, type Params } from "./codec.js";
import type { Filter, Rewriter } from "./deltas.js";
import type { Values } from "./hide.js";

export interface ReplyRewriter extends Rewriter {
  /** Goes over whole replies or events, before their deltas are read. */
  prepare?(messages: Uint8Array[]): Promise<Uint8Array[]>;
}

/** Several lines as JSON spells them, as in a key file that a tool has shown behind line numbers. */
const SPELT_LINES = /^(?:(?:[^"\\\0-\x1f]|\\[r/])*\\n){2,}[^"\\\0-\x1f]*$/;
/** A string of a JSON file, in a string of a tool's arguments. */
const IN_JSON_FILE = 2;

/** Such a value has the file's escapes already, and must not get them again when the model writes the file back. */
function forJsonFiles(hidden: Hidden): Hidden {
  if (!SPELT_LINES.test(hidden.value)) return hidden;
  return { ...hidden, spellings: { [IN_JSON_FILE]: spellingOf(hidden, IN_JSON_FILE - 1), ...hidden.spellings } };
}

/** Shows the filter its text as `{"name":"text"}`. */
function underName(name: string, filter: Filter): Filter {
  const [opening, closing] = [`{"${name}":"`, '"}'];
  let unsent = opening.length - filter(opening, false).length;
  return (piece, last) => {
    const output = filter(escapedFor(1, piece) + (last ? closing : ""), last);
    const inside = output.slice(unsent, last ? -closing.length : undefined);
    unsent = Math.max(unsent - output.length, 0);
    return JSON.parse(`"${inside}"`);
  };
}

/** Looks a placeholder up in each of `sources`. `onRestored` hears of it before its value goes out. */
export function restoring(sources: Values[], onRestored: (placeholder: string, hidden: Hidden) => void): ReplyRewriter {
  const values: HiddenValues = {
    hasJson: sources.some((source) => [...source.values()].some(({ isJson }) => isJson)),
    get(placeholder) {
      const hidden = sources.find((source) => source.has(placeholder))?.get(placeholder);
      if (hidden) onRestored(placeholder, hidden);
      return hidden && forJsonFiles(hidden);
    },
  };
  return {
    filterOf(role) {
      if (role === "reasoning") return undefined;
      const restorer = new Restorer(values, role === "arguments" ? "json" : "text-or-json");
      return (piece, last) => restorer.restore(piece, last);
    },
    rewrite: (role, json) => (role === "whole" ? new Restorer(values, "json", true).restore(json, true) : json),
  };
}

/** Events go to the pool as jobs. Their deltas, which come at the pace of a model, are sanitized on this thread. */
export function sanitizing({ pool, policies, tally }: Service, params: Params): ReplyRewriter {
  const { rulebook } = policies.edition;
  const profile = selectProfile(rulebook.value.policy, params.profile);
  const call = callOf(profile, rulebook.value.limits);
  const count = (detector: number): void =>
    tally.addMatches(profile.name, new Map([[profile.detectors[detector].id, 1]]));
  return {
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
    filterOf(_role, name) {
      const [text, encoder, decoder] = [new GrowingJson(call, count), new PieceEncoder(), new PieceDecoder()];
      const filter: Filter = (piece, last) => {
        const bytes = last ? Buffer.concat([encoder.encode(piece), encoder.end()]) : encoder.encode(piece);
        return decoder.decode(text.read(bytes, last), last);
      };
      return name === undefined ? filter : underName(name, filter);
    },
    rewrite: (role, json) => (role === "whole" ? json : json.startsWith("[") ? "[]" : "null"),
  };
}
