// Evaluates one policy. Its first message lists the built-ins that it lacks; each later one answers the next input.
import { parentPort, workerData } from 'node:worker_threads';
import * as sdk from '@open-policy-agent/opa-wasm';
import { entryPackage, rules, type RuleResults } from './rules.ts';

/** Node's types leave it out. */
declare const WebAssembly: { Module: new (bytes: Uint8Array) => object };

interface Instance {
  mem: { buffer: ArrayBuffer };
  wasmInstance: { exports: { builtins: () => number; opa_json_dump: (address: number) => number } };
  evaluate: (input: ArrayBuffer, entrypoint: string) => { result: unknown }[];
}

/** The SDK's types promise a named export that only its default one has. */
const { loadPolicySync } = (sdk as unknown as { default: typeof sdk }).default;

/** Those that the SDK supplies in JavaScript. Most others are compiled into the module. */
const hostBuiltins = new Set([
  'sprintf',
  'regex.split',
  'json.is_valid',
  'yaml.is_valid',
  'yaml.marshal',
  'yaml.unmarshal',
]);
const pagesPerMiB = 16;

const module = new WebAssembly.Module(workerData as Uint8Array);
const instantiate = (): Instance => loadPolicySync(module, { initial: 2 * pagesPerMiB, maximum: 64 * pagesPerMiB });
let instance = instantiate();

/** A missing built-in compiles, and would throw only for the input that reaches it. */
function missingBuiltins({ mem, wasmInstance: { exports } }: Instance): string[] {
  const address = exports.opa_json_dump(exports.builtins());
  const memory = Buffer.from(mem.buffer);
  const needed = JSON.parse(memory.toString('utf8', address, memory.indexOf(0, address))) as object;
  return Object.keys(needed).filter((name) => !hostBuiltins.has(name));
}

function evaluate(input: ArrayBuffer, rule: string): unknown {
  try {
    return instance.evaluate(input, `${entryPackage}/${rule}`)[0]?.result;
  } catch (thrown) {
    // An aborted evaluation leaves the instance's stack behind, and after some hundreds valid inputs fail too.
    instance = instantiate();
    const error = String((thrown as { message?: unknown }).message ?? thrown);
    return { error: error.includes('opa_malloc') ? 'it needs over 64 MiB' : error };
  }
}

function answer(json: string): RuleResults {
  const input = new TextEncoder().encode(json).buffer;
  const together = evaluate(input, 'every_rule') as RuleResults | { error: string };
  if (!('error' in together)) return together;
  // One at a time, to learn which rule fails: an optional one does not fail the signal.
  return Object.fromEntries(rules.map((rule) => [rule, evaluate(input, rule)])) as RuleResults;
}

parentPort?.postMessage(missingBuiltins(instance));
parentPort?.on('message', (json: string) => parentPort?.postMessage(JSON.stringify(answer(json))));
