/** Removes the costs in tape's `Test` that dwarf most tests. */
'use strict';

const { types } = require('node:util');

const { getOwnPropertyDescriptor, getPrototypeOf, is, keys } = Object;
const { ownKeys } = Reflect;
const { isArray } = Array;

const MAX_DEPTH = 32;

/** @param {any} value */
function isPlain(value) {
  if (typeof value !== 'object' || value === null || types.isProxy(value)) return false;
  const prototype = getPrototypeOf(value);
  if (isArray(value)) return prototype === Array.prototype;
  return (prototype === null || prototype === Object.prototype) && !types.isArgumentsObject(value);
}

/**
 * Compares plain data without running any of its code.
 * @param {any} a
 * @param {any} b
 * @returns {boolean | undefined} Nothing unless every version of tape would say the same.
 */
function plainlyEqual(a, b, depth = 0) {
  if (is(a, b)) return true;
  if (a === b) return undefined;
  if (Object(a) !== a || Object(b) !== b) return false;
  if (depth > MAX_DEPTH || !isPlain(a) || !isPlain(b)) return undefined;
  if (keys(a).length !== keys(b).length) return false;

  const all = ownKeys(a);
  let certain = getPrototypeOf(a) === getPrototypeOf(b) && all.length === ownKeys(b).length;
  for (const key of all) {
    const mine = /** @type {PropertyDescriptor} */ (getOwnPropertyDescriptor(a, key));
    const theirs = getOwnPropertyDescriptor(b, key);
    const comparable = theirs !== undefined && theirs.enumerable === mine.enumerable;
    if (mine.get || theirs?.get) return undefined;
    const equal = comparable && plainlyEqual(mine.value, theirs.value, depth + 1);
    if (equal === false && mine.enumerable && typeof key === 'string') return false;
    certain &&= equal === true;
  }
  return certain || undefined;
}

/**
 * @param {Function} method
 * @param {unknown} self
 * @param {unknown[]} args
 */
function withoutStacks(method, self, args) {
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = 0;
  try {
    return method.apply(self, args);
  } finally {
    Error.stackTraceLimit = stackTraceLimit;
  }
}

/**
 * tape's deep comparison probes each value's type by throwing.
 * @param {Function} deepEqual
 */
const quickened = (deepEqual) =>
  /** @type {(this: any, ...args: unknown[]) => void} */ (
    function (...args) {
      if (args.length < 2) return deepEqual.apply(this, args);
      const [actual, expected, ...rest] = args;
      const equal = plainlyEqual(actual, expected);
      /** @type {any[]} */
      const verdict = [];
      // The probes need no stacks, and the verdict does.
      const compared = equal === undefined ? args : [true, equal, ...rest];
      withoutStacks(deepEqual, { _assert: verdict.push.bind(verdict) }, compared);
      return this._assert(verdict[0], { ...verdict[1], actual, expected });
    }
  );

/**
 * Also binds methods when they are used, where tape binds every one for every new test.
 * @param {any} Test
 */
function quicken({ prototype }) {
  const { deepEqual } = prototype;
  const quickDeepEqual = quickened(deepEqual);

  for (const name in prototype) {
    let method = prototype[name] === deepEqual ? quickDeepEqual : prototype[name];
    if (typeof method !== 'function') continue;
    Object.defineProperty(prototype, name, {
      configurable: true,
      enumerable: false,
      get() {
        return this === prototype ? method : method.bind(this);
      },
      set(value) {
        if (this === prototype) method = value;
        else Object.defineProperty(this, name, { value, writable: true, configurable: true });
      },
    });
  }
}

module.exports = { quicken, withoutStacks };
