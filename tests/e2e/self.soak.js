// darn on its own checkout, set up as docs/contributing.md says.
'use strict';

const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { User } = require('./harness.js');

const TOP = path.join(__dirname, '../..');

test('darn repairs a slip in its daemon through its cmocka tests', async (t) => {
  const project = new User(t).workspace({}, { packages: false });
  execFileSync('git', ['clone', '--quiet', TOP, project.root]);
  for (const fetched of ['build-aux/grammars', 'build-aux/analyzer']) {
    fs.cpSync(path.join(TOP, fetched), project.path(fetched), { recursive: true });
  }
  project.save('darn.conf', '[tests]\ninclude = tests/unit/*_test.c\n');
  await project.json('watch');

  // The first run configures and builds, and the harness takes a long wait for a hang.
  let report;
  do report = await project.json('status', '--wait', '--timeout=60');
  while (report.busy);
  assert.equal(report.state, 'green', JSON.stringify(report.failures));

  project.edit('daemon/model/hits.c', 'count += __builtin', 'count -= __builtin');
  const { failures } = await project.json('status', '--wait=fix');
  assert.match(failures[0].file, /^tests\/unit\/\w+_test\.c$/);
  await project.json('apply');
  assert.equal(project.git('status', '--porcelain'), '');
});
