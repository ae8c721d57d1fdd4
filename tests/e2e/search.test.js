// What the search finds, and how it ranks what it finds.
'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { User } = require('./harness.js');
const { AGE, assertRepairs } = require('./projects.js');

/** A Mocha project whose module exports `f`. Each check is a test of `[call, expected, ...]`. */
function project(t, source, checks, options) {
  const tests = checks.map((check, i) => {
    const asserts = [];
    for (let at = 0; at < check.length; at += 2) {
      asserts.push(`  assert.deepStrictEqual(${check[at]}, ${check[at + 1]});\n`);
    }
    return `it('case ${i + 1}', async () => {\n${asserts.join('')}});\n`;
  });
  const head = "const assert = require('assert');\nconst { f, g } = require('../lib.js');\n";
  return new User(t).workspace({ 'lib.js': source, 'test/lib.js': head + tests.join('') }, options);
}

const exporting = (code) => `${code}\nmodule.exports = { f };\n`;

/** Each has the code with `⟦wrong|right⟧` in it, and its tests. */
const SLIPS = {
  'an index counted from the end': [
    'function f(list, i) {\n  const len = list.length;\n  return list[len - i⟦| - 1⟧];\n}',
    [
      ['f([1, 2, 3], 0)', '3'],
      ['f([1, 2, 3], 2)', '1'],
      ['f([7, 5], 1)', '7'],
    ],
  ],
  'a missing clause': [
    'function f(user, strict) {\n  if (user.age >= 18⟦| && !user.banned⟧) return "in";\n  return strict ? "never" : "out";\n}',
    [
      ['f({ age: 20, banned: false })', '"in"'],
      ['f({ age: 20, banned: true })', '"out"'],
      ['f({ age: 9, banned: false }, true)', '"never"'],
      ['f({ age: 30, banned: true }, true)', '"never"'],
    ],
  ],
  'a missing guard': [
    'function f(rows) {\n  let sum = 0;\n  for (const row of rows) {\n⟦|    if (!row) continue;\n⟧    sum += row.size;\n    sum += 10;\n  }\n  return sum;\n}',
    [
      ['f([{ size: 1 }, { size: 2 }])', '23'],
      ['f([{ size: 1 }, null, { size: 4 }])', '25'],
      ['f([undefined, { size: 2 }])', '12'],
    ],
  ],
  'a missing clause, where a getter counts its calls': [
    'function f(item, box) {\n  if (⟦|item && ⟧box.ready) return box.size;\n  return box.reads;\n}',
    [
      ['f(null, { reads: 0, size: 5, get ready() { return ++this.reads; } })', '0'],
      ['f({}, { ready: true, size: 5 })', '5'],
      ['f({}, { ready: false, reads: 2 })', '2'],
    ],
  ],
  'a missing range check': [
    'function f(list, n) {\n  if (⟦|n > 2 && ⟧list.length > 0) {\n    return list[n - 3].toFixed();\n  }\n  return "none";\n}',
    [
      ['f([0], 3)', '"0"'],
      ['f([4, 6], 4)', '"6"'],
      ['f([], 5)', '"none"'],
      ['f([4], 2)', '"none"', 'f([4, 5], 0)', '"none"'],
    ],
  ],
  'a missing call, beside a constant that has no value yet': [
    'function f(words) {\n  const tidy = (word) => {\n    return word⟦|.trim()⟧;\n  };\n  const all = words.map(tidy);\n  return all.join();\n}',
    [
      ['f(["a", "b"])', '"a,b"'],
      ['f([" a ", "b "])', '"a,b"'],
    ],
  ],
  'a missing default': [
    'function f(table, key) {\n  return table[key]⟦| || []⟧;\n}',
    [
      ['f({ a: [1] }, "a")', '[1]'],
      ['f({}, "a")', '[]'],
    ],
  ],
  'a misspelt method of a library': [
    'const path = require("path");\nfunction f(file) {\n  return path.⟦extName|extname⟧(file);\n}',
    [
      ['f("a.txt")', '".txt"'],
      ['f("b")', '""'],
    ],
  ],
  'a forgotten await': [
    'async function one() {\n  return 1;\n}\nasync function f(n) {\n  const first = ⟦|await ⟧one();\n  return first + n;\n}',
    [
      ['await f(2)', '3'],
      ['await f(5)', '6'],
    ],
  ],
  'a regular expression at the top level': [
    'const WORD = /^[a-z]⟦|+⟧$/;\nfunction f(text) {\n  return WORD.test(text);\n}',
    [
      ['f("a")', 'true'],
      ['f("abc")', 'true'],
      ['f("")', 'false'],
      ['f("a1")', 'false'],
    ],
  ],
  'a constant that loading uses': [
    'const MINUTE = ⟦6|60⟧ * 1000;\nconst HOUR = 60 * MINUTE;\nfunction f(hours) {\n  return [hours * HOUR, MINUTE];\n}',
    [
      ['f(1)', '[3600000, 60000]'],
      ['f(0)', '[0, 60000]'],
    ],
  ],
  'a string': [
    'function f(name) {\n  return `Hello⟦|,⟧ ${name}!`;\n}',
    [
      ['f("Ada")', '"Hello, Ada!"'],
      ['f("Bo")', '"Hello, Bo!"'],
    ],
  ],
  'a loop that never ends': [
    'function f(n) {\n  let steps = 0;\n  while (n > 0) {\n    n⟦++|--⟧;\n    steps += 2;\n  }\n  return steps;\n}',
    [
      ['f(0)', '0'],
      ['f(3)', '6'],
    ],
  ],
  'the same slip in two places': [
    'function low(n, max) {\n  if (n ⟦<|<=⟧ max) return "ok";\n  return "low";\n}\nfunction high(n, max) {\n  if (n ⟦<|<=⟧ max) return "fine";\n  return "high";\n}\nconst f = (n) => low(n, 3) + high(n, 3);',
    [
      ['f(3)', '"okfine"'],
      ['f(4)', '"lowhigh"'],
      ['f(2)', '"okfine"'],
    ],
  ],
  'two slips behind one test': [
    'function f(op, a, b) {\n  if (op === "add") return a ⟦-|+⟧ b;\n  return Math.⟦min|max⟧(a, b);\n}',
    [['f("add", 7, 3)', '10', 'f("max", 7, 3)', '7', 'f("max", 2, 6)', '6']],
  ],
};

const side = (code, index) =>
  exporting(code.replace(/⟦(.*?)\|(.*?)⟧/gs, (...parts) => parts[index]));

for (const [name, [code, checks]] of Object.entries(SLIPS)) {
  test(`the best fix for ${name} is the right one`, async (t) => {
    const workspace = project(t, side(code, 1), checks);
    const report = await workspace.json('repair', '--first');
    assert.equal(report.fixes[0]?.partial, false, JSON.stringify(report.search));
    await workspace.json('apply');
    assert.equal(workspace.read('lib.js'), side(code, 2));
  });
}

test('a failure that was always there does not hide the cause of the others', async (t) => {
  const source = `const parse = (text) => text.split(',').map(Number);
const f = (text, last) => {
  const list = parse(text);
  if (!last) return list.length;
  const index = list.length;
  return list[index];
};\nmodule.exports = { f };\n`;
  const workspace = project(t, source, [
    ['f("1")', '"never"'],
    ...Array.from({ length: 12 }, (_, n) => [`f("1,2,${n}")`, '3']),
    ['f("4,5,6", true)', '6'],
    ['f("3,9,8,1", true)', '1'],
    ['f("2,5", true)', '5'],
  ]);
  const { fixes, suspects } = await workspace.json('repair', '--first');
  assert.match(suspects[0].code, /index/);
  assert.equal(fixes[0].repairs.length, 3);
});

test('a fix for every failure comes before a likelier one for some', async (t) => {
  const source = 'function f(ok, n) {\n  if (ok) return 0;\n  return n + 1;\n}';
  const workspace = project(t, exporting(source), [
    ['f(false, 1)', '0'],
    ['f(true, 2)', '3'],
  ]);
  const [best] = (await workspace.json('repair')).fixes;
  assert.equal(best.partial, false, best.description);
});

test('independent bugs get a fix each, and together they make it green', async (t) => {
  const source =
    'const f = (a, b) => a - b;\nconst g = (n) => n > 0;\nmodule.exports = { f, g };\n';
  const workspace = project(t, source, [
    ['f(2, 3)', '5'],
    ['f(4, 4)', '8'],
    ['g(0)', 'true'],
    ['g(-1)', 'false'],
    ['g(1)', 'true'],
  ]);
  const [first, second] = (await workspace.json('repair')).fixes;
  assert.deepEqual([first.description, second.description].sort(), [
    'replace `-` with `+`',
    'replace `>` with `>=`',
  ]);
  assert.deepEqual([first.partial, second.partial], [true, true]);

  await workspace.json('apply');
  assert.equal((await workspace.json('repair', '--first')).fixes[0].partial, false);
  await workspace.json('apply');
  assert.equal((await workspace.json('repair')).state, 'green');
});

test('bugs that share only a utility get a fix each', async (t) => {
  const names = Array.from({ length: 6 }, (_, i) => `part${i}`);
  const files = { 'box.js': 'exports.box = (value) => ({ value });\n' };
  files['test/hopeless.js'] = "it('runs no code', () => require('assert').equal(1, 2));\n";
  for (const [i, name] of names.entries()) {
    files[`${name}.js`] = `const { box } = require('./box.js');
exports.f = (a, b) => {
  if (a === undefined) return box(0);
  if (b === undefined) return box(a);
  return box(a - b + ${100 * (i + 1)});
};\n`;
    const check = (a, b, sum) =>
      `it('${name} ${a}', () => assert.deepEqual(f(${a}, ${b}), { value: ${sum} }));\n`;
    files[`test/${name}.js`] =
      `const assert = require('assert');\nconst { f } = require('../${name}.js');\n` +
      [7, 23].map((a) => check(a, 2 * a, 3 * a + 100 * (i + 1))).join('');
  }
  const { fixes } = await new User(t).workspace(files).json('repair');
  const right = fixes.filter(({ description }) => description === 'replace `-` with `+`');
  assert.deepEqual(
    right.map(({ file }) => file).sort(),
    names.map((name) => `${name}.js`),
  );
});

test('the file that a test is named after is suspected before the helpers that it uses', async (t) => {
  const workspace = new User(t).workspace({
    'a.js': 'exports.twice = (n) => n * 2;\n',
    'price.js': "const { twice } = require('./a.js');\nexports.cost = (n) => twice(n) * 2;\n",
    'test/price.js': `const { cost } = require('../price.js');
it('is right', () => require('assert').equal(cost(5), 30));\n`,
  });
  const { suspects, fixes } = await workspace.json('repair');
  assert.deepEqual([suspects[0].file, fixes[0].file], ['price.js', 'price.js']);
  assert.ok(suspects.find(({ file }) => file === 'a.js').score < 0.5);
});

test('a slip that is written twice in a row is mended twice', async (t) => {
  const source = `function f(rows, first, last) {
  const low = rows.at(first).span.low;
  const high = rows.at(first).span.high;
  return high - low;
}`;
  const rows = '[[3, 4], [5, 20], [7, 9]].map(([low, high]) => ({ span: { low, high } }))';
  const workspace = project(t, exporting(source), [
    [`f(${rows}, 0, 1)`, '15'],
    [`f(${rows}, 1, 0)`, '1'],
  ]);
  const [fix] = (await workspace.json('repair', '--first')).fixes;
  assert.equal(fix.description, 'replace `first` with `last` in 2 places');
});

test('one fix stands for its equivalents, and says why it is likely', async (t) => {
  const workspace = new User(t).example('range');
  workspace.edit('src/range.js', 'value <= end', 'value < end');
  const { fixes } = await workspace.json('repair');
  assert.deepEqual(
    fixes.map((fix) => [fix.description, fix.confidence]),
    [['replace `<` with `<=`', 'likely']],
  );
  assert.match((await workspace.darn('show', fixes[0].id)).stdout, /passed in a fresh process/);
});

test('a patch that only dodges the test is not offered', async (t) => {
  const source = exporting('function f(n) {\n  if (n > 0) return "sized";\n  return "empty";\n}');
  const report = await project(t, source, [
    ['f(1)', '"sized"'],
    ['f(0)', '"empty"'],
    ['f(0)', '"sized"'],
  ]).json('repair');
  assert.deepEqual([report.state, report.fixes, report.search.complete], ['red', [], true]);
  assert.equal(report.suspects[0].file, 'lib.js');
});

test('removing behaviour is never a likely fix', async (t) => {
  const source = exporting('function f(list) {\n  list.pop();\n  return list;\n}');
  const { fixes } = await project(t, source, [['f([1, 2])', '[1, 2]']]).json('repair');
  assert.deepEqual(
    [fixes[0].description, fixes[0].confidence],
    ['delete `list.pop();`', 'possible'],
  );
});

for (const since of ['the last green version', 'the last commit']) {
  test(`the breaking part of an edit since ${since} is undone, and the rest is kept`, async (t) => {
    const code = (note, factor) =>
      exporting(
        `function f(n) {\n  const note = "${note}";\n  void note;\n  return n * ${factor};\n}`,
      );
    const git = since === 'the last commit';
    const workspace = project(t, code('old', '7919'), [['f(2)', '15838']], { git });
    if (!git) assert.equal((await workspace.json('repair')).state, 'green');
    workspace.save('lib.js', code('new', 'Math.PI'));
    const [fix] = (await workspace.json('repair', '--first')).fixes;
    assert.ok(fix.evidence.includes(`It restores what ${since} had.`));
    await workspace.json('apply');
    assert.equal(workspace.read('lib.js'), code('new', '7919'));
  });
}

test('the only edit since green is undone unscreened, if that is the fix', async (t) => {
  const code = (factor) => exporting(`function f(n) {\n  return n * ${factor};\n}`);
  const workspace = project(t, code(7919), [['f(2)', '15838']]);
  assert.equal((await workspace.json('repair')).state, 'green');

  workspace.save('lib.js', code(3));
  const { fixes, search } = await workspace.json('repair', '--first');
  assert.match(fixes[0].display, /^\+.*n \* 7919/m);
  assert.deepEqual([search.candidates, search.runs], [1, 0]);

  workspace.edit('test/lib.js', '15838', '8');
  assert.match((await workspace.json('repair', '--first')).fixes[0].display, /^\+.*n \* 4/m);
});

test('a version that was green for only a moment is still the last green one', async (t) => {
  const workspace = new User(t).example('range');
  await workspace.json('watch');
  const connection = await workspace.user.connect();
  await connection.call('status', { dir: workspace.root, wait: 'tests' });
  workspace.edit('src/range.js', 'value <= end', 'value < end');
  const [fix] = (await workspace.json('status', '--wait=fix')).fixes;
  assert.ok(fix.evidence.includes('It restores what the last green version had.'));
});

test('a passing test may do far more work once the fault is gone', async (t) => {
  const project = new User(t).workspace({
    ...AGE,
    'src/count.js': `exports.count = function (age) {
      let total = 0;
      if (require('./age').isAdult(age)) for (let i = 0; i < 20000; i++) total++;
      return total;\n};\n`,
    'test/count.js': "it('counts', () => void require('../src/count').count(18));\n",
  });
  await assertRepairs(project);
});
