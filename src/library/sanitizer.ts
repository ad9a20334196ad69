import type { Profile } from "../formats/profile.js";
import { buildPrompt } from "../formats/prompt/build-prompt.js";
import type { CallOptions, Finding } from "../formats/sanitize.js";
import { advanceStream, openStream, sanitize } from "../formats/sanitize.js";
import type { Limits } from "../limits.js";
import { KnownList } from "../search/known/known-values.js";
import { parseObject, stringifyObject } from "./object-json.js";
import {
  checkedOptions,
  checkInput,
  checkNames,
  type SanitizeOptions,
  type SecretsOptions,
  type StreamOptions,
} from "./options.js";
import { mapPieces } from "./pieces.js";
import { SanitizerStream } from "./sanitizer-stream.js";
import { encodeSections, type PromptSection } from "./sections.js";
import { decodeString, encodeString, type Like } from "./strings.js";
import { Learner } from "./vault/hidden.js";
import { storeOf, type VaultOption } from "./vault/vault.js";

export interface Inspection<Output> {
  readonly output: Output;
  /** How many spans were replaced, after merging those that overlap. */
  readonly redactions: number;
  /** Every rule that matched. Offsets count bytes of the input, as UTF-8 if it was a string. */
  readonly findings: Finding[];
}

export type { PromptSection };

export interface BuiltPrompt {
  readonly prompt: string;
  /** A sentence for the system prompt, saying that the blocks hold data. */
  readonly systemClause: string;
  readonly redactions: number;
}

const NO_OPTIONS = {};
const CALL_OPTIONS = ["format", "secrets", "secretWords", "columns", "vault"];
const STREAM_OPTIONS = ["format", "secrets", "secretWords", "terminal", "vault"];
const ITERABLE_OPTIONS = ["format", "secrets", "secretWords", "vault"];
const SECRETS_OPTIONS = ["secrets", "secretWords", "vault"];

/** One profile, run on the calling thread. Methods throw `ScrubdError`, and then give no output. */
export class Sanitizer {
  readonly #profile: Profile;
  readonly #limits: Limits;

  constructor(profile: Profile, limits: Limits) {
    this.#profile = profile;
    this.#limits = limits;
  }

  /** If nothing is hidden, the result is the input itself. */
  sanitize<Input extends string | Uint8Array>(input: Input, options?: SanitizeOptions & VaultOption): Like<Input> {
    return this.#run(input, options, false).output;
  }

  /** As `sanitize`, and also says which rules matched where. */
  inspect<Input extends string | Uint8Array>(
    input: Input,
    options?: SanitizeOptions & VaultOption,
  ): Inspection<Like<Input>> {
    const { output, redactions, findings } = this.#run(input, options, true);
    return { output, redactions, findings: [...findings] };
  }

  /** A sanitized copy of the value as `JSON.stringify` sees it. Null and undefined give `{}`. */
  sanitizeObject(value: readonly unknown[], options?: SecretsOptions & VaultOption): unknown[];
  sanitizeObject(value: object | null | undefined, options?: SecretsOptions & VaultOption): Record<string, unknown>;
  sanitizeObject(value: unknown, options?: SecretsOptions & VaultOption): unknown;
  sanitizeObject(value: unknown, options: SecretsOptions & VaultOption = NO_OPTIONS): unknown {
    checkNames(options, SECRETS_OPTIONS);
    const json = stringifyObject(value);
    const output = this.sanitize(json, { ...options, format: "json" });
    const copy = output === json ? JSON.parse(json) : parseObject(output);
    // winston keeps a record's level under a symbol, and drops a record that has lost it.
    for (const key of typeof copy === "object" && copy && value ? Object.getOwnPropertySymbols(value) : []) {
      const text = Object.getOwnPropertyDescriptor(value, key);
      if (text?.enumerable && typeof text.value === "string") copy[key] = this.sanitize(text.value, options);
    }
    return copy;
  }

  /** Puts each section, sanitized, between its own tags. */
  buildPrompt(sections: readonly PromptSection[], options: SecretsOptions & VaultOption = NO_OPTIONS): BuiltPrompt {
    const call = this.#call(options, SECRETS_OPTIONS);
    const encoded = encodeSections(sections);
    const { prompt, systemClause, redactions, placed } = buildPrompt(this.#profile, encoded, call);
    storeOf(options)?.learn(encoded, placed);
    return { prompt: decodeString(prompt), systemClause, redactions };
  }

  createStream(options: StreamOptions & VaultOption = NO_OPTIONS): SanitizerStream {
    const call = this.#call(options, STREAM_OPTIONS, options?.terminal?.columns, true);
    return new SanitizerStream(this.#profile, call, options.terminal !== undefined, storeOf(options));
  }

  /** Sanitizes a text that comes in pieces. If the source fails, what was held back is dropped. */
  async *sanitizeIterable<Input extends string | Uint8Array>(
    source: AsyncIterable<Input> | Iterable<Input>,
    options: Omit<StreamOptions, "terminal"> & VaultOption = NO_OPTIONS,
  ): AsyncGenerator<Like<Input>, void> {
    const call = this.#call(options, ITERABLE_OPTIONS);
    const state = openStream(call);
    const { known, earlierPlaceholder } = call;
    const store = storeOf(options);
    const learner = store && new Learner(store, call.format);
    yield* mapPieces(source, (data, last) => {
      learner?.add(data);
      const { output, findings } = advanceStream(this.#profile, state, { data, last, known, earlierPlaceholder });
      learner?.learn(findings, state.sentTo);
      return output;
    });
  }

  #call(
    options: SanitizeOptions & VaultOption,
    names: readonly string[],
    width?: number,
    findings = false,
  ): CallOptions {
    checkNames(options, names);
    const { format, secrets, secretWords, columns } = checkedOptions(
      width === undefined ? options : { ...options, columns: width },
    );
    const limits = this.#limits;
    const store = storeOf(options);
    return {
      format,
      limits,
      known: secrets.length + secretWords.length > 0 ? new KnownList(limits, secrets, secretWords) : undefined,
      columns,
      findings,
      placeholderKey: store?.key,
      earlierPlaceholder: store?.earlierPlaceholder,
    };
  }

  #run<Input extends string | Uint8Array>(
    input: Input,
    options: SanitizeOptions & VaultOption = NO_OPTIONS,
    withFindings: boolean,
  ): { output: Like<Input>; redactions: number; findings: readonly Finding[] } {
    checkInput(input, "the input");
    const bytes = typeof input === "string" ? encodeString(input) : input;
    const call = this.#call(options, CALL_OPTIONS, undefined, withFindings);
    const { output, redactions, findings } = sanitize(this.#profile, bytes, call);
    if (redactions > 0) storeOf(options)?.learn([{ content: bytes, format: call.format }], [findings]);
    const result = output === bytes ? input : typeof input === "string" ? decodeString(output) : output;
    return { output: result as Like<Input>, redactions, findings };
  }
}
