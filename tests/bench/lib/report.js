// Turns results into Markdown. A row is `{what, figure, against, baseline, unit, target}`, where
// `against` names the baseline, and the optional target is `{text, met(ratio, figure)}`.
'use strict';

const { execFileSync } = require('node:child_process');
const os = require('node:os');
const { BIN } = require('../../e2e/harness.js');

const atMost = (limit) => ({ text: `ratio ≤ ${limit}`, met: (ratio) => ratio <= limit });
const atLeast = (limit) => ({ text: `ratio ≥ ${limit}`, met: (ratio) => ratio >= limit });
const under = (limit, unit) => ({ text: `< ${limit} ${unit}`, met: (_, figure) => figure < limit });

function progress(text) {
  console.error(text);
}

/** To three significant digits, or to the unit. A wait that ended with no result is Infinity. */
function number(value, unit = '') {
  if (!Number.isFinite(value)) return 'none';
  const digits = value < 100 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 };
  return `${value.toLocaleString('en', digits)} ${unit}`.trim();
}

function table(heads, rows) {
  const cell = (value) => (typeof value === 'number' ? number(value) : value);
  const line = (cells) => `| ${cells.map((c) => cell(c).replaceAll('|', '\\|')).join(' | ')} |`;
  return [line(heads), `|${'---|'.repeat(heads.length)}`, ...rows.map(line)].join('\n');
}

const diffBlock = (diff) => `\`\`\`\`diff\n${diff.trimEnd()}\n\`\`\`\``;

/** Call it before the run, so that the load is not the benchmarks' own. */
function describeMachine({ quick, seed }) {
  const darn = execFileSync(`${BIN}/darn`, ['--version'], { encoding: 'utf8' }).trim();
  return (
    `${darn}, Node.js ${process.versions.node}, ${os.type()} ${os.release()}. ` +
    `${os.availableParallelism()} cores of ${os.cpus()[0].model}, ` +
    `${number(os.totalmem() / 2 ** 30, 'GiB')}, load ${number(os.loadavg()[0])} at the start. ` +
    `Seed ${seed}.${quick ? ' A quick run: the counts are too small to judge by.' : ''}`
  );
}

function cellsOf(name, { what, figure, against, baseline, unit, target }) {
  const ratio = figure / baseline;
  const verdict = target ? [target.text, target.met(ratio, figure) ? 'yes' : '**no**'] : ['', ''];
  const base = `${number(baseline, unit)}, ${against}`;
  return [name, what, number(figure, unit), base, ratio, ...verdict];
}

function render(machine, results) {
  const heads = ['Benchmark', 'Measure', 'Figure', 'Baseline', 'Ratio', 'Target', 'Met'];
  const rows = results.flatMap(({ name, rows }) => rows.map((row) => cellsOf(name, row)));
  const details = results.flatMap(({ name, notes }) => [`## ${name}`, ...notes]);
  return [...(rows.length > 0 ? [table(heads, rows)] : []), machine, ...details].join('\n\n');
}

module.exports = {
  atLeast,
  atMost,
  describeMachine,
  diffBlock,
  number,
  progress,
  render,
  table,
  under,
};
