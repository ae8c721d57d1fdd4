/** Keeps Node alive, and tells when it would have exited: a test that waits then waits for ever. */
'use strict';

// Tests may fake these.
const { setImmediate, setInterval } = globalThis;

/** @type {NodeJS.Timeout | undefined} */
let anchor;

function stayAlive() {
  anchor ??= setInterval(() => {}, 1 << 30);
}

/**
 * @param {() => void} notice Called each time that nothing is left to happen.
 * @returns {() => void} Ends the watch.
 */
function whenIdle(notice) {
  let watching = true;
  // Node asks again only if the loop has had something to do in between.
  const onIdle = () => setImmediate(() => watching && notice());
  anchor?.unref();
  process.on('beforeExit', onIdle);
  return () => {
    watching = false;
    anchor?.ref();
    process.off('beforeExit', onIdle);
  };
}

/** @returns {Promise<void>} Resolves once pending callbacks and unhandled rejections are out. */
const nextTurn = () => new Promise((resolve) => setImmediate(resolve));

module.exports = { nextTurn, stayAlive, whenIdle };
