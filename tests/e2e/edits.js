// The property that selection must keep: after any saves, the report equals that of a cold run.
'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { ASSERT, watched } = require('./projects');

const COUNT = 3;

function generator(seed) {
  return (limit) => {
    seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
    return Math.floor((seed / 2 ** 32) * limit);
  };
}

/** Each part is a choice of texts, of which the first is right. */
const parts = (n) => ({
  base: ['1', '2'],
  plain: ['x', 'x + 1', 'x + 0', 'x.y.z'],
  chained: [n > 0 ? `require('./m${n - 1}').plain(x)` : 'x', '-x', 'x * 1'],
  computed: ['7', '8', '3 + 4'],
  unused: ['', 'let a; let a;', 'if (', 'return 1;'],
  fixture: ['1', '2'],
  expected: ['5', '6'],
});

const render = (n, choice) => ({
  [`src/m${n}.js`]: `const BASE = ${choice.base};
    let memo;
    function compute() { return ${choice.computed}; }
    exports.based = () => BASE;
    exports.plain = (x) => ${choice.plain};
    exports.chained = (x) => ${choice.chained};
    exports.cached = () => (memo ??= compute());
    exports.unused = () => { ${choice.unused} };\n`,
  [`data/${n}.json`]: choice.fixture,
  [`test/t${n}.js`]: `${ASSERT}const m = require('../src/m${n}');
    it('based ${n}', () => assert.equal(m.based(), require('../data/${n}.json')));
    it('plain ${n}', () => assert.equal(m.plain(5), ${choice.expected}));
    it('chained ${n}', () => assert.equal(m.chained(5), 5));
    it('cached ${n}', () => assert.equal(m.cached(), 7));
    it('cached again ${n}', () => assert.equal(m.cached(), 7));\n`,
});

function gist({ state, tests, failures }) {
  if (state === 'broken') return { state };
  return { state, tests: { ...tests, ran: 0 }, failures: failures.map((f) => [f.file, f.test]) };
}

/** Makes `steps` random changes. Each second one on average undoes an earlier one. */
async function assertIncrementalIsCold(t, seed, steps) {
  const random = generator(seed);
  const choices = Array.from({ length: COUNT }, (_, n) =>
    Object.fromEntries(Object.entries(parts(n)).map(([part, [right]]) => [part, right])),
  );
  const project = await watched(t, Object.assign({}, ...choices.map((c, n) => render(n, c))));
  const undo = [];
  const story = [];

  function choose(n, part, text) {
    story.push(`${part} ${n} = ${text}`);
    choices[n][part] = text;
    for (const [file, content] of Object.entries(render(n, choices[n]))) {
      if (fs.existsSync(project.path(file))) project.saveByRename(file, content);
    }
  }

  function move(from, to) {
    story.push(`${from} to ${to}`);
    fs.renameSync(project.path(from), project.path(to));
  }

  function change() {
    const n = random(COUNT);
    const file = Object.keys(render(n, choices[n]))[random(3)];
    if (random(5) === 0 && fs.existsSync(project.path(file))) {
      const from = random(4) === 0 ? path.dirname(file) : file;
      const to = random(2) === 0 ? `${from}.${story.length}.js` : `../deleted${story.length}`;
      move(from, to);
      undo.push(() => move(to, from));
      return;
    }
    const [part, texts] = Object.entries(parts(n))[random(Object.keys(parts(n)).length)];
    const old = choices[n][part];
    choose(n, part, texts[1 + random(texts.length - 1)]);
    undo.push(() => choose(n, part, old));
  }

  await project.json('status', '--wait');
  for (let step = 0; step < steps; step++) {
    if (undo.length > 0 && random(2) === 0) undo.pop()();
    else change();
    const incremental = await project.json('status', '--wait');

    const cold = project.user.workspace({}, { packages: false });
    fs.cpSync(project.root, cold.root, { recursive: true });
    await cold.json('watch');
    const expected = await cold.json('status', '--wait');
    await cold.json('unwatch');
    assert.deepEqual({ story, ...gist(incremental) }, { story, ...gist(expected) });
  }
}

module.exports = { assertIncrementalIsCold };
