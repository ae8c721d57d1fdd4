// Edits that change behaviour and edits that do not, in real libraries.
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
  const { changes } = compared.value;
  const ms = found({ changes }) ? tested.ms + compared.ms : Infinity;
  return { verdictMs: tested.ms, ms, changes, verdict: verdictOf({ changes }) };
}

/** Each in a copy of its own, with an empty cache, so that no input is known from an earlier one. */
function tryCold(edit) {
  return withCopy(edit.project, { files: edit.files }, async (copy) => {
    copy.save(edit.file, edit.text);
    const { changes } = await copy.json('changes');
    progress(`  ${edit.project.name}, ${placeOf(edit)}: ${verdictOf({ changes })}`);
    return { ...edit, changes, verdict: verdictOf({ changes }) };
  });
}

/** The same in a watched copy, whose runners are warm. */
const tryWarm = (edit, env = {}) =>
  withCopy(edit.project, { files: edit.files, env }, async (copy) =>
    save(copy, await watch(copy), edit),
  );

async function tryRefactorings(edits) {
  const results = [];
  for (const library of new Set(edits.map((edit) => edit.project.name))) {
    await withCopy(project(library), {}, async (copy) => {
      for (const edit of edits.filter((one) => one.project.name === library)) {
        copy.save(edit.file, edit.text);
        const { changes } = await copy.json('changes');
        const { state } = await copy.json('status');
        if (state !== 'green') throw new Error(`${placeOf(edit)} broke the tests of ${library}`);
        progress(`  ${library}, ${placeOf(edit)}: ${verdictOf({ changes })}`);
        results.push({ ...edit, changes, verdict: verdictOf({ changes }) });
        copy.save(edit.file, edit.original);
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
  for (const fault of faults) results.push(await tryCold(fault));
  const caught = results.filter(({ verdict }) => verdict === 'changed');
  const [compared, uncompared] = [[], []];
  for (const fault of caught.slice(0, quick ? 2 : 20)) {
    compared.push(await tryWarm(fault));
    uncompared.push(await tryWarm(fault, { DARN_WITHOUT: 'changes' }));
  }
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
      figure: median(compared.map(({ ms }) => ms)),
      against: 'the prototype of Soares and others, on their machine',
      baseline: 2000,
      unit: 'ms',
      target: { text: `≤ ${WITNESS_MS} ms`, met: (_, ms) => ms <= WITNESS_MS },
    },
    {
      what: 'Save to verdict, median',
      figure: median(compared.map(({ verdictMs }) => verdictMs)),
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

module.exports.save = save;
