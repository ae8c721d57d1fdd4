// Slips in small functions that have two examples each, repaired with and without their properties.
'use strict';

const vm = require('node:vm');
const fc = require('fast-check');
const { withCopy } = require('./lib/copy.js');
const { median } = require('./lib/measure.js');
const { sha256 } = require('./lib/projects.js');
const { atLeast, progress, table } = require('./lib/report.js');
const { SLIPS } = require('./lib/slips.js');
const { Source } = require('./lib/source.js');
const { HELPERS, SPECIFIED } = require('./lib/specified.js');

const FILE = 'src/subject.js';
const JUDGED_INPUTS = 3000;
const SECONDS = 20;

/** What a module's function gives for each input, as JSON. Null if it does not finish. */
function results(text, inputs) {
  const script = `${text}; inputs.map((input) => {
    try { return JSON.stringify(module.exports(...JSON.parse(input))); } catch { return 'throws'; }
  })`;
  const context = { module: {}, inputs: inputs.map((input) => JSON.stringify(input)) };
  try {
    return [...vm.runInNewContext(script, context, { timeout: 300 })];
  } catch {
    return null;
  }
}

/** The function with the first of its shuffled slips that some input exposes and some does not. */
function seeded([code, argumentsOf, property], seed) {
  const source = new Source(
    FILE,
    `${String(code).replaceAll('\n    ', '\n')}\n\nmodule.exports = ${code.name};\n`,
  );
  const inputs = fc.sample(fc.tuple(...argumentsOf()), { seed: 1, numRuns: JUDGED_INPUTS });
  const right = results(source.text, inputs);
  const slips = source.nodes
    .filter((node) => node.end < source.text.indexOf('module.exports'))
    .flatMap((node) => Object.values(SLIPS).flatMap((waysOf) => waysOf(node, source)))
    .map((edits) => source.edited(edits))
    .sort((a, b) => sha256(seed + a).localeCompare(sha256(seed + b)));
  for (const text of slips) {
    const wrong = results(text, inputs);
    const examples = [false, true].map((agrees) =>
      right.findIndex((result, i) => wrong && (result === wrong[i]) === agrees),
    );
    if (!examples.includes(-1)) {
      return { name: code.name, text, inputs, right, examples, argumentsOf, property };
    }
  }
  throw new Error(`no slip suits ${code.name}`);
}

function testsOf({ inputs, right, examples, argumentsOf, property }, withProperty) {
  const example = (i) =>
    `it('example ${i}', () => assert.deepStrictEqual(f(...${JSON.stringify(inputs[i])}), ${right[i]}));`;
  const helpers = Object.entries(HELPERS).map(([name, helper]) => `const ${name} = ${helper};`);
  const specification = [
    "const fc = require('fast-check');",
    ...helpers,
    `const holds = ${property};`,
    `it('holds', () => fc.assert(fc.property(...(${argumentsOf})(), (...args) => holds(f, ...args))));`,
  ];
  return [
    "const assert = require('node:assert');",
    `const f = require('../${FILE}');`,
    ...examples.map(example),
    ...(withProperty ? specification : []),
  ].join('\n');
}

/** From cold and with no history. The judge is the function as it was, on inputs of its own. */
function repair(fault, withProperty, ...flags) {
  const files = {
    [FILE]: fault.text,
    'test/subject.js': testsOf(fault, withProperty),
  };
  return withCopy({ name: 'subject' }, { files }, async (copy) => {
    const [fix] = (await copy.json('repair', '--timeout', `${SECONDS}`, ...flags)).fixes;
    if (fix) await copy.json('apply', fix.id);
    const isRight = String(results(copy.read(FILE), fault.inputs)) === String(fault.right);
    progress(`  ${fault.name}: ${isRight ? 'right' : 'WRONG'}, ${fix?.description ?? 'no fix'}`);
    return { ...fault, fix, isRight };
  });
}

module.exports = async ({ quick, seed }) => {
  const faults = SPECIFIED.slice(0, quick ? 2 : undefined).map((one) => seeded(one, seed));
  const [specified, bare] = [[], []];
  for (const fault of faults) {
    specified.push(await repair(fault, true, '--first'));
    bare.push(await repair(fault, false, '--first'));
  }
  const rightOf = (attempts) => attempts.filter(({ isRight }) => isRight).length;
  const msOf = (attempts) => median(attempts.map(({ fix }) => fix?.found_ms ?? Infinity));
  const ofAll = { against: 'functions', baseline: faults.length };
  const rows = [
    {
      what: 'First fix right, with a property',
      figure: rightOf(specified),
      ...ofAll,
      target: atLeast(0.95),
    },
    { what: 'First fix right, with examples alone', figure: rightOf(bare), ...ofAll },
    {
      what: 'Start to first fix with a property, median',
      figure: msOf(specified),
      against: 'with examples alone',
      baseline: msOf(bare),
      unit: 'ms',
    },
  ];
  const misses = specified.filter(({ isRight }) => !isRight);
  const listed = misses.map(({ name, fix }) => [name, fix?.description ?? 'none']);
  return { rows, notes: misses.length > 0 ? [table(['Missed', 'First fix'], listed)] : [] };
};

Object.assign(module.exports, { repair, seeded });
