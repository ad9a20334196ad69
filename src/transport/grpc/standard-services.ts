// gRPC's own services, health and reflection, from their libraries.
import type { ServiceDefinition } from "@grpc/grpc-js";
import { ReflectionService } from "@grpc/reflection";
import { protoPath as HEALTH_PROTO_PATH, HealthImplementation } from "grpc-health-check";
import protobuf from "protobufjs";
import descriptor, { type IDescriptorProto } from "protobufjs/ext/descriptor.js";
import type { Exchange } from "./exchange.js";
import { PROTO_PATH, SERVICE_NAME } from "./schema.js";
import { StandardCall, type StandardMethod } from "./standard-call.js";

/** By package: the names that others import them by. protobufjs would name each file after its package. */
const FILE_NAMES: Readonly<Record<string, string>> = {
  "scrubd.v1": "scrubd/v1/scrubd.proto",
  "grpc.health.v1": "grpc/health/v1/health.proto",
};

/** protobufjs leaves "Entry" off the name of a map's entry type, and clients such as grpcurl then reject the file. */
function nameMapEntries({ nestedType = [], field: fields = [] }: IDescriptorProto): void {
  for (const entry of nestedType.filter(({ options }) => options?.mapEntry)) {
    const name = `${entry.name}Entry`;
    for (const field of fields) if (field.typeName === entry.name) field.typeName = name;
    entry.name = name;
  }
}

/** Describes scrubd's service and the health service. proto-loader's descriptors would lack the JSON names. */
function createReflection(): ReflectionService {
  const root = new protobuf.Root().loadSync([PROTO_PATH, HEALTH_PROTO_PATH], { keepCase: true });
  const fileDescriptorProtos = root.toDescriptor("proto3").file.map((file) => {
    file.name = FILE_NAMES[file.package as string];
    file.messageType?.forEach(nameMapEntries);
    return Buffer.from(descriptor.FileDescriptorProto.encode(file).finish());
  });
  return new ReflectionService({ files: { fileDescriptorProtos } as never });
}

export class StandardServices {
  /** By path. */
  readonly #methods = new Map<string, StandardMethod>();
  readonly #health = new HealthImplementation();
  /** Counted apart, so that watchers never crowd out a probe. */
  readonly #open = { streams: 0, calls: 0 };
  readonly #maxOpen: number;

  constructor(maxOpen: number) {
    this.#maxOpen = maxOpen;
    for (const library of [this.#health, createReflection()]) library.addToServer(this as never);
  }

  /** All that the libraries ask of a grpc-js server. */
  addService(service: ServiceDefinition, handlers: Record<string, StandardMethod["handle"]>): void {
    for (const [name, definition] of Object.entries(service)) {
      this.#methods.set(definition.path, { definition, handle: handlers[name] ?? handlers[name.toLowerCase()] });
    }
  }

  setServing(serving: boolean): void {
    for (const service of ["", SERVICE_NAME]) this.#health.setStatus(service, serving ? "SERVING" : "NOT_SERVING");
  }

  has(path: string): boolean {
    return this.#methods.has(path);
  }

  start(path: string, exchange: Exchange): void {
    const method = this.#methods.get(path) as StandardMethod;
    const kind = method.definition.responseStream ? "streams" : "calls";
    const call = new StandardCall(method, exchange).on("cancelled", () => this.#open[kind]--);
    if (++this.#open[kind] <= this.#maxOpen) return;
    call.end({ code: "UNAVAILABLE", message: `too many ${kind} of health and reflection are open; retry later` });
  }
}
