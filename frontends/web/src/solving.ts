// Fills the slots of the page, one question after another, with progress and a way to stop.

import { fault, render, replace } from "./answer";
import { Backend, Stopped } from "./backend";
import { byId, make } from "./dom";
import type { Answer, Progress, Question, Setup } from "./protocol";
import { word } from "./words";

/** Work that ends sooner shows no progress. */
const QUIET_MILLISECONDS = 400;

export interface Job {
  slot: HTMLElement;
  question: Question;
  show?: (answer: Answer) => HTMLElement[];
}

export class Solving {
  readonly backend = new Backend();
  readonly #busy = byId("busy", HTMLElement);
  /** The request that each slot shows the answer to. */
  readonly #shown = new Map<HTMLElement, string>();
  #round = 0;
  #timer = 0;

  constructor() {
    this.backend.onProgress = (progress) => {
      this.#showProgress(progress);
    };
    this.#busy.querySelector("button")?.addEventListener("click", () => {
      this.backend.stop();
    });
  }

  /** Drops what is under way. */
  cancel(): void {
    this.#round++;
    this.backend.stop();
    this.#rest();
  }

  /** Whether all the jobs were done. */
  async run(setup: Setup, jobs: Job[], columns: number): Promise<boolean> {
    this.cancel();
    const round = this.#round;
    const keyOf = (job: Job): string =>
      JSON.stringify([setup, job.question, columns, document.documentElement.lang]);
    const due = jobs.filter((job) => this.#shown.get(job.slot) !== keyOf(job));
    for (const { slot } of due) {
      this.#shown.delete(slot);
      slot.ariaBusy = "true";
    }
    this.#timer = window.setTimeout(() => (this.#busy.hidden = false), QUIET_MILLISECONDS);
    for (const [index, job] of due.entries()) {
      this.#showProgress(undefined);
      try {
        const request = { setup, question: job.question, width: columns };
        const answer = await this.backend.ask("ask", request);
        if (round !== this.#round) return false;
        // One fault in the rules is not told again in every slot.
        const isTold = jobs.some(
          ({ slot }) =>
            slot !== job.slot && slot.ariaBusy === "false" && slot.textContent === answer.failure,
        );
        replace(job.slot, isTold ? [] : (job.show ?? render)(answer));
        if (!isTold) this.#shown.set(job.slot, keyOf(job));
      } catch (cause) {
        if (round !== this.#round) return false;
        const why =
          cause instanceof Stopped ? word("stopped") : `${word("crashed")} ${String(cause)}`;
        const again = make("button", {}, word("again"));
        again.onclick = () => void this.run(setup, jobs, columns);
        for (const { slot } of due.slice(index)) replace(slot, []);
        job.slot.append(make("p", { className: "halted" }, why, again));
        this.#rest();
        return false;
      }
    }
    this.#rest();
    return true;
  }

  /** Shows a fault in the rules in place of the verdict. The other answers stay, faded. */
  refuse(verdict: HTMLElement, failure: string): void {
    this.cancel();
    for (const slot of document.querySelectorAll(".slot")) slot.ariaBusy = "true";
    this.#shown.clear();
    replace(verdict, [fault(failure)]);
  }

  #rest(): void {
    clearTimeout(this.#timer);
    this.#busy.hidden = true;
  }

  #showProgress(progress: Progress | undefined): void {
    const bar = this.#busy.querySelector("progress");
    if (progress?.total) bar?.setAttribute("value", String(progress.done / progress.total));
    else bar?.removeAttribute("value");
    const count = progress ? ` · ${progress.done.toLocaleString()} ${progress.unit}` : "";
    this.#busy.querySelector("span")?.replaceChildren(word("working") + count);
  }
}
