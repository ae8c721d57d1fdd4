// `amplify --write` on whole libraries, judged by c8 on their own suites, run without darn.
'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const { toolEnv, withCopy } = require('./lib/copy.js');
const { median, timed } = require('./lib/measure.js');
const { project, readJson } = require('./lib/projects.js');
const { atLeast, progress, table } = require('./lib/report.js');

/** The command that c8 watches. Jest must leave the code as it is, or c8's offsets are wrong. */
const LIBRARIES = {
  'markdown-it': ['mocha'],
  qs: ['tape', 'test/**/*.js'],
  commander: ['jest', '--coverage=false', '--runInBand', '--transform={}', 'tests/.*\\.js$'],
};
const SECONDS = 40;
const SINGLES = 9;

/** The ranges that never ran: `{file, start, end, isBranch}`. */
async function unrun(copy, { name, code }) {
  const folder = copy.user.path('c8');
  fs.rmSync(folder, { recursive: true, force: true });
  const args = [`--include=${code}`, '--reporter=json', `--reports-dir=${folder}`];
  const { status, stdout, stderr } = await copy.user.run(
    `${project('judges').tree}/node_modules/.bin/c8`,
    [...args, `--temp-directory=${folder}/raw`, ...LIBRARIES[name]],
    { cwd: copy.root, env: toolEnv(copy) },
  );
  assert.equal(status, 0, `the suite of ${name} fails:\n${(stdout + stderr).slice(-4000)}`);
  return Object.entries(readJson(`${folder}/coverage-final.json`)).flatMap(([path, counts]) => {
    const file = path.slice(copy.root.length + 1);
    const never = (map, hits, isBranch) =>
      Object.keys(map).flatMap((id) =>
        [hits[id]].flat()[0] === 0 ? { file, ...map[id].loc, isBranch } : [],
      );
    return [...never(counts.branchMap, counts.b, true), ...never(counts.fnMap, counts.f, false)];
  });
}

const order = (a, b) => a.line - b.line || a.column - b.column;

/** V8 cuts its ranges anew in each run, so a branch is known by where it starts. */
const isAmong = ({ file, start }, ranges) =>
  ranges.some(
    (range) => range.file === file && order(range.start, start) <= 0 && order(start, range.end) < 0,
  );

/** One branch at a time in a warm daemon, evenly spread over those that the suite misses. */
async function timeSingles(copy, code, count) {
  await copy.json('watch');
  const { files } = await copy.json('coverage', code);
  const missed = files.flatMap(({ branches }) => branches.filter(({ covered }) => !covered));
  const times = [];
  for (let i = 0; i <= count; i++) {
    const { target } = missed[Math.floor((i * missed.length) / (count + 1))];
    await copy.json('status', '--wait');
    const { ms, value } = await timed(() => copy.json('amplify', target));
    if (i > 0 && value.tests.length > 0) times.push(ms);
  }
  return times;
}

async function amplifyAll(copy, library, seconds) {
  const { ms: plain, value: before } = await timed(() => unrun(copy, library));
  const ask = () => copy.json('amplify', library.code, '--write', `--timeout=${seconds}`);
  const { ms, value: result } = await timed(ask);
  const after = await unrun(copy, library);
  const missed = before.filter(({ isBranch }) => isBranch);
  return { plain, ms, result, missed, left: missed.filter((branch) => isAmong(branch, after)) };
}

module.exports = async ({ quick }) => {
  const wanted = process.env.LIBRARY?.split(',') ?? Object.keys(LIBRARIES);
  const rows = [];
  const notes = [];
  for (const name of wanted.slice(0, quick ? 1 : undefined)) {
    progress(`  ${name}`);
    const library = project(name);
    const { plain, ms, result, missed, left } = await withCopy(library, {}, (copy) =>
      amplifyAll(copy, library, quick ? 5 : SECONDS),
    );
    const times = await withCopy(library, {}, (copy) =>
      timeSingles(copy, library.code, quick ? 2 : SINGLES),
    );
    const reached = result.goals.filter(({ status }) => status === 'reached');
    rows.push(
      {
        what: `Branches of ${name} that the new tests take, by c8`,
        figure: missed.length - left.length,
        against: 'that its suite misses',
        baseline: missed.length,
        target: atLeast(0.5),
      },
      {
        what: `Request to proved tests for one branch of ${name}, warm (median of ${times.length})`,
        figure: median(times),
        against: 'its suite under c8',
        baseline: plain,
        unit: 'ms',
      },
    );
    notes.push(
      `${name}: ${result.written.length} tests in ${Math.round(ms / 1000)} s from cold, of which ` +
        `${result.tests.filter(({ sensitive }) => sensitive).length} fail if their branch goes the ` +
        `other way. They take ${reached.length} of the ${result.goals.length} branches and ` +
        'functions that darn counts as missed. Left, by c8:',
      table(
        ['File', 'Lines'],
        [...new Set(left.map(({ file }) => file))].map((file) => [
          file,
          left.flatMap((branch) => (branch.file === file ? branch.start.line : [])).join(', '),
        ]),
      ),
    );
  }
  return { rows, notes };
};
