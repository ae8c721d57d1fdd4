// Saves in the leaf classes of Commons Math, with darn watching its whole suite.
'use strict';

const assert = require('node:assert/strict');
const { hasFix, plain, timeFix, watch, withCopy } = require('./lib/copy.js');
const { javaProject, plainClassPath, testClassesOf } = require('./lib/java.js');
const { drawSlips, placeOf } = require('./lib/leaves.js');
const { median, timed } = require('./lib/measure.js');
const { atMost, number, progress, table } = require('./lib/report.js');

const SUITE_MS = 30 * 60_000;

/** As the project's own build has it. */
const CONF = '[tests]\ninclude = **/*Test.java\nexclude = **/*AbstractTest.java\n';

/** One JVM runs every class, as Surefire does, with nothing to compile. */
async function fullRunMs(copy, project) {
  const java = ['java', '-cp', plainClassPath(project).join(':'), 'org.junit.runner.JUnitCore'];
  const { ms, outcome } = await plain(copy, [...java, ...testClassesOf(project)], SUITE_MS);
  // A few of its tests draw random numbers, and fail now and then.
  assert.notEqual(outcome, 'hung');
  return ms;
}

/** Saves a harmless edit, then the slip, then the original. */
async function trySlip(copy, watcher, slip) {
  await watcher.rest();
  const verdict = await timed(() => {
    copy.save(slip.file, slip.harmless);
    return watcher.next(({ phase }) => phase !== 'testing');
  });
  assert.equal(verdict.value.state, 'green', `a harmless edit beside ${placeOf(slip)}`);
  await watcher.rest();
  const save = () => copy.save(slip.file, slip.text);
  const { ms, fix } = await timeFix(save, () => watcher.next(hasFix));
  const { search } = await watcher.rest();
  copy.save(slip.file, slip.original);
  progress(`  ${placeOf(slip)}: ${number(verdict.ms, 'ms')}, ${number(ms, 'ms')}`);
  const ran = verdict.value.tests.ran;
  return { slip, verdictMs: verdict.ms, ran, fixMs: ms, fix, search };
}

function figures(saves, fullMs) {
  const full = { against: 'a full run', baseline: fullMs, unit: 'ms' };
  const screened = ({ search }) => search.candidates - search.cached;
  const rows = [
    {
      what: 'Save to verdict in a leaf class of Commons Math, median',
      figure: median(saves.map(({ verdictMs }) => verdictMs)),
      ...full,
      target: atMost(1 / 50),
    },
    {
      what: 'Save to confirmed fix for a one-token slip there, median',
      figure: median(saves.map(({ fixMs }) => fixMs)),
      ...full,
      target: atMost(0.0333),
    },
  ];
  const heads = [
    'Slip',
    'Verdict, ms',
    'Tests rerun',
    'Fix, ms',
    'First fix',
    'Screened',
    'In, ms',
  ];
  const line = (s) => [s.verdictMs, s.ran, s.fixMs, s.fix, screened(s), s.search.screen_ms];
  return {
    rows,
    notes: [
      table(
        heads,
        saves.map((save) => [placeOf(save.slip), ...line(save)]),
      ),
    ],
  };
}

module.exports = async ({ quick, seed }) => {
  const project = javaProject('commons-math');
  const slips = await drawSlips(project, { seed, count: quick ? 2 : 11 });

  return withCopy(project, { files: { 'darn.conf': project.conf + CONF } }, async (copy) => {
    const fullMs = await fullRunMs(copy, project);
    const watcher = await watch(copy);
    // The harness takes a long wait for a hang.
    while ((await copy.json('status', '--wait', '--timeout=60')).busy) progress('  testing');

    const saves = [];
    for (const slip of slips) saves.push(await trySlip(copy, watcher, slip));
    return figures(saves, fullMs);
  });
};
