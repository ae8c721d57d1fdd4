/** Test equivalence: variants that agree at every evaluation share one run. */
'use strict';

const runtime = require('./runtime.js');

/**
 * @typedef {(values: unknown[]) => unknown} Compiled
 * @typedef {{index: number, compiled: Compiled}} Member
 */

const THREW = Symbol('threw');

/**
 * Evaluates one variant's expression, and drops the followers that would have given another value.
 * Those left at the end of a run would have made the very same run.
 */
class Convoy {
  /**
   * @param {Compiled} leader
   * @param {Member[]} followers
   * @param {boolean} tested
   * @param {number} visits How many evaluations a run could plausibly need. One that makes more is
   *   looping, and the followers are then compared ever more rarely.
   */
  constructor(leader, followers, tested, visits) {
    this.visits = -visits;
    this.leader = leader;
    this.followers = followers;
    this.tested = tested;
  }

  /** @param {unknown[]} values */
  evaluate(values) {
    /** @type {unknown} */
    let result = THREW;
    try {
      return (result = this.leader(values));
    } finally {
      const extra = ++this.visits;
      if (this.followers.length > 0 && (extra < 0 || (extra & (extra - 1)) === 0)) {
        this.compare(result, values);
      }
    }
  }

  /**
   * @param {unknown} result
   * @param {unknown[]} values
   */
  compare(result, values) {
    const fuel = runtime.tank.left;
    const expected = this.tested && result !== THREW ? Boolean(result) : result;
    const { stackTraceLimit } = Error;
    Error.stackTraceLimit = 0;
    this.followers = this.followers.filter(({ compiled }) => {
      runtime.tank.left = fuel;
      try {
        const value = compiled(values);
        return Object.is(this.tested ? Boolean(value) : value, expected);
      } catch {
        return expected === THREW;
      }
    });
    Error.stackTraceLimit = stackTraceLimit;
    runtime.tank.left = fuel;
  }
}

module.exports = { Convoy };
