import { Transform } from "node:stream";
import { latin1 } from "../../bytes.js";
import type { Format } from "../../formats/sanitize.js";
import { stringifyObject } from "../object-json.js";
import { checkedKey, checkedOptions, checkInput, checkNames, invalid, randomKey } from "../options.js";
import { mapPieces } from "../pieces.js";
import { decodeString, encodeString, type Like, PieceEncoder, pieceOf } from "../strings.js";
import { Restorer } from "./restore.js";
import { CsvRestorer } from "./restore-csv.js";
import { Store } from "./store.js";

export interface VaultOptions {
  /** At least 16 bytes. Vaults with one key give a value the same digits. Default: a random one, or the daemon's. */
  readonly key?: string | Uint8Array;
  /** For the values, each of which counts 256 bytes more than its length. Default 64 MiB. */
  readonly maxBytes?: number;
}

export interface RestoreOptions {
  /** What the placeholders stand in, so that each value is escaped as it must be there. Default `"text"`. */
  readonly format?: Format;
}

export interface VaultOption {
  /** Puts placeholders in the place of what is hidden, and keeps the values in this vault. */
  readonly vault?: Vault;
}

const DEFAULT_MAX_BYTES = 64 * 1024 * 1024;
const NO_OPTIONS = {};

/** Apart from the vaults, so that no logger, inspector or serializer that is given one can reach a value. */
const stores = new WeakMap<Vault, Store>();

export function storeOf({ vault }: VaultOption): Store | undefined {
  if (vault === undefined || stores.has(vault)) return vault && stores.get(vault);
  throw invalid("vault must come from createVault()");
}

/** Keeps what the calls that were given it have hidden, in memory, and puts that back. */
export class Vault {
  constructor(options: VaultOptions) {
    checkNames(options, ["key", "maxBytes"]);
    const { key, maxBytes = DEFAULT_MAX_BYTES } = options;
    if (!Number.isSafeInteger(maxBytes) || maxBytes < 1) throw invalid("maxBytes must be a positive integer");
    stores.set(this, new Store(key === undefined ? randomKey() : checkedKey(key, "key"), key !== undefined, maxBytes));
  }

  /** How many placeholders it can restore. */
  get size(): number {
    return this.#store.size;
  }

  /** Forgets every value. */
  clear(): void {
    this.#store.clear();
  }

  /** Puts back the values of its placeholders, and leaves any other as it is. Pieces may be cut anywhere. */
  restore<Input extends string | Uint8Array>(input: Input, options?: RestoreOptions): Like<Input>;
  restore<Input extends string | Uint8Array>(
    pieces: AsyncIterable<Input>,
    options?: RestoreOptions,
  ): AsyncGenerator<Like<Input>, void>;
  /** A restored copy of the value as `JSON.stringify` sees it. */
  restore(value: readonly unknown[]): unknown[];
  restore(value: object): Record<string, unknown>;
  restore(value: unknown): unknown;
  restore(input: unknown, options: RestoreOptions = NO_OPTIONS): unknown {
    const format = formatOf(options);
    if (typeof input === "string")
      return format === "csv"
        ? decodeString(this.#restorer(format)(encodeString(input), true))
        : new Restorer(this.#store, format).restore(input, true);
    if (typeof input !== "object" || input === null) return input;
    if (Symbol.asyncIterator in input) return mapPieces(input as AsyncIterable<string>, this.#restorer(format));
    if (!ArrayBuffer.isView(input)) return JSON.parse(this.restore(stringifyObject(input), { format: "json" }));
    checkInput(input, "the input");
    return this.#restorer(format)(input as Uint8Array, true);
  }

  /** As `restore`, as a `Transform`: strings or bytes in, bytes out. */
  createStream(options: RestoreOptions = NO_OPTIONS): Transform {
    const restore = this.#restorer(formatOf(options));
    const encoder = new PieceEncoder();
    return new Transform({
      decodeStrings: false,
      transform(chunk, encoding, done) {
        try {
          this.push(restore(encoder.encode(pieceOf(chunk, encoding)), false));
        } catch (error) {
          return done(error as Error);
        }
        done();
      },
      flush: (done) => done(null, restore(encoder.end(), true)),
    });
  }

  get #store(): Store {
    return stores.get(this) as Store;
  }

  #restorer(format: Format): (piece: Uint8Array, last: boolean) => Uint8Array {
    const restorer = format === "csv" ? new CsvRestorer(this.#store) : new Restorer(this.#store, format, true);
    return (piece, last) => Buffer.from(restorer.restore(latin1(piece, 0, piece.length), last), "latin1");
  }
}

function formatOf(options: RestoreOptions): Format {
  checkNames(options, ["format"]);
  return checkedOptions(options).format;
}

/** A vault for the `vault` option of the library and the client. Make one for each user or conversation. */
export function createVault(options: VaultOptions = NO_OPTIONS): Vault {
  return new Vault(options);
}
