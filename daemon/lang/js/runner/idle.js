/** Keeps Node alive, and tells when it would have exited: a test that waits then waits for ever. */
'use strict';

// Tests may fake these.
const { clearTimeout, setImmediate, setInterval, setTimeout } = globalThis;
const now = performance.now.bind(performance);

const SHORT_TIMER_MS = 100;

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

/** @type {() => string[]} Node's own types lack this method until version 20. */
const resources = Reflect.get(process, 'getActiveResourcesInfo');

const countTimers = () => resources().filter((kind) => kind === 'Timeout').length;
const awaitsFiles = () => resources().some((kind) => /^(FS|Close)Req/.test(kind));

/**
 * Node has no list of its timers, and following them would slow every test. But it links those of
 * one duration, so a new one leads to the others.
 */
function hasShortTimer() {
  for (let ms = 1; ms <= SHORT_TIMER_MS; ms++) {
    const probe = setTimeout(() => {}, ms);
    let timer = Object(probe)._idleNext;
    while (timer?.hasRef && (timer._repeat || !timer.hasRef())) timer = timer._idleNext;
    clearTimeout(probe);
    if (timer?.hasRef) return true;
  }
  return false;
}

/** Whether work is pending that will soon end, unlike a server, an interval or a long timer. */
const awaitsBriefWork = () =>
  awaitsFiles() || resources().includes('Immediate') || (countTimers() > 1 && hasShortTimer());

/**
 * @param {() => boolean} busy
 * @param {number} ms The longest wait.
 */
async function waitWhile(busy, ms) {
  for (const until = now() + ms; now() < until && busy();) {
    await (awaitsFiles() ? nextTurn() : new Promise((resolve) => setTimeout(resolve, 1)));
  }
}

module.exports = {
  awaitsBriefWork,
  awaitsFiles,
  countTimers,
  nextTurn,
  stayAlive,
  waitWhile,
  whenIdle,
};
