// Alloy models: from a save to a fix, and how fast candidates are evaluated.
'use strict';

const { spawn } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const readline = require('node:readline');
const { BIN } = require('../e2e/harness.js');
const { withCopy } = require('./lib/copy.js');
const { inTurn, median, quiet, timed } = require('./lib/measure.js');
const { number, progress, table, under } = require('./lib/report.js');

const JARS = path.resolve(BIN, '../share/darn/alloy');
const MODELS = path.resolve(__dirname, '../examples/models');

const A_MILLION = { text: '≥ 1,000,000 a second', met: (_, figure) => figure >= 1e6 };

const SLIPS = [
  ['course.als', 's.takes.^needs in', 's.takes.*needs in'],
  ['folders.als', 'one holds.e', 'lone holds.e'],
  ['course.als', '#takes.c <= c.seats', '#takes.c < c.seats'],
  ['folders.als', 'f not in f.^holds', 'f not in f.holds'],
  ['course.als', 'no takes & passed', 'no takes + passed'],
  ['folders.als', '{ f.^holds }', '{ f.*holds }'],
  ['course.als', 'all c: Course | c not', 'some c: Course | c not'],
  ['folders.als', 'all e: Entry - Root', 'all e: Entry & Root'],
  ['course.als', '^needs in s.passed', '^needs = s.passed'],
  ['course.als', 'c not in c.^needs', 'c in c.^needs'],
];

/** An answer that must be written anew, and so makes the search go deep. */
const REWRITE = [
  'all s: Student | s.takes.^needs in s.passed',
  'all s: Student, c: Course | some s.takes implies c in s.passed or no c.needs',
];

async function timeSlips(project, pid, slips) {
  const saves = [];
  for (const [file, right, wrong] of slips) {
    await quiet(pid);
    const { ms, value } = await timed(() => {
      project.edit(file, right, wrong);
      return project.json('status', '--wait=fix');
    });
    await project.json('status', '--wait');
    const analyzer = ['java', '-jar', `${JARS}/analyzer.jar`, 'exec', '-q', '-o', '-', file];
    const plain = await timed(() =>
      project.user.run('/usr/bin/env', analyzer, { cwd: project.root }),
    );
    if (plain.value.status > 1) throw new Error(plain.value.stderr);
    project.edit(file, wrong, right);
    await project.json('status', '--wait');
    progress(`  ${wrong}: ${number(ms, 'ms')}`);
    const [fix] = value.fixes;
    saves.push([`\`${wrong}\``, fix ? ms : Infinity, plain.ms, fix?.description ?? 'none']);
  }
  return saves;
}

/** Evaluations a second by the Analyzer's own evaluator, once it is warm. */
async function analyzerRate(project) {
  const COPIES = 500;
  const copies = Array.from({ length: COPIES }, (_, i) => `pred copy${i} { ${REWRITE[1]} }`);
  const text = [project.read('course.als'), ...copies, 'run { #takes = 3 and some needs }'].join(
    '\n',
  );
  const runner = spawn(
    'java',
    ['--add-opens=java.base/java.io=ALL-UNNAMED', '-cp', `${JARS}/*`, 'darn.AlloyMain'],
    {
      env: { ...process.env, DARN_ROOT: project.root },
      stdio: ['ignore', 'ignore', 'ignore', 'pipe'],
    },
  );
  const answers = readline.createInterface(runner.stdio[3])[Symbol.asyncIterator]();
  const solve = (evaluate) =>
    timed(() => {
      const request = { op: 'solve', file: 'course.als', text, goal: 3, scope: 3, evaluate };
      runner.stdio[3].write(`${JSON.stringify(request)}\n`);
      return answers.next();
    });
  const rates = await inTurn(30, async () => {
    const [bare, full] = [await solve(false), await solve(true)];
    const count = Object.keys(JSON.parse(full.value.value).instance.values).length;
    return (1000 * count) / (full.ms - bare.ms);
  }).finally(() => runner.kill());
  return median(rates.slice(20));
}

async function measure(project, quick) {
  project.remove('package.json');
  const { pid } = await project.user.connect();
  await project.json('watch');
  await project.json('status', '--wait');
  const saves = await timeSlips(project, pid, quick ? SLIPS.slice(0, 2) : SLIPS);
  const baseline = await analyzerRate(project);

  project.edit('course.als', ...REWRITE);
  const { search } = await project.json('status', '--wait');
  const rate = (what, count, target) => ({
    what,
    figure: (1000 * count) / search.screen_ms,
    against: "the Analyzer's evaluator",
    baseline,
    unit: '/s',
    target,
  });
  const peak = /VmHWM:\s*(\d+)/.exec(fs.readFileSync(`/proc/${pid}/status`, 'utf8'))[1] / 1024;
  return {
    rows: [
      {
        what: 'Save to confirmed fix of a one-operator slip, median',
        figure: median(saves.map(([, ms]) => ms)),
        against: '`alloy exec`',
        baseline: median(saves.map(([, , ms]) => ms)),
        unit: 'ms',
        target: under(300, 'ms'),
      },
      rate('Candidates judged in a whole search', search.candidates, A_MILLION),
      rate('Whole bodies evaluated on one instance, in that search', search.runs),
    ],
    notes: [
      table(['Slip', 'darn, ms', 'Analyzer, ms', 'First fix'], saves),
      `The daemon's memory peaked at ${number(peak, 'MiB')}.`,
    ],
  };
}

module.exports = ({ quick }) => {
  const read = (file) => [file, fs.readFileSync(path.join(MODELS, file))];
  const files = Object.fromEntries(fs.readdirSync(MODELS).map(read));
  return withCopy({ name: 'models' }, { files }, (copy) => measure(copy, quick));
};
