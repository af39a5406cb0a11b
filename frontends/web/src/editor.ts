// CodeMirror, with its colours, errors, completions and explanations from the solver.

import { autocompletion, closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import type { CompletionContext, CompletionResult } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { lintKeymap, setDiagnostics } from "@codemirror/lint";
import { EditorState, type Range, StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, hoverTooltip } from "@codemirror/view";
import { keymap, lineNumbers, type Tooltip } from "@codemirror/view";
import { Backend } from "./backend";
import { make } from "./dom";
import type { Hover, Point, Reading, Remark, Stretch } from "./protocol";

/** Decorations that follow the text until they are replaced. */
function layer(): [StateField<DecorationSet>, (all: Range<Decoration>[]) => StateEffect<unknown>] {
  const replace = StateEffect.define<DecorationSet>();
  const field = StateField.define<DecorationSet>({
    create: () => Decoration.none,
    update: (old, { effects, changes }) =>
      effects.find((effect) => effect.is(replace))?.value ?? old.map(changes),
    provide: (self) => EditorView.decorations.from(self),
  });
  return [field, (all) => replace.of(Decoration.set(all, true))];
}

const [colours, recolour] = layer();
const [remarks, setRemarks] = layer();

function pointAt(text: Text, offset: number): Point {
  const line = text.lineAt(offset);
  return { line: line.number - 1, character: offset - line.from };
}

function offsets(text: Text, { start, end }: Stretch): { from: number; to: number } {
  const offset = ({ line, character }: Point): number => text.line(line + 1).from + character;
  return { from: offset(start), to: offset(end) };
}

function explanation({ code, meaning }: Hover): HTMLElement {
  const prose = meaning
    .split("`")
    .map((part, index) => make(index % 2 ? "code" : "span", {}, part));
  return make("div", { className: "explanation" }, make("pre", {}, code), ...prose);
}

export class Editor {
  readonly #view: EditorView;
  /** Apart from the solver's, so that long work never holds up typing. */
  readonly backend = new Backend();

  constructor(parent: HTMLElement, onEdit: () => void) {
    const extensions = [
      lineNumbers(),
      history(),
      closeBrackets(),
      colours,
      remarks,
      autocompletion({ override: [(context) => this.#complete(context)], icons: false }),
      hoverTooltip((view, offset) => this.#hover(view.state.doc, offset)),
      keymap.of([...closeBracketsKeymap, ...defaultKeymap, ...historyKeymap, ...lintKeymap]),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "data-label": "rules" }),
      EditorState.languageData.of(() => [{ commentTokens: { line: "#" } }]),
      EditorView.updateListener.of(({ docChanged, transactions }) => {
        if (docChanged && !transactions.some((one) => one.isUserEvent("load"))) onEdit();
      }),
    ];
    this.#view = new EditorView({ parent, extensions });
  }

  get text(): string {
    return this.#view.state.doc.toString();
  }

  set text(insert: string) {
    const changes = { from: 0, to: this.#view.state.doc.length, insert };
    const effects = [recolour([]), setRemarks([])];
    this.#view.dispatch({ changes, effects, userEvent: "load", scrollIntoView: true });
  }

  /** Marks the text. It gives nothing if the text has changed meanwhile. */
  async read(): Promise<Reading | undefined> {
    const text = this.#view.state.doc;
    const reading = await this.backend.ask("read", { rules: text.toString() });
    if (text !== this.#view.state.doc) return undefined;
    const marks = reading.colours.map(([range, role]) => {
      const { from, to } = offsets(text, range);
      return Decoration.mark({ class: `role-${role}` }).range(from, to);
    });
    const diagnostics = reading.problems.map(({ range, is_error, message }) => {
      const severity = is_error ? ("error" as const) : ("warning" as const);
      return { ...offsets(text, range), severity, message };
    });
    this.#view.dispatch(setDiagnostics(this.#view.state, diagnostics), {
      effects: recolour(marks),
    });
    return reading;
  }

  showRemarks(rules: string, all: Remark[]): void {
    const text = this.#view.state.doc;
    if (rules !== this.text) return;
    const lines = all.map(({ range, finding, text: remark }) => {
      const line = Decoration.line({ class: finding, attributes: { "data-remark": remark } });
      return line.range(text.line(range.end.line + 1).from);
    });
    this.#view.dispatch({ effects: setRemarks(lines) });
  }

  async #complete(context: CompletionContext): Promise<CompletionResult | null> {
    if (!context.explicit && !context.matchBefore(/\p{L}[\p{L}\p{N}_-]+/u)) return null;
    const text = context.state.doc;
    const point = pointAt(text, context.pos);
    const all = await this.backend.ask("complete", { rules: text.toString(), point });
    // A keyword that is typed past a hyphen starts before the other words do.
    const from = Math.min(context.pos, ...all.map(({ range }) => offsets(text, range).from));
    const typed = text.sliceString(from, context.pos).toLowerCase();
    const fitting = all.filter(
      ({ range, word }) =>
        offsets(text, range).from === from && word.toLowerCase().startsWith(typed),
    );
    // Enter after a whole word must start a new line.
    if (!context.explicit && fitting.some(({ word }) => word.length === typed.length)) return null;
    const options = fitting.map((one) => ({ label: one.word, info: () => explanation(one) }));
    return { from, options, filter: false };
  }

  async #hover(text: Text, offset: number): Promise<Tooltip | null> {
    const point = pointAt(text, offset);
    const hover = await this.backend.ask("hover", { rules: text.toString(), point });
    if (!hover) return null;
    const { from, to } = offsets(text, hover.range);
    return { pos: from, end: to, create: () => ({ dom: explanation(hover) }) };
  }
}
