// The page's fields, tabs and menu, as they read and show a draft.

import { byId, make } from "./dom";
import { type Draft, FIELDS } from "./draft";
import type { Example, Reading } from "./protocol";
import { word } from "./words";

const tabs = [...document.querySelectorAll<HTMLElement>("[role=tab]")];
const panelOf = (tab: HTMLElement): string => tab.getAttribute("aria-controls") ?? "";

function control(id: string): HTMLInputElement {
  // A menu and a text area are read and written in the same way.
  return byId(id, HTMLElement) as HTMLInputElement;
}

export function valueOf(id: string): string {
  const { type, checked, value } = control(id);
  return type === "checkbox" ? (checked ? "on" : "") : value;
}

export function showFields(draft: Draft): void {
  for (const id of FIELDS) {
    const [field, value] = [control(id), draft.fields.get(id) ?? ""];
    if (field.type === "checkbox") field.checked = value !== "";
    else field.value = value;
    if (field instanceof HTMLSelectElement) field.selectedIndex = Math.max(0, field.selectedIndex);
  }
  byId("params", HTMLElement).replaceChildren();
}

export function onFields(change: (id: string) => void): void {
  for (const id of FIELDS) {
    Object.assign(control(id), { spellcheck: false, autocapitalize: "off", autocomplete: "off" });
    control(id).oninput = () => {
      change(id);
    };
  }
}

/** A field for each param, which is empty while the param has its default. */
export function showParams(params: Reading["params"], draft: Draft, change: () => void): void {
  const box = byId("params", HTMLElement);
  const declared = JSON.stringify(params.map(({ name, value }) => [name, value]));
  if (box.dataset.declared === declared && box.childElementCount === params.length) return;
  box.dataset.declared = declared;
  const labels = params.map(({ name, value }) => {
    const field = make("input", { placeholder: value, value: draft.params.get(name) ?? "" });
    field.oninput = () => {
      draft.params.set(name, field.value);
      change();
    };
    return make("label", { className: "wide" }, make("code", {}, `${name} =`), field);
  });
  box.replaceChildren(...labels);
}

/** Gives the tab that is shown, which is the first if there is none of this name. */
export function showTab(name: string): string {
  const shown = tabs.map(panelOf).includes(name) ? name : "values";
  for (const tab of tabs) {
    const isShown = panelOf(tab) === shown;
    Object.assign(tab, { ariaSelected: String(isShown), tabIndex: isShown ? 0 : -1 });
    byId(panelOf(tab), HTMLElement).hidden = !isShown;
  }
  return shown;
}

export function onTabs(change: (name: string) => void): void {
  tabs.forEach((tab, index) => {
    tab.onclick = () => {
      change(panelOf(tab));
    };
    tab.onkeydown = ({ key }) => {
      const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
      const next = step && tabs.at((index + step) % tabs.length);
      if (!next) return;
      next.focus();
      next.click();
    };
  });
}

export const OWN = "own rules";

export function showMenu(examples: Example[], rules: string, own: Draft | undefined): void {
  const group = (label: string, isForJudge: boolean): HTMLElement => {
    const members = examples.filter(({ name }) => name.includes("/") === isForJudge);
    const options = members.map(({ name, headline }) =>
      make("option", { value: name, title: headline ?? "" }, name.replace(/.*\//, "")),
    );
    return make("optgroup", { label }, ...options);
  };
  const menu = byId("examples", HTMLSelectElement);
  menu.replaceChildren(
    make("option", { value: "", disabled: true }, word("examples")),
    ...(own ? [make("option", { value: OWN }, word("ownRules"))] : []),
    group(word("games"), false),
    group(word("judges"), true),
  );
  const example = examples.find((one) => one.rules === rules);
  menu.value = example?.name ?? (own?.rules === rules ? OWN : "");
}

/** How many characters of the fixed-width font fit beside each other. */
export function columns(): number {
  const probe = make("pre", { className: "probe" }, "0".repeat(100));
  // As wide as an answer's slot, which has no width while it is empty.
  const tabBar = byId("tabs", HTMLElement);
  tabBar.after(probe);
  const fitting = (100 * tabBar.clientWidth) / probe.getBoundingClientRect().width;
  probe.remove();
  return Math.max(30, Math.floor(fitting));
}
