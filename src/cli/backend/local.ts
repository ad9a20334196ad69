import type { Profile } from "../../formats/profile.js";
import { advanceStream, openStream, type StreamStep, sanitize } from "../../formats/sanitize.js";
import { SanitizerStream } from "../../library/sanitizer-stream.js";
import { DEFAULT_LIMITS } from "../../limits.js";
import { KnownList } from "../../search/known/known-values.js";
import type { Backend, BackendFlags } from "./backend.js";

export function localBackend(profile: Profile, flags: BackendFlags): Backend {
  const limits = { ...DEFAULT_LIMITS, maxMessageBytes: flags.maxMessageBytes ?? DEFAULT_LIMITS.maxMessageBytes };
  return {
    profile,

    sanitizeDocument: async (json, { secrets }) =>
      sanitize(profile, json, { known: new KnownList(limits, secrets), format: "json", limits }),

    async *sanitizeChunks(chunks, { onRedacted, secrets, ...options }) {
      const state = openStream({ ...options, limits });
      const known = new KnownList(limits, secrets);
      const advance = (step: StreamStep): Uint8Array => {
        const sanitized = advanceStream(profile, state, { ...step, known });
        onRedacted?.(sanitized);
        return sanitized.output;
      };
      for await (const data of chunks) yield advance({ data });
      yield advance({ last: true });
    },

    createStream({ terminal, onRedacted, secrets, ...options }) {
      const stream = new SanitizerStream(
        profile,
        { ...options, known: new KnownList(limits, secrets), columns: terminal?.columns, limits },
        terminal !== undefined,
      );
      return onRedacted ? stream.on("redacted", onRedacted) : stream;
    },
  };
}
