import { type Logger, pino, stdTimeFunctions } from "pino";

/** What may wait for a reader of stderr that has stopped. */
const MAX_UNREAD_BYTES = 1024 * 1024;

export type Log = Logger & { lostLines: number };

/** A line that cannot be written is counted and dropped. pino's own destination would throw, or retry for ever. */
export function createLog(level: string): Log {
  const { stderr } = process;
  const countIfLost = (error?: Error | null): void => {
    if (error) log.lostLines++;
  };
  const write = (line: string): void => {
    if (stderr.writableLength < MAX_UNREAD_BYTES) stderr.write(line, countIfLost);
    else log.lostLines++;
  };
  stderr.on("error", () => {});
  const formatters = { level: (label: string) => ({ level: label }) };
  const logger = pino({ level, formatters, timestamp: stdTimeFunctions.isoTime }, { write });
  const log: Log = Object.assign(logger, { lostLines: 0 });
  return log;
}
