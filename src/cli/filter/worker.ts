// A further thread of `filter`. See threads.ts.
import { parentPort, workerData } from "node:worker_threads";
import { localBackend } from "../backend/local.js";
import { isScrubdError } from "../outcome.js";
import { type Message, takeInputs, type WorkerData } from "./threads.js";

const post = (message: Message): void => parentPort?.postMessage(message);

async function discard(chunks: AsyncIterable<Uint8Array>): Promise<void> {
  for await (const _chunk of chunks);
}

export async function runWorker(): Promise<void> {
  const { plan, profile, next }: WorkerData = workerData;
  try {
    const station = { plan, backend: localBackend(profile, plan.flags), consume: discard };
    await takeInputs(station, next, (index, news) => post({ index, news }));
  } catch (error) {
    // An error that crosses threads by itself loses its class.
    if (!isScrubdError(error)) throw error;
    post({ failure: { code: error.code, message: error.message } });
  }
}
