// What a change reruns, and what darn remembers.
'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const { test } = require('node:test');
const { setTimeout: sleep } = require('node:timers/promises');
const { assertIncrementalIsCold } = require('./edits');
const { JavaScript } = require('./models');
const { PACKAGES, User, within } = require('./harness');
const { AGE, ASSERT, BUG, manifest, names, settled, watched } = require('./projects');

const SOURCE = 'src/range.js';

function link(project, file, target) {
  fs.rmSync(project.path(file), { force: true });
  fs.symlinkSync(target, project.path(file));
}

test('a save reruns the tests that reach it, and a restart none', async (t) => {
  const project = new User(t).example('range');
  project.save('README.md', 'Ranges.\n');
  await project.json('watch');
  const ran = async () => (await settled(project, 'green')).tests.ran;
  assert.equal(await ran(), 8);
  project.edit(SOURCE, 'Math.max(value, low)', 'Math.max(low, value)');
  assert.equal(await ran(), 2);
  project.save('README.md', 'Closed ranges.\n');
  assert.equal(await ran(), 0);
  await project.user.stop();
  assert.equal(await ran(), 0);
  await project.user.stop();
  project.edit(SOURCE, 'a.start <= b.end', 'b.end >= a.start');
  assert.equal(await ran(), 2);
  project.edit(SOURCE, "'use strict';", "'use strict';\nconst unused = 1;");
  assert.equal(await ran(), 8);
});

test('rerun finds tests in a folder that darn does not watch', async (t) => {
  const project = await watched(t, {
    '.gitignore': 'test/made\n',
    '.mocharc.json': '{ "recursive": true }',
    'test/made/a.js': "it('a', () => {});",
  });
  await settled(project, 'green');
  project.save('test/made/b.js', "it('b', () => {});");
  assert.equal((await project.json('rerun')).tests.passed, 2);
});

/** What a test checks, the files with which that is 1, and a change after which it is not. */
const UNSEEN = {
  'a fixture': ["read('one.txt')", { 'one.txt': '1' }],
  'a document': ["read('one.md')", { 'one.md': '1' }],
  'a source taken as text': ["read('text.js').split('//')[1]", { 'text.js': '// 1' }],
  'an ignored file': ["read('.env')", { '.env': '1' }],
  'an ignored file that appears': [
    "!fs.existsSync('.env.local')",
    {},
    (project) => project.save('.env.local', ''),
  ],
  'an ignored ES module': [
    "(await import('../.env.mjs')).default",
    { '.env.mjs': 'export default 1' },
  ],
  'an installed package': ["require('one')", { 'node_modules/one/index.js': 'module.exports = 1' }],
  'a link': [
    "read('link.md')",
    { 'a.md': '1', 'b.md': '2' },
    (project) => link(project, 'link.md', 'b.md'),
  ],
  'a file over 16 MB': ["read('big.pdf')[0]", { 'big.pdf': '1'.padEnd(17 << 20) }],
  'a folder': [
    "read('data/one.md')",
    { 'data/one.md': '1' },
    (project) => fs.renameSync(project.path('data'), project.path('moved')),
  ],
  'a mode': [
    "!(fs.statSync('one.sh').mode & 0o100)",
    { 'one.sh': '' },
    (project) => fs.chmodSync(project.path('one.sh'), 0o755),
  ],
  'the environment': [
    '!process.env.WINDOW_SIZE',
    {},
    ({ user, root }) => user.run('darn', ['watch'], { cwd: root, env: { WINDOW_SIZE: '2' } }),
  ],
};

test('a change that coverage cannot see reruns what depends on it', async (t) => {
  const cases = Object.entries(UNSEEN);
  const project = await watched(t, { 'package.json': '{}' }, { packages: false });
  project.save('.gitignore', 'node_modules\n.env*\n');
  project.save('package.json', '{ "scripts": { "test": "mocha" } }');
  for (const [, [, files]] of cases) {
    for (const [file, content] of Object.entries(files)) project.save(file, content);
  }
  link(project, 'link.md', 'a.md');
  link(project, 'node_modules/mocha', `${PACKAGES}/mocha`);
  project.save('test/all.js', "it('warms the runner', () => {});");
  await settled(project, 'green');
  project.save(
    'test/all.js',
    `${ASSERT}const fs = require('node:fs'), read = (file) => fs.readFileSync(file, 'utf8');
    ${cases.map(([name, [one]]) => `it('${name}', async () => assert(${one} == 1));`).join('\n')}`,
  );
  await settled(project, 'green');

  const failing = [];
  for (const [name, [, files, change]] of cases) {
    const [file] = Object.keys(files);
    if (change) await change(project);
    else project.save(file, files[file].replace('1', '2'));
    failing.push(name);
    await settled(project, 'red', failing);
  }
  project.save('darn.conf', '[tests]\nexclude = test/all.js\n');
  await settled(project, 'unknown');
});

test('a global does not outlive the code that set it, and a colon hides no line', async (t) => {
  const files = {
    'limit.js': 'global.LIMIT = 1;\nexports.limit = () => LIMIT;\n',
    'test/limit.js': "it('has a limit', () => {\n  require('../limit').limit();\n});\n",
  };
  const project = await watched(t, files, { name: 'a:b' });
  await settled(project, 'green');
  project.edit('limit.js', 'global.LIMIT = 1;', '');
  assert.equal((await settled(project, 'red', ['has a limit'])).failures[0].line, 2);
});

test('a folder that is put back as it was can still be read', async (t) => {
  const project = await watched(t, {
    'pick.js': "exports.pick = () => 'a';\n",
    'data/a.json': '1',
    'data/b.json': '1',
    'test/pick.js': "it('reads', () => require(`../data/${require('../pick').pick()}.json`));",
  });
  await settled(project, 'green');
  project.edit('pick.js', "'a'", '"a"');
  await settled(project, 'green');
  fs.cpSync(project.path('data'), project.user.path('copy'), { recursive: true });
  project.remove('data');
  fs.renameSync(project.user.path('copy'), project.path('data'));
  project.edit('pick.js', '"a"', '"b"');
  assert.deepEqual((await settled(project, 'green')).problems, []);
});

const STORE = `let value;
  exports.set = () => { value = 1; };
  exports.get = () => value;\n`;
const USE = `${ASSERT}const store = require('../store');\n`;
const SETS = "it('sets', () => store.set());\n";
const GETS = "it('gets', () => assert.equal(store.get(), 1));\n";
const ORDERS = {
  'in its file': { 'test/a.js': `${USE}${SETS}${GETS}it('idles', () => {});` },
  'in another file': { 'test/a.js': USE + SETS, 'test/b.js': USE + GETS },
};

for (const [where, files] of Object.entries(ORDERS)) {
  test(`a test may depend on an earlier one ${where}`, async (t) => {
    const project = await watched(t, { 'store.js': STORE, ...files });
    await settled(project, 'green');
    project.edit('store.js', '() => value;', '() => +value;');
    await settled(project, 'green');
    project.edit('store.js', 'value = 1', 'value = 2');
    await settled(project, 'red', ['gets']);
    project.edit('store.js', 'value = 2', 'value = 1');
    await settled(project, 'green');
  });
}

test('a test that fails only after another file is red, and its fix is held to both', async (t) => {
  const head = `${ASSERT}const names = require('../names');\n`;
  const project = new User(t).workspace({
    'package.json': manifest('mocha'),
    'names.js': `const all = [];
      exports.add = (name) => all.push(name);
      exports.has = (name) => all.length > 0 || all.includes(name);\n`,
    'test/a.js': `${head}it('adds', () => assert.equal(names.add('a'), 1));`,
    'test/b.js': `${head}it('lacks', () => assert.equal(names.has('b'), false));`,
  });
  const report = await project.json('repair', '--first');
  assert.deepEqual([names(report.failures), report.problems], [['lacks'], []]);
  assert.match(report.failures[0].message, /passes when its file runs alone/);
  assert.match(report.fixes[0].evidence[0], /2 tests passed/);

  project.edit('test/b.js', 'false', '!true');
  assert.deepEqual(names((await project.json('repair', '--first')).failures), ['lacks']);
  await project.json('apply');
  assert.equal((await project.json('repair')).state, 'green');
});

test('an edit to a test file reruns those that import it', async (t) => {
  const project = await watched(t, {
    'test/a.js': "exports.one = 1;\nit('a', () => {});",
    'test/b.js': `${ASSERT}it('b', () => assert.equal(require('./a').one, 1));`,
    'test/c.js': "it('c', () => {});",
  });
  await settled(project, 'green');
  project.edit('test/a.js', '1', '2');
  assert.equal((await settled(project, 'red', ['b'])).tests.ran, 2);
});

test('the incremental report equals a cold one', (t) =>
  assertIncrementalIsCold(t, JavaScript, 2024, 6));

test('an unrelated save repeats no candidate', async (t) => {
  const project = new User(t).workspace({
    'name.js': 'exports.name = () => {\n  return null;\n};\nexports.other = () => 1;\n',
    'test/name.js': `const { name, other } = require('../name');
      it('other', () => other());
      it('is hopeless', () => { name(); throw new Error('no'); });`,
  });
  const first = (await project.json('repair')).search;
  project.edit('name.js', '=> 1', '=> +1');
  const { search, tests } = await project.json('repair');
  assert.deepEqual([first.cached, first.complete, tests.ran], [0, true, 1]);
  // The few that did not plainly fail are not remembered.
  assert.ok(search.cached > 0.95 * search.candidates, JSON.stringify(search));
});

test('a newer save ends a search, and takes its fixes with it', async (t) => {
  const project = new User(t).workspace(AGE);
  await project.json('watch');
  const { fixes, generation } = await project.json('status', '--wait=fix');
  assert.match(fixes[0].diff, /^-.*age > 18/m);
  project.edit('src/age.js', BUG, '18 < age');
  for (const wait of [[], ['--wait=fix']]) {
    const report = await project.json(wait.length > 0 ? 'status' : 'fixes', ...wait);
    assert.ok(report.generation > generation);
    for (const { diff } of report.fixes) assert.match(diff, /^-.*18 < age/m);
  }
});

test('the scratch folders in the cache stay bounded', async (t) => {
  const project = await watched(t, { 'test/a.js': "it('passes', () => {});" });
  const scratch = (name = '') => project.user.path(`cache/darn/scratch/${name}`);
  await settled(project, 'green');
  const own = fs.readdirSync(scratch());
  for (let i = 0; i < 100; i++) {
    fs.mkdirSync(scratch(`old${i}`));
    fs.utimesSync(scratch(`old${i}`), i, i);
  }
  fs.mkdirSync(scratch('huge'));
  fs.writeFileSync(scratch('huge/file'), '');
  fs.truncateSync(scratch('huge/file'), 2 ** 30);
  await project.user.stop();
  const left = fs.readdirSync(scratch());
  assert.deepEqual(
    [own[0], 'old99', 'old0', 'huge'].map((name) => left.includes(name)),
    [true, true, false, false],
  );
});

test('a save that is taken back while a spare runner loads it leaves no trace there', async (t) => {
  // The second runner without probes is the spare. It loads the code only when it is told to.
  const gate = `const fs = require('fs');
    const note = (name) => \`\${process.env.DARN_SCRATCH}/\${name}\`;
    const isPlain = fs.readFileSync('src/other.js', 'utf8') === 'other = 1;';
    const isSpare = isPlain && fs.existsSync(note('rechecked'));
    if (isPlain) fs.writeFileSync(note(isSpare ? 'held' : 'rechecked'), '');
    while (isSpare && !fs.existsSync(note('go')));
    require('../src/age');
    if (isSpare) fs.writeFileSync(note('loaded'), '');\n`;
  const project = await watched(t, {
    ...AGE,
    'src/other.js': 'other = 1;',
    'test/age.js': gate + AGE['test/age.js'],
  });
  await settled(project, 'red');
  const scratches = project.user.path('cache/darn/scratch');
  const [scratch] = fs.readdirSync(scratches).map((name) => `${scratches}/${name}`);
  const noted = async (name) => {
    while (!fs.existsSync(`${scratch}/${name}`)) await sleep(10, 0, { ref: false });
  };
  await within(noted('held'), 'a spare runner');
  project.saveByRename('src/age.js', AGE['src/age.js'].replace(BUG, 'age >= 18'));
  fs.writeFileSync(`${scratch}/go`, '');
  await within(noted('loaded'), 'the spare runner to load');
  await settled(project, 'green');
  project.saveByRename('src/age.js', AGE['src/age.js']);
  await settled(project, 'red');
});

test('a folder that is deleted and comes back is tested again, unasked', async (t) => {
  const user = new User(t);
  user.configure('[search]\nbackground = false\n');
  const make = () => user.workspace(AGE, { name: 'above/project' });
  const { root } = make();
  const connection = await user.connect();
  await connection.call('watch', { dir: root });
  await connection.call('subscribe', { dir: root });
  const reported = (wanted) => connection.receive(({ params }) => params && wanted(params));
  await reported(({ state }) => state === 'red');
  fs.rmSync(user.path('above'), { recursive: true });
  const gone = await reported(({ problems }) => /is gone/.test(problems[0]?.message));
  make();
  await reported(({ state, generation }) => state === 'red' && generation > gone.params.generation);
});

test('checks of unsaved text follow the saves between them', async (t) => {
  const [file, buggy] = ['src/age.js', AGE['src/age.js']];
  const right = buggy.replace(BUG, 'age >= 18');
  const project = await watched(t, AGE);
  const connection = await project.user.connect();
  const check = async (texts) =>
    (await connection.call('check', { dir: project.root, texts })).state;
  assert.equal(await check({ [file]: right }), 'green');
  project.saveByRename(file, right);
  assert.equal(await check({ [file]: buggy }), 'red');
  project.saveByRename('test/age.js', AGE['test/age.js'].replace('(18), true', '(18), false'));
  assert.equal(await check({ [file]: buggy }), 'green');
  project.saveByRename(file, buggy);
  assert.equal(await check({ [file]: right }), 'red');
});
