'use strict';

/** The integers from `start` to `end`, both included. */
function range(start, end, step = 1) {
  if (step <= 0) throw new RangeError('step must be positive');
  const values = [];
  for (let value = start; value <= end; value += step) {
    values.push(value);
  }
  return values;
}

/** The number from `low` to `high` that is nearest to `value`. */
function clamp(value, low, high) {
  return Math.min(Math.max(value, low), high);
}

/** Whether two closed ranges share a point. */
function overlaps(a, b) {
  return a.start <= b.end && b.start <= a.end;
}

module.exports = { range, clamp, overlaps };
