// Each way of running tests that darn detects leads to a real repair.
'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const { test } = require('node:test');
const { parseTap, whyUnfinished } = require('../../daemon/lang/js/runner/tap.js');
const { generator } = require('./edits.js');
const { User } = require('./harness.js');
const { settled } = require('./projects.js');

const ADULT = 'function isAdult(age) {\n  return age > 18;\n}\n';
const COMMONJS = `${ADULT}module.exports = { isAdult };\n`;
const CASES = 'const cases = [[0, false], [17, false], [18, true], [19, true], [70, true]];';

const manifest = (scripts, more) => JSON.stringify({ scripts, ...more });

const nodeTest = (module) => `const { test } = require('node:test');
const assert = require('node:assert');
const { isAdult } = require('${module}');
${CASES}
for (const [age, adult] of cases) test('age ' + age, () => assert.equal(isAdult(age), adult));
`;

/** Checks that darn finds these failures and mends `file`, and returns the report. */
async function assertRepairs(project, file, failures) {
  const before = project.read(file);
  const report = await project.json('repair', '--first');
  assert.deepEqual(
    report.failures.map((failure) => failure.test),
    failures,
  );
  assert.equal(report.fixes[0]?.file, file);
  assert.equal(project.read(file), before);

  assert.equal((await project.darn('apply')).status, 0);
  assert.match(project.read(file), /age >= 18|age > 17/);
  assert.equal((await project.json('repair')).state, 'green');
  return report;
}

test('tape, with subtests, a plan, a preloaded module and .only', async (t) => {
  const project = new User(t).workspace({
    'package.json': manifest({
      test: 'eslint . && nyc tape -r ./test/set-up.cjs test/*.js | tap-spec',
    }),
    'age.js': COMMONJS,
    'test/set-up.cjs': `${CASES}\nglobalThis.cases = cases;\n`,
    'test/age.js': `const test = require('tape');
const { isAdult } = require('../age');
test.only('later', (t) => {
  t.plan(1);
  setImmediate(() => t.ok(isAdult(40)));
});
test('ages', (t) => {
  for (const [age, adult] of cases) {
    t.test('age ' + age, async (t) => t.equal(isAdult(age), adult));
  }
  t.end();
});
test('skipped', { skip: true }, (t) => t.fail());
`,
  });
  const { tests, failures } = await assertRepairs(project, 'age.js', ['ages › age 18']);
  assert.deepEqual([tests.passed, tests.failed, tests.skipped], [6, 1, 1]);
  assert.equal(failures[0].line, 9);
  assert.match(failures[0].message, /expected true, got false/);
});

test('a tape test that throws or never ends fails alone', async (t) => {
  const project = new User(t).workspace({
    'package.json': manifest({ test: 'node test.js' }),
    'test.js': `const test = require('tape');
test('throws', (t) => {
  globalThis.dirty = true;
  t.teardown(() => delete globalThis.dirty);
  t.test('inner', () => null.length);
  t.test('silent', () => {});
  t.test('short', (t) => (t.plan(2), t.pass(), t.end()));
  t.test('sound', async (t) => t.ok(globalThis.dirty));
});
test('never ends', (t) => t.plan(1));
test('comes last', async (t) => t.notOk(globalThis.dirty));
`,
  });
  const { tests, failures } = await project.json('repair');
  assert.equal(tests.passed, 3);
  assert.deepEqual(failures.map(({ test, line }) => `${test}:${line}`).sort(), [
    'never ends:10',
    'throws › inner:5',
    'throws › short:7',
    'throws › silent:6',
  ]);
});

const SUBTESTS = {
  tape: { script: 'tape test.js', header: "const test = require('tape');" },
  'node:test': { script: 'node --test test.js', header: "const { test } = require('node:test');" },
};

for (const [framework, { script, header }] of Object.entries(SUBTESTS)) {
  const subtests = (t, body, files) =>
    new User(t).workspace({
      'package.json': manifest({ test: script }),
      'age.js': COMMONJS,
      'test.js': `${header}\nconst { equal } = require('node:assert');\n${body}`,
      ...files,
    });

  test(`${framework}: an edit reruns the subtests that it or their set-up reaches`, async (t) => {
    const project = subtests(
      t,
      `const { one, two, three } = require('./numbers');
test('numbers', (t) => {
  t.plan(3);
  t.test('same', async () => equal(one(), 1));
  t.test('same', async () => equal(two(), 2));
  return t.test('outer', async (t) => {
    const value = three();
    await t.test('inner', async () => equal(value, 3));
  });
});
`,
      {
        'numbers.js': ['one', 'two', 'three']
          .map((name, i) => `exports.${name} = function () {\n  return ${i + 1};\n};\n`)
          .join(''),
      },
    );
    const after = async (from, to) => {
      project.edit('numbers.js', from, to);
      return project.json('status', '--wait');
    };
    await project.json('watch');
    assert.equal((await project.json('status', '--wait')).tests.passed, 5);
    assert.equal((await after('return 2', 'return 1 + 1')).tests.ran, 1);
    assert.equal((await after('return 3', 'return 2 + 1')).tests.ran, 2);
    const { failures } = await after('2 + 1', '2 - 1');
    assert.deepEqual(
      failures.map((failure) => failure.test),
      ['numbers › outer › inner'],
    );
  });

  test(`${framework}: a subtest that fails only after its sibling is repaired`, async (t) => {
    const project = subtests(
      t,
      `const { isAdult } = require('./age');
test('ages', async (t) => {
  let age = 19;
  await t.test('young', async () => equal(isAdult(--age - 1), false));
  await t.test('grown', async () => equal(isAdult(age), true));
  await t.test('old', async () => equal(isAdult(70), true));
});
`,
    );
    await assertRepairs(project, 'age.js', ['ages › grown']);
  });

  test(`${framework}: what fails after a file's tests have ended fails the file`, async (t) => {
    const cases = {
      timer: "test('a', async () => void setTimeout(() => equal(1, 2), 20));",
      declared:
        "test('a', async () => void setTimeout(() => test('b', async () => equal(1, 2)), 20));",
      ...(framework === 'tape' && {
        overplan: "test('a', (t) => (t.plan(1), t.pass(), void setTimeout(t.fail, 10)));",
      }),
      ...(framework !== 'tape' && {
        subtest: "test('a', (t) => void setTimeout(() => t.test('b'), 10));",
        listener: "test('a');\nprocess.on('exit', () => process.exit(1));",
        code: "test('a', () => void (process.exitCode = 1));",
      }),
    };
    const open = `test('a', async () => {
  require('node:net').createServer().listen(0, '127.0.0.1');
  setInterval(() => {}, 5);
  setTimeout(() => equal(1, 2), 60_000);
  setTimeout(() => process.exit(0), 10);
});`;
    const project = subtests(t, open);
    const head = project.read('test.js').replace(open, '');
    project.save('darn.conf', '[search]\nbackground = false\n');
    await project.json('watch');
    await settled(project, 'green');
    for (const body of Object.values(cases)) {
      project.save('test.js', head + body);
      const { failures } = await settled(project, 'red', ['finishing test.js']);
      assert.match(failures[0].message, /^after its tests had ended: /);
    }
  });

  test(`${framework}: the tests go on after a subtest kills its process`, async (t) => {
    const project = subtests(
      t,
      `test('first', async (t) => {
  await t.test('sound', async () => {});
  await t.test('fatal', async () => process.kill(process.pid, 'SIGKILL'));
});
test('second', async (t) => t.test('wrong', async () => equal(1, 2)));
`,
    );
    const { failures } = await project.json('repair');
    assert.deepEqual(failures.map((failure) => failure.test).sort(), [
      'first › fatal',
      'second › wrong',
    ]);
  });
}

test('node:test, with ES modules, hooks, subtests and mocks', async (t) => {
  const project = new User(t).workspace({
    'package.json': manifest({ test: 'node --test' }, { type: 'module' }),
    'age.js': `export ${ADULT}`,
    'test/age.js': `import assert from 'node:assert/strict';
import { beforeEach, describe, it, mock } from 'node:test';
import { isAdult } from '../age.js';
${CASES}
describe('isAdult', () => {
  const spy = mock.fn(isAdult);
  let ready;
  beforeEach(() => (ready = true));
  it('knows the ages', async (t) => {
    for (const [age, adult] of cases) {
      await t.test('age ' + age, () => assert.equal(spy(age), adult));
    }
  });
  it.only('calls back', (t, done) => {
    t.mock.method(Math, 'random', () => 30);
    setImmediate(() => done(ready && isAdult(Math.random()) ? undefined : new Error('no')));
  });
  it('has its mocks restored', () => assert.ok(Math.random() < 1));
  it.todo('is not written', () => assert.fail());
});
`,
  });
  const { tests, failures } = await assertRepairs(project, 'age.js', [
    'isAdult knows the ages › age 18',
  ]);
  assert.deepEqual([tests.passed, tests.failed, tests.skipped], [7, 1, 1]);
  assert.equal(failures[0].line, 11);
});

test('node:test, with TypeScript through a loader', async (t) => {
  const project = new User(t).workspace({
    'package.json': manifest({ test: 'node --import tsx --test test/*.ts' }),
    'age.ts': `export ${ADULT.replace('(age)', '(age: number)')}`,
    'test/age.ts': nodeTest('../age').replace(/const (.*) = require\((.*)\)/g, 'import $1 from $2'),
  });
  await assertRepairs(project, 'age.ts', ['age 18']);
});

test('code that a test runs in a process with an environment of its own', async (t) => {
  const project = new User(t).workspace({
    'package.json': manifest({ test: 'node --test' }),
    'age.js': `${ADULT}console.log([17, 18, 19].map(isAdult).join());\n`,
    'test.js': `const { test } = require('node:test');
const { equal } = require('node:assert');
const { execFile, execFileSync } = require('node:child_process');
const call = [process.execPath, ['age.js'], { env: {}, encoding: 'utf8' }];
const run = require('node:util').promisify(execFile);
test('sync', () => equal(execFileSync(...call), 'false,true,true\\n'));
test('async', async () => equal((await run(...call)).stdout, 'false,true,true\\n'));
`,
  });
  await assertRepairs(project, 'age.js', ['sync', 'async']);
});

test('a command that has only its exit status', async (t) => {
  const project = new User(t).workspace({
    'package.json': manifest({ test: 'sh test/all.sh' }),
    'age.js': COMMONJS,
    'test/all.sh': 'node test/age.js\n',
    'test/age.js': `const { isAdult } = require('../age');
${CASES}
for (const [age, adult] of cases) require('node:assert').strictEqual(isAdult(age), adult);
`,
  });
  await assertRepairs(project, 'age.js', ['the test command']);
});

test('a command that prints TAP', async (t) => {
  const project = new User(t).workspace({
    'package.json': manifest({ test: 'node test.js' }),
    'age.js': COMMONJS,
    'test.js': `const { isAdult } = require('./age');
${CASES}
console.log('1..' + cases.length);
for (const [i, [age, adult]] of cases.entries()) {
  const ok = isAdult(age) === adult;
  console.log((ok ? 'ok ' : 'not ok ') + (i + 1) + ' - age ' + age);
  if (!ok) process.exitCode = 1;
}
`,
  });
  const { tests } = await assertRepairs(project, 'age.js', ['age 18']);
  assert.equal(tests.passed, 5);
});

test('TAP that bails out or falls short of its plan is unfinished', () => {
  assert.equal(whyUnfinished('ok 1\nBail out! no database\n'), 'Bail out! no database');
  assert.equal(whyUnfinished('1..3\nok 1\n'), 'planned 3 tests, but ran 1');
  for (const output of ['1..2\nok 1\n...ok 2\n', 'ok 9\n1..9\n', '1..0 # SKIP\n', 'done\n'])
    assert.equal(whyUnfinished(output), undefined);
});

test('any mix of the parts of TAP is read, and no failing point is lost', () => {
  const random = generator(1);
  const parts = ['ok', 'not ok', ' 1', ' - ', ' ', '# ', 'a', '\n', '\r\n', '\n  ', '---', '...'];
  const samples = Array.from({ length: 2000 }, () =>
    Array.from({ length: random(30) }, () => parts[random(parts.length)]).join(''),
  );
  for (const sample of [...samples, `not ok${' '.repeat(1 << 20)}a${' '.repeat(1 << 20)}b`]) {
    const failed = [...parseTap(`1..1\n${sample}`).values()].map((point) => point.failed);
    const expected = sample.match(/^not ok( .*)?$/gm)?.length ?? 0;
    assert.equal(
      failed.reduce((sum, count) => sum + count, 0),
      expected,
      sample.slice(0, 200),
    );
  }
  const [excused] = parseTap('1..1\nnot ok 1 -  # TODO').values();
  assert.equal(excused.failed, 0);
});

test('tests of what pretest builds lead to a fix in the source', async (t) => {
  const project = new User(t).workspace(
    {
      '.gitignore': 'node_modules\nout\n',
      'package.json': manifest({
        pretest: 'npm run build',
        build: 'esbuild src/age.js --bundle --format=cjs --outfile=out/age.js',
        test: 'node --test test/age.js',
      }),
      'src/age.js': `export ${ADULT}`,
      'test/age.js': nodeTest('../out/age.js'),
    },
    { git: true },
  );
  await assertRepairs(project, 'src/age.js', ['age 18']);
  assert.ok(!fs.existsSync(project.path('out')));
});

const WORKSPACES = {
  npm: { 'package.json': manifest({ test: 'npm test --workspaces' }, { workspaces: ['libs/*'] }) },
  pnpm: {
    'package.json': manifest({ test: 'pnpm -r test' }),
    'pnpm-workspace.yaml': "packages:\n  - 'libs/*'\n",
  },
};

for (const [manager, files] of Object.entries(WORKSPACES)) {
  test(`${manager} workspaces: one package's test mends another`, async (t) => {
    const project = new User(t).workspace(
      {
        ...files,
        'libs/age/package.json': manifest({ test: 'node --test' }, { name: 'age' }),
        'libs/age/index.js': COMMONJS,
        'libs/age/test.js': nodeTest('./').replace('[18, true], ', ''),
        'libs/shop/package.json': manifest({ test: 'node --test' }, { name: 'shop' }),
        'libs/shop/test.js': nodeTest('age'),
      },
      { packages: false },
    );
    const [link, target] =
      manager === 'npm' ? ['node_modules', '../libs/age'] : ['libs/shop/node_modules', '../../age'];
    fs.mkdirSync(project.path(link));
    fs.symlinkSync(target, project.path(`${link}/age`));

    const inside = await project.user.run('darn', ['repair', '--first', '--json'], {
      cwd: project.path('libs/shop'),
    });
    assert.equal(JSON.parse(inside.stdout).tests.passed, 8);
    await assertRepairs(project, 'libs/age/index.js', ['age 18']);
  });
}
