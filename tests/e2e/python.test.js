'use strict';

const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const { test } = require('node:test');
const { SOAK, User } = require('./harness.js');
const { PYTHON, PYTHON_ENV } = require('./python.js');

const SOURCE = 'src/intervals/__init__.py';

/** Hypothesis's plugin takes longer to import than all of pytest. */
const user = (t) => new User(t, { ...PYTHON_ENV, PYTEST_DISABLE_PLUGIN_AUTOLOAD: '1' });
const workspace = (t, files) => user(t).workspace(files, { packages: false });
const lines = (...texts) => `${texts.join('\n')}\n`;
const names = (report) => report.failures.map((failure) => failure.test);

/** Repairs from cold, and returns the report and the text of the fixed file. */
async function mend(project) {
  const report = await project.json('repair', '--first');
  assert.equal(report.fixes.length, 1, JSON.stringify(report));
  project.user.workspace({ 'fix.diff': report.fixes[0].diff }, { name: 'fix', packages: false });
  project.git('apply', project.user.path('fix/fix.diff'));
  return { report, text: project.read(report.fixes[0].file) };
}

test('a pytest project is watched, repaired, measured and given tests', async (t) => {
  const project = user(t).example('intervals', { packages: false });
  const green = project.read(SOURCE);
  await project.json('watch');
  assert.equal((await project.json('status', '--wait')).tests.passed, 9);

  await t.test('a save reruns only the tests that reach it, and gets its fix', async () => {
    project.edit(SOURCE, 'after[0] - 1', 'after[0]  - 1');
    assert.equal((await project.json('status', '--wait')).tests.ran, 1);
    project.save(SOURCE, green);
    await project.json('status', '--wait');
    project.edit(SOURCE, 'after[0] - 1', 'after[0] + 1');
    const report = await project.json('status', '--wait=fix');
    const { test: name, file, line, message } = report.failures[0];
    assert.deepEqual([name, file, line], ['test_gaps', 'tests/test_intervals.py', 21]);
    assert.match(message, /^assert \[\(6, 9\)\] == \[\(6, 7\)\]/);
    await project.json('apply');
    assert.equal(project.read(SOURCE), green);
  });

  await t.test('an indentation that changes the meaning is undone', async () => {
    project.edit(SOURCE, '    return merged\n', '        return merged\n');
    const { fixes } = await project.json('status', '--wait=fix');
    assert.equal(fixes[0].description, 'unindent `return merged`');
    await project.json('apply');
  });

  await t.test('a half-typed file is broken, at its own line', async () => {
    project.edit(SOURCE, 'def gaps(intervals):', 'def gaps(intervals)');
    const { state, problems } = await project.json('status', '--wait');
    assert.deepEqual([state, problems[0].file, problems[0].line], ['broken', SOURCE, 20]);
    project.save(SOURCE, green);
    assert.equal((await project.json('status', '--wait')).state, 'green');
  });

  await t.test('a change that no test sees has a witness', async () => {
    project.edit(SOURCE, 'value > limit', 'value > limit or value < 0');
    const { changes } = await project.json('changes');
    const change = changes.find((one) => one.function === 'covers');
    assert.equal(change.verdict, 'changed');
    assert.match(change.witness.call, /^covers\(.*-\d/);
    assert.deepEqual(
      [change.witness.before, change.witness.after],
      ['returns True', 'returns False'],
    );
  });

  await t.test('the branch that it added is missed, and gets a test', async () => {
    assert.match((await project.darn('coverage', '--lcov')).stdout, /^BRDA:26,.*,0$/m);
    assert.match((await project.darn('cfg', `${SOURCE}:covers`, '--dot')).stdout, /value < 0/);
    const { written } = await project.json('amplify', `${SOURCE}:covers`, '--write');
    assert.equal(written.length, 1);
    assert.match(
      project.read('tests/test_intervals.py'),
      /\n\n\ndef test_covers_\w+\(\):\n {4}assert /,
    );
    assert.equal((await project.json('status', '--wait')).tests.passed, 10);
    assert.doesNotMatch((await project.darn('coverage', '--lcov')).stdout, /^BRDA:.*,0$/m);
  });

  await t.test('mutants are killed or survive, and all compile', async () => {
    const { mutants } = (await project.json('mutants')).files[SOURCE];
    const fate = (text) => mutants.find(({ replacement }) => replacement === text).status;
    assert.equal(fate('start < value <= end'), 'Killed');
    assert.equal(fate('limit is None'), 'Killed');
    assert.equal(fate('value <= 0'), 'Survived');
    assert.deepEqual(
      mutants.filter(({ status }) => status === 'CompileError'),
      [],
    );
  });
  assert.doesNotMatch(execFileSync('find', [project.root], { encoding: 'utf8' }), /cache/);
});

test('unittest and Mocha share a workspace, and each has its bug fixed', async (t) => {
  const project = user(t).workspace({
    'darn.conf': '[tests]\ncommand = python3 -m unittest discover -s checks\n',
    'half.js': 'exports.half = (n) => n * 2;\n',
    'test/half.js': lines(
      "const { half } = require('../half.js');",
      "it('halves', () => require('assert').equal(half(6), 3));",
    ),
    'words.py': lines(
      'from functools import lru_cache',
      '',
      '@lru_cache(None)',
      'def longest(text):',
      '\tif not text: return None',
      '\treturn min(text.split(), key=len)',
    ).replaceAll('\n', '\r\n'),
    'checks/test_words.py': lines(
      'import unittest',
      'from words import longest',
      'class Words(unittest.TestCase):',
      '    @classmethod',
      '    def setUpClass(cls):',
      "        cls.texts = {'a bcd ef': 'bcd', 'ab c': 'ab'}",
      '    def test_longest(self):',
      '        for text, word in self.texts.items():',
      '            with self.subTest(text):',
      '                self.assertEqual(longest(text), word)',
      '    def test_nothing(self):',
      "        self.assertIsNone(longest(''))",
      "    @unittest.skip('later')",
      '    def test_ties(self):',
      '        self.fail()',
    ),
  });
  const report = await project.json('repair');
  assert.deepEqual(names(report).sort(), ['Words.test_longest', 'halves']);
  assert.deepEqual([report.tests.passed, report.tests.skipped], [1, 1]);
  const best = (file) => report.fixes.find((fix) => fix.file === file).description;
  assert.equal(best('words.py'), 'replace `min` with `max`');
  assert.equal(best('half.js'), 'replace `*` with `/`');
});

test('a fix must hold on new seeds of a Hypothesis property', async (t) => {
  const project = workspace(t, {
    'clamp.py': lines('def clamp(n, low, high):', '    return max(low, max(n, high))'),
    'test_clamp.py': lines(
      'from hypothesis import given, settings, strategies as st',
      'from clamp import clamp',
      '@settings(max_examples=20)',
      '@given(st.integers(-20, 20))',
      'def test_clamp(n):',
      '    assert clamp(n, -5, 5) == sorted([-5, n, 5])[1]',
    ),
  });
  const { report, text } = await mend(project);
  assert.match(report.failures[0].message, /n=0/);
  assert.match(text, /max\(low, min\(n, high\)\)/);
});

test('a counterexample that only another seed finds stays a failure', SOAK, async (t) => {
  const project = workspace(t, {
    'test_coin.py': lines(
      'from hypothesis import given, settings, strategies as st',
      'from coin import toss',
      '@settings(max_examples=3)',
      '@given(st.integers(0, 2**16))',
      'def test_toss(n):',
      '    assert toss(n)',
    ),
    'coin.py': 'def toss(n):\n    print(n)\n    return True\n',
  });
  // It holds on just the inputs of darn's own seed.
  const pinned = 'import test_coin, hypothesis; hypothesis.seed(0)(test_coin.test_toss)()';
  const tossed = execFileSync(PYTHON, ['-B', '-c', pinned], { cwd: project.root });
  project.save('coin.py', `def toss(n):\n    return n in [${`${tossed}`.split('\n')}]\n`);
  await project.json('watch');
  const report = await project.json('status', '--wait');
  assert.deepEqual([report.state, report.tests.flaky], ['red', 0]);
  assert.match(report.failures[0].message, /test_toss\(\s*n=\d+/);
});

/** A name, the right and the wrong body of `f(xs)`, and its arguments and results. */
const IDIOMS = [
  ['a slice', 'return xs[1:]', 'return xs[:1]', '([1, 2, 3], [2, 3]), ([4], [])'],
  ['an index', 'return xs[:2]', 'return xs[2]', '([1, 2, 3], [1, 2]), ([4, 5, 6, 7], [4, 5])'],
  [
    'a filter',
    'return [x * 2 for x in xs if x > 0]',
    'return [x * 2 for x in xs]',
    '([-1, 0, 3], [6]), ([1], [2])',
  ],
  ['all', 'return all(x for x in xs)', 'return any(x for x in xs)', '([1, 0], 0), ([1], 1)'],
  [
    'is None',
    'return xs if xs is None else xs + 1',
    'return xs + 1',
    '(None, None), (0, 1), (2, 3)',
  ],
  [
    'a guard',
    'if not xs:\n        return None\n    return xs[0] + xs[-1]',
    'return xs[0] + xs[-1]',
    '([], None), ([1, 2], 3), ([4], 8)',
  ],
  ['a default', 'return g()\ndef g(n=2): return n', 'return g()\ndef g(n=3): return n', '(0, 2)'],
  ['a constant', 'return N\nN = 7', 'return N\nN = 8', '(0, 7)'],
];

test("Python's idioms are repaired from cold", SOAK, async (t) => {
  for (const [name, right, wrong, cases] of IDIOMS) {
    await t.test(name, async (t) => {
      const project = workspace(t, {
        'f.py': `def f(xs):\n    ${wrong}\n`,
        'test_f.py': lines(
          'import pytest, f',
          `@pytest.mark.parametrize('xs, wanted', [${cases}])`,
          'def test_f(xs, wanted):',
          '    assert f.f(xs) == wanted',
        ),
      });
      const { fixes } = await project.json('repair');
      const added = (fix) => fix.diff.match(/^\+(?!\+).*/gm)?.map((line) => line.slice(1).trim());
      const wanted = right
        .split('\n')
        .map((line) => line.trim())
        .filter((line) => !wrong.includes(line));
      assert.ok(
        fixes.some((fix) => `${added(fix)}` === `${wanted}`),
        JSON.stringify(fixes),
      );
    });
  }
});

test('shared fixtures, conftest files, doctests and other processes', SOAK, async (t) => {
  const project = workspace(t, {
    'pytest.ini': '[pytest]\naddopts = --doctest-modules\n',
    'shop/__init__.py': lines(
      'def stock():',
      "    return {'tea': 2 + 1}",
      'def double(n):',
      '    """',
      '    >>> double(4)',
      '    8',
      '    """',
      '    return n * 2',
      'def greet(loud):',
      "    return 'HI' if loud else 'hi'",
    ),
    'conftest.py': lines(
      'import pytest, shop',
      "@pytest.fixture(scope='session')",
      'def shelves():',
      '    return shop.stock()',
    ),
    'test_shop.py': lines(
      'import subprocess, sys, pytest',
      "def test_one(shelves): assert list(shelves) == ['tea']",
      "def test_two(shelves): assert shelves['tea'] == 3",
      'def test_command():',
      "    code = 'import shop; print(shop.greet(True), shop.greet(False))'",
      "    assert subprocess.check_output([sys.executable, '-c', code]) == b'HI hi\\n'",
      '@pytest.mark.xfail',
      'def test_later(): assert False',
    ),
  });
  const green = project.read('shop/__init__.py');
  for (const [right, wrong, failing] of [
    ['2 + 1', '2 - 1', 'test_two'],
    ['n * 2', 'n + 2', 'shop.double'],
    ['if loud', 'if not loud', 'test_command'],
  ]) {
    project.save('shop/__init__.py', green.replace(right, wrong));
    const { report } = await mend(project);
    assert.deepEqual(names(report), [failing]);
    assert.deepEqual([report.tests.passed, report.tests.skipped], [3, 1]);
  }
});

test('a doctest fails at its example, and pytest.exit fails one test', async (t) => {
  const project = workspace(t, {
    'darn.conf': '[search]\nbackground = false\n',
    'pytest.ini': '[pytest]\naddopts = --doctest-modules\n',
    'test_none.py': lines(
      'import pytest',
      "def test_exit(): pytest.exit('no')",
      'def test_next(): pass',
    ),
    'shop.py': lines(
      'def half(n):',
      '    if n: return n / 2',
      'def double(n):',
      '    """',
      '    >>> double(2)',
      '    4',
      '    >>> double(4)',
      '    8',
      '    """',
      '    return n + 2',
    ),
  });
  const report = await project.json('rerun');
  assert.deepEqual(names(report), ['shop.double', 'test_exit']);
  const [{ file, line, message }] = report.failures;
  assert.deepEqual([file, line, message], ['shop.py', 7, '>>> double(4)\nexpected 8\ngot 6']);
});

test('an edit reaches the tests that depend on it out of sight', async (t) => {
  const project = workspace(t, {
    'darn.conf': '[search]\nbackground = false\n',
    'shop.py': lines('def price():', '    return 3', 'def tax():', '    return 1'),
    'test_base.py': lines('LIMIT = 3', 'def test_base(): pass'),
    'test_child.py': lines('from test_base import LIMIT', 'def test_limit(): assert LIMIT == 3'),
    'test_others.py': lines(
      'import multiprocessing, subprocess, sys, pytest, shop',
      "@pytest.fixture(scope='session')",
      'def ask():',
      "    code = 'import shop; input(); print(shop.price())'",
      "    return subprocess.Popen([sys.executable, '-c', code], stdin=-1, stdout=-1).communicate",
      'def test_first(ask): pass',
      "def test_served(ask): assert ask(b'\\n')[0] == b'3\\n'",
      'def test_pooled():',
      "    with multiprocessing.get_context('spawn').Pool(1) as pool:",
      '        assert pool.apply(shop.tax) == 1',
    ),
  });
  await project.json('watch');
  for (const [file, right, wrong, failing] of [
    ['test_base.py', '3', '4', 'test_limit'],
    ['shop.py', '3', '4', 'test_served'],
    ['shop.py', '1', '2', 'test_pooled'],
  ]) {
    assert.equal((await project.json('status', '--wait')).state, 'green');
    project.edit(file, right, wrong);
    assert.deepEqual(names(await project.json('status', '--wait')), [failing]);
    project.edit(file, wrong, right);
  }
});

test('what stops pytest before it collects is told, and `else` ends a loop', async (t) => {
  const find = [
    'def find(xs):',
    '    for x in xs:',
    '        if x: return x',
    '    else:',
    '        return 0',
  ];
  const project = workspace(t, {
    'find.py': lines(...find),
    'conftest.py': 'import find\n',
    'test_find.py': lines('from find import find', 'def test_both(): assert find([0]) < find([1])'),
  });
  await project.json('watch');
  await project.json('status', '--wait');
  const { totals } = await project.json('coverage', 'find.py');
  assert.equal(totals.branches.covered, totals.branches.total);

  project.edit('find.py', 'xs:', 'xs');
  const { state, problems } = await project.json('status', '--wait');
  assert.deepEqual([state, problems[0]?.file, problems[0]?.line], ['broken', 'find.py', 2]);
  project.edit('find.py', 'in xs', 'in xs:');
  project.save('pytest.ini', '[pytest]\naddopts = --no-such-option\n');
  assert.match((await project.json('status', '--wait')).problems[0].message, /no-such-option/);
});

test("a command keeps its interpreter's flags and its names of tests", async (t) => {
  const project = workspace(t, {
    'darn.conf': lines('[tests]', 'command = python3 -W error -m unittest test_old.Old.test_warns'),
    'test_old.py': lines(
      'import unittest, warnings',
      'class Old(unittest.TestCase):',
      "    def test_warns(self): warnings.warn('old')",
      '    def test_other(self): pass',
    ),
  });
  const report = await project.json('rerun');
  assert.deepEqual([names(report), report.tests.passed], [['Old.test_warns'], 0]);
});

test("unittest takes a package's own tests, and those that its load_tests gives", async (t) => {
  const testCase = (name, body) =>
    lines('import unittest', `class ${name}(unittest.TestCase):`, `    def test(self): ${body}`);
  const project = workspace(t, {
    'darn.conf': '[tests]\ncommand = python3 -m unittest\n[search]\nbackground = false\n',
    'tests/__init__.py': `LIMIT = 3\nfrom .test_limit import *\n${testCase('Own', 'self.fail()')}`,
    'tests/test_limit.py': `from . import LIMIT\n${testCase('Limit', 'assert LIMIT == 3')}`,
    'shop/__init__.py': lines(
      '"""',
      '>>> 1 + 1',
      '3',
      '"""',
      'import doctest',
      'def load_tests(loader, tests, pattern):',
      "    tests.addTests([doctest.DocTestSuite('shop'), loader.discover('shop/kept', pattern)])",
      '    return tests',
    ),
    'shop/base.py': 'ONE = 1\n',
    'shop/kept/__init__.py': '',
    'shop/kept/test_kept.py': `from ..base import ONE\n${testCase('Kept', 'assert ONE == 1')}`,
    'shop/test_left_out.py': testCase('LeftOut', 'self.fail()'),
  });
  const failing = async () => names(await project.json('status', '--wait')).sort();
  await project.json('watch');
  assert.deepEqual(await failing(), ['Own.test', 'shop']);
  assert.equal((await project.json('status')).tests.passed, 2);
  project.edit('tests/__init__.py', '3', '4');
  assert.deepEqual(await failing(), ['Limit.test', 'Own.test', 'shop']);
  project.edit('shop/kept/test_kept.py', '1', '2');
  assert.ok((await failing()).includes('kept.test_kept.Kept.test'));
});

test('a loop or a crash costs only its own test', SOAK, async (t) => {
  const project = workspace(t, {
    'count.py': lines('def down(n):', '    while n > 0:', '        n -= 1', '    return n'),
    'test_count.py': lines(
      'import os, count',
      'def test_down(): assert count.down(3) == 0',
      'def test_last(): pass',
    ),
  });
  await project.json('watch');
  await project.json('status', '--wait');
  project.edit('count.py', '-=', '+=');
  const { failures, fixes } = await project.json('status', '--wait=fix');
  assert.match(failures[0].message, /loop without end\ndarn stopped it.*`\[tests\] timeout`/);
  assert.equal(fixes[0].description, 'replace `+=` with `-=`');
  await project.json('apply');

  project.edit('test_count.py', 'def test_last', 'def test_exit(): os._exit(3)\ndef test_last');
  const report = await project.json('status', '--wait=tests');
  assert.deepEqual([names(report), report.tests.passed], [['test_exit'], 2]);
  assert.match(report.failures[0].message, /exit status 3/);
});

test("the project's own environment is used, with its editable install", SOAK, async (t) => {
  const project = workspace(t, {
    'lib/own.py': 'def one():\n    return 0\n',
    'test_own.py': 'import helper, own\ndef test_one():\n    assert own.one() == helper.ONE\n',
  });
  execFileSync(PYTHON, ['-m', 'venv', '--without-pip', project.path('.venv')]);
  const { state, problems } = await project.json('repair');
  assert.equal(state, 'unknown');
  assert.match(problems[0].message, /\.venv\/bin\/python has no pytest; install it there/);

  project.edit('.venv/pyvenv.cfg', 'packages = false', 'packages = true');
  const ask = ['-c', 'import site; print(site.getsitepackages()[0], end="")'];
  const site = `${execFileSync(project.path('.venv/bin/python'), ask)}`.slice(project.root.length);
  project.save(`${site}/own.pth`, `${project.path('lib')}\n`);
  project.save(`${site}/helper.py`, 'ONE = 1\n');
  assert.match((await mend(project)).text, /return 1/);
});
