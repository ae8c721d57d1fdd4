/** Notices when one variant has spoilt the loaded modules for those that follow it. */
'use strict';

const failure = require('./failure.js');

/**
 * @typedef {import('./session.js').Result} Result
 * @typedef {import('./convoy.js').Member} Member
 */

/** @param {Result} result */
const gistOf = ({ status, error }) => `${status} ${failure.message(error).replace(/\d+/g, '')}`;

/**
 * @param {Result} a
 * @param {Result} b
 */
const alike = (a, b) => gistOf(a) === gistOf(b);

/** The latest runs that all failed in one way, other than the original's. */
class Streak {
  #gist = '';
  /** @type {Member[][]} */
  #runs = [];
  #suspicious = 4;
  /** @type {Set<number>} */
  #rerun = new Set();
  #original;

  /** @param {Result | undefined} control */
  constructor(control) {
    this.#original = control && gistOf(control);
  }

  /** @param {Result} result */
  isOriginal(result) {
    return gistOf(result) === this.#original;
  }

  /**
   * @param {Result} result
   * @param {Member[]} members Whose result it is.
   * @returns {boolean} Whether it is time to see what the original does.
   */
  grows(result, members) {
    const gist = gistOf(result);
    if (gist !== this.#gist) [this.#gist, this.#runs, this.#suspicious] = [gist, [], 4];
    if (this.#original === undefined || gist === this.#original) return false;
    if (this.#runs.push(members) < this.#suspicious) return false;
    this.#suspicious *= 4;
    return true;
  }

  /** Those to run again. Each runs again only once, since the first may be the culprit. */
  takeVictims() {
    const victims = this.#runs.filter(([{ index }]) => !this.#rerun.has(index));
    for (const [{ index }] of victims) this.#rerun.add(index);
    this.#gist = '';
    return victims.reverse();
  }
}

module.exports = { Streak, alike };
