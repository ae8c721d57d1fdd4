// Properties as specifications: pinned seeds, kept counterexamples, and attacks on what survives.
'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { SOAK, User } = require('./harness.js');

/** `%` in place of `/` passes the example. So does many another edit, which the property refutes. */
const SOURCE = `function half(n) {
  return n - 2;
}
`;

const checks = (it) => `
${it}('halves four', DONE(assert.equal(half(4), 2)));
${it}('undoes doubling', DONE(
  fc.assert(fc.property(fc.integer({ min: 0, max: 999 }), (n) => half(2 * n) === n))));
`;

const REQUIRES = `const assert = require('node:assert');
const fc = require('fast-check');
const { half } = require('../src/half.js');
const DONE = 0;`;
const IMPORTS = `import assert from 'node:assert';
import fc from 'fast-check';
import { half } from '../src/half.js';`;

function project(t, { script, head = '', it = 'it', esm = false, ends = '' }) {
  const body = checks(it).replace(/DONE\(([^]*?)\)\);\n/g, `(t) => { $1; ${ends} });\n`);
  const manifest = { type: esm ? 'module' : 'commonjs', scripts: { test: script } };
  return new User(t).workspace({
    'package.json': JSON.stringify(manifest),
    'src/half.js': `${SOURCE}${esm ? 'export { half };' : 'module.exports = { half };'}\n`,
    'test/half.test.js': `${esm ? IMPORTS : REQUIRES}\n${head}\n${ends ? body : body.replaceAll('(t)', '()')}`,
  });
}

const RUNNERS = {
  mocha: { script: 'mocha' },
  'mocha with ES modules': { script: 'mocha', esm: true, soak: true },
  jest: { script: 'jest' },
  vitest: { script: 'vitest run', esm: true, head: "import { it } from 'vitest';" },
  'node --test': {
    script: 'node --test',
    head: "const { it } = require('node:test');",
    soak: true,
  },
  tape: {
    script: 'tape test/*.js',
    head: "const it = require('tape');",
    ends: 't.end();',
    soak: true,
  },
  'any command': {
    script: 'node test/half.test.js',
    head: 'const it = (_, f) => f();',
    soak: true,
  },
};

for (const [name, runner] of Object.entries(RUNNERS)) {
  test(
    `under ${name}, a property is pinned, shrunk and repaired`,
    runner.soak && SOAK,
    async (t) => {
      const report = await project(t, runner).json('repair', '--first');
      assert.match(report.failures[0].message, /after 1 tests[^]*Counterexample: \[0\]/);
      assert.match(report.fixes[0].diff, /^\+ +return n \/ 2;$/m);
    },
  );
}

test('a property that fails on some seeds only is a bug', async (t) => {
  const user = new User(t);
  const source = 'exports.odd = (n) => n < 250 && n % 2 === 1;\n';
  const tests = (options) => `const fc = require('fast-check');
const { odd } = require('../src/odd.js');
const inputs = fc.noBias(fc.nat(999));
it('alternates', () => fc.assert(fc.property(inputs, (n) => odd(n) !== odd(n + 1)), ${options}));\n`;
  const project = user.workspace({ 'src/odd.js': source, 'test/odd.js': tests('{ numRuns: 1 }') });
  project.save('darn.conf', '[search]\nbackground = false\n');

  await project.json('watch');
  const report = await project.json('status', '--wait');
  assert.equal(report.state, 'red');
  assert.equal(report.tests.flaky, 0);
  assert.equal(report.tests.ran, 2, 'it passed on the pinned seed, and then ran again');

  await t.test('its counterexample outlasts the daemon, and is tried first', async () => {
    await user.stop();
    await project.json('watch');
    project.save('test/odd.js', tests('{ numRuns: 1, verbose: 0 }'));
    const again = await project.json('status', '--wait=tests');
    assert.equal(again.failures[0].message, report.failures[0].message);
  });

  await t.test('a seed that the test sets is respected', async () => {
    project.save('test/odd.js', tests('{ numRuns: 1, seed: 1 }'));
    assert.equal((await project.json('status', '--wait')).state, 'green');
  });
});

test('a patch that passes on the pinned seed is attacked with others', async (t) => {
  // The example and the pinned seed's one input are below 300, so that dropping the cap passes both.
  const user = new User(t, { DARN_DEBUG: '1' });
  const project = user.workspace({
    'src/cap.js': 'exports.cap = (n) => (n > 30 ? 300 : n);\n',
    'test/cap.js': `const assert = require('node:assert');
const fc = require('fast-check');
const { cap } = require('../src/cap.js');
it('leaves small ones', () => assert.equal(cap(31), 31));
it('is a minimum', async () => {
  const holds = async (n) => cap(n) === Math.min(n, 300) || (n > 31 && n < 300);
  await fc.assert(fc.asyncProperty(fc.noBias(fc.nat(999)), holds), { numRuns: 1 });
});\n`,
  });
  const { fixes } = await project.json('repair');
  assert.match(user.log, /refuted by a new seed/);
  assert.ok(fixes.length > 0);
  for (const { id } of fixes) {
    await project.json('apply', id);
    const module = {};
    new Function('exports', project.read('src/cap.js'))(module);
    assert.deepEqual([31, 700, 999].map(module.cap), [31, 300, 300]);
    await project.json('undo');
  }
});

test('a patch that never answers on another seed is refuted', SOAK, async (t) => {
  // The test's own seed gives 0, and half of all others give 1, for which there is no answer.
  const user = new User(t, { DARN_DEBUG: '1' });
  const project = user.workspace({
    'src/ask.js': `exports.ask = (n, limit) =>
  new Promise((answer) => {
    if (n !== limit) answer(Math.max(n, limit));
  });\n`,
    'test/ask.js': `const assert = require('node:assert');
const fc = require('fast-check');
const { ask } = require('../src/ask.js');
it('caps', async () => assert.equal(await ask(9, 4), 4));
it('answers', async () => {
  const holds = async (n) => typeof (await ask(n, 1)) === 'number';
  await fc.assert(fc.asyncProperty(fc.noBias(fc.nat(1)), holds), { numRuns: 1, seed: 2 });
});\n`,
  });
  const { fixes } = await project.json('repair', '--timeout=8');
  assert.match(user.log, /refuted by a new seed .*: replace `max` with `min`/);
  assert.ok(fixes.every(({ description }) => description !== 'replace `max` with `min`'));
});

test('another library runs as an ordinary test', SOAK, async (t) => {
  const project = new User(t).workspace({
    'src/half.js': `${SOURCE}module.exports = { half };\n`,
    'test/half.js': `const jsc = require('jsverify');
const { half } = require('../src/half.js');
it('undoes doubling', () => jsc.assert(jsc.forall('nat', (n) => half(2 * n) === n)));\n`,
  });
  const { fixes } = await project.json('repair', '--first');
  assert.match(fixes[0].diff, /^\+ +return n \/ 2;$/m);
});

const SHIPPING = `exports.fee = function fee(weight, express) {
  const base = weight > 20 ? 9 : 4;
  return express ? base + 1 : base;
};
`;
const SHIPPING_TEST = `const assert = require('node:assert');
const { fee } = require('../src/fee.js');
it('light', () => assert.equal(fee(3, false), 4));
it('heavy', () => assert.equal(fee(25, false), 9));
it('express', () => assert.equal(fee(2, true), 8));
`;

test('fixes that the tests cannot tell apart are run on generated inputs', async (t) => {
  const project = new User(t).workspace({ 'src/fee.js': SHIPPING, 'test/fee.js': SHIPPING_TEST });
  const { fixes } = await project.json('repair');
  const behaviours = [];
  for (const { id } of fixes) {
    await project.json('apply', id);
    const module = {};
    new Function('exports', project.read('src/fee.js'))(module);
    const weights = Array.from({ length: 40 }, (_, weight) => weight);
    behaviours.push(
      String(weights.map((weight) => [true, false].map((e) => module.fee(weight, e)))),
    );
    await project.json('undo');
  }
  assert.ok(fixes.length > 1);
  assert.equal(new Set(behaviours).size, fixes.length, 'those that behave alike are merged');
  const { stdout } = await project.darn('show', fixes[1].id);
  assert.match(
    stdout,
    new RegExp(`On \`fee\\(21, true\\)\` it returns \\d+, where fix ${fixes[0].id} returns`),
  );
});

test('a fix that crashes where the code does not is ranked lower, and says on what', async (t) => {
  const project = new User(t).workspace({
    'src/width.js': `exports.width = function width(label, hint) {
  if (hint) return hint.length;
  if (label && label.length > 9) return 9;
  return label ? label.length : 0;
};\n`,
    'test/width.js': `const assert = require('node:assert');
const { width } = require('../src/width.js');
it('prefers the label', () => assert.equal(width('abc', 'hello'), 3));
it('takes the hint', () => assert.equal(width('', 'hi'), 2));
it('is empty', () => assert.equal(width(null, ''), 0));\n`,
  });
  const { fixes } = await project.json('repair');
  const crashes = fixes.map(({ evidence }) =>
    evidence.some((line) => /it throws TypeError.*where the code as it is returns/.test(line)),
  );
  assert.deepEqual(
    crashes,
    fixes.map(({ diff }) => /^\+.*hint.*label\.length|^\+.*label\.length.*hint/m.test(diff)),
  );
  assert.ok(crashes.includes(true) && !crashes[0]);
});

test('a fix that departs from the last commit, unasked, is ranked lower', async (t) => {
  const files = {
    'src/fee.js': 'exports.fee = (weight) => (weight > 20 ? 9 : 4);\n',
    'test/fee.js': `const assert = require('node:assert');
const { fee, LIGHT } = require('../src/fee.js');
it('light', () => assert.equal(fee(3), LIGHT));
it('heavy', () => assert.equal(fee(25), 9));\n`,
  };
  const rewritten = `exports.LIGHT = 4;
exports.fee = (weight) => {
  if (weight > 20) return exports.LIGHT;
  return 9;
};\n`;
  async function feeAtLimit(without) {
    const project = new User(t, { DARN_WITHOUT: without }).workspace(files, { git: true });
    project.save('src/fee.js', rewritten);
    await project.json('repair');
    await project.json('apply');
    const module = {};
    new Function('exports', project.read('src/fee.js'))(module);
    return module.fee(20);
  }
  assert.equal(await feeAtLimit('changes,comparison'), 9);
  assert.equal(await feeAtLimit('changes'), 4);
});
