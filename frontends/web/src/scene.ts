// A position to click on. The solver says which clicks mean which move.

import { make, shape } from "./dom";
import type { Gesture, Offer, Part, Scene } from "./protocol";
import { word } from "./words";

const PIXELS_PER_STEP = { heap: 30, board: 40, graph: 40, other: 0 };
const MOST_BUTTONS = 60;

interface Match {
  offer: Offer;
  gesture: Gesture | undefined;
}

export class SceneView {
  readonly element = make("div", { className: "scene" });
  readonly #buttons = make("div", { className: "offers" });
  /** By part, and then by spot. */
  readonly #spots: SVGElement[][] = [];
  #part = 0;
  #chosen: number[] = [];

  constructor(
    private readonly scene: Scene,
    private readonly play: (order: string) => void,
  ) {
    const parts = scene.parts.map((part, index) => this.#draw(part, index));
    this.element.append(make("div", { className: "parts" }, ...parts), this.#buttons);
    this.#update();
  }

  #draw(part: Part, index: number): HTMLElement {
    const spots = part.spots.map(({ x, y, name, is_present }, spot) => {
      const group = shape("g", {
        class: is_present ? "spot" : "gap",
        transform: `translate(${x} ${y})`,
      });
      const square = { x: -0.47, y: -0.47, width: 0.94, height: 0.94, rx: 0.12 };
      group.append(part.kind === "board" ? shape("rect", square) : shape("circle", { r: 0.42 }));
      if (part.kind === "graph") group.appendChild(shape("text", { dy: "0.35em" })).append(name);
      if (is_present) this.#listen(group, name, index, spot);
      return group;
    });
    this.#spots.push(spots);
    const caption = make("figcaption", {}, part.name);
    if (spots.length === 0)
      return make("figure", { className: "other", hidden: part.kind === "heap" }, caption);

    const [width, height] = (["x", "y"] as const).map(
      (axis) => 1 + Math.max(...part.spots.map((spot) => spot[axis])),
    ) as [number, number];
    const viewBox = `-0.5 -0.5 ${width} ${height}`;
    const picture = shape("svg", { viewBox, width: width * PIXELS_PER_STEP[part.kind] });
    picture.append(...part.links.map((ends) => link(part, ends)), ...spots);
    return make("figure", { className: part.kind }, picture, caption);
  }

  #listen(group: SVGElement, name: string, part: number, spot: number): void {
    Object.assign(group, { role: "button", ariaLabel: name });
    group.onclick = () => {
      this.#choose(part, spot);
    };
    group.onkeydown = (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      this.#choose(part, spot);
    };
    group.onpointerenter = group.onfocus = () => {
      const [only, other] = this.#matches(part, this.#with(part, spot));
      this.#preview(other ? undefined : only);
    };
    group.onpointerleave = group.onblur = () => {
      this.#preview(undefined);
    };
  }

  /** The moves that these spots could be a part of. */
  #matches(part: number, chosen: number[]): Match[] {
    return this.scene.offers.flatMap((offer) => {
      const fits = (one: Gesture): boolean => chosen.every((spot) => one.chosen.includes(spot));
      const gesture = offer.gestures.find(fits);
      return chosen.length === 0 || (gesture && offer.part === part) ? [{ offer, gesture }] : [];
    });
  }

  /** What is chosen after a click. A spot that does not go with the others starts afresh. */
  #with(part: number, spot: number): number[] {
    const old = part === this.#part ? this.#chosen : [];
    if (old.includes(spot)) return old.filter((other) => other !== spot);
    return this.#matches(part, [...old, spot]).length > 0 ? [...old, spot] : [spot];
  }

  #choose(part: number, spot: number): void {
    const chosen = this.#with(part, spot);
    const [only, other] = this.#matches(part, chosen);
    if (!only) return;
    [this.#part, this.#chosen] = [part, chosen];
    if (chosen.includes(spot) && !other) this.play(only.offer.order);
    else this.#update();
  }

  #preview(match: Match | undefined): void {
    for (const spot of this.element.querySelectorAll(".doomed")) spot.classList.remove("doomed");
    const spots = this.#spots[match?.offer.part ?? -1];
    for (const spot of match?.gesture?.removed ?? []) spots?.[spot]?.classList.add("doomed");
  }

  #update(): void {
    const usable = this.#spots.map(() => new Set<number>());
    for (const { part, gestures } of this.scene.offers) {
      for (const spot of gestures.flatMap(({ chosen }) => chosen)) usable[part]?.add(spot);
    }
    this.#spots.forEach((spots, part) => {
      spots.forEach((element, spot) => {
        const isUsable = usable[part]?.has(spot) ?? false;
        element.ariaPressed = String(part === this.#part && this.#chosen.includes(spot));
        element.ariaDisabled = String(!isUsable);
        if (isUsable) element.tabIndex = 0;
      });
    });

    // Where clicking says it all, the moves are listed only to settle a choice.
    const matches = this.#matches(this.#part, this.#chosen).filter(
      ({ gesture }) => this.#chosen.length > 0 || !gesture,
    );
    const buttons = matches.slice(0, MOST_BUTTONS).map((match) => {
      const button = make("button", {}, match.offer.text);
      button.classList.toggle("primary", match.gesture?.chosen.length === this.#chosen.length);
      button.onclick = () => {
        this.play(match.offer.order);
      };
      button.onpointerenter = button.onfocus = () => {
        this.#preview(match);
      };
      return button;
    });
    const hasMore = this.scene.is_cut_short || matches.length > MOST_BUTTONS;
    this.#buttons.replaceChildren(
      ...buttons,
      ...(hasMore ? [make("p", {}, word("moreMoves"))] : []),
    );
  }
}

function link({ spots, is_directed }: Part, ends: [number, number]): SVGElement {
  const [from, to] = ends.map((end) => spots[end]);
  if (!from || !to) throw new Error("a link has no end");
  const length = Math.hypot(to.x - from.x, to.y - from.y);
  const degrees = (Math.atan2(to.y - from.y, to.x - from.x) * 180) / Math.PI;
  const head = is_directed ? `M${length - 0.7} -0.15l0.25 0.15l-0.25 0.15` : "";
  const transform = `translate(${from.x} ${from.y}) rotate(${degrees})`;
  return shape("path", { class: "link", d: `M0 0H${length}${head}`, transform });
}
