/**
 * Runs fast-check's properties so that they repeat: known counterexamples first, then a fixed seed.
 * A counterexample is the seed and the path by which fast-check makes the input again, and so is
 * always one that the property's own generators allow.
 */
'use strict';

const runtime = require('./runtime.js');

const PINNED = 20_240_515;
const FOUND = /\{ seed: (-?\d+), path: "([\d:]+)"/;

/**
 * @typedef {object} Plan
 * @property {string[]} counterexamples
 * @property {number} [seed] In place of the pinned one.
 * @property {boolean} [shrinks]
 * @property {boolean} [overrules] Whether a seed of the user's own gives way too.
 */

/** By file and test. @type {Record<string, Record<string, string[]>>} */
let known = {};
/** @type {Plan} */
let plan = { counterexamples: [] };
/** @type {number | undefined} */
let configuredSeed;

/** What the properties have shown since it was last reset. */
const shown = { ran: false, counterexamples: /** @type {string[]} */ ([]) };

/** @param {typeof known} [counterexamples] */
function learn(counterexamples = known) {
  known = counterexamples;
}

/**
 * Says which test is about to run.
 * @param {string | undefined} file From the workspace's root.
 * @param {string} [test] Without one, it may be any of the file's.
 */
function aim(file, test) {
  const tests = Object.entries(known[file ?? ''] ?? {});
  const lists = tests.flatMap(([name, list]) => (test === undefined || name === test ? list : []));
  plan = { ...plan, counterexamples: [...new Set(lists)] };
}

function forgetShown() {
  shown.ran = false;
  shown.counterexamples = [];
}

/** @param {typeof shown} other What another process showed. */
function addShown(other) {
  shown.ran ||= other.ran;
  shown.counterexamples.push(...other.counterexamples);
}

/** @param {Partial<Plan>} next */
function begin(next) {
  plan = { counterexamples: [], ...next };
  forgetShown();
}

const currentPlan = () => plan;

/**
 * Goes on once a check has ended, at once if it is not asynchronous.
 * @param {() => any} check
 * @param {() => unknown} passed
 * @param {(error: any) => unknown} failed
 */
function after(check, passed, failed) {
  let pending;
  try {
    pending = check();
  } catch (error) {
    return failed(error);
  }
  return typeof pending?.then === 'function' ? pending.then(passed, failed) : passed();
}

/** @param {any} error */
const counterexampleIn = (error) => FOUND.exec(error?.message)?.slice(1).join(' ');

/** @param {any} error */
function fail(error) {
  const counterexample = counterexampleIn(error);
  if (counterexample) shown.counterexamples.push(counterexample);
  throw error;
}

/** @type {typeof runtime.tap.assert} */
function assert(check, property, params) {
  const given = params?.seed ?? configuredSeed ?? PINNED;
  const { counterexamples, seed = given, shrinks, overrules } = plan;
  if (params?.path || (given !== PINNED && !overrules)) {
    shown.ran = true;
    return check(property, params);
  }
  const earlier = shrinks ? runtime.takeHits() : [];

  /** @type {(counterexample: string, passed: () => unknown) => unknown} */
  function replay(counterexample, passed) {
    const [itsSeed, path] = counterexample.split(' ');
    const again = { ...params, seed: Number(itsSeed), path, numRuns: 1, endOnFailure: true };
    return after(
      () => check(property, again),
      passed,
      // A path leads nowhere once the test's generators have changed.
      (error) => (/^Unable to replay/.test(error?.message) ? passed() : fail(error)),
    );
  }

  /** Only what the smallest input reaches is suspect. @param {any} error */
  function narrow(error) {
    const counterexample = counterexampleIn(error);
    if (!shrinks || !counterexample) return fail(error);
    // With no fuel left, every smaller input seemed to fail too.
    if (runtime.ranDry()) shown.counterexamples.push(counterexample.split(':')[0]);
    if (runtime.ranDry()) throw error;
    const reached = runtime.takeHits();
    runtime.addHits(earlier);
    return replay(counterexample, () => (runtime.addHits(reached), fail(error)));
  }

  /** @param {number} at @returns {unknown} */
  function from(at) {
    if (at < counterexamples.length) return replay(counterexamples[at], () => from(at + 1));
    const anew = { ...params, seed, ...(!shrinks && { endOnFailure: true }) };
    return after(() => check(property, anew), ignore, narrow);
  }

  shown.ran = true;
  runtime.addHits(earlier);
  return from(0);
}

const ignore = () => {};

runtime.tap.assert = assert;
runtime.tap.pin = (configured) => ({
  ...configured,
  seed: (configuredSeed = configured?.seed) ?? PINNED,
});

module.exports = { addShown, aim, begin, currentPlan, forgetShown, learn, shown };
