// Asks a real rust-analyzer for completion, go-to-definition and rename inside `behavior_tree!`.
// RUST_ANALYZER names the program, if it is not the one on PATH.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { completions, definitions, renames, renamesFromOutside, soundRoots } from "./cases.mjs";
import { start } from "./client.mjs";

const folder = import.meta.dirname;
const file = join(folder, "src/lib.rs");
const source = readFileSync(file, "utf8");
const editor = await start(process.env.RUST_ANALYZER ?? "rust-analyzer", folder, file, source);
after(editor.stop);

const withRoot = (root) => source.replace(/.*\/\/ CASE/, () => root);
const takeCursor = (marked) => [marked.replace("¦", ""), marked.indexOf("¦")];
const offsetOf = (text, { line, character }) =>
  text.split("\n", line).reduce((sum, earlier) => sum + earlier.length + 1, character);

for (const [root, name] of completions) {
  test(`${root} offers ${name}`, async () => {
    const found = await editor.ask(...takeCursor(withRoot(root)), "completion");
    const names = (found?.items ?? []).map((item) => item.filterText ?? item.label);
    assert.ok(names.includes(name), `it offers: ${names.slice(0, 12)}`);
  });
}

for (const [root, definition] of definitions) {
  test(`${root} leads to ${definition}`, async () => {
    const [text, cursor] = takeCursor(withRoot(root));
    const places = await editor.ask(text, cursor, "definition");
    const at = (place) => text.slice(offsetOf(text, place.range.start)).slice(0, definition.length);
    assert.deepEqual([...new Set(places.map(at))], [definition]);
  });
}

async function checkRename(marked) {
  const [text, cursor] = takeCursor(marked);
  const word = /(\w*)¦(\w*)/.exec(marked).slice(1).join("");
  const newName = `${word}2`;
  const { documentChanges } = await editor.ask(text, cursor, "rename", { newName });
  const edits = documentChanges
    .flatMap((change) => change.edits)
    .map(({ range, newText }) => [offsetOf(text, range.start), offsetOf(text, range.end), newText])
    .sort(([a], [b]) => b - a);
  const apply = (text, [from, to, newText]) => text.slice(0, from) + newText + text.slice(to);
  assert.equal(edits.reduce(apply, text), text.replace(new RegExp(`\\b${word}\\b`, "g"), newName));
}

for (const root of renames) {
  test(`${root} is renamed`, () => checkRename(withRoot(root)));
}

for (const piece of renamesFromOutside) {
  test(`${piece} is renamed`, () => checkRename(source.replace(piece.replace("¦", ""), piece)));
}

const complaints = async (root) => {
  const { items } = await editor.ask(withRoot(root), 0, "diagnostic");
  return items.map((item) => item.message);
};

for (const root of soundRoots) {
  test(`${root} has no squiggle`, async () => assert.deepEqual(await complaints(root), []));
}

test("a mistake has a squiggle", async () => {
  assert.match((await complaints("condition(npc.wealth > 1)")).join(), /no field `wealth`/);
});
