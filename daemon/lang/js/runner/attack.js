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
 * Whether the pinned seed, on which the code is known to pass, comes near the trial's limits. Then
 * to exceed them on another says nothing.
 * @param {import('./session.js').Session} session
 * @param {import('./types.js').Trial} trial
 */
async function isCramped(session, trial) {
  send({ event: 'loading' });
  properties.begin({});
  const { late, looped } = await session.attempt({
    ...trial,
    fuel: Math.ceil(trial.fuel / 4),
    ms: trial.ms / 4,
  });
  return late || looped;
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
      if ((late || looped) && (await isCramped(session, trial))) continue;
      queue({ event: 'refuted', trial: at, counterexamples });
      return {};
    }
  }
  return {};
}

module.exports = { attack };
