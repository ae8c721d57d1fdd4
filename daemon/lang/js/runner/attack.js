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
 * @param {import('./session.js').Session} session
 * @param {Request} request
 */
async function attack(session, { support, trials, seeds, overrules }) {
  await session.load([...new Set([...support, trials[0].file])].map(absolute));
  for (const seed of seeds) {
    for (const [at, trial] of trials.entries()) {
      send({ event: 'trying', trial: at });
      properties.begin({ seed, overrules, shrinks: true });
      const { status } = await session.attempt(trial);
      if (seen.spawned) collectChildHits();
      const { counterexamples } = properties.shown;
      if (status !== 'failed' || counterexamples.length === 0) continue;
      queue({ event: 'refuted', trial: at, counterexamples });
      return {};
    }
  }
  return {};
}

module.exports = { attack };
