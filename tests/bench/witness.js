// Slips and harmless edits in Commons Math's leaf classes, none of whose tests darn is shown.
'use strict';

const { save } = require('./changes.js');
const { watch, withCopy } = require('./lib/copy.js');
const { TESTS, javaProject, sourcesIn } = require('./lib/java.js');
const { drawSlips, placeOf } = require('./lib/leaves.js');
const { median } = require('./lib/measure.js');
const { atLeast, atMost, number, progress, table } = require('./lib/report.js');

const WITNESS_MS = 700;

/** One quick class, which tests no leaf. */
const KEPT = '/util/PairTest.java';

/** The slip comes first, so that no input for its class is known. */
async function trySlip(copy, watcher, slip) {
  const found = await save(copy, watcher, slip);
  await save(copy, watcher, { file: slip.file, text: slip.original });
  const kept = await save(copy, watcher, { file: slip.file, text: slip.harmless });
  progress(`  ${placeOf(slip)}: ${found.verdict} in ${number(found.ms, 'ms')}, ${kept.verdict}`);
  return { slip, found, kept };
}

function figures(results) {
  const caught = results.filter(({ found }) => found.verdict === 'changed');
  const rows = [
    {
      what: 'Java slips found to change behaviour',
      figure: caught.length,
      against: 'whose tests are off',
      baseline: results.length,
      target: atLeast(0.9),
    },
    {
      what: 'Said to change behaviour',
      figure: results.filter(({ kept }) => kept.verdict === 'changed').length,
      against: 'harmless edits',
      baseline: results.length,
      target: atMost(0),
    },
    {
      what: 'Save to witness in Java, median',
      figure: median(caught.map(({ found }) => found.ms)),
      against: 'the prototype of Soares and others, on their machine',
      baseline: 2000,
      unit: 'ms',
      target: { text: `≤ ${WITNESS_MS} ms`, met: (_, ms) => ms <= WITNESS_MS },
    },
  ];
  const detail = ({ changes: [first] }) =>
    first?.witness?.call ?? first?.reason ?? `${first?.inputs} inputs`;
  const lines = results.map(({ slip, found }) => [
    placeOf(slip),
    found.verdict,
    found.ms,
    detail(found),
  ]);
  return { rows, notes: [table(['Slip', 'Verdict', 'ms', 'Detail'], lines)] };
}

module.exports = async ({ quick, seed }) => {
  const project = javaProject('commons-math');
  const [first, ...slips] = await drawSlips(project, { seed, count: quick ? 3 : 21 });

  return withCopy(project, { files: { 'darn.conf': project.conf } }, async (copy) => {
    for (const file of sourcesIn(copy.root, TESTS)) if (!file.endsWith(KEPT)) copy.remove(file);
    const watcher = await watch(copy);
    const results = [];
    await trySlip(copy, watcher, first);
    for (const slip of slips) results.push(await trySlip(copy, watcher, slip));
    return figures(results);
  });
};
