import type { Profile } from "../../formats/profile.js";
import { sanitize } from "../../formats/sanitize.js";
import { advanceStream, openStream, type StreamStep } from "../../formats/stream.js";
import { SanitizerStream } from "../../library/sanitizer-stream.js";
import { DEFAULT_LIMITS } from "../../limits.js";
import type { Backend, BackendFlags } from "./backend.js";

export function localBackend(profile: Profile, flags: BackendFlags): Backend {
  const limits = { ...DEFAULT_LIMITS, maxMessageBytes: flags.maxMessageBytes ?? DEFAULT_LIMITS.maxMessageBytes };
  return {
    profile,

    sanitizeDocument: async (json, known) => sanitize(profile, json, { ...known, format: "json", limits }),

    async *sanitizeChunks(chunks, { onRedacted, ...options }) {
      const state = openStream(profile, { ...options, limits });
      const advance = (step: StreamStep): Uint8Array => {
        const sanitized = advanceStream(profile, state, step);
        onRedacted?.(sanitized);
        return sanitized.output;
      };
      for await (const data of chunks) yield advance({ data });
      yield advance({ last: true });
    },

    createStream({ terminal, onRedacted, ...options }) {
      const stream = new SanitizerStream(
        profile,
        { ...options, columns: terminal?.columns, limits },
        terminal !== undefined,
      );
      return onRedacted ? stream.on("redacted", onRedacted) : stream;
    },
  };
}
