import { extname, resolve } from "node:path";
import { BUILT_IN_PACKS, builtInPackFile } from "../built-in.js";
import { type GitleaksPack, importGitleaks } from "./gitleaks/import.js";
import { type Pack, readPack } from "./pack.js";
import { type Place, quote } from "./place.js";
import { besideFile, type Sources } from "./sources.js";
import { suggest } from "./suggest.js";

export type UsedPack =
  | { readonly kind: "yaml"; readonly name: string; readonly pack: Pack }
  | { readonly kind: "gitleaks"; readonly pack: GitleaksPack };

export function isGitleaksFile(path: string): boolean {
  return extname(path).toLowerCase() === ".toml";
}

/** A name with no dot or slash is kept for built-in packs, so that adding one never shadows a file. */
function fileOf(name: string, place: Place): string {
  if (BUILT_IN_PACKS.includes(name)) return builtInPackFile(name);
  if (/[./\\]/.test(name)) return besideFile(place, name);
  const hint =
    suggest(name, BUILT_IN_PACKS) || `; there are ${BUILT_IN_PACKS.join(", ")}, and a file is written ./name`;
  throw place.error(`no built-in pack is named ${quote(name)}${hint}`);
}

/** Reads the packs of a profile's `use`, in order. */
export function readUsedPacks(sources: Sources, names: readonly string[], usePlace: Place): UsedPack[] {
  const seen = new Set<string>();
  const packs = names.map((name, index): UsedPack => {
    const place = usePlace.at(index);
    const file = fileOf(name, place);
    if (seen.has(resolve(file))) throw place.error(`pack ${quote(name)} is listed twice`);
    seen.add(resolve(file));
    return isGitleaksFile(file)
      ? { kind: "gitleaks", pack: importGitleaks(sources, file, name, place) }
      : { kind: "yaml", name, pack: readPack(sources, file, place) };
  });
  const lacksSecrets =
    !names.includes("secrets") && packs.some((used) => used.kind === "gitleaks" && used.pack.needsSecrets);
  return lacksSecrets ? [...packs, ...readUsedPacks(sources, ["secrets"], usePlace)] : packs;
}
