// What a harmless save in each of markdown-it's rules reruns, and how soon the verdict comes.
'use strict';

const assert = require('node:assert/strict');
const { plainMs, watch, withCopy } = require('./lib/copy.js');
const { sourcesOf } = require('./lib/faults.js');
const { median, sum, timed } = require('./lib/measure.js');
const { project, readJson } = require('./lib/projects.js');
const { atMost, number, progress, table } = require('./lib/report.js');
const { isFunction } = require('./lib/source.js');

/** The file with a statement at the top of its main function: the first that it exports. */
function withStatement(source, statement) {
  const exported = source.nodes.find(
    ({ type, left }) =>
      type === 'AssignmentExpression' && source.textOf(left).startsWith('module.exports'),
  ).right;
  const main = isFunction(exported)
    ? exported
    : source.nodes.find((node) => isFunction(node) && node.id?.name === exported.name);
  const start = main.body.start + 1;
  return source.edited([{ start, end: start, text: `\n  ${statement}` }]);
}

/** How many tests enter each file's main function, counted without darn. */
function countReach(markdown, rules) {
  const marked = (rule) => withStatement(rule, `global.reached.add('${rule.file}');`);
  const files = Object.fromEntries(rules.map((rule) => [rule.file, marked(rule)]));
  return withCopy(markdown, { files }, async (copy) => {
    await plainMs(copy, ['mocha', '--require', require.resolve('./lib/reach.js')], 'passed');
    return readJson(copy.path('reach.json'));
  });
}

async function measure(copy, rules) {
  const daemon = await watch(copy);
  const { tests } = await daemon.rest();
  const saves = [];
  for (const rule of rules) {
    const text = withStatement(rule, 'var unused = 0;');
    const { ms, value: report } = await timed(() => {
      copy.save(rule.file, text);
      return daemon.next(({ state }) => state !== 'unknown');
    });
    assert.equal(report.state, 'green', `a harmless save of ${rule.file} gave ${report.state}`);
    assert.equal(report.tests.passed, tests.passed);
    await daemon.rest();
    const npmMs = await plainMs(copy, ['npm', 'test'], 'passed');
    progress(`  ${rule.file}: ${report.tests.ran} tests in ${number(ms, 'ms')}`);
    saves.push({ file: rule.file, ran: report.tests.ran, all: tests.passed, ms, npmMs });
  }
  return saves;
}

module.exports = async ({ quick }) => {
  const markdown = project('markdown-it');
  const rules = sourcesOf(markdown).filter(({ file }) => file.startsWith('lib/rules_'));
  const reach = await countReach(markdown, rules);
  const saves = await withCopy(markdown, {}, (copy) =>
    measure(copy, quick ? rules.slice(0, 3) : rules),
  );

  const all = (key) => saves.map((save) => save[key]);
  const rows = [
    {
      what: `Save to verdict, median of ${saves.length} rule files`,
      figure: median(all('ms')),
      against: '`npm test`',
      baseline: median(all('npmMs')),
      unit: 'ms',
      target: atMost(0.25),
    },
    {
      what: 'Tests rerun by a save, median',
      figure: median(all('ran')),
      against: 'all tests',
      baseline: saves[0].all,
    },
    {
      what: 'Tests rerun by all the saves',
      figure: sum(all('ran')),
      against: 'the tests that reach the edits',
      baseline: sum(saves.map(({ file }) => reach[file] ?? 0)),
      target: atMost(1),
    },
  ];
  const heads = ['File', 'Tests that reach it', 'Rerun', 'darn, ms', '`npm test`, ms'];
  const lines = saves.map((s) => [s.file, reach[s.file] ?? 0, s.ran, s.ms, s.npmMs]);
  return { rows, notes: [table(heads, lines)] };
};
