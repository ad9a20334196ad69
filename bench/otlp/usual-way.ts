// What a relay written in an afternoon does to a batch of logs: protobufjs decodes it with the official definitions, the
// RegExp chain runs over each body and attribute, and protobufjs encodes it again.
import { SIGNALS } from "../../test/support/otlp-definitions.js";
import { coreChain } from "../harness/regexp-chain.js";

interface AnyValue {
  stringValue?: string | null;
  arrayValue?: { values: AnyValue[] } | null;
  kvlistValue?: { values: KeyValue[] } | null;
}
interface KeyValue {
  key: string;
  value: AnyValue | null;
}
interface Attributed {
  attributes: KeyValue[];
}
interface Logs {
  resourceLogs: {
    resource: Attributed | null;
    scopeLogs: { scope: Attributed | null; logRecords: (Attributed & { body: AnyValue | null })[] }[];
  }[];
}

function redactValue(value: AnyValue | null): void {
  if (value?.stringValue) value.stringValue = coreChain(value.stringValue);
  else if (value?.arrayValue) value.arrayValue.values.forEach(redactValue);
  else if (value?.kvlistValue) redactAll(value.kvlistValue.values);
}

/** It is spared the keys, which scrubd scans too. */
function redactAll(attributes: KeyValue[] = []): void {
  for (const { value } of attributes) redactValue(value);
}

export function usualWay(batch: Uint8Array): Buffer {
  const { request } = SIGNALS.logs;
  const logs = request.decode(batch) as Logs;
  for (const { resource, scopeLogs } of logs.resourceLogs) {
    redactAll(resource?.attributes);
    for (const { scope, logRecords } of scopeLogs) {
      redactAll(scope?.attributes);
      for (const { body, attributes } of logRecords) {
        redactValue(body);
        redactAll(attributes);
      }
    }
  }
  return request.encode(logs).finish();
}
