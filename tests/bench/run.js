// Runs the benchmarks and prints their figures as Markdown. Progress goes to standard error.
//
// A benchmark is a file beside this one. It exports an async function from the options to
// `{rows, notes}`: rows as lib/report.js takes them, and paragraphs of Markdown.
'use strict';

const { parseArgs } = require('node:util');

const BENCHMARKS = [
  'live',
  'screening',
  'selection',
  'seeded',
  'watchers',
  'techniques',
  'mutants',
  'amplify',
  'branches',
  'presence',
  'changes',
  'properties',
  'commands',
  'background',
  'scale',
  'java',
  'jvm',
  'witness',
  'junit',
  'alloy',
];

/** Benchmarks of lib/library.js, each named after its project. */
const LIBRARIES = ['jsmn', 'libcsv', 'sqlparse', 'toolz'];
BENCHMARKS.push(...LIBRARIES);

const USAGE = `usage: run.js [BENCHMARK...] [--quick] [--seed N] [--fault N] [--project NAME]
  BENCHMARK  ${BENCHMARKS.join(', ')}; all by default
  --quick    tiny counts, to see that it works
  --seed N   draw other faults (default 1)
  --fault N  with seeded, techniques or a library: try that fault alone, and keep its workspace
  --project NAME  with commands: time that project alone`;

function parse() {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      quick: { type: 'boolean' },
      seed: { type: 'string' },
      fault: { type: 'string' },
      project: { type: 'string' },
    },
  });
  const number = (name) => {
    if (values[name] === undefined) return undefined;
    if (!/^[1-9]\d*$/.test(values[name])) throw new Error(`--${name} takes a number from 1`);
    return Number(values[name]);
  };
  const unknown = positionals.find((name) => !BENCHMARKS.includes(name));
  if (unknown) throw new Error(`there is no benchmark named ${unknown}`);
  if (values.fault && !['seeded', 'techniques', ...LIBRARIES].includes(positionals.join())) {
    throw new Error('--fault goes with one of seeded, techniques and the libraries');
  }
  if (values.project && positionals.join() !== 'commands') {
    throw new Error('--project goes with commands');
  }
  const options = { ...values, seed: number('seed') ?? 1, fault: number('fault') };
  return { names: positionals.length > 0 ? positionals : BENCHMARKS, options };
}

async function main({ names, options }) {
  const { describeMachine, progress, render } = require('./lib/report.js');
  const machine = describeMachine(options);
  const results = [];
  for (const name of names) {
    progress(`${name}:`);
    try {
      const isLibrary = LIBRARIES.includes(name);
      const run = isLibrary ? require('./lib/library.js')(name) : require(`./${name}.js`);
      results.push({ name, ...(await run(options)) });
    } catch (error) {
      console.error(error);
      results.push({ name, rows: [], notes: [`Could not run: ${error.message}`] });
      process.exitCode = 1;
    }
  }
  console.log(render(machine, results));
}

try {
  main(parse());
} catch (error) {
  console.error(`${error.message}\n${USAGE}`);
  process.exitCode = 2;
}
