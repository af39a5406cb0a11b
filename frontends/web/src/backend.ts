// A worker that can be stopped at any moment, and is replaced when it is or when it crashes.

import address from "../generated/bridge_bg.wasm?url";
import type { FromWorker, Progress, Requests } from "./protocol";

/** Why a request has no reply, if nothing went wrong. */
export class Stopped extends Error {}

const compiled = fetch(address).then(async (file) => WebAssembly.compile(await file.arrayBuffer()));

interface Waiting {
  resolve: (reply: string) => void;
  reject: (cause: Error) => void;
}

export class Backend {
  onProgress: (progress: Progress) => void = () => undefined;
  #worker: Promise<Worker> | undefined;
  /** The worker replies in order. */
  #waiting: Waiting[] = [];

  async ask<Kind extends keyof Requests>(
    kind: Kind,
    fields: Requests[Kind][0],
  ): Promise<Requests[Kind][1]> {
    const reply = await new Promise<string>((resolve, reject) => {
      this.#waiting.push({ resolve, reject });
      // JSON with half of an emoji in it would be refused.
      const request = JSON.stringify({ kind, ...fields }, (_, value: unknown) =>
        typeof value === "string" ? value.replace(/\p{Surrogate}/gu, "\uFFFD") : value,
      );
      (this.#worker ??= this.#start()).then((worker) => {
        worker.postMessage(request);
      }, reject);
    });
    return JSON.parse(reply) as Requests[Kind][1];
  }

  /** An idle worker is kept, with all that it has computed. */
  stop(): void {
    if (this.#waiting.length > 0) this.#abandon(new Stopped());
  }

  async #start(): Promise<Worker> {
    const waiting = this.#waiting;
    const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
    const heed = (message: FromWorker): void => {
      if (waiting !== this.#waiting) return;
      if ("reply" in message) waiting.shift()?.resolve(message.reply);
      else if ("progress" in message) this.onProgress(message.progress);
      else this.#abandon(new Error(message.crash));
    };
    worker.onmessage = ({ data }: MessageEvent<FromWorker>) => {
      heed(data);
    };
    worker.onerror = ({ message }) => {
      heed({ crash: message });
    };
    worker.postMessage(await compiled);
    return worker;
  }

  #abandon(cause: Error): void {
    void this.#worker?.then((worker) => {
      worker.terminate();
    });
    for (const { reject } of this.#waiting) reject(cause);
    [this.#worker, this.#waiting] = [undefined, []];
  }
}
