// The WebAssembly build has 32-bit sizes, so its answers are held to the command's.

import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { expect, test } from "@playwright/test";
import { Bridge, initSync } from "../generated/bridge.js";

// `cargo test` builds it.
const command = fileURLToPath(new URL("../../../target/debug/grundy", import.meta.url));

globalThis.showProgress = () => undefined;
initSync({ module: readFileSync(new URL("../generated/bridge_bg.wasm", import.meta.url)) });
const bridge = new Bridge();
const request = (fields) => JSON.parse(bridge.answer(JSON.stringify(fields)));

function web(rules, question) {
  const setup = { rules, params: [], misere: false, trust: false };
  const asked = { position: "", ranges: "", of: "value", ...question };
  const { text } = request({ kind: "ask", setup, question: asked, width: 100 });
  return (text ?? []).map(([, piece]) => piece).join("");
}

function native(name, rules, ...rest) {
  const ran = spawnSync(command, [name, rules, ...rest], { encoding: "utf8" });
  expect(ran.error).toBeUndefined();
  return ran.stdout;
}

test("every built-in game has the same values and verdicts", () => {
  for (const { name, rules } of request({ kind: "examples" })) {
    const [verdict, table] = [native("solve", rules), native("table", rules)];
    expect(web(rules, { kind: "verdict" }), name).toBe(verdict);
    expect(web(rules, { kind: "table" }), name).toBe(
      table || native("moves", rules, "--max-moves=200"),
    );
    expect(verdict + table, name).not.toBe("");
    const failed = request({ kind: "remarks", rules }).filter(
      ({ finding }) => finding === "failed",
    );
    expect(failed, name).toEqual([]);
  }
});

test("so do numbers past 32 bits", () => {
  for (const [rules, position] of [
    ["octal 0.77", "4294967299 and 1e18"],
    ["take-any", "4294967296 and 8589934593"],
    ["take-any", "4294967297 copies of 3"],
    ["take-from-set 1..4294967297", "1e15"],
    ["move to n - [1, 2, 3][n % 3] if n > 4294967296", "4294967330"],
    ["move to n - len(0..4294967296)", "9e9"],
    ["move to n - (0..1e10)[4294967297]", "9e9"],
    ["move to d for d in divisors(n) if d < n", "600851475143"],
    [
      "game g(xs: list) { move to without(xs, i) for i in 0..<len(xs) if xs[i] > 1 << 32 }",
      "[1, 5e9]",
    ],
    ["game g(s: set) { take [x] for x in s if x % 2 == 0 }", "[4294967296, 0, 8589934592]"],
  ]) {
    const verdict = native("solve", rules, position);
    expect(verdict, rules).toContain("player wins");
    expect(web(rules, { kind: "verdict", position }), rules).toBe(verdict);
  }
});
