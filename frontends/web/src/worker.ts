// Runs the solver off the page's thread. The first message is the compiled module.

import load, { Bridge } from "../generated/bridge.js";
import type { FromWorker } from "./protocol";

const send = (message: FromWorker): void => {
  postMessage(message);
};

Object.assign(globalThis, {
  showProgress(unit: string, done: number, total: number | undefined): void {
    send({ progress: { unit, done, total } });
  },
});

let bridge: Promise<Bridge>;

onmessage = async ({ data }: MessageEvent<WebAssembly.Module | string>) => {
  if (typeof data !== "string") {
    bridge = load({ module_or_path: data }).then(() => new Bridge());
    return;
  }
  try {
    send({ reply: (await bridge).answer(data) });
  } catch (cause) {
    send({ crash: String(cause) });
  }
};
