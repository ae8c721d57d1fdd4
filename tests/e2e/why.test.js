// The formulas of `darn why`.
'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { ASSERT, settled, watched } = require('./projects.js');

test('each formula ranks the suspects in its own way', async (t) => {
  const cases = (count, call, result) =>
    `for (let i = 0; i < ${count}; i++) it(\`${call} \${i}\`, () => assert.equal(${call}, ${result}));\n`;
  // Line 2 is reached by all 4 failing tests and the 6 passing ones; line 4 by 3 failing ones only.
  const project = await watched(t, {
    'lib.js': `exports.f = function (n) {
  if (n !== 1) return exports.g(n);
  else {
    return 10;
  }
};
exports.g = (n) => {
  if (n < 0) return 0;
  return n;
};\n`,
    'test/lib.js': `${ASSERT}const { f } = require('../lib.js');
      ${cases(3, 'f(1)', 1)}${cases(1, 'f(2)', 0)}${cases(6, 'f(3)', 3)}`,
  });
  await settled(project, 'red');
  const scores = async (...options) => {
    const { suspects } = await project.json('why', ...options);
    assert.equal(new Set(suspects.map(({ line }) => line)).size, suspects.length);
    return [2, 4].map((line) => suspects.find((suspect) => suspect.line === line));
  };
  const near = (actual, expected) => assert.ok(Math.abs(actual - expected) < 1e-9, `${actual}`);

  const [shared, own] = await scores();
  near(shared.ochiai, 4 / Math.sqrt(4 * 10));
  near(own.ochiai, 3 / Math.sqrt(4 * 3));
  assert.deepEqual([shared.tarantula, own.tarantula], [0.5, 1]);
  assert.deepEqual([shared.jaccard, own.jaccard], [0.4, 0.75]);
  assert.deepEqual(await scores('--formula=ochiai'), [shared, own]);

  // By Ochiai the shared line leads, since one cause must explain every failure.
  assert.ok(shared.score > own.score);
  for (const formula of ['tarantula', 'jaccard']) {
    const [first, second] = await scores('--formula', formula);
    assert.equal(second.score, 1, formula);
    assert.ok(first.score < 1, formula);
  }

  const { status, stderr } = await project.darn('why', '--formula', 'dstar');
  assert.equal(status, 2);
  assert.match(stderr, /must be ochiai, tarantula or jaccard/);
});
