import type { Profile } from "../../formats/profile.js";
import { advanceStream, openStream, sanitizeInParts } from "../../formats/sanitize.js";
import { SanitizerStream } from "../../library/sanitizer-stream.js";
import { DEFAULT_LIMITS } from "../../limits.js";
import { KnownList } from "../../search/known/known-values.js";
import type { Backend, BackendFlags, KnownOptions } from "./backend.js";

export function localBackend(profile: Profile, flags: BackendFlags): Backend {
  const limits = { ...DEFAULT_LIMITS, maxMessageBytes: flags.maxMessageBytes ?? DEFAULT_LIMITS.maxMessageBytes };
  // A run gives the same values for each of its files.
  const lists = new WeakMap<KnownOptions["secrets"], KnownList>();
  function listOf({ secrets, secretWords }: KnownOptions): KnownList {
    const list = lists.get(secrets) ?? new KnownList(limits, secrets, secretWords);
    lists.set(secrets, list);
    return list;
  }

  return {
    profile,

    async sanitizeDocument(json, options) {
      const { onRedacted } = options;
      const sanitized = sanitizeInParts(profile, json, {
        known: listOf(options),
        limits,
        findings: onRedacted !== undefined,
      });
      onRedacted?.(sanitized);
      return sanitized.parts;
    },

    async *sanitizeChunks(chunks, options) {
      const { format, onRedacted, isLast } = options;
      const state = openStream({ format, limits, findings: onRedacted !== undefined });
      const known = listOf(options);
      const advance = (data: Uint8Array | undefined, last: boolean): Uint8Array => {
        const sanitized = advanceStream(profile, state, { data, last, known, reusesMemory: true });
        onRedacted?.(sanitized);
        return sanitized.output;
      };
      for await (const data of chunks) {
        const last = isLast?.() ?? false;
        yield advance(data, last);
        if (last) return;
      }
      yield advance(undefined, true);
    },

    createStream({ terminal, onRedacted, secrets, secretWords, ...options }) {
      const stream = new SanitizerStream(
        profile,
        { ...options, known: new KnownList(limits, secrets, secretWords), columns: terminal?.columns, limits },
        terminal !== undefined,
      );
      return onRedacted ? stream.on("redacted", onRedacted) : stream;
    },
  };
}
