import type { ErrorCode } from "../errors.js";

/** Why a call failed, as its caller is told. */
export interface Refusal {
  readonly code: ErrorCode | "UNIMPLEMENTED";
  readonly message: string;
}

/** gRPC's numbers for scrubd's error codes, here so that workers need not load grpc-js. */
export const STATUS_CODES: Readonly<Record<ErrorCode, number>> = {
  CANCELLED: 1,
  INVALID_ARGUMENT: 3,
  DEADLINE_EXCEEDED: 4,
  RESOURCE_EXHAUSTED: 8,
  INTERNAL: 13,
  UNAVAILABLE: 14,
};
