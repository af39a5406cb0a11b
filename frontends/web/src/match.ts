// A game against the solver. The page keeps only the orders, so a new worker can take it up.

import { render } from "./answer";
import { byId } from "./dom";
import type { Answer } from "./protocol";
import { SceneView } from "./scene";
import type { Job } from "./solving";

export class MatchPanel {
  readonly #slot = byId("match", HTMLElement);
  readonly #second = byId("second", HTMLInputElement);
  #orders: string[] = [];
  /** What the orders were given for. */
  #game = "";
  /** The scene last drawn, and the turn that it shows. */
  #drawn: { turn: string; view: SceneView } | undefined;

  constructor(private readonly onChange: () => void) {
    const restart = (): void => {
      this.#orders = [];
      onChange();
    };
    byId("restart", HTMLElement).onclick = this.#second.onchange = restart;
    for (const order of ["undo", "hint"]) {
      byId(order, HTMLElement).onclick = () => {
        this.#give(order);
      };
    }
    byId("typing", HTMLFormElement).onsubmit = (event) => {
      event.preventDefault();
      const field = byId("move", HTMLInputElement);
      this.#give(field.value);
      field.value = "";
    };
  }

  /** Another `game` starts afresh. */
  job(game: string, position: string): Job {
    if (game !== this.#game) [this.#game, this.#orders] = [game, []];
    const [second, orders] = [this.#second.checked, this.#orders];
    const turn = JSON.stringify([game, second, orders, document.documentElement.lang]);
    const show = (answer: Answer): HTMLElement[] => this.#show(answer, turn);
    return { slot: this.#slot, question: { kind: "match", position, second, orders }, show };
  }

  #give(order: string): void {
    // A click on the old position would mean another move in the new one.
    if (this.#slot.ariaBusy === "true") return;
    this.#slot.ariaBusy = "true";
    this.#orders = [...this.#orders, order];
    this.#drawn = undefined;
    if (this.#slot.contains(document.activeElement)) this.#slot.focus({ preventScroll: true });
    this.onChange();
  }

  #show(answer: Answer, turn: string): HTMLElement[] {
    // An order that could not be answered would fail again after every later one.
    if (answer.failure !== null) this.#orders = this.#orders.slice(0, -1);
    if (!answer.scene) return render(answer);
    // Laying the same turn out again must not drop a half-chosen move.
    if (this.#drawn?.turn !== turn) {
      const view = new SceneView(answer.scene, (order) => {
        this.#give(order);
      });
      this.#drawn = { turn, view };
    }
    return [this.#drawn.view.element, ...render(answer)];
  }
}
