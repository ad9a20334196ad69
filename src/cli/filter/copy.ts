// The tree that --out writes. Each file is written in a staging folder and then renamed, so none is ever half there.
import {
  closeSync,
  existsSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  openSync,
  readdirSync,
  realpathSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { threadId } from "node:worker_threads";
import { ScrubdError } from "../../errors.js";
import { isScrubdError, systemError } from "../outcome.js";
import { isWithin, type Listing, nameOf, type Root, STDIN } from "./inputs.js";

const PERMISSIONS = 0o777;
const OWNER_PERMISSIONS = 0o700;

/** Plain data. */
export interface Copy {
  readonly folder: string;
  readonly staging: string;
}

function refuse(cause: string): never {
  throw new ScrubdError("INVALID_ARGUMENT", `--out ${cause}`);
}

/** A failure to write ends the run, where a failure to read only leaves a file out. */
function writing<T>(path: string, write: () => T): T {
  try {
    return write();
  } catch (error) {
    throw isScrubdError(error) ? error : systemError(`${nameOf(path)}: cannot write`, error, "UNAVAILABLE");
  }
}

/** For a path whose last parts may not exist yet. */
function realPathOf(path: string): string {
  return existsSync(path) ? realpathSync.native(path) : join(realPathOf(dirname(path)), basename(path));
}

function checkApart(out: string, roots: readonly Root[]): void {
  const hasFiles = existsSync(out) && readdirSync(out).length > 0;
  const copies = new Set<string>();
  for (const { path, copy } of roots) {
    if (path === STDIN) refuse("needs files or folders, not standard input");
    if (copies.has(copy)) refuse(`would get two inputs named ${nameOf(copy)}`);
    copies.add(copy);
  }
  for (const { path, stats } of roots) {
    // An input that is a link counts both where it is and where it leads.
    const places = [realPathOf(resolve(path)), join(realPathOf(dirname(resolve(path))), basename(path))];
    const overlaps = stats.isDirectory()
      ? isWithin(out, places[0]) || (hasFiles && isWithin(places[0], out))
      : places.some((place) => copies.has(relative(out, place).split(sep)[0]));
    if (overlaps) refuse(`could write over the input ${nameOf(path)}; choose a new folder`);
  }
}

/** Makes the folders and links. `listing` must be older than this call, since the copy may lie inside the input. */
export function startCopy(out: string, roots: readonly Root[], { folders, links }: Listing): Copy {
  return writing(out, () => {
    const folder = realPathOf(resolve(out));
    checkApart(folder, roots);
    mkdirSync(dirname(folder), { recursive: true });
    for (const { copy, mode } of folders[0]?.copy === "" ? folders : [{ copy: "", mode: PERMISSIONS }, ...folders]) {
      const path = join(folder, copy);
      const present = lstatSync(path, { throwIfNoEntry: false });
      if (!present) mkdirSync(path, (mode & PERMISSIONS) | OWNER_PERMISSIONS);
      else if (!present.isDirectory()) refuse(`has a file or link in the place of the folder ${nameOf(path)}`);
    }
    for (const { copy, target } of links) {
      rmSync(join(folder, copy), { force: true });
      symlinkSync(target, join(folder, copy));
    }
    return { folder, staging: mkdtempSync(join(folder, ".scrubd-")) };
  });
}

export function endCopy({ staging }: Copy): void {
  rmSync(staging, { recursive: true, force: true, maxRetries: 3 });
}

/** Each thread has a folder of its own, since a file system makes one file at a time in a folder. */
let ownFile: string | undefined;

export async function writeCopy(
  { folder, staging }: Copy,
  copy: string,
  mode: number,
  chunks: AsyncIterable<Uint8Array>,
): Promise<void> {
  const path = folder + sep + copy;
  const staged = writing(path, () => {
    if (!ownFile) mkdirSync(join(staging, String(threadId)));
    ownFile ??= join(staging, String(threadId), "file");
    return ownFile;
  });
  const descriptor = writing(path, () => openSync(staged, "wx", mode & PERMISSIONS));
  try {
    for await (const chunk of chunks) if (chunk.length > 0) writing(path, () => writeFileSync(descriptor, chunk));
  } catch (error) {
    rmSync(staged, { force: true });
    throw error;
  } finally {
    writing(path, () => closeSync(descriptor));
  }
  writing(path, () => renameSync(staged, path));
}
