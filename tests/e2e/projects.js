// A small Mocha project with an off-by-one, and the steps that tests of the pipeline share.
'use strict';

const assert = require('node:assert/strict');
const { User } = require('./harness');

const BUG = 'age > 18';
const FIX = /age >= 18/;
const ASSERT = "const assert = require('node:assert');\n";
const CASES = `it('minor', () => assert.equal(isAdult(17.5), false));
it('of age', () => assert.equal(isAdult(18), true));
it('senior', () => assert.equal(isAdult(70), true));
`;
const AGE = {
  'src/age.js': `exports.isAdult = function (age) {\n  return ${BUG};\n};\n`,
  'test/age.js': `${ASSERT}const { isAdult } = require('../src/age');\n${CASES}`,
};

const manifest = (test, rest) => JSON.stringify({ scripts: { test }, ...rest });
const names = (list) => list.map((failure) => failure.test);

/** A watched workspace whose saves run the tests, but no search. */
async function watched(t, files, options) {
  const user = new User(t);
  user.configure('[search]\nbackground = false\n');
  const project = user.workspace(files, options);
  await project.json('watch');
  return project;
}

/** Waits for the report, and checks its state and, if given, the names of its failures. */
async function settled(project, state, failures) {
  const report = await project.json('status', '--wait');
  assert.equal(report.state, state, JSON.stringify(report));
  if (failures) assert.deepEqual(names(report.failures), failures);
  return report;
}

/** Checks that a repair finds the one failure and that its fix mends `file`. Returns the report. */
async function assertRepairs(project, file = 'src/age.js') {
  const report = await project.json('repair', '--first');
  assert.deepEqual(names(report.failures), ['of age'], JSON.stringify(report));
  assert.equal(report.fixes[0]?.file, file, JSON.stringify(report));
  assert.equal((await project.darn('apply')).status, 0);
  assert.match(project.read(file), FIX);
  assert.equal((await project.json('repair')).state, 'green');
  return report;
}

module.exports = { AGE, ASSERT, BUG, CASES, FIX, assertRepairs, manifest, names, settled, watched };
