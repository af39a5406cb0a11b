// Shows an answer: styled text, a picture, or code to copy.

import { make } from "./dom";
import type { Answer, StyledText } from "./protocol";
import { word } from "./words";

/** A browser is slow to lay out more. Copying still takes all of it. */
const MOST_SHOWN = 200_000;

export function fault(failure: string): HTMLElement {
  return make("pre", { className: "failure" }, failure);
}

export function render({ text, picture, code, conjectures, failure }: Answer): HTMLElement[] {
  const parts = failure === null ? [] : [fault(failure)];
  if (text) parts.push(styled(text));
  if (picture !== null) parts.push(image(picture));
  if (code !== null) {
    const button = make("button", {}, word("copy"));
    button.onclick = () => void copy(code, button);
    const shown = code.length > MOST_SHOWN ? `${code.slice(0, MOST_SHOWN)}\n…` : code;
    parts.push(make("div", { className: "code" }, button, make("pre", { tabIndex: 0 }, shown)));
  }
  for (const conjecture of conjectures) {
    parts.push(make("p", { className: "conjecture" }, `${word("conjectured")} ${conjecture}`));
  }
  return parts;
}

function styled(text: StyledText): HTMLElement {
  const block = make("pre");
  for (const [style, piece] of text) {
    block.append(style === "plain" ? piece : make("span", { className: style }, piece));
  }
  // What follows an empty line may be a drawing, whose columns must line up.
  block.classList.toggle("prose", !block.textContent.includes("\n\n"));
  return block;
}

/** As an image, an SVG can run nothing and fetch nothing, whatever a stranger's rules put in it. */
function image(svg: string): HTMLElement {
  const src = URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" }));
  return make("figure", { tabIndex: 0 }, make("img", { src, alt: word("picture") }));
}

export function replace(slot: HTMLElement, parts: HTMLElement[]): void {
  for (const { src } of slot.querySelectorAll("img")) URL.revokeObjectURL(src);
  slot.replaceChildren(...parts);
  slot.ariaBusy = "false";
}

export async function copy(text: string, button: HTMLElement): Promise<void> {
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    prompt(word("copyByHand"), text);
    return;
  }
  if (button.textContent === word("copied")) return;
  const label = button.textContent;
  button.textContent = word("copied");
  setTimeout(() => (button.textContent = label), 1500);
}
