import { COMMAND_READER } from "./credentials/compile.js";
import { readCommands, readCredentials, readTopics } from "./credentials/reader.js";
import { PRIVATE_KEYS, readPrivateKeys } from "./private-keys.js";
import type { Reader } from "./reading.js";
import { KUBERNETES_SECRETS, readKubernetesSecrets } from "./structure/kubernetes-secrets.js";
import { readSqlInserts } from "./structure/sql-inserts.js";
import { readValueFirst, VALUE_FIRST } from "./structure/value-first.js";

export const TOPIC_READER = "nearby";
export const CONTAINER_LINES = "container-lines";

/** The readers that a rule may name. */
export const READERS: Readonly<Record<string, Reader>> = {
  credentials: readCredentials,
  [TOPIC_READER]: readTopics,
  [PRIVATE_KEYS]: readPrivateKeys,
  [KUBERNETES_SECRETS]: readKubernetesSecrets,
  "sql-inserts": readSqlInserts,
};

/** With those that only cues name. */
export const ALL_READERS: typeof READERS = {
  ...READERS,
  [COMMAND_READER]: readCommands,
  [VALUE_FIRST]: readValueFirst,
  // The format reads these, since a container's output is a text of its own.
  [CONTAINER_LINES]: () => undefined,
};
