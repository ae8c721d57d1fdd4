// What each search technique adds: wide faults are repaired with everything, then without it.
'use strict';

const assert = require('node:assert/strict');
const { explain, numbered, repairCold, tally } = require('./lib/cold.js');
const { drawFaults } = require('./lib/faults.js');
const { sum } = require('./lib/measure.js');
const { MISTAKES } = require('./lib/mistakes.js');
const { project } = require('./lib/projects.js');
const { number, table } = require('./lib/report.js');

/** The first two have no `await` to drop. The third has, but takes much longer to test. */
const SUBJECTS = [
  { name: 'markdown-it', kinds: Object.keys(MISTAKES), count: 24, seconds: 10 },
  { name: 'qs', kinds: Object.keys(MISTAKES), count: 24, seconds: 10 },
  { name: 'commander', kinds: ['dropped await'], count: 1, seconds: 30 },
];
const QUICK_SUBJECTS = [
  { name: 'qs', kinds: ['twin slips', 'dropped call'], count: 2, seconds: 10 },
];

/** The techniques that cut across families, and the kinds of fault that their samples start with. */
const CROSS_CUTTING = {
  equivalence: [],
  angelic: ['dropped clause', 'dropped guard'],
  twins: ['twin slips'],
  'second-edits': ['two slips'],
  'conditional-edits': ['dropped clause', 'dropped guard'],
  observation: ['dropped default', 'dropped argument', 'dropped call'],
};
const SAMPLE = 8;

/** A technique that repairs nothing alone must save this much time to be worth having. */
const MOST_TIME = 0.8;

async function drawAll({ quick, seed, fault: chosen }) {
  const faults = [];
  for (const { name, kinds, count, seconds } of quick ? QUICK_SUBJECTS : SUBJECTS) {
    if (faults.length >= chosen) break;
    const ways = Object.fromEntries(kinds.map((kind) => [kind, MISTAKES[kind]]));
    const drawn = await drawFaults(project(name), ways, { seed, count });
    faults.push(...drawn.map((fault) => ({ ...fault, seconds })));
  }
  return numbered(faults, chosen);
}

/** For each technique, the repairs to try again without it. */
function planTrials(repairs, quick) {
  const trials = new Map();
  for (const repair of repairs) {
    assert.ok(repair.fix.family, 'this darn does not say which family a fix is from');
    const family = repair.fix.family.replaceAll(' ', '-');
    trials.set(family, [...(trials.get(family) ?? []), repair]);
  }
  // Past the faults that it is meant for, the longest searches are where it can make a difference.
  const effort = ({ report }) => report.search.candidates;
  for (const [technique, kinds] of Object.entries(CROSS_CUTTING).slice(0, quick ? 1 : undefined)) {
    const meant = ({ fault }) => Number(kinds.includes(fault.kind));
    const sorted = [...repairs].sort((a, b) => meant(b) - meant(a) || effort(b) - effort(a));
    const sample = sorted.slice(0, quick ? 1 : SAMPLE);
    trials.set(technique, [...new Set([...(trials.get(technique) ?? []), ...sample])]);
  }
  return [...trials].filter(([, sample]) => sample.length > 0);
}

async function tryWithout(technique, repairs) {
  const pairs = [];
  for (const all of repairs) {
    const { fault } = all;
    const without = await repairCold(fault, { seconds: fault.seconds, without: technique });
    pairs.push({ fault, all, without });
  }
  const only = (key) => pairs.filter(({ all, without }) => all[key] && !without[key]);
  // A search that gives up early has saved no time.
  const cost = ({ fault, repaired, ms }) => (repaired ? ms / 1000 : fault.seconds);
  // With its time, since a repair that only just made the limit may miss it by chance.
  const name = ({ fault, all }) => `${fault.number} (${fault.kind}, ${number(cost(all), 's')})`;
  const list = (some) => some.map(name).join(', ');
  const alone = only('repaired').length;
  return {
    row: {
      what: `\`${technique}\`: alone repairs ${alone} of ${pairs.length}; their total time`,
      figure: sum(pairs.map(({ all }) => cost(all))),
      against: 'without it',
      baseline: sum(pairs.map(({ without }) => cost(without))),
      unit: 's',
      target: {
        text: `repairs or restores one alone, or ratio ≤ ${MOST_TIME}`,
        met: (ratio) => alone > 0 || only('restored').length > 0 || ratio <= MOST_TIME,
      },
    },
    line: [technique, pairs.length, list(only('repaired')), list(only('restored'))],
  };
}

/** The families that made candidates, none of which was a first fix. */
function idleFamilies(attempts) {
  const tried = attempts.flatMap(({ report }) => report.search?.tried ?? []);
  const gave = attempts.map(({ fix }) => fix?.family);
  const idle = new Set(tried.map(({ family }) => family).filter((name) => !gave.includes(name)));
  return `Tried, but gave no first fix in this sample: ${[...idle].join(', ') || 'none'}.`;
}

module.exports = async (options) => {
  const keep = Boolean(options.fault);
  const attempts = [];
  for (const fault of await drawAll(options)) {
    attempts.push(await repairCold(fault, { seconds: fault.seconds, keep }));
  }
  if (keep) return { rows: [], notes: explain(attempts[0]) };

  const repairs = attempts.filter(({ repaired }) => repaired);
  const trials = [];
  for (const trial of planTrials(repairs, options.quick)) trials.push(await tryWithout(...trial));

  const total = {
    what: 'Wide faults repaired with every technique',
    figure: repairs.length,
    against: 'faults seeded',
    baseline: attempts.length,
  };
  const heads = ['Technique', 'Faults tried without it', 'Only it repairs', 'Only it restores'];
  const lines = trials.map(({ line }) => line);
  const misses = attempts.filter(({ repaired }) => !repaired);
  return {
    rows: [total, ...trials.map(({ row }) => row)],
    notes: [
      tally(attempts),
      table(heads, lines),
      idleFamilies(attempts),
      ...misses.flatMap(explain),
    ],
  };
};
