// Workspaces of any size: a Mocha project that is generated, among files that no test needs.
'use strict';

const { withCopy } = require('./copy.js');
const { project } = require('./projects.js');

const FILES_IN_A_FOLDER = 40;
const FUNCTIONS_IN_A_MODULE = 10;
const ENDINGS = ['js', 'json', 'txt', 'css'];

const each = (count, make) => Array.from({ length: count }, (_, index) => make(index));

const moduleText = (m) =>
  each(
    FUNCTIONS_IN_A_MODULE,
    (f) => `exports.f${f} = function (x) {
  if (x < ${m}) return ${f};
  return x * ${f + 2};
};\n`,
  ).join('');

const testText = (m) =>
  `const assert = require('node:assert');\nconst m = require('../src/m${m}.js');\n` +
  each(
    FUNCTIONS_IN_A_MODULE,
    (f) => `it('f${f} of m${m}', () => {
  assert.deepEqual([${m - 1}, ${m}, ${m + 1}].map(m.f${f}), ${JSON.stringify([f, m * (f + 2), (m + 1) * (f + 2)])});
});\n`,
  ).join('');

function bystander(n, revision = 0) {
  const folder = Math.floor(n / FILES_IN_A_FOLDER);
  const ending = ENDINGS[n % ENDINGS.length];
  const path = `other/${Math.floor(folder / FILES_IN_A_FOLDER)}/${folder}/${n}.${ending}`;
  return [path, ending === 'js' ? moduleText(n + revision) : `${n + revision}\n`];
}

/** As `withCopy`, with so many tested `modules` and `others`, a quarter of which are sources. */
function withGenerated({ modules, others = 0 }, work) {
  const files = Object.fromEntries([
    ['test/exercises.js', ''],
    ...each(modules, (m) => [`src/m${m + 1}.js`, moduleText(m + 1)]),
    ...each(modules, (m) => [`test/m${m + 1}.js`, testText(m + 1)]),
    ...each(others, (n) => bystander(n)),
  ]);
  return withCopy(project('single'), { files }, work);
}

/** Makes a save in the first module that changes its text and not its behaviour. */
const touch = (copy, n) =>
  copy.save('src/m1.js', moduleText(1).replace('return 0;', `return 0 * ${n + 1};`));

/** Makes a save that fails one test of the first module. */
const slip = (copy, n) =>
  copy.save('src/m1.js', moduleText(1).replace(`x * ${(n % 9) + 2};`, `x / ${(n % 9) + 2};`));

module.exports = { bystander, each, slip, touch, withGenerated };
