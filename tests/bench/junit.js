// `amplify` on sampled branches of two Java libraries whose classes have only their first test,
// judged by JaCoCo. The experiment is that of Danyao Wang's thesis on user-guided amplification.
'use strict';

const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { watch, withCopy } = require('./lib/copy.js');
const { MAIN, TOOLS, classOf, javaProject, membersOf } = require('./lib/java.js');
const { median, timed } = require('./lib/measure.js');
const { sha256 } = require('./lib/projects.js');
const { atLeast, number, progress, table } = require('./lib/report.js');

/** The thesis's classes, and the share of their branches that it reached. */
const LIBRARIES = {
  javapoet: {
    classes:
      'AnnotationSpec TypeName ClassName CodeBlock CodeWriter FieldSpec JavaFile LineWrapper ' +
      'MethodSpec NameAllocator ParameterSpec TypeSpec Util',
    theirs: 32,
    target: 0.65,
  },
  'stream-lib': {
    classes:
      'Lookup3Hash MurmurHash ConcurrentStreamSummary SampleSet StochasticTopper StreamSummary ' +
      'AdaptiveCounting CountThenEstimate HyperLogLog HyperLogLogPlus LinearCounting LogLog ' +
      'RegisterSet CountMinSketch BloomFilter Filter QDigest DoublyLinkedList',
    theirs: 41,
    target: 0.82,
  },
};
const MOST_MS = 2000;
const JACOCO = ['org.jacoco.core', 'asm-all'].map((name) => `/usr/share/java/${name}.jar`);

/** Whether a line lies in a method of the file's own class that a test could call. */
function callableLines(file, text) {
  const lineAt = (offset) => text.slice(0, offset).split('\n').length;
  const barred = new RegExp(`\\b(private|class|enum)\\b|\\b${path.basename(file, '.java')}\\s*\\(`);
  const methods = membersOf(text).filter(({ head }) => head.includes('(') && !barred.test(head));
  return (line) => methods.some(({ start, end }) => lineAt(start) < line && line <= lineAt(end));
}

async function drawBranches(copy, { classes }, { seed, count }) {
  const { files } = await copy.json('coverage', MAIN);
  const all = files
    .filter(({ file }) => classes.split(' ').includes(path.basename(file, '.java')))
    .flatMap(({ file, branches }) => {
      const isCallable = callableLines(file, copy.read(file));
      return branches.filter(({ kind, line }) => kind === 'condition' && isCallable(line));
    });
  const lot = ({ target }) => sha256(`${seed} ${target}`);
  return {
    total: all.length,
    sample: all.sort((a, b) => (lot(a) < lot(b) ? -1 : 1)).slice(0, count),
  };
}

/** What Jury.java says of each `{target, file, name, diff}`; a test that is there has no diff. */
function judge(library, claims) {
  return withCopy(library, {}, (copy) => {
    const lines = claims.map(({ target, file, name, diff }, i) => {
      const kept = copy.user.path(`claims/${i}/${path.basename(file)}`);
      if (diff) execFileSync('git', ['apply'], { cwd: copy.root, input: diff });
      fs.cpSync(copy.path(file), kept);
      if (diff) execFileSync('git', ['apply', '--reverse'], { cwd: copy.root, input: diff });
      return [target, kept, classOf(file), name.slice(name.lastIndexOf('.') + 1)].join('\t');
    });
    copy.save('claims', lines.join('\n'));
    const classpath = [...library.resources, ...library.jars, ...JACOCO].join(':');
    const args = ['-XX:TieredStopAtLevel=1', '-cp', classpath, `${TOOLS}/Jury.java`, 'claims'];
    const options = { cwd: copy.root, encoding: 'utf8', stdio: 'pipe' };
    return execFileSync('java', args, options).trim().split('\n');
  });
}

/** Asks for one branch: `{branch, ms, claims, reason}`. */
async function request(copy, watcher, branch) {
  await watcher.rest();
  const { ms, value } = await timed(() => copy.json('amplify', branch.target));
  const [goal] = value.goals;
  const old = (goal.reached_by ?? []).slice(0, 1).map(({ test, file }) => ({ name: test, file }));
  const tests = branch.covered ? old : value.tests;
  progress(`  ${path.basename(branch.target)}: ${goal.status}, ${number(ms, 'ms')}`);
  const claims = tests.map((test) => ({ ...test, target: branch.target }));
  return { branch, ms, claims, reason: goal.reason };
}

async function figures(name, library, total, results) {
  const claims = results.flatMap((result) => result.claims);
  (await judge(library, claims)).forEach((verdict, i) => (claims[i].verdict = verdict));
  const holds = ({ verdict }) => verdict === 'takes it';
  const reached = results.filter((result) => result.claims.some(holds));
  const asked = results.filter(({ branch }) => !branch.covered);
  const offered = asked.flatMap((result) => result.claims);
  const { theirs, target } = LIBRARIES[name];

  const rows = [
    {
      what: `Branches of ${name} that a test takes, by JaCoCo (the thesis: ${theirs}%)`,
      figure: reached.length,
      against: `sampled from ${total}`,
      baseline: results.length,
      target: atLeast(target),
    },
    {
      what: 'Of those, the ones that needed a new test',
      figure: asked.filter((result) => reached.includes(result)).length,
      against: 'that the first tests miss',
      baseline: asked.length,
    },
    {
      what: 'Tests that compile, pass and take their branch',
      figure: offered.filter(holds).length,
      against: 'offered',
      baseline: offered.length,
      target: atLeast(1),
    },
    {
      what: 'Request to answer for a missed branch, warm, median',
      figure: median(asked.map(({ ms }) => ms)),
      against: 'allowed',
      baseline: MOST_MS,
      unit: 'ms',
      target: { text: `≤ ${MOST_MS} ms`, met: (ratio) => ratio <= 1 },
    },
  ];
  const odd = results.flatMap(({ branch, claims, reason }) => {
    const verdicts = claims
      .filter((claim) => !holds(claim))
      .map(({ verdict }) => `a test ${verdict}`);
    const why = claims.length === 0 ? [reason ?? ''] : verdicts;
    return why.map((text) => [path.basename(branch.target), `\`${branch.code}\``, text]);
  });
  return { rows, notes: odd.length > 0 ? [table(['Branch', 'Condition', 'Why not'], odd)] : [] };
}

async function measure(name, { seed, count }) {
  const library = javaProject(name);
  const results = [];
  const total = await withCopy(library, {}, async (copy) => {
    const watcher = await watch(copy);
    assert.equal((await watcher.rest()).state, 'green', `${name} should pass its first tests`);
    const drawn = await drawBranches(copy, LIBRARIES[name], { seed, count });
    for (const branch of drawn.sample) results.push(await request(copy, watcher, branch));
    return drawn.total;
  });
  return figures(name, library, total, results);
}

module.exports = async ({ quick, seed }) => {
  const parts = [];
  for (const name of Object.keys(LIBRARIES)) {
    parts.push(await measure(name, { seed, count: quick ? 5 : 100 }));
  }
  return { rows: parts.flatMap(({ rows }) => rows), notes: parts.flatMap(({ notes }) => notes) };
};
