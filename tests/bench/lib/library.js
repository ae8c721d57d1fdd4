// Classic single faults in a real library, each repaired from cold.
'use strict';

const { explain, numbered, repairCold, tally } = require('./cold.js');
const { plainMs, withCopy } = require('./copy.js');
const { drawFaults } = require('./faults.js');
const { median, sum } = require('./measure.js');
const { languageOf, project } = require('./projects.js');
const { atLeast } = require('./report.js');

const SECONDS = 30;

/** The fault stands in for a candidate: like nearly all of them, it fails the tests. */
function rerunMs({ project: library, file, text }) {
  const options = { files: { [file]: text } };
  return withCopy(library, options, (copy) => plainMs(copy, library.test, 'failed'));
}

async function measure(library, { quick, seed, fault: chosen }) {
  const count = chosen ?? (quick ? 3 : 100);
  const faults = await drawFaults(library, languageOf(library).kinds, { seed, count });
  const attempts = [];
  const reruns = [];
  for (const fault of numbered(faults, chosen)) {
    attempts.push(await repairCold(fault, { seconds: SECONDS, keep: Boolean(chosen) }));
    if (fault.outcome === 'failed' && attempts.length % 10 === 1) reruns.push(await rerunMs(fault));
  }
  if (chosen) return { rows: [], notes: explain(attempts[0]) };

  const repaired = attempts.filter((attempt) => attempt.repaired);
  const total = (key) => sum(attempts.map(({ report }) => report.search?.[key] ?? 0));
  const ofAll = { against: 'faults seeded', baseline: attempts.length };
  const rows = [
    { what: 'repaired from cold', figure: repaired.length, ...ofAll, target: atLeast(0.9) },
    { what: 'restored exactly', figure: repaired.filter((a) => a.restored).length, ...ofAll },
    {
      what: 'candidates screened a second per core',
      figure: (1000 * total('candidates')) / total('screen_ms'),
      against: 'the test command for each, up to its first failure',
      baseline: 1000 / median(reruns),
      target: atLeast(100),
    },
    {
      what: 'start to first fix, median of the repaired',
      figure: median(repaired.map(({ ms }) => ms)),
      against: 'one plain run',
      baseline: await withCopy(library, {}, (copy) => plainMs(copy, library.test, 'passed')),
      unit: 'ms',
    },
  ];
  const misses = attempts.filter((attempt) => !attempt.repaired);
  return {
    rows: rows.map((row) => ({ ...row, what: `${library.name}: ${row.what}` })),
    notes: [`${library.name}:`, tally(attempts), ...misses.flatMap(explain)],
  };
}

/** The benchmark for the project with this name. */
module.exports = (name) => (options) => measure(project(name), options);
