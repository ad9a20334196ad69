import { createHash } from "node:crypto";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { dirname, isAbsolute, join, resolve } from "node:path";
import { getSystemErrorMap } from "node:util";
import { ScrubdError } from "../../errors.js";
import { isBuiltInFile } from "../built-in.js";
import type { Place } from "./place.js";

/** Ten times the largest rule file in common use. A larger file was named by mistake. */
const MAX_FILE_BYTES = 1024 * 1024;

const utf8 = new TextDecoder("utf-8", { fatal: true });

/** A path written in a file is relative to that file. */
export function besideFile(place: Place, path: string): string {
  return isAbsolute(path) ? path : join(dirname(place.file), path);
}

/** Does all of one load's reading, and remembers it for the policy's hash and the watcher. */
export class Sources {
  readonly files = new Set<string>();
  /** Each file is read once, so that all profiles see the same version of it. */
  private readonly ruleTexts = new Map<string, string>();

  /** `namedAt` is where a file names this one. */
  readRules(path: string, namedAt?: Place): string {
    const text = this.ruleTexts.get(path) ?? this.readText(path, namedAt).replace(/\r\n?/g, "\n");
    this.ruleTexts.set(path, text);
    return text;
  }

  /** For a secret: unlike `readRules`, it leaves the text out of the hash, which is published. */
  readText(path: string, namedAt?: Place): string {
    return this.access(path, namedAt, () => {
      if (statSync(path).size > MAX_FILE_BYTES) throw new Error(`it is larger than ${MAX_FILE_BYTES} bytes`);
      return utf8.decode(readFileSync(path));
    });
  }

  /** The path itself, or a folder's files. Dotted names are left out: Kubernetes keeps its own links under them. */
  listFiles(path: string, namedAt: Place): string[] {
    return this.access(path, namedAt, () => {
      if (!statSync(path).isDirectory()) return [path];
      const entries = readdirSync(path).filter((name) => !name.startsWith("."));
      if (entries.length === 0) throw new Error("the folder is empty");
      return entries.sort().map((name) => join(path, name));
    });
  }

  hash(seed = ""): string {
    const texts = JSON.stringify([seed, ...this.ruleTexts.values()]);
    return createHash("sha256").update(texts).digest("hex").slice(0, 16);
  }

  private access<T>(path: string, namedAt: Place | undefined, read: () => T): T {
    if (!isBuiltInFile(path)) this.files.add(resolve(path));
    try {
      return read();
    } catch (error) {
      const cause = `cannot read ${path}: ${reason(error as NodeJS.ErrnoException)}`;
      throw namedAt?.error(cause) ?? new ScrubdError("INVALID_ARGUMENT", cause);
    }
  }
}

function reason(error: NodeJS.ErrnoException): string {
  if (error.code === "ERR_ENCODING_INVALID_ENCODED_DATA") return "it is not UTF-8 text; save it as UTF-8";
  return getSystemErrorMap().get(error.errno ?? 0)?.[1] ?? error.message;
}
