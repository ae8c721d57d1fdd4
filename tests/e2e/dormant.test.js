// In a workspace with very many sources, only those that tests use get probes.
'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { SOAK, User } = require('./harness');
const { AGE, ASSERT, BUG, CASES, manifest, settled } = require('./projects');

const bystanders = (count, value) =>
  Array.from({ length: count }, (_, n) => [`other/${n}.js`, `exports.get = () => ${value};\n`]);

const LOAD = `${ASSERT}const { isAdult } = require('../src/age');\n`;
const FRAMEWORKS = {
  mocha: LOAD,
  jest: LOAD,
  'tape test/*.js': `${LOAD}const it = (name, body) => require('tape')(name, async () => body());`,
  'node --test': `${LOAD}const { it } = require('node:test');`,
  vitest: `import assert from 'node:assert';
    import { it } from 'vitest';
    import { isAdult } from '../src/age.js';`,
};

for (const [command, header] of Object.entries(FRAMEWORKS)) {
  test(`sources wake as ${command} uses them`, command === 'mocha' ? {} : SOAK, async (t) => {
    const right = AGE['src/age.js'].replace(BUG, 'age >= 18');
    const project = new User(t).workspace({
      ...Object.fromEntries(bystanders(2001, 18)),
      'package.json': manifest(command),
      'src/age.js': AGE['src/age.js'],
      'test/age.test.js': `${header}\n${CASES}`,
    });
    await project.json('watch');
    const { tests, fixes } = await project.json('status', '--wait=fix');
    assert.deepEqual([tests.ran, tests.failed, fixes[0]?.file], [3, 1, 'src/age.js']);

    project.user.configure('[search]\nbackground = false\n');
    project.save('src/age.js', right.replace('18', "require('../other/7.js').get()"));
    await settled(project, 'green');
    project.save('other/8.js', '');
    assert.equal((await settled(project, 'green')).tests.ran, 0);
    await project.user.stop();
    assert.equal((await settled(project, 'green')).tests.ran, 0);

    await project.json('pause');
    for (const [file, text] of bystanders(100, 19)) project.save(file, text);
    await project.json('resume');
    await settled(project, 'red', ['of age']);
  });
}
