const PAGE_BYTES = 65536;

const modules = new Map<string, WebAssembly.Module>();

export function pagesFor(bytes: number): number {
  return Math.ceil(bytes / PAGE_BYTES);
}

/** An instance of a module given in base64, with memory of its own. */
export function instantiate<Exports>(
  base64: string,
  memoryBytes: number,
): { memory: WebAssembly.Memory; exports: Exports } {
  const module = modules.get(base64) ?? new WebAssembly.Module(Buffer.from(base64, "base64"));
  modules.set(base64, module);
  const memory = new WebAssembly.Memory({ initial: pagesFor(memoryBytes) });
  return { memory, exports: new WebAssembly.Instance(module, { env: { memory } }).exports as Exports };
}
