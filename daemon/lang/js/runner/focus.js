/**
 * Shortens screening where one test holds many subtests. Those that failed first are tried by
 * themselves, and the whole test runs only for a variant that does better on them.
 */
'use strict';

const { seen } = require('./effects.js');
const { message } = require('./failure.js');
const runtime = require('./runtime.js');

const FEW_SUBTESTS = 4;

/** The subtests of one run. A path is their names from the top, each after a line break. */
class Subtests {
  /** @param {string[]} [wanted] Paths, to run with what is above and below them. Or else all. */
  constructor(wanted) {
    this.wanted = wanted;
    this.count = 0;
    /** @type {Set<string>} */
    this.failed = new Set();
  }

  /** @param {string} path Of a subtest that is about to run. */
  admits(path) {
    this.count++;
    const related = (/** @type {string} */ other) =>
      other !== '' && (`${other}\n`.startsWith(`${path}\n`) || path.startsWith(`${other}\n`));
    return this.wanted?.some(related) ?? true;
  }
}

/**
 * @typedef {import('./types.js').Outcome} Outcome
 * @typedef {{wanted: string[], part: number, whole: number | undefined}} Shortcut
 */

/** By test. Null for one that fails differently in part. @type {WeakMap<object, Shortcut | null>} */
const shortcuts = new WeakMap();

/**
 * @param {object} test
 * @param {(subtests: Subtests) => Promise<Outcome>} attempt Runs it once.
 * @param {() => boolean} aborted
 * @returns {Promise<Outcome>}
 */
async function runFocused(test, attempt, aborted) {
  const stopped = () => aborted() || runtime.ranDry();
  const screening = 'fuel' in seen.variant;
  const shortcut = screening ? shortcuts.get(test) : null;
  if (shortcut) {
    const part = await attempt(new Subtests(shortcut.wanted));
    const better = part.status !== 'failed' || (part.progress ?? 0) > shortcut.part;
    if (!better || stopped()) return { ...part, progress: shortcut.whole };
  }

  const subtests = new Subtests();
  const whole = await attempt(subtests);
  if (shortcut !== undefined || whole.status !== 'failed' || stopped()) return whole;
  if (subtests.count <= FEW_SUBTESTS) return whole;

  const wanted = [...subtests.failed];
  const part = await attempt(new Subtests(wanted));
  const alike = part.status === 'failed' && message(part.error) === message(whole.error);
  shortcuts.set(test, alike ? { wanted, part: part.progress ?? 0, whole: whole.progress } : null);
  return whole;
}

module.exports = { Subtests, runFocused };
