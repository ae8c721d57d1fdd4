// `amplify`, and what takes the ids of its tests. Every test that it writes is also run without darn.
'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { SOAK, User } = require('./harness');
const { manifest, watched } = require('./projects');
const { conforming } = require('./schema');

const SHIP = `function cost(parcel) {
  if (!parcel || parcel.weight <= 0) {
    throw new RangeError('a "weight" isn\\'t </there>\\n\\u2028é\\\\');
  }
  let total = parcel.weight * 2;
  for (const extra of parcel.extras || []) {
    if (extra === 'express') total *= 2;
  }
  return total > 5000 ? 'ask us' : total;
}
class Van {
  #load = 0;
  constructor(limit) { this.limit = limit; }
  add(weight) {
    if (this.#load + weight > this.limit) this.#load = this.limit;
    else this.#load += weight;
  }
  load() { return this.#load; }
}
function order(items, down) {
  if (down) items.reverse();
}
async function track(code) {
  if (code.startsWith('X-')) throw new Error('lost ' + code);
  return { at: Date.now(), luck: Math.random(), hops: code.length };
}
function never(n) {
  return n * n < -1 ? 1 : 0;
}
module.exports = { cost, Van, order, track, never };
`;
const TESTS = `const assert = require("node:assert")
const { cost, Van, order, never } = require("../src/ship é")

describe("cost", () => {
\tit("by weight", () => assert.equal(cost({ weight: 2, extras: ["x"] }), 4))
})
it("loads", () => {
\tconst van = new Van(10)
\tvan.add(2)
\tassert.equal(van.load(), 2)
\torder([1, 2], false)
\tnever(3)
})
`.replaceAll('\n', '\r\n');
const FILE = 'src/ship é.js';
const GRADE = "exports.grade = (score) => (score >= 90 ? 'A' : 'B');\n";
const QUIT =
  'exports.quit = (code) => (code > 0 ? process.exit(code) : code);\n' +
  'exports.home = () => process.env.HOME;\n';

/** A search ends when it has its tests, so a long timeout only keeps a busy machine from mattering. */
const amplify = async (project, ...args) =>
  conforming('amplify', await project.json('amplify', '--timeout=60', ...args));

async function plainly(project) {
  const [program, ...args] = JSON.parse(project.read('package.json')).scripts.test.split(' ');
  const whole =
    program === 'node' ? process.execPath : project.path(`node_modules/.bin/${program}`);
  return project.user.run(whole, args, { cwd: project.root });
}

async function assertPasses(project) {
  const { status, stdout, stderr } = await plainly(project);
  assert.equal(status, 0, stdout + stderr);
}

async function missedIn(project, ...targets) {
  const { files } = await project.json('coverage', ...targets);
  return files.flatMap(({ branches }) =>
    branches.filter(({ covered }) => !covered).map(({ target }) => target.replace(/^.*?:/, '')),
  );
}

test('amplify under Mocha', async (t) => {
  const files = { [FILE]: SHIP, 'src/grade.js': GRADE, 'src/quit.js': QUIT, 'test/ship.js': TESTS };
  const project = await watched(t, files, { git: true });
  let tests;

  await t.test('a branch gets up to three small tests, which differ', async () => {
    ({ tests } = await amplify(project, `${FILE}:9:true`));
    assert.ok(tests.length >= 2 && tests.length <= 3, JSON.stringify(tests));
    assert.deepEqual(tests.map(({ best }) => best).slice(0, 2), [true, false]);
    assert.equal(new Set(tests.map(({ name }) => name)).size, tests.length);
    assert.ok(
      tests.every(({ covers, sensitive }) => covers[0] === `${FILE}:9:10:true` && sensitive),
    );
    assert.equal(
      tests[0].code,
      `it('returns "ask us" when total > 5000', () => {
\tassert.strictEqual(cost({ weight: 2501 }), "ask us")\n})\n`,
    );
    assert.equal(project.git('status', '--porcelain'), '');
  });

  await t.test('they are remembered, and laid over the graph', async () => {
    assert.deepEqual((await amplify(project, `${FILE}:9:10:true`)).tests, tests);
    const graph = conforming(
      'cfg',
      await project.json('cfg', `${FILE}:cost`, '--with', tests[0].id),
    );
    const added = graph.edges.filter(({ branch, status }) => branch && status === 'new');
    assert.deepEqual(added.map(({ branch }) => branch.target).sort(), [...tests[0].covers].sort());
    assert.ok(added.every(({ branch }) => branch.offer));
  });

  await t.test('two go into one file, once each, and undo takes them back', async () => {
    assert.equal((await project.json('show', tests[1].id.slice(0, 6))).diff, tests[1].diff);
    await project.json('apply', tests[0].id);
    await project.json('apply', tests[1].id);
    assert.match((await project.darn('apply', tests[0].id)).stderr, /has test \w+ already/);
    assert.doesNotMatch(project.read('test/ship.js'), /[^\r]\n/);
    const { goals } = await amplify(project, `${FILE}:9:true`);
    assert.deepEqual([goals[0].status, goals[0].reached_by.length], ['covered', 2]);
    await project.json('undo');
    await project.json('undo');
    assert.equal(project.read('test/ship.js'), TESTS);
  });

  await t.test('a dismissed test is not offered again, nor a stale one applied', async () => {
    await project.json('dismiss', tests[0].id);
    const again = await amplify(project, `${FILE}:9:true`);
    assert.deepEqual(again.tests[0].id, tests[1].id);
    project.edit(FILE, "'ask us'", "'call us'");
    assert.match((await project.darn('apply', tests[1].id)).stderr, /code has changed/);
    project.save(FILE, SHIP);
  });

  await t.test('--write takes whole functions and files, and starts a file', async () => {
    const targets = ['cost', 'Van.add', 'order', 'track'].map((name) => `${FILE}:${name}`);
    const result = await amplify(project, ...targets, 'src/grade.js', '--write');
    const gains = result.tests.map(({ gain }) => gain.branches);
    assert.deepEqual(gains, [...gains].sort().reverse());
    assert.deepEqual([...result.written].sort(), result.tests.map(({ id }) => id).sort());
    assert.deepEqual(await missedIn(project, FILE, 'src/grade.js'), ['28:10:true']);
    await assertPasses(project);

    const written = project.read('test/ship.js');
    assert.match(written, /strictEqual\(van\.load\(\), /, 'hidden state is read by a method');
    assert.match(written, /deepStrictEqual\(input, /, 'an argument that changes is checked');
    assert.match(written, /await assert\.rejects\(/);
    assert.doesNotMatch(written, /\.at\b|\.luck\b|luck:/, 'clocks and chance are left out');
    assert.match(project.read('test/grade.js'), /require\("\.\.\/src\/grade"\)/);

    project.edit(FILE, 'this.#load = this.limit;', 'this.#load += weight;');
    assert.match((await plainly(project)).stdout, /1 failing/);
    project.save(FILE, SHIP);
    await project.json('undo');
    assert.equal(project.git('status', '--porcelain'), '');
  });

  await t.test('a surviving mutant gets a test that kills it', async () => {
    const find = async () =>
      (await project.json('mutants', `${FILE}:15`)).files[FILE].mutants.find(
        ({ replacement }) => replacement === 'false',
      );
    const { id, status } = await find();
    assert.equal(status, 'Survived');
    assert.equal((await amplify(project, id, '--write')).written.length, 1);
    assert.equal((await find()).status, 'Killed');
    assert.match((await project.darn('amplify', id)).stdout, /is killed already, by\n +add /);
    await project.json('undo');
  });

  await t.test('open amplification keeps to what a chosen test reaches', async () => {
    const { goals } = await amplify(project, '--test', 'by weight', '--sort=size');
    assert.ok(goals.length >= 4);
    assert.ok(goals.every(({ line, status }) => line <= 9 && status === 'reached'));
  });

  await t.test('a branch out of reach gets the reason and the nearest miss', async () => {
    const { status, stdout } = await project.darn('amplify', `${FILE}:28:true`, '--timeout=0.01');
    assert.equal(status, 1);
    assert.match(stdout, /none made `n \* n < -1` true; the nearest compared 0 with -1\n/);
    assert.match(stdout, /nearest: never\(/);
  });

  await t.test('a call that would end a real run is never offered', async () => {
    const { stdout } = await project.darn('amplify', 'src/quit.js:1:true', '--timeout=0.01');
    assert.match(stdout, /^no test for .* end or start a process/);
  });

  await t.test('nor one that would put the environment into a file', async () => {
    const { stdout } = await project.darn('amplify', 'src/quit.js:home');
    assert.match(stdout, /^no test for .* environment variable/);
  });

  await t.test('asking again goes on with the goals that had no turn', async () => {
    const args = ['amplify', `${FILE}:28:true`, 'src/quit.js:1:true', '--timeout=0.01'];
    await project.darn(...args);
    const { stdout } = await project.darn(...args);
    assert.match(stdout, /none made `n \* n < -1` true/);
    assert.match(stdout, /end or start a process/);
  });

  await t.test('--together gets one test for a path', async () => {
    const { tests } = await amplify(project, `${FILE}:7:true`, `${FILE}:9:true`, '--together');
    assert.match(tests[0].code, /extras: \["express"\]/);
    assert.match(tests[0].name, /"ask us" when extra === "express" and when total > 5000/);
  });

  await t.test('--anyway gets a test for a branch that is covered', async () => {
    const { tests } = await amplify(project, `${FILE}:9:false`, '--anyway');
    assert.ok(tests[0].covers.includes(`${FILE}:9:10:false`), JSON.stringify(tests));
  });

  await t.test('bad targets list the choices', async () => {
    for (const [args, message] of [
      [[`${FILE}:8`], /no branch at .*:8; the nearest are:\n.*:7:9:true +extra === 'express'\n/],
      [[`${FILE}:9:3:true`], /no branch at/],
      [[`${FILE}:nope`], /has no function `nope`; it has cost, /],
      [['abcdef12'], /no mutant or file `abcdef12`/],
      [['--test=nope'], /no test .* `nope`/],
      [[`${FILE}:cost`, '--together'], /two or more branches/],
      [['--sort=nope'], /gain, size or place/],
    ]) {
      assert.match((await project.darn('amplify', ...args)).stderr, message);
    }
    assert.match((await project.darn('apply', 'tzz')).stderr, /no test 'tzz'/);
    const { stdout } = await project.darn('amplify', `${FILE}:9:false`);
    assert.match(stdout, /is covered already, by\n +cost by weight +test\/ship\.js/);
  });
});

const CODE = `function half(n) {
  if (n % 2 === 1) throw new RangeError('odd');
  return n > 100 ? { big: [n / 2] } : n / 2;
}
`;
const COMMON = { 'src/half.js': `${CODE}module.exports = { half };\n` };
const MODULE = { 'src/half.js': `export ${CODE}` };
const REQUIRE = "const { half } = require('../src/half');\n";
const TYPED = {
  'tsconfig.json': '{"compilerOptions": {"strict": true, "module": "commonjs", "types": ["jest"]}}',
  'src/half.ts': `export ${CODE.replace('(n) {', "(n: number) {\n  if (typeof n !== 'number') return -1;")}`,
};

const PROJECTS = {
  'node:test, with no test yet': {
    'package.json': manifest('node --test', { type: 'module' }),
    ...MODULE,
  },
  'Mocha, with no test yet': COMMON,
  'Chai’s should': {
    ...COMMON,
    'test/a.js': `require('chai').should();\n${REQUIRE}it('a', () => half(2).should.equal(1));\n`,
  },
  'Chai’s expect': {
    ...COMMON,
    'test/a.js': `const { expect } = require('chai');\n${REQUIRE}it('a', () => expect(half(2)).to.equal(1));\n`,
  },
  tape: {
    'package.json': manifest('tape test/*.js'),
    ...COMMON,
    'test/a.js': `const test = require('tape');\n${REQUIRE}test('a', (t) => { t.equal(half(2), 1); t.end(); });\n`,
  },
  Jest: {
    'package.json': manifest('jest'),
    ...COMMON,
    'test/a.test.js': `${REQUIRE}test('a', () => expect(half(2)).toBe(1));\n`,
  },
  'Vitest, with no test yet': {
    'package.json': manifest('vitest run', { type: 'module' }),
    ...MODULE,
  },
  'ts-jest': {
    'package.json': manifest('jest', { jest: { preset: 'ts-jest' } }),
    ...TYPED,
    'src/half.test.ts':
      "import { half } from './half';\n\ntest('a', () => expect(half(2)).toBe(1));\n",
  },
};

for (const [name, files] of Object.entries(PROJECTS)) {
  test(`amplify under ${name}`, name.startsWith('node:test') ? {} : SOAK, async (t) => {
    const project = new User(t).workspace(files);
    const result = await amplify(project, '--write');
    assert.deepEqual(await missedIn(project), [], JSON.stringify(result));
    assert.ok(result.tests.every(({ sensitive }) => sensitive));
    await assertPasses(project);
  });
}
