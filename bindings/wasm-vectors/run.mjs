// Cargo's runner for vectors.rs: node run.mjs TEST.wasm
import { readFileSync } from "node:fs";

const lines = (name) =>
  readFileSync(new URL(`../../vectors/${name}.jsonl`, import.meta.url), "utf8").trim().split("\n");
const expected = ["aead", "aead-invalid", "bootstrap", "keystream", "prf"].flatMap(lines).length;

let cases = 0;
const host = {
  count_case: () => cases++,
  report_panic(start, length) {
    console.error(Buffer.from(instance.exports.memory.buffer, start, length).toString());
    process.exit(1);
  },
};
const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]), { host });
const status = instance.exports.main(0, 0);
if (status !== 0 || cases < expected) {
  console.error(`wasm32: status ${status} after ${cases} of ${expected} cases`);
  process.exit(1);
}
console.log(`wasm32: ${cases} passed, 0 failed`);
