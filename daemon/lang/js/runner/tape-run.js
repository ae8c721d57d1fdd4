/** One run of one of tape's top-level tests, with its subtests. */
'use strict';

const { inspect, types } = require('node:util');
const { placesIn } = require('./failure.js');
const { nextTurn, whenIdle } = require('./idle.js');

const { getOwnPropertyDescriptor, getPrototypeOf, is } = Object;
const { ownKeys } = Reflect;

/** A test that was cut short ranks below any that reached its end. */
const UNFINISHED = -1e9;
const MAX_DEPTH = 32;

/**
 * Whether two values are plain data, and the same beyond doubt. It runs none of their code.
 * @param {any} a
 * @param {any} b
 * @returns {boolean}
 */
function plainlyEqual(a, b, depth = 0) {
  if (is(a, b)) return true;
  if (typeof a !== 'object' || typeof b !== 'object' || a === null || b === null) return false;
  if (depth > MAX_DEPTH || types.isProxy(a) || types.isProxy(b)) return false;
  const prototype = getPrototypeOf(a);
  const plain = Array.isArray(a) ? Array.prototype : prototype && Object.prototype;
  if (prototype !== plain || getPrototypeOf(b) !== plain) return false;
  if (Array.isArray(a) !== Array.isArray(b)) return false;
  if (types.isArgumentsObject(a) || types.isArgumentsObject(b)) return false;

  const keys = ownKeys(a);
  return (
    keys.length === ownKeys(b).length &&
    keys.every((key) => {
      const mine = /** @type {PropertyDescriptor} */ (getOwnPropertyDescriptor(a, key));
      const theirs = getOwnPropertyDescriptor(b, key);
      if (theirs?.enumerable !== mine.enumerable || theirs?.get || mine.get) return false;
      return plainlyEqual(mine.value, theirs?.value, depth + 1);
    })
  );
}

/**
 * Removes the two costs that dwarf most tests: binding every method of every new Test, and a deep
 * comparison that probes each value's type by throwing.
 * @param {any} Test
 */
function quicken({ prototype }) {
  const { deepEqual } = prototype;
  /**
   * @this {any}
   * @param {any[]} args
   */
  function quickDeepEqual(...args) {
    if (args.length < 2) return deepEqual.apply(this, args);
    if (plainlyEqual(args[0], args[1])) args[1] = args[0];
    // The probes need no stacks, and the verdict does.
    const { stackTraceLimit } = Error;
    /** @type {unknown[]} */
    const verdict = [];
    Error.stackTraceLimit = 0;
    try {
      deepEqual.apply({ _assert: verdict.push.bind(verdict) }, args);
    } finally {
      Error.stackTraceLimit = stackTraceLimit;
    }
    return this._assert(...verdict);
  }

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

/**
 * @param {any} result A failed assertion, as tape reports it.
 * @param {string} path Of its subtest.
 * @param {Error} origin Where the test was declared, for a failure that has no place of its own.
 */
function errorOf(result, path, origin) {
  const { name, operator, actual, expected, error } = result;
  if (operator === 'error' && types.isNativeError(actual)) return actual;
  const compared = 'expected' in result || 'actual' in result;
  const show = (/** @type {unknown} */ value) =>
    inspect(value, { depth: 4, breakLength: Infinity });
  // Few failures are ever read.
  return {
    ...(compared && { expected, actual }),
    get message() {
      const values = compared ? `: expected ${show(expected)}, got ${show(actual)}` : '';
      return `${[...path.split('\n').slice(1), name].join(': ')}${values}`;
    },
    get stack() {
      const own = String(error?.stack).replace(/^[^]*?(?=\n +at )/, '');
      return placesIn(own).length > 0 ? own : origin.stack;
    },
  };
}

class TapeRun {
  /**
   * @param {any} Test
   * @param {any} pattern
   * @param {import('./focus.js').Subtests} subtests
   */
  constructor(Test, pattern, subtests) {
    const { name, _skip: skip, _todo: todo, _timeout: timeout, _cb: body } = pattern;
    this.queue = [new Test(name, { skip, todo, timeout }, body)];
    this.origin = pattern.origin;
    this.subtests = subtests;
    this.skipped = Boolean(skip);
    /** The paths of the tests under way, outermost first. @type {Map<any, string>} */
    this.open = new Map();
    this.passed = 0;
    this.failed = 0;
    this.unfinished = false;
    /** @type {unknown} */
    this.error = undefined;
    this.proceed = () => {};
  }

  /** @param {any} test Declared at the top level while this one runs. */
  append(test) {
    this.queue.push(test);
  }

  /**
   * @param {any} test
   * @param {string} [path]
   */
  follow(test, path = '') {
    test.on('prerun', () => this.open.set(test, path));
    test.on('test', (/** @type {any} */ inner) => {
      const innerPath = `${path}\n${inner.name}`;
      if (this.subtests.admits(innerPath)) this.follow(inner, innerPath);
      else inner._skip = true;
    });
    test.on('end', () => this.open.delete(test));
    test.on('result', (/** @type {any} */ result) => {
      if (typeof result === 'string' || this.unfinished) return;
      if (result.ok || result.todo) this.passed++;
      else this.fail(path, () => errorOf(result, path, this.origin));
    });
  }

  /**
   * @param {string} path
   * @param {() => unknown} describe
   */
  fail(path, describe) {
    this.subtests.failed.add(path);
    if (this.failed++ === 0) this.error = describe();
  }

  /**
   * Fails the test now, and keeps what is left of it from running.
   * @param {unknown} error
   */
  abandon(error) {
    if (this.unfinished) return;
    this.fail([...this.open.values()].at(-1) ?? '', () => error);
    this.unfinished = true;
    const open = [...this.open.keys()].reverse();
    for (const test of open) test._end = () => {};
    for (const test of open) {
      const teardowns = test._teardown?.splice(0) ?? [];
      void Promise.allSettled(teardowns.map(async (/** @type {() => void} */ undo) => undo()));
      // This stops the timer of `timeoutAfter`.
      test.emit('end');
    }
    this.proceed();
  }

  /** Lets tape say what the innermost test was waiting for, as it would on exit. */
  giveUp() {
    [...this.open.keys()].at(-1)?._exit();
    this.abandon(new Error('test exited without ending'));
  }

  /** @returns {Promise<import('./types.js').Outcome>} */
  async start() {
    const listeners = process.listenerCount('uncaughtException') + 1;
    const onThrow = (/** @type {unknown} */ error) => {
      // A test that listens for them expects one.
      if (process.listenerCount('uncaughtException') <= listeners) this.abandon(error);
    };
    const stopWatching = whenIdle(() => this.giveUp());
    process.prependListener('uncaughtException', onThrow);

    for (const test of this.queue) {
      if (this.unfinished) break;
      await new Promise((resolve) => {
        this.proceed = () => resolve(undefined);
        this.follow(test);
        test.once('end', this.proceed);
        try {
          test.run();
        } catch (error) {
          this.abandon(error);
        }
      });
      await nextTurn();
    }
    process.off('uncaughtException', onThrow);
    stopWatching();

    if (this.failed === 0) return { status: this.skipped ? 'skipped' : 'passed' };
    const progress = this.unfinished ? UNFINISHED + this.passed : -this.failed;
    return { status: 'failed', error: this.error, progress };
  }
}

module.exports = { TapeRun, quicken };
