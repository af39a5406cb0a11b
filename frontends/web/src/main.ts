// Ties the page together: whatever the visitor changes, the answers follow.

import { copy, render } from "./answer";
import * as controls from "./controls";
import { byId, make } from "./dom";
import { decode, type Draft, encode, fresh, keep, recall } from "./draft";
import { Editor } from "./editor";
import { MatchPanel } from "./match";
import type { Answer, Example, Question, Setup } from "./protocol";
import { type Job, Solving } from "./solving";
import { speak, word } from "./words";

const FIRST_RULES = `# Two players take turns to remove stones.
# Whoever cannot move loses.
take-from-set {1, 3, 4}

start 20

# Change any number above.
`;
/** A pause in typing that is long enough to start solving. */
const PAUSE_MILLISECONDS = 150;

const solving = new Solving();
const match = new MatchPanel(() => void solve());
const editor = new Editor(byId("editor", HTMLElement), () => {
  draft.rules = editor.text;
  // The menu is made again only if its entries change.
  const wasOwn = byId("examples", HTMLSelectElement).value === controls.OWN;
  own = draft;
  if (!wasOwn) controls.showMenu(examples, draft.rules, own);
  changed();
});

let draft = fresh("");
let own = decode(recall("own"));
let examples: Example[] = [];
let timer = 0;

function open(opened: Draft): void {
  draft = opened;
  editor.text = draft.rules;
  draft.rules = editor.text;
  draft.tab = controls.showTab(draft.tab);
  controls.showFields(draft);
  controls.showMenu(examples, draft.rules, own);
  changed(0);
}

function changed(delay = PAUSE_MILLISECONDS): void {
  const isKept =
    keep("shown", encode(draft)) && (draft.rules !== own?.rules || keep("own", encode(draft)));
  // Without storage, the address is what survives a reload.
  history.replaceState(null, "", isKept ? location.href.split("#")[0] : `#${encode(draft)}`);
  clearTimeout(timer);
  timer = window.setTimeout(() => void solve(), delay);
}

async function solve(): Promise<void> {
  const verdict = byId("verdict", HTMLElement);
  const reading = await editor.read().catch((cause: unknown) => {
    solving.refuse(verdict, `${word("crashed")} ${String(cause)}`);
  });
  if (!reading) return;
  const { rules } = draft;
  const errors = reading.problems.filter(({ is_error }) => is_error);
  if (errors.length > 0) {
    editor.showRemarks(rules, []);
    const lines = errors.map(({ range, message }) => `line ${range.start.line + 1}: ${message}`);
    solving.refuse(verdict, lines.join("\n\n"));
    return;
  }
  controls.showParams(reading.params, draft, changed);
  const params = reading.params.flatMap(({ name }): [string, string][] => {
    const value = draft.params.get(name)?.trim();
    return value ? [[name, value]] : [];
  });
  const [misere, trust] = [controls.valueOf("misere") !== "", controls.valueOf("trust") !== ""];
  const setup = { rules, params, misere, trust };
  editor.showRemarks(rules, []);
  // The remarks are on the rules as they are written.
  if (
    (await solving.run(setup, jobs(setup), controls.columns())) &&
    params.length === 0 &&
    !misere
  ) {
    editor.showRemarks(rules, await solving.backend.ask("remarks", { rules }).catch(() => []));
  }
}

function jobs(setup: Setup): Job[] {
  const job = (question: Question, id: string = question.kind): Job => ({
    slot: byId(id, HTMLElement),
    question,
  });
  const [position, of] = [controls.valueOf("position"), controls.valueOf("measure")];
  const values = { position, of, ranges: controls.valueOf("ranges") };
  const byTab: Record<string, Job[]> = {
    values: [
      job({ kind: "table", ...values }),
      job({ kind: "plot", ...values }),
      job({ kind: "period", of }),
    ],
    why: [job({ kind: "explanation", position }), job({ kind: "graph", position })],
    play: [match.job(JSON.stringify([setup, position]), position)],
    code: [
      job({ kind: "program", of, language: controls.valueOf("target") }),
      job({ kind: "formula", of }),
    ],
    judge: [job({ kind: "judge", input: controls.valueOf("input") }, "output")],
  };
  const show = (answer: Answer): HTMLElement[] =>
    (answer.text ?? answer.failure) ? render(answer) : [make("span", {}, word("noPosition"))];
  return [{ ...job({ kind: "verdict", position }), show }, ...(byTab[draft.tab] ?? [])];
}

controls.onFields((id) => {
  draft.fields.set(id, controls.valueOf(id));
  changed();
});
controls.onTabs((name) => {
  draft.tab = controls.showTab(name);
  changed(0);
});
byId("examples", HTMLSelectElement).onchange = () => {
  const name = controls.valueOf("examples");
  const example = examples.find((one) => one.name === name);
  const usualTab = draft.tab === "judge" ? undefined : draft.tab;
  const opened = example ? fresh(example.rules, name.includes("/") ? "judge" : usualTab) : own;
  if (opened) open(opened);
};
byId("share", HTMLElement).onclick = () => {
  void copy(new URL(`#${encode(draft)}`, location.href).href, byId("share", HTMLElement));
};
byId("language", HTMLElement).onclick = () => {
  const language = document.documentElement.lang === "en" ? "zh-Hans" : "en";
  keep("language", language);
  speak(language);
  open(draft);
};
byId("theme", HTMLElement).onclick = () => {
  const theme = document.documentElement.dataset.theme === "dark" ? "light" : "dark";
  keep("theme", theme);
  document.documentElement.dataset.theme = theme;
};
onhashchange = () => {
  open(decode(location.hash.slice(1)) ?? draft);
};
let width = innerWidth;
onresize = () => {
  // A phone's keyboard changes only the height.
  if (width !== innerWidth) changed();
  width = innerWidth;
};

const prefersDark = matchMedia("(prefers-color-scheme: dark)").matches;
document.documentElement.dataset.theme = recall("theme") ?? (prefersDark ? "dark" : "light");
speak(recall("language") ?? (navigator.language.startsWith("zh") ? "zh-Hans" : "en"));
open(decode(location.hash.slice(1)) ?? decode(recall("shown")) ?? fresh(FIRST_RULES));
void editor.backend.ask("examples", {}).then((all) => {
  examples = all;
  controls.showMenu(examples, draft.rules, own);
});
