// Bad input: each kind gets a clear state, harms nothing, and the daemon goes on.
'use strict';

const assert = require('node:assert/strict');
const { once } = require('node:events');
const fs = require('node:fs');
const net = require('node:net');
const { test } = require('node:test');
const { PACKAGES, User } = require('./harness');
const { AGE, ASSERT, BUG, FIX, ...steps } = require('./projects');

const { assertRepairs, manifest, names, settled, watched } = steps;

const PASSES = "it('passes', () => {});\n";

/** A source file, what precedes its function, and the rest of its project. */
const DIALECTS = {
  CommonJS: ['a.js', '', { 'test/a.js': `require('../a');\n${PASSES}` }],
  'an ES module': ['a.mjs', 'export ', { 'test/a.mjs': `import '../a.mjs';\n${PASSES}` }],
  TypeScript: [
    'a.ts',
    'export ',
    { 'test/a.js': `require('../a.ts');\n${PASSES}`, 'package.json': manifest('mocha -r tsx/cjs') },
  ],
};

for (const [dialect, [file, prefix, files]] of Object.entries(DIALECTS)) {
  test(`a syntax error in ${dialect} is placed, though no test reaches it`, async (t) => {
    const source = (body) => `// One.\n${prefix}function unused() {\n  ${body}\n}\n`;
    const project = await watched(t, { [file]: source(''), ...files });
    await settled(project, 'green');
    for (const body of ['return 1 +* 2;', 'let a; let a;']) {
      project.save(file, source(body));
      const [problem] = (await settled(project, 'broken')).problems;
      assert.deepEqual([problem.file, problem.line], [file, 3], JSON.stringify(problem));
      project.save(file, source(''));
      await settled(project, 'green');
    }
  });
}

test('whatever is missing is named, and darn recovers once it is there', async (t) => {
  const user = new User(t, { PATH: '/nowhere' });
  const project = user.workspace({ 'package.json': manifest('mocha') }, { packages: false });
  const lacks = async (pattern) =>
    assert.match((await settled(project, 'unknown')).problems[0].message, pattern);

  user.env.PATH = `${user.path('bin')}`;
  await project.json('watch');
  await lacks(/node is not on the PATH/);
  fs.mkdirSync(user.env.PATH);
  fs.symlinkSync(process.execPath, user.path('bin/node'));
  await lacks(/mocha is not installed.*npm install/);
  fs.mkdirSync(project.path('node_modules'));
  fs.symlinkSync(`${PACKAGES}/mocha`, project.path('node_modules/mocha'));
  await lacks(/no tests found/);
  project.save('test/a.js', `require('left');\n${PASSES}`);
  assert.match((await settled(project, 'red')).failures[0].message, /Cannot find module 'left'$/);
  project.save('node_modules/left/index.js', '');
  await settled(project, 'green');

  // The sandbox hides the folder of this link in the middle.
  fs.renameSync(project.path('node_modules'), user.path('packages'));
  fs.symlinkSync('packages', user.path('alias'));
  fs.symlinkSync('../alias', project.path('node_modules'));
  assert.equal((await project.json('rerun')).state, 'green');

  project.save('darn.conf', '[tests]\ninclde = test\n');
  const [problem] = (await settled(project, 'unknown')).problems;
  assert.deepEqual([problem.file, problem.line], ['darn.conf', 2]);
  project.remove('darn.conf');
  await settled(project, 'green');
});

/** The body of a test, and what its failure says. */
const RUNAWAYS = {
  waits: ['return new Promise(() => {});', /Timeout of \d+ms/],
  spins: ['for (;;);', /did not finish .* darn stopped it.* framework's time limit/],
  loops: ["require('../loop')();", /loop without end/],
  exits: ['process.exit(0);', /process\.exit\(0\)/],
  'is killed': ["process.kill(process.pid, 'SIGKILL');", /ended with/],
  floods: ["for (;;) require('fs').writeSync(1, 'x'.repeat(1 << 16));", /did not finish|EAGAIN/],
  babbles: [
    `this.timeout(0);
    for (const x = Buffer.alloc(1 << 16, 'x'); ; ) try { require('fs').writeSync(3, x); } catch {}`,
    /over 64 MiB/,
  ],
  eats: ['this.timeout(0); for (const all = []; ; ) all.push(Buffer.alloc(1 << 24, 1));', /memory/],
};

test('a test that runs away fails alone', async (t) => {
  const user = new User(t);
  user.configure('[search]\nbackground = false\n[sandbox]\nmemory = 300\n');
  const runaways = Object.entries(RUNAWAYS);
  const project = user.workspace({
    'loop.js': 'module.exports = () => { for (let i = 0; i >= 0; ) i = 1; };\n',
    'test/a.js': `${runaways
      .map(([name, [body]]) => `it('${name}', function () { ${body} });`)
      .join('\n')}
      describe('a hook spins', () => { before(() => { for (;;); }); it('first', () => {}); });`,
    'test/b.js': PASSES,
    'package.json': manifest('mocha --timeout 500'),
  });
  await project.json('watch');
  const report = await settled(project, 'red', [...Object.keys(RUNAWAYS), 'a hook spins first']);
  runaways.forEach(([, [, message]], i) => assert.match(report.failures[i].message, message));
  assert.equal(report.tests.passed, 1);
  project.save('test/a.js', PASSES);
  await settled(project, 'green');
});

test('a test that its framework does not limit is stopped as the settings say', async (t) => {
  const project = await watched(t, {
    'darn.conf': '[tests]\ntimeout = 1\n',
    'test/a.js': "it('waits', (done) => { setTimeout(done, 30_000); });\n",
    'package.json': manifest('mocha --timeout 0'),
  });
  const [{ message }] = (await settled(project, 'red')).failures;
  assert.match(message, /in 1\.0 s, so darn stopped it.*`\[tests\] timeout`/);
});

test('a flaky test, and one that probes upset, are reported and do not fail', async (t) => {
  const project = await watched(t, {
    'one.js': 'module.exports = () => { return 1; };\n',
    'test/a.js': `${ASSERT}const one = require('../one');
      it('reads the source', () => assert.equal(String(one), '() => { return 1; }'));
      it('is slow with probes', function () {
        this.timeout(300);
        while (String(one).length > 20);
      });`,
    'test/b.js': `${ASSERT}let runs = 0;\nit('is flaky', () => assert(runs++ % 2));`,
  });
  const report = await settled(project, 'green');
  assert.deepEqual([report.tests.passed, names(report.flaky)], [2, ['is flaky']]);
  assert.match(report.problems[0].message, /2 tests .*probes/);
});

test('a failure whose name is new in each run still counts', async (t) => {
  const project = await watched(t, {
    ...AGE,
    'test/age.js': `${ASSERT}${PASSES}
      it(\`at \${Math.random()}\`, () => assert(require('../src/age').isAdult(18)));`,
  });
  assert.equal((await settled(project, 'red')).tests.failed, 1);
  project.edit('src/age.js', BUG, 'age >= 18');
  await settled(project, 'green');
  project.edit('src/age.js', 'age >= 18', 'age < 18');
  await settled(project, 'red');
});

test("tests may log heavily and take a port that is in use, on their shell's Node", async (t) => {
  const server = net.createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close());
  const project = new User(t).workspace({
    ...AGE,
    'bin/node': `#!/bin/sh\nWRAPPED=1 exec '${process.execPath}' "$@"\n`,
    'test/habits.js': `${ASSERT}it('is wrapped', () => assert(process.env.WRAPPED));
      it('logs', (done) => void process.stdout.write('{"event":"done"}\\n'.repeat(1e6), done));
      it('listens', (done) => {
        require('../src/age').isAdult(1);
        const server = require('net').createServer().on('error', done);
        server.listen(${server.address().port}, '127.0.0.1', () => server.close(done));
      });`,
  });
  fs.chmodSync(project.path('bin/node'), 0o755);
  await project.user.connect();
  project.user.env.PATH = `${project.path('bin')}:${process.env.PATH}`;
  assert.equal((await assertRepairs(project)).tests.passed, 5);
});

test('a candidate that spoils its runner hides no fix', async (t) => {
  const project = new User(t, { DARN_DEBUG: '1' }).workspace({
    ...AGE,
    'src/age.js': `exports.isAdult = function (age) {
      if (age === 0) process.spoilt = true;
      if (process.spoilt) throw new Error('spoilt');
      return ${BUG};\n};\n`,
  });
  await assertRepairs(project);
  assert.match(project.user.log, /left state behind/);
});

test('a source past the size limit is run, but not repaired', async (t) => {
  const source = `${AGE['src/age.js']}${'//\n'.repeat(1 << 20)}`;
  const project = new User(t).workspace({ ...AGE, 'src/age.js': source });
  const { state, fixes } = await project.json('repair');
  assert.deepEqual([state, fixes], ['red', []]);
  project.edit('src/age.js', BUG, 'age >= 18');
  assert.equal((await project.json('repair')).state, 'green');
});

test('on a battery, a search stops early', async (t) => {
  const user = new User(t);
  user.configure('[search]\nbudget = 86400\nbattery = 1\n');
  fs.mkdirSync(user.path('power/BAT0'));
  fs.writeFileSync(user.path('power/BAT0/type'), 'Battery\n');
  fs.writeFileSync(user.path('power/BAT0/status'), 'Discharging\n');
  const project = user.workspace({
    ...AGE,
    'test/age.js': `it('is hopeless', (done) => {
      require('../src/age').isAdult(1);
      setTimeout(done, 200, new Error('no'));
    });`,
  });
  await project.json('watch');
  assert.equal((await settled(project, 'red')).search.complete, false);
});

test('a test of code that is not written yet starts no search', async (t) => {
  const project = new User(t).workspace({
    'sum.js': `exports.stub = function stub() { throw new Error('not implemented'); };
      exports.empty = function empty(a, b) {};\n`,
    'test/a.js': `${ASSERT}const sum = require('../sum');
      for (const name of ['stub', 'empty', 'absent'])
        it(name, () => assert.equal({ stub: () => sum.stub(), empty: () => sum.empty(1, 2),
                                      absent: () => sum.absent() }[name](), 3));`,
    'test/b.js': `require('../product');\n${PASSES}`,
  });
  const { failures, search } = await project.json('repair');
  assert.deepEqual(
    failures.map((failure) => [failure.test, failure.unwritten]),
    ['stub', 'empty', 'absent', 'loading test/b.js'].map((name) => [name, true]),
  );
  assert.equal(search.candidates, 0);
  assert.match((await project.darn('status')).stdout, /not searching .* not written yet/);
});

test('a search that finds nothing names the files that it may not edit', async (t) => {
  const project = new User(t).workspace({
    'src/age.config.js': AGE['src/age.js'],
    'src/unused.config.js': '',
    'vendor/inner.js': "throw new Error('no');\n",
    'vendor/outer.js': "module.exports = () => require('./inner');\n",
    'test/age.js': AGE['test/age.js'].replace('src/age', 'src/age.config'),
    'test/b.js': "it('throws', () => require('../vendor/outer')());\n",
  });
  const { fixes, problems } = await project.json('repair');
  assert.deepEqual(
    [fixes, problems.map(({ file }) => file).sort()],
    [[], ['src/age.config.js', 'vendor/inner.js', 'vendor/outer.js']],
  );
  assert.match(problems[0].message, /darn looks for no fix/);
});

test('a loop where there was none does not wait for the limit', async (t) => {
  const project = await watched(t, { ...AGE, 'package.json': manifest('mocha --timeout 1000000') });
  await settled(project, 'red', ['of age']);
  project.edit('src/age.js', 'return', 'while (age < 18);\n  return');
  await settled(project, 'red', ['minor', 'of age']);
});

test('doctor passes a framework that is too old, but none that is missing', async (t) => {
  const project = new User(t).workspace(
    { 'package.json': manifest('mocha'), 'node_modules/mocha/package.json': '{"version":"7.2.0"}' },
    { packages: false },
  );
  const { status, stdout } = await project.darn('doctor');
  assert.equal(status, 0, stdout);
  assert.match(stdout, /no warm runner/);

  project.remove('node_modules');
  project.save('test_a.py', 'def test_a(): pass\n');
  project.save('.venv/pyvenv.cfg', 'include-system-site-packages = false\n');
  project.save('.venv/bin/python', `#!/bin/sh\ntouch '${project.path('ran')}'\n`);
  fs.chmodSync(project.path('.venv/bin/python'), 0o755);
  const lacking = await project.darn('doctor');
  assert.equal(lacking.status, 1);
  assert.match(lacking.stdout, /^missing tests: mocha is not installed\n +run `npm install`/m);
  assert.match(lacking.stdout, /^missing tests: .*\.venv\/bin\/python has no pytest/m);

  project.save('package.json', manifest('ava', { devDependencies: { ava: '6' } }));
  project.save('.venv/lib/python3.12/site-packages/more.pth', '../../../more\n');
  project.save('.venv/more/pytest/__init__.py', '');
  assert.match((await project.darn('doctor')).stdout, /ava is not installed.*^ok +tests: pytest/ms);
  assert.ok(!fs.existsSync(project.path('ran')));
});

test('doctor looks at a folder that nothing marks as a project', async (t) => {
  const project = new User(t).workspace(
    { 'src/main/java/A.java': 'class A {}\n', 'src/test/java/ATest.java': 'class ATest {}\n' },
    { packages: false },
  );
  assert.match((await project.darn('doctor')).stdout, /^ok +tests: JUnit in src\/test\/java/m);
  assert.match((await project.user.darn('doctor')).stderr, /is in no project/);
});

test('a test that needs a server is blocked until it has a grant', async (t) => {
  let visits = 0;
  const server = net.createServer((socket) => socket.end(String(++visits)));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close());
  const project = new User(t).workspace({
    ...AGE,
    'test/server.js': `it('connects', (done) => {
      require('../src/age').isAdult(1);
      require('net').connect(${server.address().port}, '127.0.0.1')
        .on('error', done).on('end', done).resume();
    });`,
  });
  const blocked = await project.json('repair', '--first');
  assert.deepEqual([names(blocked.blocked), names(blocked.failures)], [['connects'], ['of age']]);
  assert.equal(visits, 0);
  assert.match(blocked.problems[0].message, /some tests; to let them run, add to /);

  const { checks } = await project.json('doctor');
  const { advice } = checks.find((check) => check.subject === 'blocked tests');
  project.user.configure(/\[grant .*network = true/s.exec(advice)[0]);
  const { tests, fixes } = await project.json('repair', '--first');
  assert.deepEqual([tests.passed, tests.blocked, fixes.length > 0], [3, 0, true]);
  assert.equal(visits, 1, 'candidates have no grant');
});

for (const mode of ['bubblewrap', 'landlock', 'off']) {
  test(`in sandbox mode ${mode}, candidates that delete files harm nothing`, async (t) => {
    const user = new User(t);
    user.configure(`[sandbox]\nmode = ${mode}\n`);
    const files = {
      'clean.js': `module.exports = function (force) {
        if (!force) require('fs').rmSync('keep', { recursive: true });\n};\n`,
      'test/clean.js': `${ASSERT}it('cleans', () => {
        require('../clean')(true);
        assert(!require('fs').existsSync('keep'));\n});\n`,
      'keep/me.txt': 'mine',
    };
    const project = user.workspace(files, { git: true });
    const { checks } = await project.json('doctor');
    if (checks.some((check) => check.level === 'missing' && /sandbox/.test(check.subject))) {
      return t.skip(`this machine has no ${mode}`);
    }
    const { fixes } = await project.json('repair', '--first');
    assert.deepEqual(fixes[0].repairs, ['cleans']);
    assert.equal(project.git('status', '--porcelain', '--ignored'), '!! node_modules\n');
  });
}

/** How a file may be saved, as a function of its clean text. */
const FORMS = {
  'a BOM and CRLF': (text) => Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`),
  'bare carriage returns': (text) => Buffer.from(text.replaceAll('\n', '\r')),
  'Latin-1, tabs and no final newline': (text) =>
    Buffer.from(text.replaceAll('  ', '\t').trimEnd(), 'latin1'),
};

for (const [form, encode] of Object.entries(FORMS)) {
  test(`a fix keeps ${form}, under a path with spaces and accents`, async (t) => {
    const file = 'mes modules/âge (1).js';
    const source = encode(AGE['src/age.js'].replace('return', '/* âge */ return'));
    const tests = encode(
      `// Été.\n${AGE['test/age.js'].replace("'../src/age'", 'FILE')}`.replace(
        'FILE',
        "'../mes modules/\\xe2ge (1).js'",
      ),
    );
    const files = { [file]: source, 'test/à voir.js': tests };
    const project = new User(t).workspace(files, { name: "l'été #1", git: true });
    const { failures, fixes } = await assertRepairs(project, file);
    assert.deepEqual([failures[0].file, failures[0].line, fixes[0].line], ['test/à voir.js', 5, 2]);
    const fixed = project.read(file, 'latin1');
    assert.equal(fixed.replace(FIX, BUG), source.toString('latin1'));

    project.save(file, source);
    fs.writeFileSync(project.user.path('fix.diff'), fixes[0].diff);
    project.git('apply', project.user.path('fix.diff'));
    assert.equal(project.read(file, 'latin1'), fixed);
  });
}
