import { credentials, status } from "@grpc/grpc-js";
import { expect, onTestFinished, test } from "vitest";
import { makeCertificates } from "../support/certificates.js";
import { startDaemon } from "../support/daemon.js";
import { connect, serve, settled, TOKEN, tlsFiles } from "./stock-client.js";

const [first, second] = [makeCertificates(), makeCertificates()];
const refused = { code: status.UNAVAILABLE };

function clientOf(daemon, ca, identity?) {
  const pems = [ca, identity?.key, identity?.cert].map((pem) => pem && Buffer.from(pem));
  const options = { "grpc.ssl_target_name_override": "localhost" };
  const client = connect(daemon.grpc, credentials.createSsl(...pems), options);
  onTestFinished(client.close);
  return client;
}

test("TLS serves those who trust its authority, and no plaintext", async () => {
  const { daemon, client: plaintext } = await serve(tlsFiles(first, false).args);
  expect(await clientOf(daemon, first.ca).sanitize(TOKEN)).toBe("ghp_***");
  await expect(clientOf(daemon, second.ca).sanitize(TOKEN)).rejects.toMatchObject(refused);
  await expect(plaintext.sanitize(TOKEN)).rejects.toMatchObject(refused);
  expect(await daemon.metric("scrubd_tls_certificate_expiry_timestamp_seconds")).toBeGreaterThan(Date.now() / 1000);
});

test("mutual TLS wants a certificate from the client authority", async () => {
  const { daemon } = await serve(tlsFiles(first, true).args);
  expect(await clientOf(daemon, first.ca, first.client).sanitize(TOKEN)).toBe("ghp_***");
  await expect(clientOf(daemon, first.ca).sanitize(TOKEN)).rejects.toMatchObject(refused);
  await expect(clientOf(daemon, first.ca, second.client).sanitize(TOKEN)).rejects.toMatchObject(refused);
});

test("rotation keeps open streams, and half a rotation keeps the last good pair", async () => {
  const { args, write } = tlsFiles(first, true);
  const { daemon } = await serve(args);
  const stream = clientOf(daemon, first.ca, first.client).open();
  await stream.write({ text: "ghp_ab" });

  write({ ...first, server: { cert: second.server.cert, key: first.server.key } });
  await settled(daemon, 'scrubd_tls_reloads_total{result="failure"}', 1);
  expect(await clientOf(daemon, first.ca, first.client).sanitize(TOKEN)).toBe("ghp_***");

  const reloads = await daemon.metric('scrubd_tls_reloads_total{result="success"}');
  write(second);
  await settled(daemon, 'scrubd_tls_reloads_total{result="success"}', reloads + 1);
  expect(await clientOf(daemon, second.ca, second.client).sanitize(TOKEN)).toBe("ghp_***");
  await expect(clientOf(daemon, second.ca, first.client).sanitize(TOKEN)).rejects.toMatchObject(refused);
  await stream.write({ text: "cdefgh" });
  expect(await stream.end()).toBe("ghp_***");
});

test.each([
  [{ ...first, server: { ...first.server, key: second.server.key } }, "tls.key is not the key of"],
  [{ ...first, server: { ...first.server, key: "" } }, "tls.key holds no unencrypted PEM private key"],
  [{ ...first, ca: "" }, "ca.crt holds no PEM certificate"],
])("bad TLS files stop start-up (%#)", async (certificates, cause) => {
  await expect(startDaemon(tlsFiles(certificates, true).args)).rejects.toThrow(cause);
});
