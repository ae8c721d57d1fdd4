// Did that edit change behaviour? Most checks share one daemon, and a project with no tests.
'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { SOAK, User } = require('./harness.js');
const { conforming } = require('./schema.js');

const userOf = (t) => new User(t, { DARN_WITHOUT: undefined });
const changesOf = async (project, ...args) =>
  conforming('changes', await project.json('changes', ...args));
const verdicts = ({ changes }) => changes.map((change) => `${change.function} ${change.verdict}`);

/** For each: a module, an edit, and what its one change must be. */
const EDITS = {
  'a boundary in a private function, reached through a sequence of calls': [
    `const discount = (total) => (total > 100 ? total - 10 : total);
     exports.Cart = class Cart {
       constructor() { this.prices = []; }
       add(price) { this.prices.push(price); }
       total() { return discount(this.prices.reduce((a, b) => a + b, 0)); }
     };`,
    ['total > 100', 'total >= 100'],
    { function: 'discount', domains: ['return'], before: 'returns 100', after: 'returns 90' },
  ],
  'a shrunk witness': [
    'exports.f = (text) => (text.includes("=>") ? 1 : 0);',
    ['? 1', '? 2'],
    { call: "f('=>')", before: 'returns 1', after: 'returns 2' },
  ],
  'a constant, which changes those that read it': [
    'const LIMIT = 7;\nexports.fits = (n) => n < LIMIT;',
    ['7', '8'],
    { function: 'fits', call: 'fits(7)' },
  ],
  'a name that one call gives and another looks up': [
    `exports.Menu = class Menu {
       #names = [];
       add(name) { if (name.length > 4) this.#names.push(name); }
       price(name) { return this.#names.includes(name) ? 3 : 0; }
     };`,
    ['? 3', '? 4'],
    { function: 'Menu.price', before: 'returns 3', after: 'returns 4' },
  ],
  'an exception': [
    'exports.f = (n) => { if (n < 0) throw new RangeError("negative"); return n; };',
    ['n < 0', 'n <= 0'],
    { domains: ['exception'], call: 'f(0)', after: 'throws RangeError: negative' },
  ],
  'the state of an argument': [
    'exports.least = (list) => [...list].sort((a, b) => a - b)[0];',
    ['[...list]', 'list'],
    { domains: ['state'] },
  ],
  output: [
    'exports.f = (n) => { return n + 1; };',
    ['return', 'console.log("adding"); return'],
    { domains: ['output'], before: 'prints nothing', after: "prints 'adding\\n'" },
  ],
  'a file': [
    'const fs = require("fs");\nexports.f = (n) => { return n + 1; };',
    ['return', 'fs.appendFileSync("log.txt", "x"); return'],
    { domains: ['files'], after: "writes 'x' to './log.txt'" },
  ],
  termination: [
    'exports.f = (n) => { while (n > 0) n -= 2; return 0; };',
    ['n > 0', 'n > 0 || n % 2 !== 0 && n > -2e300 && n < 0'],
    { domains: ['termination'], after: 'does not finish' },
  ],
  'a promise': [
    'exports.f = async (n) => { await new Promise((go) => setTimeout(go, 60_000)); return n * 2; };',
    ['n * 2', 'n * n'],
    { call: 'await f(1)', before: 'resolves to 2', after: 'resolves to 1' },
  ],
  'another class': [
    'class Yes {}\nclass No {}\nexports.f = (n) => (n > 3 ? new Yes() : new No());',
    ['n > 3', 'n > 4'],
    { domains: ['return'], call: 'f(4)' },
  ],
  'a file that a URL names': [
    'const fs = require("fs"), { pathToFileURL } = require("url");\nexports.f = (n) => { return n + 1; };',
    ['return', 'fs.writeFileSync(pathToFileURL("log.txt"), "x"); return'],
    { domains: ['files'] },
  ],
  'a change beside noise': [
    'exports.f = (n) => ({ id: require("crypto").randomUUID(), at: Date.now(), n: n + 1 });',
    ['n + 1', 'n + 2'],
    { domains: ['return'] },
  ],
  'a change to a time, though not the time itself': [
    'exports.expiry = () => Date.now() + 1000;',
    ['1000', '2000'],
    { domains: ['return'] },
  ],
  'a version that is only slower': [
    'const fib = (n) => (n < 2 ? n : fib(n - 1) + fib(n - 2));\nexports.f = (n) => fib(n % 90);',
    ['fib(n - 1) + fib(n - 2)', '[...Array(n)].reduce(([a, b]) => [b, a + b], [0, 1])[0]'],
    { verdict: 'same' },
  ],
  'clocks, chance and order': [
    `const crypto = require("crypto"), born = Math.random(); let calls = 0;
     exports.f = (n) => ({ a: Date.now(), b: Math.random(), c: crypto.randomUUID(), born,
       calls: ++calls, d: process.hrtime.bigint(), e: new Set([1, 2, n * 2]), n });`,
    ['e: new Set([1, 2, n * 2]), n', 'n, e: new Set([n + n, 2, 1])'],
    { verdict: 'same' },
  ],
  'code that no input reaches': [
    `const digest = (text) => require("crypto").createHash("md5").update(text).digest("hex");
     exports.f = (text) => (digest(String(text)).startsWith("0123456789") ? 1 : 0);`,
    ['? 1', '? 2'],
    { verdict: 'unchecked', reason: /^none of \d+ inputs reached the edited code/ },
  ],
  'code that nothing calls': [
    'function lost(n) { return n; }',
    ['return n', 'return -n'],
    { verdict: 'unchecked', reason: /nothing that can be called from outside/ },
  ],
  'parameters that have moved': [
    'exports.less = (a, b) => a - b;',
    ['(a, b)', '(b, a)'],
    { verdict: 'unchecked', reason: /its parameters changed/ },
  ],
};

const EXTRACT_METHOD = [
  'exports.bill = (hours) => {\n  let fee = hours * 40;\n  if (hours > 8) fee += 15;\n  return fee;\n};\n',
  'exports.bill = (hours) => {\n  let fee = hours * 40;\n  return fee;\n};\n',
  'exports.bill = (hours) => {\n  let fee = hours * 40;\n  return fee;\n};\nif (hours > 8) fee += 15;\n',
  'exports.bill = (hours) => {\n  let fee = hours * 40;\n  return fee;\n};\nfunction extra() { if (hours > 8) fee += 15; }\n',
  'exports.bill = (hours) => {\n  let fee = hours * 40;\n  return fee;\n};\nfunction extra(hours, fee) { if (hours > 8) fee += 15; return fee; }\n',
  'exports.bill = (hours) => {\n  let fee = hours * 40;\n  return extra(hours, fee);\n};\nfunction extra(hours, fee) { if (hours > 8) fee += 15; return fee; }\n',
];

test('without any test', async (t) => {
  const names = Object.keys(EDITS);
  const files = names.map((name, i) => [`src/m${i}.js`, `${EDITS[name][0]}\n`]);
  const project = userOf(t).workspace(
    { ...Object.fromEntries(files), 'src/bill.js': EXTRACT_METHOD[0], 'package.json': '{}' },
    { git: true },
  );
  await project.json('watch');
  assert.deepEqual((await changesOf(project)).changes, []);

  for (const [i, name] of names.entries()) {
    await t.test(name, async () => {
      const [, edit, expected] = EDITS[name];
      project.edit(`src/m${i}.js`, ...edit);
      const { changes } = await changesOf(project);
      assert.equal(changes.length, 1);
      const found = { ...changes[0], ...changes[0].witness };
      for (const [key, value] of Object.entries({ verdict: 'changed', ...expected })) {
        (value instanceof RegExp ? assert.match : assert.deepEqual)(found[key], value);
      }
      assert.equal(found.inputs > 0, found.verdict !== 'unchecked');
    });
  }
  assert.equal(project.git('status', '--short').includes('log.txt'), false);

  await t.test(
    'a renamed class is no change, and no other edit hides one at the top level',
    async () => {
      const text = (name, port, sum) => `const ports = [];\nports.push(${port});
class ${name} { constructor(n) { this.n = n; } }\nexports.f = (n) => new ${name}(${sum});\n`;
      project.save('src/top.js', text('Old', 80, 'n + n'));
      await changesOf(project);
      project.save('src/top.js', text('New', 81, 'n * 2'));
      const found = verdicts(await changesOf(project));
      assert.ok(found.includes('f same') && found.includes('(top level) unchecked'), String(found));
    },
  );

  await t.test('a name that is no longer exported changes those that used it', async () => {
    project.save('src/tools.js', 'const twice = (n) => 2 * n;\nmodule.exports = { twice };\n');
    project.save(
      'src/use.js',
      "const tools = require('./tools');\nexports.g = (n) => tools.twice(n);\n",
    );
    await changesOf(project);
    project.edit('src/tools.js', '{ twice }', '{}');
    assert.ok(verdicts(await changesOf(project)).includes('g changed'));
  });

  await t.test('a promise that no longer settles is not the same', async () => {
    project.save(
      'src/wait.js',
      'exports.f = (n) => new Promise((go) => { if (n > 5) go(1); else go(2); });',
    );
    await changesOf(project);
    project.edit('src/wait.js', 'if (n > 5) go(1); else go(2);', 'if (n >= 6 || n > 5) go(1);');
    assert.ok(!verdicts(await changesOf(project)).some((found) => found.endsWith('same')));
  });

  await t.test('a comment or a new layout is no edit', async () => {
    project.save(
      'src/m1.js',
      '// Arrows.\nexports.f = (text) =>\r\n\t(text.includes("=>") /* ! */ ? 2 : 0)',
    );
    assert.deepEqual((await changesOf(project)).changes, []);
  });

  await t.test('Extract Method is a refactoring as a whole, though no step is', async () => {
    let last;
    for (const step of EXTRACT_METHOD.slice(1)) {
      project.save('src/bill.js', step);
      last = await changesOf(project);
      assert.ok(last.changes.some(({ verdict }) => verdict !== 'same'));
    }
    const { saves, spans } = conforming('timeline', await project.json('changes', '--timeline'));
    const start = saves.at(-EXTRACT_METHOD.length);
    assert.equal(last.changes[0].restores, start.id);
    assert.equal(spans.at(-1).to, saves.at(-1).id);
    assert.ok(spans.at(-1).first <= saves.indexOf(start));
    assert.deepEqual(verdicts(await changesOf(project, '--since', start.id)), [
      'bill same',
      'extra same',
    ]);
    assert.match(
      (await project.darn('changes')).stdout,
      /Taken together, the saves since s\w+ are/,
    );
  });

  await t.test('a revert is called that', async () => {
    project.save('src/back.js', 'exports.f = (n) => n + 1;\n');
    await changesOf(project);
    project.edit('src/back.js', '+', '-');
    await changesOf(project);
    project.edit('src/back.js', '-', '+');
    assert.equal((await changesOf(project)).changes[0].reverts, true);
    assert.match((await project.darn('changes')).stdout, /The last save is a revert to s\w+\./);
    assert.match((await project.darn('changes', '--timeline')).stdout, /f {2}<- a revert\n\n/);
  });

  await t.test('a version that does not exist is refused', async () => {
    const { status, stderr } = await project.darn('changes', '--since=--output=x');
    assert.equal(status, 2);
    assert.match(stderr, /git knows no revision '--output=x'; name save, green, commit/);
  });
});

const PRICE = 'exports.price = (count) => (count >= 10 ? count * 4 : count * 5);\n';
const PRICE_TEST = `const assert = require('node:assert');
const { price } = require('../src/price.js');

it('costs five', () => assert.equal(price(2), 10));
`;

test('with tests', async (t) => {
  const user = userOf(t);
  const project = user.workspace(
    { 'src/price.js': PRICE, 'test/price.js': PRICE_TEST },
    { git: true },
  );
  const state = async () => (await project.json('status', '--wait')).state;
  await project.json('watch');
  await state();

  await t.test(
    'the verdict comes first, then the change, in the report and the prompt',
    async () => {
      const connection = await user.connect();
      await connection.call('subscribe', { dir: project.root });
      project.edit('src/price.js', '>= 10', '> 10');
      const next = async (wanted) =>
        (await connection.receive(({ params }) => params && wanted(params))).params;
      assert.deepEqual(
        (await next(({ state, tests }) => state === 'green' && tests.ran)).changes,
        [],
      );
      const report = conforming('report', await next(({ changes }) => changes.length > 0));
      assert.equal(report.changes[0].witness.call, 'price(10)');
      assert.equal((await connection.call('glance', { dir: project.root })).changed, 1);
      const { status, stdout } = await project.darn('changes');
      assert.equal(status, 1);
      assert.match(
        stdout,
        /^src\/price\.js:1:\d+: changed c\w+: price \(return\)\n +price\(10\)\n +before: returns 40\n +after: +returns 50$/m,
      );
    },
  );

  await t.test('to reject it is to add a test of the old behaviour', async () => {
    conforming('reject', await project.json('reject'));
    assert.match(project.read('test/price.js'), /price\(10\), 40/);
    const [fix] = (await project.json('status', '--wait=fix')).fixes;
    assert.match(fix.diff, /^\+.*count >= 10/m);
    assert.match(String(fix.evidence), /restores what the last commit had/);
    await project.json('undo');
    assert.equal(await state(), 'green');
  });

  await t.test('an accepted change stays silent, whatever it is compared with', async () => {
    const [{ id }] = (await changesOf(project, '--since', 'commit')).changes;
    assert.equal((await project.darn('accept', 'c0ffee00')).status, 1);
    conforming('accept', await project.json('accept', id.slice(0, 4), '--write'));
    assert.match(project.read('test/price.js'), /price\(10\), 50/);
    await project.json('undo');
    await user.stop();
    for (const since of ['save', 'green', 'HEAD']) {
      const { changes, accepted } = await changesOf(project, '--since', since);
      assert.deepEqual([changes, accepted.map((change) => change.id)], [[], [id]]);
    }
  });

  await t.test('one that a new test demands is accepted by itself', async () => {
    project.edit('src/price.js', 'count * 4', 'count * 3');
    assert.deepEqual(verdicts(await changesOf(project)), ['price changed']);
    project.save(
      'test/price.js',
      `${PRICE_TEST}it('costs three', () => assert.equal(price(20), 60));\n`,
    );
    const { changes, accepted } = await changesOf(project);
    assert.deepEqual([changes, accepted[0].demanded_by], [[], 'costs three']);
  });

  await t.test('of two edits, only the one to blame is changed', async () => {
    const helped = (factor, sum) => `const rate = (count) => (count > 10 ? ${factor} : 5);
exports.price = (count) => count * rate(count);\nexports.both = (a, b) => ${sum};\n`;
    project.save('src/price.js', helped(3, 'rate(a) + rate(b)'));
    await state();
    project.save('src/price.js', helped('count > 99 ? 2 : 3', 'rate(b) + rate(a)'));
    const found = verdicts(await changesOf(project));
    assert.deepEqual(found, ['rate changed', 'both same']);
    assert.equal((await project.json('accept')).accepted.length, 1);
  });

  await t.test("a new function's test does not excuse a change to its helper", async () => {
    project.edit('src/price.js', 'count > 99', 'count > 98');
    project.edit('src/price.js', 'exports.both', 'exports.one = () => rate(1);\nexports.both');
    const tests = `${project.read('test/price.js')}it('one', () => assert.equal(require('../src/price.js').one(), 5));\n`;
    project.save('test/price.js', tests);
    const found = await changesOf(project, '--since', 'green');
    assert.ok(verdicts(found).includes('rate changed'), JSON.stringify(found));
  });
});

const SHAPE = `export abstract class Shape {
  abstract area(): number;
  private scale = 1;
  grow(by: number): void { this.scale += by; }
  describe(unit: 'cm' | 'in'): string { return unit === 'in' ? \`\${this.area() * this.scale}"\` : 'metric'; }
}
`;

const TYPESCRIPT = {
  'no framework': { 'package.json': '{}' },
  Vitest: { 'package.json': '{ "scripts": { "test": "vitest run" } }' },
  'ts-jest': {
    'package.json': '{ "scripts": { "test": "jest" }, "jest": { "preset": "ts-jest" } }',
    'tsconfig.json': '{ "compilerOptions": { "target": "es2022", "module": "commonjs" } }',
  },
};

for (const [name, files] of Object.entries(TYPESCRIPT)) {
  const options = name === 'Vitest' ? {} : SOAK;
  test(`an abstract class in TypeScript, with ${name}`, options, async (t) => {
    const project = userOf(t).workspace({ ...files, 'src/shape.ts': SHAPE }, { git: true });
    project.edit('src/shape.ts', '* this.scale', '+ this.scale');
    const { since, changes } = await changesOf(project);
    assert.deepEqual(
      [since, ...verdicts({ changes })],
      ['the last commit', 'Shape.describe changed'],
    );
    assert.match(
      changes[0].witness.call,
      /new \(class extends Shape \{ area\(\).*describe\('in'\)$/,
    );
  });
}
