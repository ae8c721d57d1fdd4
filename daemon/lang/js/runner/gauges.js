/** Measures how near each tapped comparison came to going the other way. */
'use strict';

const { tap } = require('./runtime.js');

const [LESS, EQUAL, GREATER] = [1, 2, 4];
const LONGEST = 64;

/** @typedef {[id: number, signs: number, distance: number, left?: unknown, right?: unknown]} Gauge */

/** @type {unknown[]} */
const lefts = [];
/** @type {Gauge[]} */
let gauges = [];

/**
 * @param {any} left
 * @param {any} right
 */
function distanceBetween(left, right) {
  if (typeof left === 'number') return Math.abs(left - right);
  if (left.length > LONGEST || right.length > LONGEST) return Infinity;
  let distance = Math.abs(left.length - right.length);
  for (let i = Math.min(left.length, right.length); i-- > 0;) distance += +(left[i] !== right[i]);
  return distance;
}

/**
 * @param {number} id
 * @param {any} right
 */
function measure(id, right) {
  const left = /** @type {any} */ (lefts[id]);
  if (typeof left !== typeof right || (typeof left !== 'number' && typeof left !== 'string')) {
    return right;
  }
  const gauge = (gauges[id] ??= [id, 0, 0]);
  const distance = left === right ? 0 : distanceBetween(left, right);
  gauge[1] |= left === right ? EQUAL : left < right ? LESS : GREATER;
  if (
    distance > 0 &&
    distance < (gauge[2] || 2 ** 53) &&
    (typeof left === 'string' || Math.abs(left) <= 2 ** 53)
  ) {
    gauges[id] = [id, gauge[1], distance, left, right];
  }
  return right;
}

tap.left = (id, value) => (lefts[id] = value);
tap.right = measure;

/** @returns {Gauge[]} What was measured since the last call. */
function takeGauges() {
  const taken = gauges.filter(Boolean);
  gauges = [];
  return taken;
}

module.exports = { takeGauges };
