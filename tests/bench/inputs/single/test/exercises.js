/* global describe, it */
'use strict';

const assert = require('node:assert/strict');

function diagonalDifference(matrix) {
  const size = matrix.length;
  let falling = 0;
  let rising = 0;
  for (let i = 0; i < size; i++) {
    falling += matrix[i][i];
    rising += matrix[size - i - 1][i];
  }
  return Math.abs(falling - rising);
}

function search(sorted, wanted) {
  let low = 0;
  let high = sorted.length - 1;
  while (low <= high) {
    const middle = Math.floor((low + high) / 2);
    if (sorted[middle] === wanted) return middle;
    if (sorted[middle] < wanted) low = middle + 1;
    else high = middle - 1;
  }
  return -1;
}

function isLeapYear(year) {
  return year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0);
}

function isPalindrome(word) {
  for (let i = 0; i < word.length; i++) {
    if (word[i] !== word[word.length - 1 - i]) return false;
  }
  return true;
}

describe('diagonalDifference', () => {
  it('of one cell', () => assert.equal(diagonalDifference([[7]]), 0));
  it('of a square', () => {
    const rows = [
      [11, 2, 4],
      [4, 5, 6],
      [10, 8, -12],
    ];
    assert.equal(diagonalDifference(rows), 15);
  });
});

describe('search', () => {
  const primes = [2, 3, 5, 7, 11, 13];
  it('finds the first', () => assert.equal(search(primes, 2), 0));
  it('finds one inside', () => assert.equal(search(primes, 7), 3));
  it('finds the last', () => assert.equal(search(primes, 13), 5));
  it('misses an absent one', () => assert.equal(search(primes, 4), -1));
});

describe('isLeapYear', () => {
  it('takes a fourth year', () => assert.equal(isLeapYear(2024), true));
  it('leaves the others', () => assert.equal(isLeapYear(2023), false));
  it('leaves a century', () => assert.equal(isLeapYear(1900), false));
  it('takes a fourth century', () => assert.equal(isLeapYear(2000), true));
});

describe('isPalindrome', () => {
  it('takes one', () => assert.equal(isPalindrome('level'), true));
  it('leaves a near one', () => assert.equal(isPalindrome('lever'), false));
});
