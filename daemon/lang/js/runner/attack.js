/** The `attack` request: runs tests that check properties with one new seed after another. */
'use strict';

const { queue, send } = require('./channel.js');
const { absolute, collectChildHits, seen } = require('./effects.js');
const properties = require('./properties.js');

/**
 * @typedef {object} Request
 * @property {string[]} support
 * @property {import('./types.js').Trial[]} trials All of one file.
 * @property {number[]} seeds
 * @property {boolean} overrules
 */

/**
 * Whether a failure is the seed's doing: the pinned one passes well within the limits, and then
 * this one fails again.
 * @param {import('./session.js').Session} session
 * @param {import('./types.js').Trial} trial
 * @param {{seed: number, overrules: boolean}} plan
 */
async function isDueToSeed(session, trial, plan) {
  const tight = { ...trial, fuel: Math.ceil(trial.fuel / 4), ms: trial.ms / 4 };
  send({ event: 'loading' });
  properties.begin({});
  if ((await session.attempt(tight)).status !== 'passed') return false;
  properties.begin(plan);
  return (await session.attempt(trial)).status === 'failed';
}

/**
 * @param {import('./session.js').Session} session
 * @param {Request} request
 */
async function attack(session, { support, trials, seeds, overrules }) {
  await session.load([...new Set([...support, trials[0].file])].map(absolute));
  for (const seed of seeds) {
    for (const [at, trial] of trials.entries()) {
      send({ event: 'trying', trial: at });
      properties.begin({ seed, overrules, shrinks: true });
      const { status, late, looped } = await session.attempt(trial);
      if (seen.spawned) collectChildHits();
      const { counterexamples } = properties.shown;
      // The user's own code fails only on an input that can be shown.
      if (status !== 'failed' || (counterexamples.length === 0 && !overrules)) continue;
      const doubtful = late || looped || counterexamples.length === 0;
      if (doubtful && !(await isDueToSeed(session, trial, { seed, overrules }))) continue;
      queue({ event: 'refuted', trial: at, counterexamples });
      return {};
    }
  }
  return {};
}

module.exports = { attack };
