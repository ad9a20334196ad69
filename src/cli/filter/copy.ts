// The tree that --out writes. It is made in a staging folder and then moved into place, so no file is ever half there.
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
import { ScrubdError } from "../../errors.js";
import { isScrubdError, systemError } from "../outcome.js";
import { type Input, isWithin, type Listing, nameOf, type Root, STDIN } from "./inputs.js";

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
export function startCopy(out: string, roots: readonly Root[], { folders, links, inputs }: Listing): Copy {
  return writing(out, () => {
    const folder = realPathOf(resolve(out));
    checkApart(folder, roots);
    const [root = { mode: PERMISSIONS }] = folders.filter(({ copy }) => copy === "");
    for (const { copy } of [{ copy: "" }, ...folders]) {
      const path = join(folder, copy);
      if (lstatSync(path, { throwIfNoEntry: false })?.isDirectory() === false)
        refuse(`has a file or link in the place of the folder ${nameOf(path)}`);
    }
    for (const { copy } of existsSync(folder) ? [...inputs, ...links] : []) {
      const path = join(folder, copy);
      if (lstatSync(path, { throwIfNoEntry: false })?.isDirectory())
        refuse(`has a folder in the place of the file ${nameOf(path)}`);
    }
    mkdirSync(dirname(folder), { recursive: true });
    makeFolder(folder, root.mode);
    const staging = mkdtempSync(join(folder, ".scrubd-"));
    for (const { copy, mode } of folders) makeFolder(join(staging, copy), mode);
    for (const { copy, target } of links) symlinkSync(target, join(staging, copy));
    return { folder, staging };
  });
}

function makeFolder(path: string, mode: number): void {
  mkdirSync(path, { mode: (mode & PERMISSIONS) | OWNER_PERMISSIONS, recursive: true });
}

/** A folder that is not there yet takes one rename, however much it holds. */
function moveInto(from: string, to: string): void {
  for (const entry of readdirSync(from, { withFileTypes: true })) {
    const [source, target] = [join(from, entry.name), join(to, entry.name)];
    if (entry.isDirectory() && lstatSync(target, { throwIfNoEntry: false })?.isDirectory()) moveInto(source, target);
    else writing(target, () => renameSync(source, target));
  }
}

/** Moves the tree into place, but for the inputs that may not be whole. A second call does nothing. */
export function endCopy({ folder, staging }: Copy, unfinished: readonly Input[]): void {
  if (!existsSync(staging)) return;
  try {
    for (const { copy } of unfinished) rmSync(join(staging, copy), { force: true });
    writing(folder, () => moveInto(staging, folder));
  } finally {
    rmSync(staging, { recursive: true, force: true, maxRetries: 3 });
  }
}

export async function writeCopy(
  { folder, staging }: Copy,
  copy: string,
  mode: number,
  chunks: AsyncIterable<Uint8Array>,
): Promise<void> {
  const [path, staged] = [folder + sep + copy, staging + sep + copy];
  const descriptor = writing(path, () => openSync(staged, "wx", mode & PERMISSIONS));
  try {
    for await (const chunk of chunks) if (chunk.length > 0) writing(path, () => writeFileSync(descriptor, chunk));
  } catch (error) {
    rmSync(staged, { force: true });
    throw error;
  } finally {
    writing(path, () => closeSync(descriptor));
  }
}
