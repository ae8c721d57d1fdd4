// `coverage`, `cfg` and `mutants`.
'use strict';

const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const { test } = require('node:test');
const Ajv = require('ajv');
const reportSchema = require('mutation-testing-report-schema/mutation-testing-report-schema.json');
const { User } = require('./harness');
const { ASSERT, settled, watched } = require('./projects');
const { conforming } = require('./schema');

const SHIP = `const RATES = { eu: 2, us: 3 };

function cost(parcel) {
  if (!parcel || parcel.weight <= 0) {
    throw new RangeError('needs a "weight" & <size>\\n');
  }
  let total = parcel.weight * (RATES[parcel.zone] ?? 5);
  for (const extra of parcel.extras || []) {
    switch (extra) {
      case 'fragile':
      case 'glass':
        total += 4;
        break;
      case 'express':
        total *= 2;
    }
  }
  if (total > 6) total -= 1;
  return total > 500 ? 'ask us' : total;
}

class Box { size() { return 1; } }
class Bag { size() { return 2; } }
module.exports = { cost, Box, Bag };
`;
const FILES = {
  'src/ship é.js': SHIP.replaceAll('\n', '\r\n'),
  'test/ship.js': `${ASSERT}const { cost } = require('../src/ship é');
it('by weight', () => assert.equal(cost({ weight: 2, zone: 'eu' }), 4));
it('glass', () => assert.equal(cost({ weight: 1, zone: 'us', extras: ['glass', 'x'] }), 6));
`,
};
const FILE = 'src/ship é.js';

const short = ({ target }) => target.slice(FILE.length + 1);
const missed = (items) => items.filter(({ covered }) => !covered);

test('coverage and graphs follow the tests', async (t) => {
  const project = await watched(t, FILES);
  const fileOf = async (...args) =>
    conforming('coverage', await project.json('coverage', ...args)).files[0];

  await t.test('lines, branches and functions', async () => {
    const file = await fileOf();
    assert.deepEqual(
      missed(file.lines).map(({ line }) => line),
      [5, 15, 22, 23],
    );
    assert.deepEqual(missed(file.branches).map(short), [
      '4:7:true',
      '4:18:true',
      '7:51:false',
      '14:7:true',
      '19:10:true',
    ]);
    assert.deepEqual(file.totals.branches, { covered: 12, total: 17 });
    assert.deepEqual(missed(file.functions).map(short), ['Box.size', 'Bag.size']);
    const { stdout } = await project.darn('coverage', FILE);
    assert.match(stdout, /^ +5 +never \| +throw/m);
    assert.match(stdout, /\^ 19:10:true `total > 500` is never true/);
  });

  await t.test('for each test', async () => {
    assert.deepEqual((await fileOf(`${FILE}:12`)).reached_by, [
      { test: 'glass', file: 'test/ship.js' },
    ]);
    const alone = missed((await fileOf('--test', 'glass')).branches).map(short);
    assert.ok(alone.includes('18:7:false') && !alone.includes('18:7:true'), alone.join());
  });

  await t.test('under -C, the next command names its target from that folder', async () => {
    const next = async (...args) => (await project.user.darn(...args, '-C', project.root)).stdout;
    assert.match(await next('coverage'), /darn coverage 'src\/ship é\.js' -C/);
    assert.match(await next('coverage', FILE), /darn cfg 'src\/ship é\.js:/);
    assert.match(await next('cfg', `${FILE}:cost`), /darn amplify 'src\/ship é\.js:/);

    const [printed] = /\.\.\/.*?ship é\.js/.exec(await next('coverage'));
    const tests = printed.replace(FILE, 'test/ship.js');
    assert.match(await next('cfg', `${printed}:cost`, '--test', tests), /darn amplify 'src\/ship/);
    assert.match(await next('repair', tests), /^green/m);
    for (const [folder, file] of [
      ['src', 'test/ship.js'],
      ['src', '../test/ship.js'],
      ['test', 'ship.js'],
    ]) {
      assert.equal((await project.darn('coverage', '--test', file, '-C', folder)).status, 0);
    }
  });

  await t.test('genhtml reads the tracefile', async () => {
    const info = project.user.path('lcov.info');
    fs.writeFileSync(info, (await project.darn('coverage', '--lcov')).stdout);
    const args = ['--branch-coverage', info, '-o', project.user.path('html')];
    assert.match(execFileSync('genhtml', args, { encoding: 'utf8' }), /\(12 of 17 branches\)/);
  });

  await t.test('the graph has every branch, and the picture names them', async () => {
    const graph = conforming('cfg', await project.json('cfg', `${FILE}:cost`));
    const branches = graph.edges.filter(({ branch }) => branch);
    const targets = (await fileOf()).branches.map(({ target }) => target);
    assert.deepEqual(branches.map(({ branch }) => branch.target).sort(), targets.sort());
    const unreached = graph.nodes.filter(({ status }) => status === 'uncovered');
    assert.deepEqual(
      unreached.map(({ line }) => line),
      [5, 7, 15, 19],
    );
    assert.equal((await project.json('cfg', `${FILE}:12`)).function, 'cost');
    assert.match((await project.darn('cfg', `${FILE}:cost`)).stdout, /12 of 17 branches covered/);

    const { stdout: svg } = await project.darn('cfg', `${FILE}:cost`, '--svg');
    assert.ok(svg.includes(`id="${FILE}:19:10:true" class="edge branch uncovered"`));
    assert.ok(svg.includes('&quot;weight&quot; &amp; &lt;size&gt;\\n'));
  });

  await t.test('bad targets list the choices', async () => {
    for (const [target, message] of [
      [`${FILE}:nope`, /has no function `nope`; it has cost, Box.size, Bag.size/],
      [`${FILE}:size`, /choose from Box.size \(\), Bag.size \(\)/],
      [`${FILE}:99`, /has no line 99; it ends at line 24/],
      [`${FILE}:4:maybe`, /cannot read `4:maybe`/],
      ['src/nope.js:f', /there is no file `src\/nope.js`/],
      ['test/ship.js', /part of the tests/],
      ['src', /is a folder/],
      ['..', /outside the workspace/],
    ]) {
      assert.match((await project.darn('cfg', target)).stderr, message);
    }
    assert.match((await project.darn('coverage', '--test=nope')).stderr, /no test .* `nope`/);
  });

  await t.test('a save is taken in, and broken code is refused', async () => {
    project.edit(FILE, 'total > 500', 'total > 5');
    assert.ok(
      !missed((await fileOf()).branches)
        .map(short)
        .includes('19:10:true'),
    );
    project.edit(FILE, 'total > 5', 'total > >');
    assert.match((await project.darn('coverage')).stderr, /ship é\.js:19: /);
  });
});

test('in a folder that is not watched, only a command runs tests, and fixes stay', async (t) => {
  const project = new User(t).example('range');
  const connection = await project.user.connect();
  assert.match(
    (await connection.request('coverage', { dir: project.root })).error.message,
    /no tests have run/,
  );

  project.edit('src/range.js', 'value <= end', 'value < end');
  const [fix] = (await project.json('repair', '--first')).fixes;
  await project.user.stop();
  assert.ok((await project.json('coverage')).totals.lines.covered > 0);
  const report = await project.json('status');
  assert.deepEqual([report.tests.ran, report.fixes[0].id], [0, fix.id]);
});

const MUTATED = {
  'src/calc.js': `const LIMITS = { most: 10 };
const UNITS = ['cm', 'in'];
let table;
const seen = { spoilt: false };
exports.unit = UNITS[0];
exports.clamp = (n) => (n > LIMITS.most ? LIMITS.most : n);
exports.count = function (n) {
  let steps = 0;
  while (n > 0) { n--; steps++; }
  return steps;
};
exports.lookUp = function () {
  if (!table) { table = 6 * 7; }
  return table;
};
exports.spoil = function (n) {
  if (n === 1) seen.spoilt = true;
  return seen.spoilt ? 0 : n + 0;
};
exports.unused = (n) => n + 1;
`,
  'src/other.js': 'exports.other = function () {\n  return 1;\n};\n',
  'test/calc.js': `${ASSERT}const calc = require('../src/calc');
it('unit', () => assert.equal(calc.unit, 'cm'));
it('clamp', () => assert.deepEqual([3, 11].map(calc.clamp), [3, 10]));
it('count', () => assert.equal(calc.count(3), 3));
it('lookUp', () => assert.equal(calc.lookUp(), 42));
it('spoil', () => assert.equal(calc.spoil(2), 2));
it('other', () => assert.equal(require('../src/other').other(), 1));
`,
};

test('mutants get the verdicts that plain runs would give, once', async (t) => {
  const project = await watched(t, MUTATED);
  const run = async () => {
    const report = conforming('mutants', await project.json('mutants', 'src/calc.js'));
    const { mutants } = report.files['src/calc.js'];
    const having = (status) =>
      mutants
        .filter((mutant) => mutant.status === status)
        .map(({ location, replacement }) => `${location.start.line} ${replacement}`);
    return { report, mutants, having };
  };
  const first = await run();
  const ajv = new Ajv({ strict: false, validateFormats: false });
  assert.ok(ajv.validate(reportSchema, first.report), ajv.errorsText());
  assert.deepEqual(first.having('Survived'), [
    "2 ''",
    '4 {}',
    '6 n >= LIMITS.most',
    '13 true',
    '17 false',
    '18 false',
    '18 n - 0',
  ]);
  assert.deepEqual(first.having('Timeout'), ['9 {}', '9 n++']);
  assert.deepEqual(first.having('NoCoverage'), ['17 false', '20 n - 1']);
  assert.ok(first.having('Killed').includes('13 6 / 7'));
  const { status, stdout } = await project.darn('mutants', 'src/calc.js:clamp');
  assert.equal(status, 1);
  assert.match(
    stdout,
    /^src\/calc.js:6:25: survivor \w+: `n >= LIMITS.most` in place of `n > LIMITS.most`/,
  );

  // Only what runs at load bears on the test of the other file.
  project.edit('src/other.js', 'return 1', 'return 2 - 1');
  await settled(project, 'green');
  await project.user.stop();
  const second = await run();
  assert.deepEqual(second.mutants, first.mutants);
  assert.equal(second.report.ran, 2);

  project.edit(
    'test/calc.js',
    "it('unit'",
    "it('edge', () => assert.equal(calc.unused(1), 2));\nit('unit'",
  );
  assert.deepEqual((await run()).having('NoCoverage'), ['17 false']);
});

test('a mutant that kills its runner is not remembered as caught', async (t) => {
  const project = await watched(t, {
    'die.js': 'module.exports = (doomed) => {\n  if (doomed) process.abort();\n};\n',
    'test/die.js': "it('lives', () => require('../die')(false));\n",
  });
  for (const round of ['first', 'second']) {
    const { files, ran } = await project.json('mutants', 'die.js');
    const { status } = files['die.js'].mutants.find(({ replacement }) => replacement === 'true');
    assert.deepEqual([status, ran > 0], ['Timeout', true], round);
  }
});
