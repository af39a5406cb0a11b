// What the page asks of the solver, and what it gets. `bridge/src` has the same types.

export interface Point {
  line: number;
  character: number;
}

export interface Stretch {
  start: Point;
  end: Point;
}

export interface Problem {
  range: Stretch;
  is_error: boolean;
  message: string;
}

export interface Reading {
  problems: Problem[];
  colours: [Stretch, string][];
  params: { name: string; value: string }[];
}

export interface Hover {
  range: Stretch;
  code: string;
  meaning: string;
}

export interface Remark {
  range: Stretch;
  finding: "settled" | "failed" | "unknown";
  text: string;
}

export interface Example {
  name: string;
  headline: string | null;
  rules: string;
}

export interface Setup {
  rules: string;
  params: [string, string][];
  misere: boolean;
  trust: boolean;
}

export type Question =
  | { kind: "verdict" | "explanation" | "graph"; position: string }
  | { kind: "table" | "plot"; position: string; ranges: string; of: string }
  | { kind: "period" | "formula"; of: string }
  | { kind: "program"; of: string; language: string }
  | { kind: "judge"; input: string }
  | { kind: "match"; position: string; second: boolean; orders: string[] };

/** Pairs of a style and some text. */
export type StyledText = [string, string][];

export interface Spot {
  x: number;
  y: number;
  name: string;
  is_present: boolean;
}

export interface Part {
  name: string;
  kind: "heap" | "board" | "graph" | "other";
  spots: Spot[];
  links: [number, number][];
  is_directed: boolean;
}

/** One way to point at a move. */
export interface Gesture {
  chosen: number[];
  removed: number[];
}

export interface Offer {
  text: string;
  order: string;
  part: number;
  gestures: Gesture[];
}

export interface Scene {
  parts: Part[];
  offers: Offer[];
  is_cut_short: boolean;
}

export interface Answer {
  text: StyledText | null;
  picture: string | null;
  code: string | null;
  scene: Scene | null;
  conjectures: string[];
  failure: string | null;
}

/** For each kind of request, its fields and its reply. */
export interface Requests {
  examples: [object, Example[]];
  read: [{ rules: string }, Reading];
  complete: [{ rules: string; point: Point }, (Hover & { word: string; role: string })[]];
  hover: [{ rules: string; point: Point }, Hover | null];
  remarks: [{ rules: string }, Remark[]];
  ask: [{ setup: Setup; question: Question; width: number }, Answer];
}

export interface Progress {
  unit: string;
  done: number;
  total: number | undefined;
}

export type FromWorker = { reply: string } | { progress: Progress } | { crash: string };
