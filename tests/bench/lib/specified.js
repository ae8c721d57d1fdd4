// Small functions, each with the arguments that it is meant for and properties that specify it.
// A function's text is what darn is given. Its properties are written apart from it, and never call
// another implementation of the whole.
'use strict';

const fc = require('fast-check');

const int = (min, max) => fc.integer({ min, max });
const ints = (minLength = 0) => fc.array(int(-20, 20), { minLength, maxLength: 8 });
const sortedInts = () => ints().map((list) => list.sort((a, b) => a - b));
const text = (letters) => fc.string({ unit: fc.constantFrom(...letters), maxLength: 8 });
const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);
const times = (list, item) => [...list].filter((other) => other === item).length;
const ascends = (list) => list.every((item, i) => i === 0 || list[i - 1] <= item);
const isPermutation = (a, b) =>
  a.length === b.length && a.every((x) => times(a, x) === times(b, x));
const upTo = (count) => Array.from({ length: count }, (_, i) => i);

const HELPERS = { int, ints, sortedInts, text, same, times, ascends, isPermutation, upTo };

/** `[code, arguments, property]`. A property gets the function, then the arguments. */
const SPECIFIED = [
  [
    function clamp(value, low, span) {
      if (value < low) return low;
      if (value > low + span) return low + span;
      return value;
    },
    () => [int(-30, 30), int(-10, 10), int(0, 10)],
    (f, value, low, span) =>
      f(value, low, span) === [value, low, low + span].sort((a, b) => a - b)[1],
  ],
  [
    function gcd(a, b) {
      while (b !== 0) {
        const rest = a % b;
        a = b;
        b = rest;
      }
      return a;
    },
    () => [int(1, 60), int(1, 60)],
    (f, a, b) =>
      upTo(61).every((d) => d === 0 || (a % d === 0 && b % d === 0) === (f(a, b) % d === 0)) &&
      f(a, b) > 0 &&
      a % f(a, b) === 0,
  ],
  [
    function isPrime(n) {
      if (n < 2) return false;
      for (let d = 2; d * d <= n; d++) {
        if (n % d === 0) return false;
      }
      return true;
    },
    () => [int(0, 60)],
    (f, n) => f(n) === (upTo(n + 1).filter((d) => n % d === 0).length === 2),
  ],
  [
    function fibonacci(n) {
      let previous = 0;
      let current = 1;
      for (let i = 0; i < n; i++) {
        const next = previous + current;
        previous = current;
        current = next;
      }
      return previous;
    },
    () => [int(0, 25)],
    (f, n) => f(0) === 0 && f(1) === 1 && f(n + 2) === f(n + 1) + f(n),
  ],
  [
    function squareRoot(n) {
      let root = 0;
      while ((root + 1) * (root + 1) <= n) root++;
      return root;
    },
    () => [int(0, 120)],
    (f, n) => Number.isInteger(f(n)) && f(n) ** 2 <= n && n < (f(n) + 1) ** 2,
  ],
  [
    function power(base, exponent) {
      let result = 1;
      while (exponent > 0) {
        if (exponent % 2 === 1) result = result * base;
        base = base * base;
        exponent = Math.floor(exponent / 2);
      }
      return result;
    },
    () => [int(1, 6), int(0, 9)],
    (f, base, exponent) => f(base, 0) === 1 && f(base, exponent + 1) === base * f(base, exponent),
  ],
  [
    function digitSum(n) {
      let sum = 0;
      while (n > 0) {
        sum += n % 10;
        n = Math.floor(n / 10);
      }
      return sum;
    },
    () => [int(0, 9999), int(0, 9)],
    (f, n, digit) => f(0) === 0 && f(10 * n + digit) === f(n) + digit,
  ],
  [
    function isLeapYear(year) {
      return (year % 4 === 0 && year % 100 !== 0) || year % 400 === 0;
    },
    () => [
      fc.oneof(
        int(1600, 2400),
        int(16, 40).map((century) => 100 * century),
      ),
    ],
    (f, year) => f(year) === (new Date(Date.UTC(year, 1, 29)).getUTCMonth() === 1),
  ],
  [
    function pages(items, size) {
      return Math.floor((items + size - 1) / size);
    },
    () => [int(0, 60), int(1, 9)],
    (f, items, size) =>
      Number.isInteger(f(items, size)) &&
      f(items, size) * size >= items &&
      (f(items, size) - 1) * size < items,
  ],
  [
    function overlaps(start, length, otherStart, otherLength) {
      return start < otherStart + otherLength && otherStart < start + length;
    },
    () => [int(0, 8), int(1, 5), int(0, 8), int(1, 5)],
    (f, a, m, b, n) => f(a, m, b, n) === upTo(m).some((i) => upTo(n).some((j) => a + i === b + j)),
  ],
  [
    function largest(list) {
      let best = list[0];
      for (let i = 1; i < list.length; i++) {
        if (list[i] > best) best = list[i];
      }
      return best;
    },
    () => [ints(1)],
    (f, list) => list.includes(f(list)) && list.every((item) => item <= f(list)),
  ],
  [
    function search(list, wanted) {
      let low = 0;
      let high = list.length;
      while (low < high) {
        const middle = Math.floor((low + high) / 2);
        if (list[middle] < wanted) low = middle + 1;
        else high = middle;
      }
      return low;
    },
    () => [sortedInts(), int(-20, 20)],
    (f, list, wanted) => f(list, wanted) === list.filter((item) => item < wanted).length,
  ],
  [
    function insertionSort(input) {
      const list = input.slice();
      for (let i = 1; i < list.length; i++) {
        const item = list[i];
        let j = i;
        while (j > 0 && list[j - 1] > item) {
          list[j] = list[j - 1];
          j--;
        }
        list[j] = item;
      }
      return list;
    },
    () => [ints()],
    (f, list) => ascends(f(list)) && isPermutation(f(list), list),
  ],
  [
    function merge(left, right) {
      const merged = [];
      let i = 0;
      let j = 0;
      while (i < left.length && j < right.length) {
        if (left[i] <= right[j]) merged.push(left[i++]);
        else merged.push(right[j++]);
      }
      return merged.concat(left.slice(i), right.slice(j));
    },
    () => [sortedInts(), sortedInts()],
    (f, a, b) => ascends(f(a, b)) && isPermutation(f(a, b), [...a, ...b]),
  ],
  [
    function chunk(list, size) {
      const chunks = [];
      for (let start = 0; start < list.length; start += size) {
        chunks.push(list.slice(start, start + size));
      }
      return chunks;
    },
    () => [ints(), int(1, 4)],
    (f, list, size) =>
      same(f(list, size).flat(), list) &&
      f(list, size).every(
        (part, i, all) =>
          part.length === size || (i === all.length - 1 && part.length > 0 && part.length < size),
      ),
  ],
  [
    function rotate(list, steps) {
      const rotated = [];
      for (let i = 0; i < list.length; i++) {
        rotated.push(list[(i + steps) % list.length]);
      }
      return rotated;
    },
    () => [ints(1), int(0, 9)],
    (f, list, n) =>
      same(f(list, 0), list) && same(f(list, n + 1), f([...list.slice(1), list[0]], n)),
  ],
  [
    function withoutRepeats(list) {
      const kept = [];
      for (let i = 0; i < list.length; i++) {
        if (i === 0 || list[i] !== list[i - 1]) kept.push(list[i]);
      }
      return kept;
    },
    () => [fc.array(int(0, 3), { maxLength: 8 })],
    (f, list) =>
      f(list).join('') === list.join('').replace(/(.)\1+/g, '$1') && !f(list).includes(undefined),
  ],
  [
    function runningTotals(list) {
      const totals = [0];
      for (let i = 0; i < list.length; i++) {
        totals.push(totals[i] + list[i]);
      }
      return totals;
    },
    () => [ints()],
    (f, list) =>
      f(list)[0] === 0 &&
      same(
        f(list)
          .slice(1)
          .map((total, i) => total - f(list)[i]),
        list,
      ),
  ],
  [
    function bestRun(list) {
      let best = 0;
      let ending = 0;
      for (const item of list) {
        ending = Math.max(0, ending + item);
        best = Math.max(best, ending);
      }
      return best;
    },
    () => [ints()],
    (f, list) =>
      f(list) ===
      Math.max(
        ...upTo(9).flatMap((i) => upTo(9).map((j) => list.slice(i, j).reduce((a, b) => a + b, 0))),
      ),
  ],
  [
    function isPalindrome(word) {
      for (let i = 0; i < word.length / 2; i++) {
        if (word[i] !== word[word.length - 1 - i]) return false;
      }
      return true;
    },
    () => [text('ab')],
    (f, word) => f(word) === (word === [...word].reverse().join('')),
  ],
  [
    function isBalanced(code) {
      let depth = 0;
      for (const mark of code) {
        if (mark === '(') depth++;
        if (mark === ')') depth--;
        if (depth < 0) return false;
      }
      return depth === 0;
    },
    () => [text('()')],
    (f, code) => f(code) === (upTo(4).reduce((rest) => rest.replaceAll('()', ''), code) === ''),
  ],
  [
    function commonPrefix(a, b) {
      let length = 0;
      while (length < a.length && a[length] === b[length]) length++;
      return a.slice(0, length);
    },
    () => [text('ab'), text('ab')],
    (f, a, b) =>
      a.startsWith(f(a, b)) &&
      b.startsWith(f(a, b)) &&
      (f(a, b) === a || a[f(a, b).length] !== b[f(a, b).length]),
  ],
  [
    function runLengths(word) {
      let encoded = '';
      let count = 1;
      for (let i = 0; i < word.length; i++) {
        if (word[i] === word[i + 1]) {
          count++;
        } else {
          encoded += count + word[i];
          count = 1;
        }
      }
      return encoded;
    },
    () => [text('ab')],
    (f, word) =>
      /^([1-9][ab])*$/.test(f(word)) &&
      !/([ab])\d\1/.test(f(word)) &&
      f(word).replace(/(\d)(.)/g, (_, n, c) => c.repeat(n)) === word,
  ],
  [
    function truncate(line, width) {
      if (line.length <= width) return line;
      return line.slice(0, width - 1) + '~';
    },
    () => [text('abc'), int(1, 8)],
    (f, line, width) =>
      f(line, width).length === Math.min(line.length, width) &&
      (line.length > width
        ? f(line, width).endsWith('~') && line.startsWith(f(line, width).slice(0, -1))
        : f(line, width) === line),
  ],
];

module.exports = { HELPERS, SPECIFIED };
