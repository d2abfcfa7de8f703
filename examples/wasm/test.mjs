// Runs the compiled tree on a clock of its own: node test.mjs path/to/bt_example_wasm.wasm
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";

const deeds = [];
const draws = [0, 0xffffffff];
let now = 0;
let bowlIsFull = false;

const { instance } = await WebAssembly.instantiate(await readFile(process.argv[2]), {
  page: {
    now_ms: () => now,
    random_u32: () => draws.shift(),
    bowl_is_full: () => bowlIsFull,
    show: (start, length) => {
      const text = new Uint8Array(instance.exports.memory.buffer, start, length);
      deeds.push(`${now} ms: ${new TextDecoder().decode(text)}`);
    },
  },
});
const { tick, call } = instance.exports;

// Two naps take four ticks: the tree says how long it can be left alone.
for (const expected of [2000, 0, 2000, 0]) {
  const pause = tick();
  assert.equal(pause, expected);
  now += pause;
}

assert.ok(call());
assert.equal(tick(), 0);
assert.ok(!call(), "it is busy with the first call");
now += 5000;
tick();

assert.ok(call());
tick();
now += 1000;
bowlIsFull = true;
tick();

assert.deepEqual(deeds, ["2000 ms: purr", "4000 ms: stretch", "9000 ms: sulk", "10000 ms: eat"]);
console.log(deeds.join("\n"));
