// Suites that take long. Here a test takes minutes only while the bug is there, so the verdict never
// comes, and whatever is reported was found before it.
'use strict';

const assert = require('node:assert/strict');
const os = require('node:os');
const { test } = require('node:test');
const { SOAK, User } = require('./harness.js');
const { AGE, ASSERT, BUG, CASES, manifest, names, settled } = require('./projects.js');
const { conforming } = require('./schema.js');

const NEEDS_CORES = { skip: os.availableParallelism() < 2 && 'runners work one at a time' };
const HEAD = `${ASSERT}const { isAdult } = require('../src/age');\n`;
const NODE = "const { it } = require('node:test');\n";
const WAIT = 'const wait = (ms) => new Promise((resolve) => setTimeout(resolve, ms));\n';
const STALLS = `${HEAD}${WAIT}it('stalls', () => wait(isAdult(18) ? 0 : 600_000));\n`;
const MENDED = AGE['src/age.js'].replace(BUG, 'age >= 18');

/** Subscribes, and returns a function that waits for a report that `wanted` accepts. */
async function follow(project) {
  const connection = await project.user.connect();
  await connection.call('subscribe', { dir: project.root });
  return async (wanted) => {
    const accepts = ({ method, params }) => method === 'report' && wanted(params);
    return conforming('report', (await connection.receive(accepts)).params);
  };
}

test('a first run shows its failure and a fix before it ends', NEEDS_CORES, async (t) => {
  const project = new User(t).workspace({
    ...AGE,
    'package.json': manifest('mocha --timeout 900000'),
    'test/later.js': `${HEAD}${WAIT}it('waits', () => wait(200));
      it('old failure', () => assert.equal(1, 2));
      it('waits on', () => wait(200));\n`,
    'test/stalls.js': STALLS,
  });
  await project.json('watch');
  const next = await follow(project);

  const confirming = await next((report) => report.confirming?.tests > 0);
  assert.deepEqual(confirming.fixes, []);
  assert.equal(confirming.confirming.all_files, 3);

  const report = await project.json('status', '--wait=fix');
  assert.deepEqual([report.state, report.phase], ['red', 'testing']);
  assert.deepEqual(names(report.failures), ['of age', 'old failure']);
  assert.deepEqual(report.testing, { tests: 6, all_tests: 0, files: 2, all_files: 3 });
  assert.match(report.fixes[0].display, /^\+.*age >= 18/m);
  assert.equal(report.fixes[0].partial, true);

  const { stdout } = await project.darn('status', '--wait=tests', '--timeout', '0.2');
  assert.match(stdout, /^red: 2 failed, 4 passed \(so far, 6 tests in 2 of 3 files\)$/m);

  assert.equal((await project.darn('apply')).status, 0);
  const whole = await settled(project, 'red', ['old failure']);
  assert.deepEqual([whole.tests.passed, whole.testing, whole.confirming], [6, null, null]);
});

test('an early fix is held to the tests that have yet to run', NEEDS_CORES, async (t) => {
  const project = new User(t).workspace({
    'package.json': manifest('mocha --timeout 900000'),
    'src/age.js': AGE['src/age.js'],
    'test/age.js': `${HEAD}it('of age', () => assert.equal(isAdult(18), true));\n`,
    'test/stalls.js': STALLS,
    'test/unheard.js': `${HEAD}it('one year on', () => assert.equal(isAdult(19), true));
      it('nor is a minor', () => assert.equal(isAdult(17.5), false));
      it('and this is special', () => assert.equal(isAdult('18'), false));\n`,
  });
  // `age >= 18` comes first, and only the last file refutes it.
  const report = await project.json('repair', '--first', '--timeout', '100');
  assert.deepEqual([report.state, report.busy, report.timed_out], ['red', false, false]);
  assert.equal(report.testing.all_files, 3);
  assert.equal(report.fixes.length, 1);

  assert.equal((await project.darn('apply')).status, 0);
  assert.equal((await project.json('repair')).state, 'green');
});

test(
  'after a save, the nearest test runs first and a fix is confirmed once',
  NEEDS_CORES,
  async (t) => {
    const slow = `${NODE}${HEAD}${WAIT}it('slow', () => wait(isAdult(70) ? 1400 : 0));\n`;
    const project = new User(t).workspace({
      'package.json': manifest('node --test'),
      'src/age.js': MENDED,
      'test/a.js': slow,
      'test/b.js': slow,
      'test/c.js': slow,
      'test/z-age.js': `${NODE}${HEAD}${CASES}`,
    });
    await project.json('watch');
    await settled(project, 'green');
    const next = await follow(project);

    project.edit('src/age.js', 'age >= 18', BUG);
    const red = await next((report) => report.state === 'red');
    assert.deepEqual([red.phase, red.testing.all_tests], ['testing', 6]);
    assert.deepEqual(names(red.failures), ['of age']);

    const verdict = await project.json('status', '--wait=tests');
    assert.deepEqual([verdict.tests.passed, verdict.tests.failed, verdict.testing], [5, 1, null]);
    const early = await next((report) => report.fixes.length > 0);
    const last = await project.json('status', '--wait=fix');
    assert.equal(last.fixes[0].id, early.fixes[0].id);
    assert.equal(last.fixes[0].found_ms, early.fixes[0].found_ms);
    assert.match(last.fixes[0].evidence[0], /6 tests passed/);
  },
);

test('a run that a save cuts short keeps its finished files', async (t) => {
  const user = new User(t);
  user.configure('[search]\njobs = 1\n');
  const project = user.workspace({
    'package.json': manifest('node --test'),
    'src/age.js': AGE['src/age.js'],
    'test/a.js': `${NODE}it('one', () => {});\nit('two', () => {});\n`,
    'test/b.js': `${NODE}${WAIT}it('waits', () => wait(200));\n`,
    'test/c.js': `${NODE}${STALLS.replace("it('stalls'", "it('begins', () => wait(200));\n$&")}`,
  });
  await project.json('watch');
  const next = await follow(project);
  await next((report) => report.testing?.files === 3);

  project.save('src/age.js', MENDED);
  const { tests } = await settled(project, 'green');
  assert.deepEqual([tests.passed, tests.ran], [5, 2]);
});

test('a test that only computes for long passes', SOAK, async (t) => {
  const project = new User(t).workspace({
    'package.json': manifest('mocha --timeout 0'),
    'src/spin.js': 'exports.spin = (end) => { let n = 0; while (Date.now() < end) n++; };\n',
    'test/spin.js': `${ASSERT}const { spin } = require('../src/spin');
      it('spins', () => {
        const start = Date.now();
        spin(start + 12_000);
        assert.ok(Date.now() - start >= 12_000);
      });\n`,
  });
  const report = await project.json('repair');
  assert.deepEqual([report.state, report.tests.passed, report.fixes], ['green', 1, []]);
});

test('a fix for an endless loop spares the wait for its time limit', NEEDS_CORES, async (t) => {
  const project = new User(t).workspace({
    'package.json': manifest('node --test'),
    'src/sum.js': `exports.sum = (n) => {
      let sum = 0;
      for (let i = 1; i <= n; i--) sum += i;
      return sum;\n};\n`,
    'test/other.js': `${NODE}it('passes', () => {});\n`,
    'test/sum.js': `${NODE}${ASSERT}
      it('sums', () => assert.equal(require('../src/sum').sum(4), 10));\n`,
  });
  await project.json('watch');
  const report = await project.json('status', '--wait=tests', '--timeout', '50');
  assert.deepEqual([report.state, report.testing, report.timed_out], ['red', null, false]);
  assert.match(report.fixes[0].display, /^\+.*i\+\+/m);
});
