import { MIN_KEY_BYTES } from "../../redact/placeholder.js";
import { compileKnownValues, type KnownValues } from "../../search/known/known-values.js";
import type { Place } from "./place.js";
import type { ActionConfig, KnownValuesConfig } from "./schema.js";
import { besideFile, type Sources } from "./sources.js";
import type { Located } from "./yaml-file.js";

type KeySource = NonNullable<ActionConfig["pseudonym"]>;

/** Reads pseudonym keys and known values, of which a policy says only where they are. */
export interface Secrets {
  key(source: KeySource, place: Place): Uint8Array;
  knownValues(lists: readonly Located<KnownValuesConfig | undefined>[]): KnownValues | undefined;
}

/** For listing and checking rules where the variables and mounts are absent. */
export const NO_SECRETS: Secrets = {
  key: () => new Uint8Array(MIN_KEY_BYTES),
  knownValues: () => undefined,
};

interface Secret {
  readonly value: string;
  readonly name: string;
  readonly place: Place;
}

export class MountedSecrets implements Secrets {
  constructor(private readonly sources: Sources) {}

  key({ key_env, key_file = "" }: KeySource, place: Place): Uint8Array {
    const { value, name } = key_env ? fromVariable(key_env, place) : this.fromFile(besideFile(place, key_file), place);
    // Trimmed, so that a file that ends in a newline gives the same pseudonyms as a variable.
    const key = new TextEncoder().encode(value.trim());
    if (key.length < MIN_KEY_BYTES) throw place.error(`the key in ${name} is shorter than ${MIN_KEY_BYTES} bytes`);
    return key;
  }

  knownValues(lists: readonly Located<KnownValuesConfig | undefined>[]): KnownValues | undefined {
    const secrets = lists.flatMap(({ config: { env = [], files = [] } = {}, place }) => [
      ...env.map((name, index) => fromVariable(name, place.at("env", index))),
      ...files.flatMap((path, index) => this.fromPath(path, place.at("files", index))),
    ]);
    if (secrets.length === 0) return undefined;
    return compileKnownValues(
      secrets.map(({ value }) => value),
      (index) => secrets[index].place.describe(`the value in ${secrets[index].name}`),
    );
  }

  private fromPath(path: string, place: Place): Secret[] {
    return this.sources.listFiles(besideFile(place, path), place).map((file) => this.fromFile(file, place));
  }

  private fromFile(path: string, place: Place): Secret {
    return { value: this.sources.readText(path, place), name: `file ${path}`, place };
  }
}

function fromVariable(variable: string, place: Place): Secret {
  const value = process.env[variable];
  if (typeof value !== "string") throw place.error(`variable ${variable} is not set`);
  return { value, name: `variable ${variable}`, place };
}
