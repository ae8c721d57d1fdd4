// How many Java candidates one core screens in a second, against a fresh `javac` and `java` for each.
'use strict';

const { watch, withCopy } = require('./lib/copy.js');
const { classOf, javaProject } = require('./lib/java.js');
const { drawSlips, freshRun, placeOf } = require('./lib/leaves.js');
const { median, sum } = require('./lib/measure.js');
const { atLeast, progress, table } = require('./lib/report.js');

const SECONDS = 8;

/** A save's search ends with its first few dozen candidates. It goes on if its fixes are dismissed. */
async function searchesOn(copy, slip) {
  copy.save(slip.file, slip.text);
  const { fixes, failures, search: first } = await copy.json('repair');
  for (const { id } of fixes) await copy.json('dismiss', id);
  const { search: further } = await copy.json('repair', `--timeout=${SECONDS}`);
  copy.save(slip.file, slip.original);
  await copy.json('status', '--wait');
  progress(`  ${placeOf(slip)}`);
  return { slip, failing: failures[0].test, first, further };
}

/** The slip stands in for a candidate: like nearly all of them, it fails the first test. */
async function freshMs(copy, project, { slip, failing }) {
  copy.save(slip.file, slip.text);
  const test = [classOf(slip.test), failing.slice(failing.lastIndexOf('.') + 1)];
  const { ms } = await freshRun(copy, project, slip.file, 'OneTest', ...test);
  copy.save(slip.file, slip.original);
  return ms;
}

const screened = ({ candidates, cached }) => candidates - cached;

function figures(results, fresh) {
  const rate = (what, which, target) => ({
    what: `Java candidates screened a second per core, ${what}`,
    figure:
      (1000 * sum(results.map((result) => screened(result[which])))) /
      sum(results.map((result) => result[which].screen_ms)),
    against: 'a fresh `javac` and `java` for each',
    baseline: 1000 / median(fresh),
    target,
  });
  const lines = results.map(({ slip, first, further }) => [
    placeOf(slip),
    ...[first, further].flatMap((search) => [screened(search), search.screen_ms]),
  ]);
  return {
    rows: [rate('past the first fixes', 'further', atLeast(500)), rate('up to them', 'first')],
    notes: [table(['Slip', 'Screened first', 'In, ms', 'Screened further', 'In, ms'], lines)],
  };
}

module.exports = async ({ quick, seed }) => {
  const project = javaProject('commons-math');
  const slips = await drawSlips(project, { seed, count: quick ? 2 : 11 });
  const conf = `${project.conf}[tests]\ninclude = ${slips.map(({ test }) => test).join(';')}\n`;

  return withCopy(project, { files: { 'darn.conf': conf } }, async (copy) => {
    copy.user.configure('[search]\nbackground = false\n');
    await watch(copy);
    const results = [];
    for (const slip of slips) results.push(await searchesOn(copy, slip));
    await copy.user.stop();

    const fresh = [];
    for (const result of results) fresh.push(await freshMs(copy, project, result));
    return figures(results, fresh);
  });
};
