'use strict';

const assert = require('node:assert/strict');
const { range, clamp, overlaps } = require('../src/range');

describe('range', () => {
  it('includes its end', () => {
    assert.deepEqual(range(1, 4), [1, 2, 3, 4]);
  });

  it('stops at the last step that fits', () => {
    assert.deepEqual(range(0, 8, 3), [0, 3, 6]);
  });

  it('is empty when it ends before it starts', () => {
    assert.deepEqual(range(3, 2), []);
  });

  it('refuses a step that never arrives', () => {
    assert.throws(() => range(1, 0, 0), RangeError);
    assert.throws(() => range(1, 0, -1), RangeError);
  });
});

describe('clamp', () => {
  it('keeps a value that is inside', () => {
    assert.equal(clamp(5, 1, 9), 5);
  });

  it('moves a value that is outside to the nearer end', () => {
    assert.equal(clamp(-3, 1, 9), 1);
    assert.equal(clamp(12, 1, 9), 9);
  });
});

describe('overlaps', () => {
  it('counts ranges that only touch', () => {
    assert.equal(overlaps({ start: 1, end: 3 }, { start: 3, end: 5 }), true);
    assert.equal(overlaps({ start: 3, end: 5 }, { start: 1, end: 3 }), true);
  });

  it('tells apart ranges with a gap between them', () => {
    assert.equal(overlaps({ start: 1, end: 2 }, { start: 4, end: 5 }), false);
    assert.equal(overlaps({ start: 4, end: 5 }, { start: 1, end: 2 }), false);
  });
});
