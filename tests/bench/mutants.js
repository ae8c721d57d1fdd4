// Mutation testing from cold, against StrykerJS on the same files of markdown-it.
'use strict';

const assert = require('node:assert/strict');
const { toolEnv, withCopy } = require('./lib/copy.js');
const { metered } = require('./lib/measure.js');
const { project, readJson } = require('./lib/projects.js');
const { atLeast, atMost, progress, table } = require('./lib/report.js');

const SETS = {
  '`fence.js`': ['lib/rules_block/fence.js'],
  'six block rules': ['blockquote', 'code', 'heading', 'hr', 'lheading', 'list'].map(
    (rule) => `lib/rules_block/${rule}.js`,
  ),
};

/** A function that no test of those rules reaches. */
const UNRELATED = ['lib/ruler.js', 'Ruler.prototype.at = function (name, fn, options) {'];

/** From each mutant's place and text, without spacing and brackets, to whether it was caught. */
function verdicts({ files }) {
  const entries = Object.entries(files).flatMap(([file, { mutants }]) =>
    mutants.map(({ location: { start, end }, replacement, status }) => [
      `${file}:${start.line}:${start.column}-${end.line}:${end.column} ` +
        replacement.replace(/\/\*.*?\*\/|[\s()]/gs, '').replaceAll('"', "'"),
      { Killed: 'caught', Timeout: 'caught', Survived: 'missed', NoCoverage: 'missed' }[status],
    ]),
  );
  return new Map(entries);
}

async function stryker(copy, files) {
  const tools = `${project('judges').tree}/node_modules`;
  const fileName = copy.user.path('stryker.json');
  const settings = {
    plugins: [`${tools}/@stryker-mutator/mocha-runner/dist/src/index.js`],
    testRunner: 'mocha',
    coverageAnalysis: 'perTest',
    concurrency: 1,
    mutate: files,
    reporters: ['json'],
    jsonReporter: { fileName },
  };
  copy.save('stryker.conf.json', JSON.stringify(settings));
  const options = { cwd: copy.root, env: toolEnv(copy) };
  const child = copy.user.spawn(`${tools}/.bin/stryker`, ['run'], options);
  const { seconds, value } = await metered(child.pid, () => child.finished);
  assert.equal(value.status, 0, value.stdout + value.stderr);
  return { seconds, verdicts: verdicts(readJson(fileName)) };
}

async function darn(copy, files) {
  const connection = await copy.user.connect();
  const env = Object.entries(copy.user.env).flatMap(([name, value]) =>
    value === undefined ? [] : `${name}=${value}`,
  );
  const ask = () => connection.call('mutants', { dir: copy.root, targets: files, env });
  const { seconds, value: report } = await metered(connection.pid, ask);

  copy.edit(UNRELATED[0], UNRELATED[1], `${UNRELATED[1]} void 0;`);
  return { seconds, verdicts: verdicts(report), ran: report.ran, reran: (await ask()).ran };
}

module.exports = async ({ quick }) => {
  const markdown = project('markdown-it');
  const rows = [];
  const disputes = [];
  for (const [name, files] of Object.entries(SETS).slice(0, quick ? 1 : undefined)) {
    progress(`  ${name}`);
    const ours = await withCopy(markdown, {}, (copy) => darn(copy, files));
    const theirs = await withCopy(markdown, {}, (copy) => stryker(copy, files));
    const both = [...ours.verdicts.keys()].filter((key) => theirs.verdicts.has(key));
    const differing = both.filter((key) => ours.verdicts.get(key) !== theirs.verdicts.get(key));
    disputes.push(
      ...differing.map((key) => [key, ours.verdicts.get(key), theirs.verdicts.get(key)]),
    );
    rows.push(
      {
        what: `Mutants for each CPU second, from cold, in ${name}`,
        figure: ours.verdicts.size / ours.seconds,
        against: 'StrykerJS',
        baseline: theirs.verdicts.size / theirs.seconds,
        target: atLeast(5),
      },
      {
        what: `Verdicts that agree with StrykerJS, in ${name}`,
        figure: both.length - differing.length,
        against: `that both make, of ${ours.verdicts.size} and its ${theirs.verdicts.size}`,
        baseline: both.length,
        target: atLeast(1),
      },
      {
        what: `Mutants run again after an unrelated edit, in ${name}`,
        figure: ours.reran,
        against: 'from cold',
        baseline: ours.ran,
        target: atMost(0),
      },
    );
  }
  const listed = disputes.map((cells) => cells.map(String));
  return { rows, notes: listed.length > 0 ? [table(['Mutant', 'darn', 'StrykerJS'], listed)] : [] };
};
