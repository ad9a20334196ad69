// Turns the paths on the command line into the list of files to read. No link inside a folder is followed.
import { type Dirent, fstatSync, readdirSync, realpathSync, type Stats, statSync } from "node:fs";
import { basename, isAbsolute, join, relative, resolve, sep } from "node:path";
import { printable, systemError } from "../outcome.js";

export const STDIN = "-";

/** A path on the command line. */
export interface Root {
  readonly path: string;
  readonly stats: Stats;
  /** Where its copy goes, inside the folder of --out. */
  readonly copy: string;
}

/** Plain data. */
export interface Input {
  readonly path: string;
  readonly copy: string;
  /** A root is a `file` or a `pipe`. An `entry` is a file found in a folder. */
  readonly kind: "file" | "pipe" | "entry";
}

export interface Listing {
  readonly inputs: Input[];
  /** Each comes after the one that holds it. */
  readonly folders: { copy: string; mode: number }[];
  /** Those that stay inside their root. `target` is relative to the link. */
  readonly links: { copy: string; target: string }[];
  /** A message for each. */
  readonly leftOut: string[];
}

/** For messages. */
export function nameOf(path: string): string {
  return path === STDIN ? "standard input" : printable(path);
}

/** Takes real paths. A folder is within itself. */
export function isWithin(folder: string, path: string): boolean {
  const route = relative(folder, path);
  return route.split(sep)[0] !== ".." && !isAbsolute(route);
}

export function findRoots(paths: readonly string[]): Root[] {
  return paths.map((path) => {
    try {
      const stats = path === STDIN ? fstatSync(0) : statSync(path);
      return { path, stats, copy: paths.length === 1 && stats.isDirectory() ? "" : basename(resolve(path)) };
    } catch (error) {
      throw systemError(`${nameOf(path)}: cannot read`, error);
    }
  });
}

export function listInputs(roots: readonly Root[]): Listing {
  const listing: Listing = { inputs: [], folders: [], links: [], leftOut: [] };

  function addEntry(entry: Dirent, path: string, copy: string, root: string): void {
    if (entry.isFile()) listing.inputs.push({ path, copy, kind: "entry" });
    else if (entry.isDirectory()) addFolder(path, copy, root);
    else if (!entry.isSymbolicLink()) listing.leftOut.push(`${nameOf(path)}: is not a regular file`);
    else if (!isWithin(root, realpathSync.native(path)))
      listing.leftOut.push(`${nameOf(path)}: is a link out of the folder`);
    else
      listing.links.push({
        copy,
        target: relative(realpathSync.native(join(path, "..")), realpathSync.native(path)) || ".",
      });
  }

  function addFolder(path: string, copy: string, root: string): void {
    const entries = readdirSync(path, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
    listing.folders.push({ copy, mode: statSync(path).mode });
    const [pathPrefix, copyPrefix] = [path.endsWith(sep) ? path : path + sep, copy && copy + sep];
    for (const entry of entries) {
      const inner = pathPrefix + entry.name;
      reading(inner, () => addEntry(entry, inner, copyPrefix + entry.name, root));
    }
  }

  function reading(path: string, read: () => void): void {
    try {
      read();
    } catch (error) {
      listing.leftOut.push(systemError(`${nameOf(path)}: cannot read`, error).message);
    }
  }

  for (const { path, stats, copy } of roots) {
    if (stats.isDirectory() && path !== STDIN) reading(path, () => addFolder(path, copy, realpathSync.native(path)));
    else listing.inputs.push({ path, copy, kind: stats.isFile() || stats.isDirectory() ? "file" : "pipe" });
  }
  return listing;
}
