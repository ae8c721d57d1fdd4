// Mocha projects: their module systems, loaders and options, and what Mocha's events mean.
'use strict';

const assert = require('node:assert/strict');
const { spawn } = require('node:child_process');
const { text } = require('node:stream/consumers');
const { test } = require('node:test');
const { User } = require('./harness');
const { AGE, ASSERT, BUG, CASES, FIX, ...steps } = require('./projects');

const { assertRepairs, manifest, names, settled, watched } = steps;

const SOURCE = `export function isAdult(age) {\n  return ${BUG};\n}\n`;
const TYPED = SOURCE.replace('(age)', '(age: number): boolean');
const ELEMENT = `const h = (_: string, props: { adult: boolean }) => props;
export const isAdult = (age: number) => (<p adult={${BUG}} />).adult;\n`;
const TSCONFIG = JSON.stringify({
  compilerOptions: { strict: true, types: [], lib: ['es5'], jsx: 'react', jsxFactory: 'h' },
});
const importing = (from) =>
  `import assert from 'node:assert';\nimport { isAdult } from '${from}';\n${CASES}`;

/** The first file of each has the bug. */
const PROJECTS = {
  CommonJS: AGE,
  'ES modules': {
    'src/age.js': SOURCE,
    'test/age.js': importing('../src/age.js'),
    'package.json': manifest('mocha', { type: 'module' }),
  },
  '.mocharc, a root hook plugin and a set-up file': {
    'src/age.js': AGE['src/age.js'],
    'spec/deep/age.js': `${ASSERT}${CASES}`,
    'spec/deep/slow.js': "it('is slow', () => assert.fail());\n",
    'hooks.js': 'exports.mochaHooks = { beforeEach() { global.isAdult = subject.isAdult; } };\n',
    'setup.js': "global.subject = require('./src/age');\n",
    '.mocharc.yml': 'spec: spec\nrecursive: true\nrequire: ./hooks.js\nfile: setup.js\n',
    'package.json': manifest('mocha --grep slow --invert --bail'),
  },
  'a library that changes how Node wraps modules': {
    ...AGE,
    'test/age.js': `${ASSERT}const Module = require('node:module');
      const [head] = Module.wrapper;
      Module.wrapper[0] = head + 'module.exports.wrapped = true;';
      const { isAdult, wrapped } = require('../src/age');
      Module.wrapper[0] = head;
      it('is wrapped', () => assert.ok(wrapped));\n${CASES}`,
  },
  'a module that Node preloads': {
    'src/age.mjs': SOURCE,
    'setup.mjs': "import { isAdult } from './src/age.mjs';\nglobalThis.isAdult = isAdult;\n",
    'test/age.js': `${ASSERT}${CASES}`,
    'package.json': manifest('mocha --import ./setup.mjs'),
  },
  'ts-node': {
    'src/age.ts': TYPED,
    'test/age.ts': `declare const it: any, require: any;
      import { isAdult } from '../src/age';\n${ASSERT}${CASES}`,
    'tsconfig.json': TSCONFIG,
    'package.json': manifest('mocha -r ts-node/register test/*.ts'),
  },
  'tsx and TSX': {
    'src/age.tsx': ELEMENT,
    'test/age.ts': importing('../src/age.js'),
    'tsconfig.json': TSCONFIG,
    'package.json': manifest("mocha --import tsx 'test/*.ts'", { type: 'module' }),
  },
  '--loader': {
    'src/age.mjs': SOURCE,
    'test/age.mjs': importing('age'),
    'alias.mjs': `export const resolve = (name, context, next) =>
      next(name === 'age' ? '../src/age.mjs' : name, context);\n`,
    'package.json': manifest('mocha --loader ./alias.mjs'),
  },
  '@babel/register and JSX': {
    'src/age.jsx': ELEMENT.replace(/: (string|number|\{.*?\})/g, ''),
    'test/age.js': importing('../src/age'),
    '.babelrc': '{ "presets": ["@babel/env", ["@babel/react", { "pragma": "h" }]] }',
    'package.json': manifest('mocha --require @babel/register'),
  },
  'a bundle that pretest makes': {
    'src/age.js': SOURCE,
    'test/age.js': AGE['test/age.js'].replace('src/', 'dist/'),
    '.gitignore': 'dist\n',
    'package.json': JSON.stringify({
      scripts: {
        pretest: 'esbuild src/age.js --bundle --format=cjs --outdir=dist',
        test: 'mocha',
      },
    }),
  },
  'tests beside the code': {
    'age.js': `${ASSERT}${SOURCE.replace('export ', '')}${CASES}`,
    'package.json': manifest('mocha age.js'),
  },
};

for (const [name, files] of Object.entries(PROJECTS)) {
  test(`a repair, then a second save, with ${name}`, async (t) => {
    const project = await watched(t, files);
    const [file] = Object.keys(files);
    await assertRepairs(project, file);
    assert.equal(project.read(file).replace(FIX, BUG), files[file]);
    project.save(file, files[file]);
    await settled(project, 'red', ['of age']);
  });
}

test('each test ends as it does in Mocha, whatever .only says', async (t) => {
  const project = await watched(t, {
    'test/all.js': `const fail = () => { throw new Error('no'); };
      const soon = () => new Promise(setImmediate);
      it.only('only', () => {});
      it('twin', () => {});
      it('twin', fail);
      it('resolves', soon);
      it('rejects', () => soon().then(fail));
      it('calls back', (done) => void setImmediate(done));
      it('throws later', (done) => void setImmediate(fail));
      it('throws null', () => { throw null; });
      it('is pending');
      it('skips', function () { this.skip(); });
      it('is retried', function () { this.retries(1); if (!this.test.currentRetry()) fail(); });
      for (const hook of ['before', 'beforeEach', 'afterEach', 'after'])
        describe(hook, () => {
          global[hook](fail);
          it('1', () => {});
          it('2', () => {});
        });
      describe('skipped', () => {
        before(function () { this.skip(); });
        it('1', fail);
      });
      describe('grown', function () {
        before(() => this.addTest(new (require('mocha').Test)('added', fail)));
        it('1', () => {});
      });`,
  });
  const { tests } = await settled(project, 'red', [
    ...['twin (2)', 'rejects', 'throws later', 'throws null', 'before 1', 'before 2'],
    ...['beforeEach 1', 'beforeEach 2', 'afterEach 1', 'afterEach 2', 'after 2'],
    'grown added',
  ]);
  assert.deepEqual([tests.passed, tests.skipped, tests.flaky], [7, 3, 0]);
});

test('a check on exit is judged by all the tests, whichever are due', async (t) => {
  const project = await watched(t, {
    'package.json': manifest('mocha --forbid-pending'),
    'count.js': 'exports.one = () => {\n  return 1;\n};\n',
    'test/sum.js': `${ASSERT}const { one } = require('../count');
      let sum = 0;
      it('first', () => void (sum += 1));
      it('second', () => void (sum += one()));
      process.on('exit', () => assert.equal(sum, 2));`,
  });
  await settled(project, 'green');
  project.edit('count.js', 'return 1', 'return 2 - 1');
  await settled(project, 'green');
  project.edit('count.js', '2 - 1', '2 + 1');
  await settled(project, 'red', ['finishing test/sum.js']);
  project.save('test/sum.js', "it('to come');\n");
  await settled(project, 'red', ['to come']);
});

test('a late error that names no test file is laid to the one that causes it', async (t) => {
  const passes = "it('passes', () => {});\n";
  const project = await watched(t, {
    'package.json': manifest('mocha'),
    'later.js': "exports.later = () => void setTimeout(() => JSON.parse('{'), 20);\n",
    'test/a.js': passes,
    'test/b.js': passes,
    'test/c.js': "it('starts it', () => require('../later').later());\n",
  });
  await settled(project, 'red', ['finishing test/c.js']);
  project.save('test/a.js', "it('fails', () => JSON.parse('{'));\n");
  await settled(project, 'red', ['fails', 'finishing test/c.js']);
  project.save('test/a.js', passes);
  await settled(project, 'red', ['finishing test/c.js']);
  project.edit('later.js', "'{'", "'{}'");
  await settled(project, 'green');
});

test('a test or a hook may raise its own time limit', async (t) => {
  const project = await watched(t, {
    '.mocharc.json': '{ "timeout": 300 }',
    'test/slow.js': `function slow(done) { this.timeout(60_000); setTimeout(done, 1000); }
      it('waits', slow);
      describe('after a wait', () => { beforeEach(slow); it('passes', () => {}); });`,
  });
  assert.deepEqual((await settled(project, 'green')).problems, []);
});

test('the tests that a root hook stopped run again once it is mended', async (t) => {
  const project = await watched(t, {
    'db.js': 'exports.open = () => { throw new Error("closed"); };\n',
    'test/_hooks.js': "const db = require('../db');\nbeforeEach(() => db.open());\n",
    'test/a.js': "it('a', () => {});\n",
    'test/b.js': "it('b', () => {});\n",
  });
  await settled(project, 'red', ['a', 'b']);
  project.edit('db.js', 'throw', 'return');
  assert.equal((await settled(project, 'green')).tests.passed, 2);
});

test('a {name} in a title is a hint, and an oracle is never edited', async (t) => {
  const project = new User(t).workspace({
    'sum.js': `exports.double = function double(n) {\n  return n * 2;\n};
      // darn: oracle\nexports.twice = function twice(n) {\n  return n * 3;\n};
      exports.same = function same(n) {\n  return n;\n};\n`,
    'test/sum.js': `${ASSERT}const { double, same, twice } = require('../sum');
      it('{double} agrees', () => assert.equal(same(double(5)), twice(5)));`,
  });
  const { failures, fixes } = await project.json('repair', '--first');
  const { suspects } = await project.json('why');
  assert.deepEqual(names(failures), ['{double} agrees']);
  assert.deepEqual([suspects[0].line, suspects[0].hinted], [2, true]);
  assert.ok(fixes.length > 0);
  for (const { diff } of fixes) assert.doesNotMatch(diff, /^-.*n \* 3|^\+.*twice/m);
});

test('a runner takes requests that arrive together, even if it has to restart Node', async (t) => {
  const project = new User(t).workspace(AGE);
  const child = spawn(process.execPath, [require.resolve('../../daemon/lang/js/runner/main.js')], {
    cwd: project.root,
    env: { DARN_ROOT: project.root, TMPDIR: project.user.folder },
    stdio: ['ignore', 'ignore', 'inherit', 'pipe'],
  });
  const requests = [{ framework: 'mocha', args: ['--expose-gc'] }, { op: 'discover' }];
  child.stdio[3].end([...requests, requests[1]].map((r) => `${JSON.stringify(r)}\n`).join(''));
  const answers = (await text(child.stdio[3])).trim().split('\n').map(JSON.parse);
  assert.deepEqual(
    answers.map((answer) => answer.files),
    [undefined, ['test/age.js'], ['test/age.js']],
  );
});

test('an ES test keeps what it imports through a CommonJS re-export', async (t) => {
  const project = await steps.watched(t, {
    'index.js': "module.exports = require('./one.js');\n",
    'one.js': 'exports.one = () => 1;\n',
    'test/one.mjs': "import all from '../index.js';\nit('is there', () => all.one());\n",
  });
  for (const one of ['+1', '-1']) {
    await steps.settled(project, 'green');
    project.save('one.js', `exports.one = () => ${one};\n`);
  }
  assert.deepEqual((await steps.settled(project, 'green')).problems, []);
});
