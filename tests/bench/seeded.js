// Classic single faults in markdown-it, each repaired from cold.
'use strict';

const { explain, numbered, repairCold, tally } = require('./lib/cold.js');
const { plainMs, withCopy } = require('./lib/copy.js');
const { drawFaults } = require('./lib/faults.js');
const { median } = require('./lib/measure.js');
const { project } = require('./lib/projects.js');
const { atLeast } = require('./lib/report.js');
const { SLIPS } = require('./lib/slips.js');

const SECONDS = 30;

module.exports = async ({ quick, seed, fault: chosen }) => {
  const markdown = project('markdown-it');
  const faults = await drawFaults(markdown, SLIPS, { seed, count: chosen ?? (quick ? 3 : 100) });
  const attempts = [];
  for (const fault of numbered(faults, chosen)) {
    attempts.push(await repairCold(fault, { seconds: SECONDS, keep: Boolean(chosen) }));
  }
  if (chosen) return { rows: [], notes: explain(attempts[0]) };

  const mochaMs = await withCopy(markdown, {}, async (copy) => {
    const times = [];
    while (times.length < (quick ? 1 : 9)) times.push(await plainMs(copy, ['mocha'], 'passed'));
    return median(times);
  });
  const repaired = attempts.filter((attempt) => attempt.repaired);
  const ofAll = { against: 'faults seeded', baseline: attempts.length };
  const rows = [
    { what: 'Repaired from cold', figure: repaired.length, ...ofAll, target: atLeast(0.9) },
    { what: 'Restored exactly', figure: repaired.filter((a) => a.restored).length, ...ofAll },
    {
      what: 'Start to first fix, median of the repaired',
      figure: median(repaired.map(({ ms }) => ms)),
      against: 'plain `mocha`',
      baseline: mochaMs,
      unit: 'ms',
    },
  ];
  const misses = attempts.filter((attempt) => !attempt.repaired);
  return { rows, notes: [tally(attempts), ...misses.flatMap(explain)] };
};
