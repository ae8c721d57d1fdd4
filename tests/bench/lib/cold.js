// Repairs a fault with a new daemon, an empty cache and no history, and checks the fix without darn.
'use strict';

const fs = require('node:fs');
const { plain, withCopy } = require('./copy.js');
const { placeOf } = require('./faults.js');
const { timed } = require('./measure.js');
const { languageOf } = require('./projects.js');
const { diffBlock, number, progress, table } = require('./report.js');

/** Returns `restored`, `repaired` or `wrong fix`, and leaves the fault in place. */
async function verify(copy, fault, fix) {
  const { shapeOf } = languageOf(fault.project);
  const patch = copy.user.path('fix.diff');
  fs.writeFileSync(patch, fix.diff);
  copy.git('apply', patch);
  const changed = copy.git('diff', '--name-only').trim().split('\n');
  const passes =
    changed.every((file) =>
      [fault.project.code].flat().some((at) => `${file}/`.startsWith(`${at}/`)),
    ) && (await plain(copy, fault.project.test)).outcome === 'passed';
  const same = changed.length === 1 && shapeOf(copy.read(fault.file)) === shapeOf(fault.original);
  copy.git('apply', '--reverse', patch);
  if (!passes) return 'wrong fix';
  return same ? 'restored' : 'repaired';
}

/** From the original to the fault. */
function faultDiff(copy, { file, original, text }) {
  copy.save(file, original);
  const diff = copy.git('diff', '-R', '--unified=1', '--no-prefix');
  copy.save(file, text);
  return diff.slice(diff.indexOf('--- '));
}

/**
 * Runs `darn repair --first` on a fault that has a `number`, optionally `without` a technique.
 * With `keep` its files stay behind. Returns `{fault, ms, report, fix, verdict, repaired, restored, diff}`.
 */
function repairCold(fault, { seconds, without, keep }) {
  if (keep) process.env.DARN_KEEP = '1';
  const options = {
    files: { [fault.file]: fault.text },
    env: { DARN_WITHOUT: without },
  };
  return withCopy(fault.project, options, async (copy) => {
    const repair = () => copy.json('repair', '--first', `--timeout=${seconds}`);
    const { ms, value: report } = await timed(repair);
    await copy.user.stop();

    const fix = report.fixes?.[0];
    const miss = report.state === 'red' ? 'no fix' : `state ${report.state ?? 'missing'}`;
    const verdict = fix ? await verify(copy, fault, fix) : miss;
    const restored = verdict === 'restored';
    const repaired = restored || verdict === 'repaired';
    const attempt = { fault, ms, report, fix, verdict, repaired, restored };
    progress(`  ${summarize(attempt)}${without ? ` without ${without}` : ''}`);
    return { ...attempt, diff: faultDiff(copy, fault) };
  });
}

function summarize({ fault, verdict, ms }) {
  const place = `${fault.project.name}, ${placeOf(fault)}`;
  return `Fault ${fault.number} (${place}): ${verdict} after ${number(ms / 1000, 's')}`;
}

/** Paragraphs that show an attempt's fault, and its fix if it has one. */
function explain(attempt) {
  const { diff, fix } = attempt;
  const offer = fix ? ['darn offered:', diffBlock(fix.diff)] : [];
  return [`${summarize(attempt)}.`, diffBlock(diff), ...offer];
}

/** Numbers the faults from 1, and keeps only the chosen one, if there is one. */
function numbered(faults, chosen) {
  if (chosen > faults.length) throw new Error(`there are only ${faults.length} faults`);
  const all = faults.map((fault, index) => ({ ...fault, number: index + 1 }));
  return chosen ? [all[chosen - 1]] : all;
}

/** A table of how each kind of fault fared. */
function tally(attempts) {
  const rows = [...new Set(attempts.map(({ fault }) => fault.kind))].map((kind) => {
    const own = attempts.filter(({ fault }) => fault.kind === kind);
    const count = (key) => own.filter((attempt) => attempt[key]).length;
    return [kind, own.length, count('repaired'), count('restored')];
  });
  return table(['Kind', 'Faults', 'Repaired', 'Restored exactly'], rows);
}

module.exports = { explain, numbered, repairCold, tally };
