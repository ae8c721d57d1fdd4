// What darn costs those who ask all day: the prompt, a poller, and an editor.
'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const { BIN, PACKAGES, PROTOCOL } = require('../e2e/harness.js');
const { Editor } = require('../e2e/lsp.js');
const { hasFix, watch, withCopy } = require('./lib/copy.js');
const { median, p99 } = require('./lib/measure.js');
const { project } = require('./lib/projects.js');
const { atMost, under } = require('./lib/report.js');

const EXAMPLE = { name: 'range', tree: `${__dirname}/../examples/range` };
const SOURCE = 'src/range.js';
const SLIP = ['value <= end', 'value < end'];

/** No small edit passes this, so the search goes on for as long as it may. */
const HOPELESS = {
  'darn.conf': '[search]\nbudget = 600\nbattery = 600\n',
  'test/hopeless.js': `it('counts', () => {
    const html = require('..')().render('# a\\n\\n- *b* [c](d) \`e\`\\n\\n> f');
    require('assert').equal(require('crypto').createHash('sha1').update(html).digest('hex'), '');
  });\n`,
};

const worst = (values) => Math.max(...values);

/** `{figure, baseline}`: what `summarize` makes of each side's milliseconds. */
async function stopwatch(copy, args, summarize) {
  const program = `${BIN}/../tests/bench/stopwatch`;
  const { status, stdout, stderr } = await copy.user.run(program, args, { cwd: copy.path('test') });
  assert.equal(status, 0, stderr);
  const turns = stdout.trim().split('\n');
  const side = (index) => summarize(turns.map((turn) => Number(turn.split(' ')[index])));
  return { figure: side(0), baseline: side(1) };
}

async function promptRow(copy, what, turns, summarize, target) {
  const args = ['spawn', turns, `${BIN}/darn`, 'prompt', 'bash'];
  const times = await stopwatch(copy, args, summarize);
  return { what: `\`darn prompt\`${what}`, ...times, against: '`/bin/true`', unit: 'ms', target };
}

async function pollRow(copy, what, turns) {
  const line = (method, params) => `${JSON.stringify({ jsonrpc: '2.0', id: 1, method, params })}\n`;
  const lines = [line('hello', { protocol: PROTOCOL }), line('status', { dir: copy.root })];
  const rates = await stopwatch(copy, ['poll', turns, ...lines], (times) => 1000 / median(times));
  const target = { text: '≥ 20,000 a second', met: (_, figure) => figure >= 20_000 };
  return { what: `Status polls, ${what}`, ...rates, against: 'an echo', unit: 'a second', target };
}

/** Leaves the slip in place. */
async function editorRow(copy, daemon, saves) {
  const editor = new Editor(copy);
  const good = copy.read(SOURCE);
  const timings = [];
  await editor.initialize();
  for (let save = 0; save < saves; save++) {
    // A new text each time, so that no search is remembered.
    const text = good.replace('const values', `void ${save};\n  const values`);
    copy.save(SOURCE, text);
    await daemon.rest();
    editor.type(SOURCE, text.replace(...SLIP));
    const saved = performance.now();
    copy.edit(SOURCE, ...SLIP);
    const arrivals = [daemon.next(hasFix), editor.until(() => editor.found(SOURCE, 'fix')[0])];
    timings.push(
      await Promise.all(arrivals.map((fix) => fix.then(() => performance.now() - saved))),
    );
  }
  await editor.quit();
  return {
    what: 'A fix reaches an LSP client after the socket, worst',
    figure: worst(timings.map(([socket, lsp]) => lsp - socket)),
    against: 'save to fix on the socket, median',
    baseline: median(timings.map(([socket]) => socket)),
    unit: 'ms',
    target: under(10, 'ms'),
  };
}

async function atRest(copy, scale) {
  fs.symlinkSync(PACKAGES, copy.path('node_modules'));
  const daemon = await watch(copy);
  await daemon.rest();
  assert.match((await copy.darn('prompt')).stdout, /✓/);
  const rows = [
    await promptRow(copy, ', median', 200 * scale, median, atMost(2.5)),
    await pollRow(copy, 'green', 4 * scale),
    await editorRow(copy, daemon, 2 * scale),
  ];
  assert.ok(hasFix(await daemon.rest()));
  rows.push(await pollRow(copy, 'red with fixes', 4 * scale));

  const { pid } = await copy.user.connect();
  process.kill(pid, 'SIGSTOP');
  const frozen = promptRow(copy, ', daemon frozen, worst', 10 * scale, worst, under(30, 'ms'));
  return [...rows, await frozen.finally(() => process.kill(pid, 'SIGCONT'))];
}

async function inSearch(copy, scale) {
  await copy.json('watch');
  const searching = async () => (await copy.json('status', '--wait=tests')).phase === 'searching';
  assert.ok(await searching(), 'there is no search');
  const row = await promptRow(copy, ' during a search, p99', 200 * scale, p99, under(5, 'ms'));
  assert.ok(await searching(), 'the search ended before the measurement did');
  return row;
}

module.exports = async ({ quick }) => {
  const scale = quick ? 1 : 10;
  const rows = await withCopy(EXAMPLE, {}, (copy) => atRest(copy, scale));
  const files = HOPELESS;
  rows.push(await withCopy(project('markdown-it'), { files }, (copy) => inSearch(copy, scale)));
  return { rows, notes: [] };
};
