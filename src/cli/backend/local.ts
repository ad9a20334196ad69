import { sanitize } from "../../formats/sanitize.js";
import { advanceStream, openStream, type StreamStep } from "../../formats/stream.js";
import { SanitizerStream } from "../../library/sanitizer-stream.js";
import { DEFAULT_LIMITS } from "../../limits.js";
import { loadProfile } from "../../policy/load.js";
import { complain } from "../outcome.js";
import type { Backend, BackendFlags } from "./backend.js";

export async function openLocal(flags: BackendFlags): Promise<Backend> {
  const profile = await loadProfile(flags.profile, flags.policy, complain);
  const limits = { ...DEFAULT_LIMITS, maxMessageBytes: flags.maxMessageBytes ?? DEFAULT_LIMITS.maxMessageBytes };
  return {
    sanitizeDocument: async (json) => sanitize(profile, json, { format: "json", secrets: [], limits }),

    async *sanitizeChunks(chunks, format, onRedacted) {
      const state = openStream(profile, { format, secrets: [], limits });
      const advance = (step: StreamStep): Uint8Array => {
        const sanitized = advanceStream(profile, state, step);
        onRedacted?.(sanitized);
        return sanitized.output;
      };
      for await (const data of chunks) yield advance({ data });
      yield advance({ last: true });
    },

    createStream: ({ secrets, terminal }) =>
      new SanitizerStream(
        profile,
        { format: "text", secrets, columns: terminal?.columns, limits },
        terminal !== undefined,
      ),
  };
}
