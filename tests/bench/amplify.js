// `amplify --write` on whole libraries, judged by c8.
'use strict';

const { unrun } = require('./lib/c8.js');
const { withCopy } = require('./lib/copy.js');
const { timed } = require('./lib/measure.js');
const { project } = require('./lib/projects.js');
const { atLeast, progress, table } = require('./lib/report.js');

const LIBRARIES = ['js-yaml', 'minimist', 'traverse', 'shell-quote', 'markdown-it'];
const SECONDS = 40;

const order = (a, b) => a.line - b.line || a.column - b.column;

/** V8 cuts its ranges anew in each run, so a branch is known by where it starts. */
const isAmong = ({ file, start }, ranges) =>
  ranges.some(
    (range) => range.file === file && order(range.start, start) <= 0 && order(start, range.end) < 0,
  );

async function amplifyAll(copy, library, seconds) {
  const missed = (await unrun(copy, library)).filter(({ isBranch }) => isBranch);
  const ask = () =>
    copy.json('amplify', ...[library.code].flat(), '--write', `--timeout=${seconds}`);
  const { ms, value: result } = await timed(ask);
  const after = await unrun(copy, library);
  return { ms, result, missed, left: missed.filter((branch) => isAmong(branch, after)) };
}

function account(name, { ms, result: { tests, goals }, left }) {
  const sensitive = tests.filter((test) => test.sensitive);
  const reached = goals.filter(({ status }) => status === 'reached');
  const linesOf = (file) =>
    left.flatMap((branch) => (branch.file === file ? branch.start.line : []));
  const files = [...new Set(left.map(({ file }) => file))];
  return [
    `${name}: ${tests.length} tests in ${Math.round(ms / 1000)} s from cold, of which ` +
      `${sensitive.length} fail if their branch goes the other way. They take ${reached.length} ` +
      `of the ${goals.length} branches and functions that darn counts as missed.`,
    table(
      ['Left, by c8', 'Lines'],
      files.map((file) => [file, linesOf(file).join(', ')]),
    ),
  ];
}

module.exports = async ({ quick }) => {
  const rows = [];
  const notes = [];
  for (const name of LIBRARIES.slice(0, quick ? 1 : undefined)) {
    progress(`  ${name}`);
    const library = project(name);
    const outcome = await withCopy(library, {}, (copy) =>
      amplifyAll(copy, library, quick ? 5 : SECONDS),
    );
    rows.push({
      what: `Branches of ${name} that the new tests take, by c8`,
      figure: outcome.missed.length - outcome.left.length,
      against: 'that its suite misses',
      baseline: outcome.missed.length,
      target: atLeast(0.5),
    });
    notes.push(...account(name, outcome));
  }
  return { rows, notes };
};
