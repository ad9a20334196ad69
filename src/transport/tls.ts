import { createPrivateKey, type KeyObject, X509Certificate } from "node:crypto";
import { readFile } from "node:fs/promises";
import { createSecureContext, type SecureContextOptions, type TlsOptions, type Server as TlsServer } from "node:tls";
import type { Log } from "../service/log.js";
import { type Loaded, Reloading } from "../service/reloading.js";

/** Keepalive starts only after the handshake. */
const HANDSHAKE_MS = 10_000;

/** Paths of PEM files. */
export interface TlsSettings {
  readonly tlsCert?: string;
  readonly tlsKey?: string;
  /** If given, every client must show a certificate that it signed. */
  readonly tlsClientCa?: string;
}

interface TlsMaterial {
  readonly options: SecureContextOptions;
  readonly expirySeconds: number;
}

export type Tls = Reloading<TlsMaterial>;

export async function readCertificates(path: string): Promise<{ pem: Buffer; first: X509Certificate }> {
  const pem = await readFile(path);
  try {
    return { pem, first: new X509Certificate(pem) };
  } catch {
    throw new Error(`${path} holds no PEM certificate`);
  }
}

function readKey(path: string, pem: Buffer): KeyObject {
  try {
    return createPrivateKey(pem);
  } catch {
    throw new Error(`${path} holds no unencrypted PEM private key`);
  }
}

async function loadTls(cert: string, key: string, clientCa: string | undefined): Promise<Loaded<TlsMaterial>> {
  const files = clientCa === undefined ? [cert, key] : [cert, key, clientCa];
  try {
    const { pem, first } = await readCertificates(cert);
    const ca = clientCa === undefined ? undefined : (await readCertificates(clientCa)).pem;
    const options = { cert: pem, key: await readFile(key), ca };
    // OpenSSL takes a key of another type than the certificate's, and then fails every handshake.
    if (!first.checkPrivateKey(readKey(key, options.key))) throw new Error(`${key} is not the key of ${cert}`);
    createSecureContext(options);
    return { value: { options, expirySeconds: Date.parse(first.validTo) / 1000 }, files };
  } catch (error) {
    return { error: `cannot use the TLS files: ${(error as Error).message}`, files };
  }
}

export async function watchTls({ tlsCert, tlsKey, tlsClientCa }: TlsSettings, log: Log): Promise<Tls | undefined> {
  if (tlsCert === undefined || tlsKey === undefined) return undefined;
  return Reloading.start("TLS certificate", () => loadTls(tlsCert, tlsKey, tlsClientCa), log);
}

/** A listener whose new connections get the latest good files. `protocol` is as ALPN names it. */
export function serveTls<Listener extends TlsServer>(
  tls: Tls,
  protocol: string,
  log: Log,
  create: (options: TlsOptions) => Listener,
): Listener {
  const { options } = tls.current;
  const requestCert = options.ca !== undefined;
  const listener = create({
    ...options,
    requestCert,
    rejectUnauthorized: true,
    ALPNProtocols: [protocol],
    handshakeTimeout: HANDSHAKE_MS,
  });
  listener.on("tlsClientError", ({ code }: NodeJS.ErrnoException, socket) => {
    log.debug({ code }, "a TLS handshake failed");
    socket.destroy();
  });
  tls.onChange((material) => listener.setSecureContext(material.options));
  return listener;
}
