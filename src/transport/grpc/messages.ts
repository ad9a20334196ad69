// The messages of proto/scrubd/v1/scrubd.proto as they are once decoded. To encode one, give only the fields you set.
// Content is bytes even where the proto says `string`: the two are alike on the wire, and the engine reads bytes.
import type { Finding } from "../../redact/writer.js";

export const WIRE_FORMATS = { text: 1, json: 2, jsonl: 3, csv: 4 } as const;

/** A oneof. `content` names the field that is set; the other reads as empty. Leave `content` out when encoding. */
export interface Content {
  content: "text" | "data" | undefined;
  text: Uint8Array;
  data: Uint8Array;
}

export interface Options {
  profile: string;
  /** One of WIRE_FORMATS, or 0 for text. */
  format: number;
  secrets: readonly string[];
  secretWords: readonly string[];
  withFindings: boolean;
  placeholders: boolean;
  placeholderKey: Uint8Array;
}

export interface Terminal {
  columns: number;
}

export type { Finding };

export interface SanitizeRequest extends Content {
  options: Options | null;
  terminal: Terminal | null;
}

export interface SanitizeResponse extends Content {
  redactions: number;
  findings: readonly Finding[];
}

export interface SanitizeBatchRequest {
  items: readonly Content[];
  options: Options | null;
}

export interface BatchResult {
  outcome: "text" | "data" | "error" | undefined;
  text: Uint8Array;
  data: Uint8Array;
  error: { code: number; message: string } | null;
  redactions: number;
  findings: readonly Finding[];
}

export interface SanitizeBatchResponse {
  results: readonly BatchResult[];
}

export interface SanitizeStreamRequest extends SanitizeRequest {
  typed: Uint8Array;
}

export interface SanitizeStreamResponse extends SanitizeResponse {
  decidedBytes: number;
}

export interface Section {
  tag: string;
  content: "text" | "json" | undefined;
  text: Uint8Array;
  json: Uint8Array;
}

export interface BuildPromptRequest {
  sections: readonly Section[];
  options: Options | null;
}

export interface BuildPromptResponse {
  prompt: Uint8Array;
  systemClause: string;
  redactions: number;
  sections: readonly { findings: readonly Finding[] }[];
}

export type ListProfilesRequest = Record<never, never>;

export interface ListProfilesResponse {
  profiles: readonly { name: string; description: string; rules: readonly string[] }[];
  policyHash: string;
}

/** A message to encode: any field, at any depth, may be left out. */
export type Draft<Message> = Message extends Uint8Array | string | number | boolean | null | undefined
  ? Message
  : Message extends readonly (infer Item)[]
    ? readonly Draft<Item>[]
    : { [Field in keyof Message]?: Draft<Message[Field]> };
