// Edits that change behaviour and edits that do not, saved in real libraries that darn watches.
'use strict';

const { watch, withCopy } = require('./lib/copy.js');
const { hide } = require('./lib/exposure.js');
const { drawFaults, editsOf, placeOf } = require('./lib/faults.js');
const { median, timed } = require('./lib/measure.js');
const { MISTAKES } = require('./lib/mistakes.js');
const { project } = require('./lib/projects.js');
const { REFACTORINGS } = require('./lib/refactorings.js');
const { atLeast, atMost, progress, table } = require('./lib/report.js');
const { SLIPS } = require('./lib/slips.js');

/** Of every 20 edits. */
const SHARES = { 'markdown-it': 7, qs: 6, minimist: 3, traverse: 2, 'shell-quote': 2 };
const WITNESS_MS = 300;

/** The projects' items taken in turn, so that any stretch of the list is a fair sample. */
function interleaved(lists) {
  const placed = lists.flatMap((list) => list.map((item, i) => [(i + 0.5) / list.length, item]));
  return placed.sort(([a], [b]) => a - b).map(([, item]) => item);
}

const drawEach = async (count, draw) => {
  const lists = [];
  for (const [name, share] of Object.entries(SHARES)) {
    lists.push(await draw(project(name), Math.ceil((count * share) / 20)));
  }
  return interleaved(lists).slice(0, count);
};

/** Faults that some test exposes, each with the `files` that switch those tests off. */
function drawHidden(seed, total) {
  const wanted = async (fault) =>
    fault.outcome === 'failed' && Object.assign(fault, await hide(fault)).files;
  return drawEach(total, (library, count) =>
    drawFaults(library, { ...SLIPS, ...MISTAKES }, { seed, count, wanted }),
  );
}

const drawRefactorings = (seed, total) =>
  drawEach(total, (library, count) => editsOf(library, REFACTORINGS, { seed, count }));

const verdictOf = ({ changes }) =>
  ['changed', 'unchecked', 'same'].find((verdict) => changes.some((c) => c.verdict === verdict)) ??
  'missed';

/** Saves an edit, and notes when its verdict and its witness come. */
async function save(copy, watcher, { file, text }) {
  await watcher.rest();
  const tested = await timed(() => {
    copy.save(file, text);
    return watcher.next(({ phase }) => phase !== 'testing');
  });
  const found = (report) => verdictOf(report) === 'changed';
  const compared = await timed(() => (tested.value.busy ? watcher.next(found) : tested.value));
  const { state, changes } = compared.value;
  const result = { state, changes, verdict: verdictOf(compared.value) };
  return { ...result, verdictMs: tested.ms, ms: tested.ms + compared.ms };
}

/** Each in a copy of its own, so that no input is known from an earlier one. */
function tryEdit(edit, env = {}) {
  return withCopy(edit.project, { files: edit.files, env }, async (copy) => {
    const result = await save(copy, await watch(copy), edit);
    progress(`  ${edit.project.name}, ${placeOf(edit)}: ${result.verdict}`);
    return { ...edit, ...result };
  });
}

async function tryRefactorings(edits) {
  const results = [];
  for (const name of Object.keys(SHARES)) {
    await withCopy(project(name), {}, async (copy) => {
      const watcher = await watch(copy);
      for (const edit of edits.filter((one) => one.project.name === name)) {
        const result = await save(copy, watcher, edit);
        if (result.state !== 'green') throw new Error(`${placeOf(edit)} broke ${name}'s tests`);
        progress(`  ${name}, ${placeOf(edit)}: ${result.verdict}`);
        results.push({ ...edit, ...result });
        await save(copy, watcher, { file: edit.file, text: edit.original });
      }
    });
  }
  return results;
}

const listed = (results) =>
  table(
    ['Library', 'Edit', 'Verdict', 'Detail'],
    results.map((result) => [
      result.project.name,
      placeOf(result),
      result.verdict,
      result.changes.map((c) => c.reason ?? c.witness?.call ?? `${c.inputs} inputs`).join('; '),
    ]),
  );

module.exports = async ({ quick, seed }) => {
  const faults = await drawHidden(seed, quick ? 5 : 200);
  const results = [];
  for (const fault of faults) results.push(await tryEdit(fault));
  const caught = results.filter(({ verdict }) => verdict === 'changed');
  const sample = results.slice(0, quick ? 2 : 20);
  const uncompared = [];
  for (const fault of sample) uncompared.push(await tryEdit(fault, { DARN_WITHOUT: 'changes' }));
  const kept = await tryRefactorings(await drawRefactorings(seed, quick ? 5 : 60));
  const count = (verdict) => kept.filter((result) => result.verdict === verdict).length;
  const ofKept = { against: 'refactorings', baseline: kept.length };

  const rows = [
    {
      what: 'Found to change behaviour',
      figure: caught.length,
      against: 'faults whose tests are off',
      baseline: results.length,
      target: atLeast(0.9),
    },
    { what: 'Said to change behaviour', figure: count('changed'), ...ofKept, target: atMost(0) },
    { what: 'Said to be the same', figure: count('same'), ...ofKept },
    {
      what: 'Save to witness, median',
      figure: median(caught.map(({ ms }) => ms)),
      against: 'the prototype of Soares and others, on their machine',
      baseline: 2000,
      unit: 'ms',
      target: { text: `≤ ${WITNESS_MS} ms`, met: (_, ms) => ms <= WITNESS_MS },
    },
    {
      what: 'Save to verdict, median',
      figure: median(sample.map(({ verdictMs }) => verdictMs)),
      against: 'with no comparison',
      baseline: median(uncompared.map(({ verdictMs }) => verdictMs)),
      unit: 'ms',
    },
  ];
  const odd = [
    ...results.filter(({ verdict }) => verdict !== 'changed'),
    ...kept.filter(({ verdict }) => verdict !== 'same'),
  ];
  return { rows, notes: odd.length > 0 ? [listed(odd)] : [] };
};

Object.assign(module.exports, { drawHidden, drawRefactorings, save, tryEdit, tryRefactorings });
