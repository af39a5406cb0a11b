import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { test } from "node:test";
import oniguruma from "vscode-oniguruma";
import textmate from "vscode-textmate";

const read = (path) => readFileSync(new URL(path, import.meta.url), "utf8");
const engine = createRequire(import.meta.url).resolve("vscode-oniguruma/release/onig.wasm");
await oniguruma.loadWASM(readFileSync(engine));
const grammar = await new textmate.Registry({
  onigLib: Promise.resolve(oniguruma),
  loadGrammar: async () => JSON.parse(read("../grammar.json")),
}).loadGrammar("source.grundy");

const reserved = read("../../../grammar/game.pest")
  .match(/^reserved = @\{.*?^\}/ms)[0]
  .match(/(?<=\^")[^"]+/g);

/** The pieces of a text that are not blank, each with the first word of its innermost scope. */
function pieces(text) {
  const found = [];
  let state = textmate.INITIAL;
  for (const line of text.split("\n")) {
    const { tokens, ruleStack } = grammar.tokenizeLine(line, state);
    state = ruleStack;
    for (const { startIndex, endIndex, scopes } of tokens) {
      const piece = line.slice(startIndex, endIndex).trim();
      if (piece) found.push([piece, scopes.at(-1).split(".")[0]]);
    }
  }
  assert.equal(state.depth, 1, "every block and quote is closed");
  return found;
}

const games = readdirSync(new URL("../../../games", import.meta.url), { recursive: true });
for (const file of games.filter((name) => name.endsWith(".game"))) {
  test(`every word of ${file} has its colour`, () => {
    const text = read(`../../../games/${file}`);
    const found = pieces(text);
    for (const [piece, scope] of found) {
      if (scope === "source") assert.match(piece, /^[()[\]{},;:\s]+$/);
      if (reserved.includes(piece)) assert.match(scope, /keyword|storage|constant|string/, piece);
    }
    const comments = found.filter(([, scope]) => scope === "comment").map(([piece]) => piece);
    for (const line of text.match(/^#.*/gm) ?? []) assert.ok(comments.includes(line.trim()));
  });
}

test("reserved words are coloured, and names that hold them are not", () => {
  assert.ok(reserved.length > 30);
  for (const word of reserved) {
    assert.match(pieces(word.toUpperCase())[0][1], /keyword|storage|constant/, word);
    assert.deepEqual(pieces(`${word}_石`), [[`${word}_石`, "variable"]]);
  }
});

test("text holds code, and code holds text", () => {
  const scopes = (text) => pieces(text).map(([, scope]) => scope);
  assert.equal(
    scopes(`print "#{n}" # c`).join(" "),
    "keyword string string meta variable meta string comment",
  );
  assert.equal(scopes(`'#' // 2`).join(" "), "string keyword constant");
  assert.deepEqual(pieces("Take From Set"), [["Take From Set", "keyword"]]);
});
