import { readCredentials } from "./credentials/reader.js";
import { readPrivateKeys } from "./private-keys.js";
import type { Reader } from "./reading.js";

/** The readers that a rule may name. */
export const READERS: Readonly<Record<string, Reader>> = {
  credentials: readCredentials,
  "private-keys": readPrivateKeys,
};
