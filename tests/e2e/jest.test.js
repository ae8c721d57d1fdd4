// Repairs in Jest projects.
'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const { test } = require('node:test');
const { SOAK, User } = require('./harness.js');

const BUGGY = 'age > 18';
const FIXED = /age >= 18|age > 17/;
const COMMONJS = `exports.isAdult = function (age) {\n  return ${BUGGY};\n};\n`;
const ES_MODULE = `export function isAdult(age) {\n  return ${BUGGY};\n}\n`;
const IMPORT = "const { isAdult } = require('../src/age');\n";
const TABLE = `
test.each([[0, false], [17, false], [18, true], [19, true], [70, true]])('age %i', (age, adult) => {
  expect(isAdult(age)).toBe(adult);
});
`;
const TSCONFIG = JSON.stringify({
  compilerOptions: { strict: true, target: 'es2020', module: 'commonjs', types: ['jest'] },
});

const names = (report) => report.failures.map((failure) => failure.test);
const counts = ({ tests }) => [tests.passed, tests.failed, tests.skipped];

function workspace(t, files, jest = {}, command = 'jest') {
  const manifest = JSON.stringify({ scripts: { test: command }, jest });
  return new User(t).workspace({ 'package.json': manifest, ...files }, { git: true });
}

/** Checks that darn finds these failures, mends `file` and touches no other. Returns the report. */
async function assertRepairs(project, failures, file = 'src/age.js') {
  const report = await project.json('repair', '--first');
  assert.deepEqual(names(report), failures);
  assert.equal(report.fixes[0]?.file, file);
  assert.equal(project.git('status', '--porcelain'), '');

  assert.equal((await project.darn('apply')).status, 0);
  assert.match(project.read(file), FIXED);
  assert.equal((await project.json('repair')).state, 'green');
  assert.equal(project.git('status', '--porcelain'), ` M ${file}\n`);
  return report;
}

test('Babel, a path alias and set-up files', async (t) => {
  const files = {
    '.babelrc': '{ "presets": ["@babel/preset-env"] }',
    'src/age.js': ES_MODULE,
    'test/once.js': "module.exports = () => { process.env.LIMIT = '18'; };\n",
    'test/each.js': 'beforeEach(() => expect(process.env.LIMIT).toBe("18"));\n',
    'test/age.test.js': `import { isAdult } from '@/age';\n${TABLE}`,
  };
  const project = workspace(t, files, {
    moduleNameMapper: { '^@/(.*)$': '<rootDir>/src/$1' },
    globalSetup: './test/once.js',
    setupFilesAfterEnv: ['./test/each.js'],
    collectCoverage: true,
  });
  const report = await assertRepairs(project, ['age 18']);
  assert.deepEqual(counts(report), [4, 1, 0]);
  assert.deepEqual([report.failures[0].file, report.failures[0].line], ['test/age.test.js', 4]);
});

test('runners that share the cache of transforms never write the same draft', async (t) => {
  const project = workspace(t, {
    '.babelrc': '{ "presets": ["@babel/preset-env"] }',
    'src/age.js': COMMONJS,
    'test/age.test.js': IMPORT + TABLE,
    'spy.js': `const fs = require('fs');
const { renameSync } = fs;
fs.renameSync = (from, to) => {
  fs.appendFileSync(process.env.DARN_SCRATCH + '/drafts', from.slice(to.length) + '\\n');
  renameSync(from, to);
};`,
  });
  project.user.env.NODE_OPTIONS = `--require ${project.path('spy.js')}`;
  await project.json('repair', '--first');

  const cache = project.user.env.XDG_CACHE_HOME;
  const record = fs.readdirSync(cache, { recursive: true }).find((at) => at.endsWith('/drafts'));
  const endings = fs.readFileSync(`${cache}/${record}`, 'utf8').trim().split('\n');
  assert.ok(endings.length > 4);
  assert.deepEqual(endings, [...new Set(endings)]);
});

test('ts-jest, with constant enums and re-exported types', async (t) => {
  const files = {
    'tsconfig.json': TSCONFIG,
    'src/shapes.d.ts':
      'export interface Person { age: number }\nexport const enum Age { Old = 70 }\n',
    'src/kinds.ts': 'export const enum Kind { Child, Adult }\n',
    'src/age.ts': `import { Kind } from './kinds';
import { Person } from './shapes';

export function kindOf({ age }: Person): Kind {
  return ${BUGGY} ? Kind.Adult : Kind.Child;
}
`,
    'src/index.ts': `export { kindOf } from './age';
export { Kind } from './kinds';
export { Person } from './shapes';
`,
    'test/age.test.ts': `import { Kind, kindOf } from '../src';
import { Age } from '../src/shapes';
const isAdult = (age: number) => kindOf({ age }) === Kind.Adult;
test('old', () => expect(isAdult(Age.Old)).toBe(true));
${TABLE}`,
  };
  await assertRepairs(workspace(t, files, { preset: 'ts-jest' }), ['age 18'], 'src/age.ts');
});

test('a fix that passes the tests but adds a type error is not offered', async (t) => {
  const source = (sizes) => `export function sizeOf(n: number): ${sizes} {
  return n > 9 ? 'large' : 'tiny';
}
`;
  const files = {
    'tsconfig.json': TSCONFIG,
    'src/size.ts': source("'large' | 'tiny' | 'small'"),
    'test/size.test.ts': `import { sizeOf } from '../src/size';
test('small', () => expect(sizeOf(1)).toBe('small'));
test('large', () => expect(sizeOf(10)).toBe('large'));
`,
  };
  const project = workspace(t, files, { preset: 'ts-jest' });
  const offered = async () =>
    (await project.json('repair')).fixes.some(({ diff }) => diff.includes("'large' : 'small';"));
  assert.equal(await offered(), true);
  project.save('src/size.ts', source("'large' | 'tiny'"));
  assert.equal(await offered(), false);
});

test('a variant that never calls back does not stop the search', async (t) => {
  const project = workspace(t, {
    'src/age.js': `exports.admit = function (age, admitted, refused) {
  if (${BUGGY}) setImmediate(admitted);
  else setImmediate(refused);
};
`,
    'test/age.test.js': `const { admit } = require('../src/age');
const isAdult = (age) => new Promise((tell) => admit(age, () => tell(true), () => tell(false)));
${TABLE.replace('(age, adult) =>', 'async $&').replace('isAdult(age)', 'await $&')}`,
  });
  await assertRepairs(project, ['age 18']);
});

test('snapshots are compared, and never written', async (t) => {
  const files = {
    'src/age.js': COMMONJS,
    'test/age.test.js': `${IMPORT}
test('ages', () => expect([0, 17].map(isAdult)).toMatchSnapshot());
test('ages', () => {
  expect(isAdult(19)).toMatchInlineSnapshot(\`true\`);
  expect([isAdult(18), isAdult(70)]).toMatchSnapshot();
});
`,
    'test/__snapshots__/age.test.js.snap': `// Jest Snapshot v1, https://goo.gl/fbAQLP

exports[\`ages 1\`] = \`\n[\n  false,\n  false,\n]\n\`;

exports[\`ages 3\`] = \`\n[\n  true,\n  true,\n]\n\`;

exports[\`obsolete 1\`] = \`1\`;
`,
  };
  const project = workspace(t, files, {}, 'jest --updateSnapshot');
  await assertRepairs(project, ['ages (2)']);

  const unwritten = "test('new', () => expect(1).toMatchInlineSnapshot());\n";
  project.save('test/new.test.js', unwritten);
  assert.deepEqual(names(await project.json('repair', '--first')), ['new']);
  assert.equal(project.read('test/new.test.js'), unwritten);
});

test('each candidate finds the mocks as the first run did', async (t) => {
  const project = workspace(t, {
    'src/mail.js': "exports.send = () => { throw new Error('no network'); };\n",
    'src/age.js': `const mail = require('./mail');

exports.welcome = function (next) {
  const age = next();
  console.log('welcoming', age);
  if (${BUGGY}) mail.send(age);
};
`,
    'test/age.test.js': `const { welcome } = require('../src/age');
const mail = require('../src/mail');
jest.mock('../src/mail');

const ages = [0, 17, 18, 19, 70];
const next = ages.reduce((mock, age) => mock.mockReturnValueOnce(age), jest.fn());
const log = jest.spyOn(console, 'log');
afterAll(() => log.mockRestore());

test('mails adults', () => {
  ages.forEach(() => welcome(next));
  expect(log).toHaveBeenCalledTimes(5);
  expect(mail.send.mock.calls).toEqual([[18], [19], [70]]);
});
`,
  });
  await assertRepairs(project, ['mails adults']);
});

test('fake timers, in jsdom', async (t) => {
  const project = workspace(t, {
    'src/age.js': `exports.greet = function (age) {
  setTimeout(() => {
    if (${BUGGY}) document.body.append(age + ';');
  }, 60000);
};
`,
    'test/age.test.js': `/** @jest-environment jsdom */
const { greet } = require('../src/age');
jest.useFakeTimers({ now: 0 });

test('greets adults later', () => {
  [0, 17, 18, 19, 70].forEach(greet);
  jest.runAllTimers();
  expect(Date.now()).toBe(60000);
  expect(document.body.textContent).toBe('18;19;70;');
});
`,
  });
  await assertRepairs(project, ['greets adults later']);
});

test('an expectation that nothing awaits fails its file, and leads to a fix', async (t) => {
  const project = workspace(t, {
    'src/age.js': 'exports.isAdult = async (age) => {\n  return age > 18;\n};\n',
    'test/age.test.js': `${IMPORT}test('minor', () => expect(isAdult(17.5)).resolves.toBe(false));
test('of age', () => void expect(isAdult(18)).resolves.toBe(true));
test('senior', () => expect(isAdult(70)).resolves.toBe(true));
`,
  });
  const report = await assertRepairs(project, ['finishing test/age.test.js']);
  assert.equal(report.failures[0].line, 3);
});

test('a rejection that Node is told to tolerate fails nothing', SOAK, async (t) => {
  const files = { 'a.test.js': "test('rejects', () => void Promise.reject(new Error('no')));\n" };
  const project = workspace(t, files, {}, 'NODE_OPTIONS=--unhandled-rejections=warn jest');
  assert.equal((await project.json('repair')).state, 'green');
});

test('.only hides no test', async (t) => {
  const only = "test.only('eighteen', () => expect(isAdult(18)).toBe(true));\n";
  const files = { 'src/age.js': COMMONJS, 'test/age.test.js': IMPORT + only + TABLE };
  const report = await assertRepairs(workspace(t, files), ['eighteen', 'age 18']);
  assert.deepEqual(counts(report), [4, 2, 0]);
});

test('ES modules', async (t) => {
  const command = 'node --experimental-vm-modules node_modules/jest/bin/jest.js';
  const project = workspace(t, {
    'package.json': JSON.stringify({ type: 'module', scripts: { test: command } }),
    'src/age.js': ES_MODULE,
    'test/age.test.js': `import { isAdult } from '../src/age.js';\n${TABLE}`,
  });
  await assertRepairs(project, ['age 18']);
});

test('projects, retries, concurrent tests, skips and process.exit', async (t) => {
  const files = {
    'test/both.test.js': "test('kind', () => expect(KIND).toMatch(/^(one|two)$/));\n",
    'test/odd.test.js': `jest.retryTimes(1);
let tries = 0;
test('second try', () => expect(++tries).toBe(2));
test.concurrent('concurrent', async () => expect(await 1).toBe(1));
test('exits', () => process.exit(3));
test('goes on', () => {});
test.skip('skipped', () => {});
test.todo('to do');
`,
  };
  const projects = [
    { displayName: 'one', globals: { KIND: 'one' } },
    { displayName: 'two', globals: { KIND: 'two' }, testMatch: ['**/both.test.js'] },
  ];
  const report = await workspace(t, files, { projects }).json('repair', '--first');
  assert.deepEqual(names(report), ['exits']);
  assert.match(report.failures[0].message, /process\.exit\(3\)/);
  assert.deepEqual(counts(report), [5, 1, 2]);
});

test('a watched project follows new files, mocks and configuration', async (t) => {
  const project = workspace(t, {
    'src/limit.js': 'module.exports = 18;\n',
    'test/limit.test.js': `jest.mock('../src/limit', () => require('../src/other'));
test('limit', () => expect(require('../src/limit')).toBe(globalThis.LIMIT ?? 21));
`,
  });
  const state = async () => (await project.json('status', '--wait=tests')).state;
  await project.json('watch');
  assert.equal(await state(), 'red');
  project.save('src/other.js', 'module.exports = 21;\n');
  assert.equal(await state(), 'green');
  project.save('src/other.js', 'module.exports = 16;\n');
  assert.equal(await state(), 'red');
  project.edit('package.json', '"jest":{}', '"jest":{"globals":{"LIMIT":16}}');
  assert.equal(await state(), 'green');
});

test(
  'a package that changes, but not in size or time, is not run from a cache',
  SOAK,
  async (t) => {
    const project = workspace(t, {
      'test/one.test.js': "test('one', () => expect(require('one')).toBe(1));\n",
    });
    for (const [value, state] of [
      [1, 'green'],
      [1, 'green'],
      [2, 'red'],
    ]) {
      project.save('test/node_modules/one/index.js', `module.exports = ${value};\n`);
      fs.utimesSync(project.path('test/node_modules/one/index.js'), 1, 1);
      assert.equal((await project.json('repair', '--first')).state, state);
      await project.user.stop();
    }
  },
);
