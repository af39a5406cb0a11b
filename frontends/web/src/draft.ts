// All that the visitor has typed, as it is kept in a link and in the browser.

const VERSION = "1";
const PARAM = "p.";

/** The fields of the page that are kept, by their ids. */
export const FIELDS = ["position", "misere", "trust", "ranges", "measure", "target", "input"];

export interface Draft {
  rules: string;
  tab: string;
  fields: Map<string, string>;
  params: Map<string, string>;
}

export function fresh(rules: string, tab = "values"): Draft {
  return { rules, tab, fields: new Map(), params: new Map() };
}

export function encode({ rules, tab, fields, params }: Draft): string {
  const named = [...params].map(([name, value]) => [PARAM + name, value]);
  const filled = [...fields, ...named].filter(([, value]) => value !== "");
  return new URLSearchParams([
    ["v", VERSION],
    ["tab", tab],
    ...filled,
    ["rules", rules],
  ]).toString();
}

export function decode(encoded: string | null): Draft | undefined {
  const entries = new URLSearchParams(encoded ?? "");
  const rules = entries.get("rules");
  if (entries.get("v") !== VERSION || rules === null) return undefined;
  const draft = fresh(rules, entries.get("tab") ?? undefined);
  for (const [key, value] of entries) {
    if (key.startsWith(PARAM)) draft.params.set(key.slice(PARAM.length), value);
    else if (FIELDS.includes(key)) draft.fields.set(key, value);
  }
  return draft;
}

/** `shown` is what a reload brings back. `own` was last edited, and outlives examples and links. */
type Key = "shown" | "own" | "language" | "theme";

// A browser may refuse all storage, or be out of room. The page then works without it.
export function recall(key: Key): string | null {
  try {
    return localStorage.getItem(`grundy.${key}`);
  } catch {
    return null;
  }
}

export function keep(key: Key, value: string): boolean {
  try {
    localStorage.setItem(`grundy.${key}`, value);
    return true;
  } catch {
    return false;
  }
}
