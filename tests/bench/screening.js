// How many candidates one core screens in a second, against a fresh process for each.
'use strict';

const assert = require('node:assert/strict');
const { plain, plainMs, withCopy } = require('./lib/copy.js');
const { drawFaults, placeOf } = require('./lib/faults.js');
const { median, sum } = require('./lib/measure.js');
const { project, readJson } = require('./lib/projects.js');
const { atLeast, progress, table } = require('./lib/report.js');
const { SLIPS } = require('./lib/slips.js');

const LEAST_RATE = 3000;

/** Null if the fault stops the tests from loading, so that no one test fails. */
async function firstFailure(copy) {
  const output = copy.user.path('mocha.json');
  await plain(copy, ['mocha', '--bail', '--reporter=json', `--reporter-option=output=${output}`]);
  return readJson(output).failures?.[0] ?? null;
}

/** The fault stands in for the candidate: like nearly all of them, it fails the test. */
async function freshProcessMs(copy, { file, fullTitle }, runs) {
  const command = ['mocha', file, `--grep=^${fullTitle.replace(/[^\w ]/g, '\\$&')}$`];
  const times = [];
  while (times.length < runs) times.push(await plainMs(copy, command, 'failed'));
  return median(times);
}

async function measure(copy, quick) {
  const failure = await firstFailure(copy);
  if (!failure) return null;
  const freshMs = await freshProcessMs(copy, failure, quick ? 1 : 5);
  const { search } = await copy.json('repair', '--timeout=15');
  return { freshMs, screened: search.candidates - search.cached, ...search };
}

module.exports = async ({ quick, seed }) => {
  const markdown = project('markdown-it');
  const wanted = ({ outcome }) => outcome === 'failed';
  const searches = [];
  for (const fault of await drawFaults(markdown, SLIPS, { seed, count: quick ? 1 : 10, wanted })) {
    progress(`  ${placeOf(fault)}`);
    const files = { [fault.file]: fault.text };
    const search = await withCopy(markdown, { files }, (copy) => measure(copy, quick));
    if (search) searches.push({ fault, ...search });
  }
  const total = (key) => sum(searches.map((search) => search[key]));
  assert.ok(total('screened') > 0, 'darn screened no candidate');

  const rate = {
    what: 'Candidates screened a second per core, on markdown-it',
    figure: (1000 * total('screened')) / total('screen_ms'),
    against: 'a fresh `mocha` for each',
    baseline: 1000 / median(searches.map(({ freshMs }) => freshMs)),
  };
  const faster = atLeast(500);
  const target = {
    text: `${faster.text}, figure ≥ ${LEAST_RATE}`,
    met: (ratio, figure) => faster.met(ratio) && figure >= LEAST_RATE,
  };
  const heads = ['Fault', 'Screened', 'Test runs', 'Runner time, ms', 'Fresh process, ms'];
  const lines = searches.map((s) => [placeOf(s.fault), s.screened, s.runs, s.screen_ms, s.freshMs]);
  return { rows: [{ ...rate, target }], notes: [table(heads, lines)] };
};
