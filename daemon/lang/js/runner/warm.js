/** The `warm` request: does ahead of a save the work that only a first time costs. */
'use strict';

const assert = require('node:assert');
const failure = require('./failure.js');
const { run } = require('./run.js');
const runtime = require('./runtime.js');

const ROUNDS = 40;

/** Tests of our own, since the project's must not have run in the process that rechecks them. */
const REHEARSAL = {
  passes: () => assert.deepStrictEqual([1], [1]),
  differs: () => assert.deepStrictEqual({ list: [1, 'a'] }, { list: [2, 'b'] }),
  unequal: () => assert.strictEqual(1, 2),
};

/**
 * @param {import('./session.js').Session} session
 * @param {Parameters<typeof run>[1] & {stage?: boolean}} request
 */
async function warm(session, request) {
  if (request.stage) await require('./perform.js').rehearse();
  // The second load sets up what every later one needs.
  await run(session, request);
  await run(session, { ...request, files: request.files.slice(0, 1) });
  await session.close();
  if (request.stage) return {};

  const suite = await session.adapter.rehearsal?.(REHEARSAL);
  for (let round = 0; suite !== undefined && round < ROUNDS; round++) {
    runtime.compile(['this', 'a'], `a + ${round}`)([undefined, 1]);
    await suite.run(new Map([...suite.names.keys()].map((file) => [file, undefined])), {
      prepared() {},
      begin() {},
      end: (_file, _name, { error }) => error && failure.describe(error),
    });
  }
  return {};
}

module.exports = { warm };
