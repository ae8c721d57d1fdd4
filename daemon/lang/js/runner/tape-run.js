/** One run of one of tape's top-level tests, with some or all of its subtests. */
'use strict';

const { inspect, types } = require('node:util');
const { noteStray } = require('./effects.js');
const { placesIn } = require('./failure.js');
const { nextTurn, whenIdle } = require('./idle.js');
const { withoutStacks } = require('./tape-quick.js');

/** @typedef {import('./subtests.js').Unit} Unit */

/** A test that was cut short ranks below any that reached its end. */
const UNFINISHED = -1e9;

/**
 * @param {any} result A failed assertion, as tape reports it.
 * @param {Error} origin Where the test was declared, for a failure that has no place of its own.
 */
function errorOf(result, origin) {
  const { name, operator, actual, expected, error } = result;
  if (operator === 'error' && types.isNativeError(actual)) return actual;
  const compared = 'expected' in result || 'actual' in result;
  const show = (/** @type {unknown} */ value) =>
    inspect(value, { depth: 4, breakLength: Infinity });
  // Few failures are ever read.
  return {
    ...(compared && { expected, actual }),
    get message() {
      return compared ? `${name}: expected ${show(expected)}, got ${show(actual)}` : String(name);
    },
    get stack() {
      const own = String(error?.stack).replace(/^[^]*?(?=\n +at )/, '');
      return placesIn(own).length > 0 ? own : origin.stack;
    },
  };
}

/**
 * Has a subtest count for its parent's plan, and no more.
 * @param {any} parent
 * @param {Function} declare Its own `test`.
 */
function leaveOut(parent, declare) {
  // Declaring the first subtest, or the last that was planned, is what brings a parent to its end.
  const last = parent._plan !== undefined && parent._pendingAsserts() <= 1;
  if (last || parent._progeny.length === 0) declare('', { skip: true }, () => {});
  else parent.assertCount++;
}

/** Follows one of tape's tests, and scores its own assertions. */
class Follower {
  /**
   * @param {TapeRun} run
   * @param {any} test
   * @param {Unit} unit
   * @param {Follower} [parent]
   */
  constructor(run, test, unit, parent) {
    this.run = run;
    this.test = test;
    this.unit = unit;
    this.parent = parent;
    this.passed = 0;
    this.failed = 0;
    this.unfinished = false;
    this.reported = false;
    /** @type {unknown} */
    this.error = undefined;
    // Nobody asks where a trial failed.
    const placed = run.tracker.listener.only === undefined;
    this.origin = placed && parent !== undefined ? new Error() : run.origin;

    const { _assert: assert, run: start, test: declare } = test;
    test.run = () => this.start(start);
    test.test = (/** @type {unknown[]} */ ...args) => this.declare(declare, args);
    test.on('result', (/** @type {any} */ result) => this.score(result));
    if (!placed)
      test._assert = (/** @type {unknown[]} */ ...args) => withoutStacks(assert, test, args);
  }

  /** @param {() => void} start tape's own. */
  start(start) {
    const { run, test, unit, parent } = this;
    if (parent !== undefined) parent.unit.settled = Boolean(parent.test.calledEnd);
    if (run.tracker.needs(unit)) {
      run.open.push(this);
      run.tracker.start(unit);
      test.prependOnceListener('end', () => this.end());
    } else {
      test._skip = true;
    }
    try {
      start();
    } catch (error) {
      this.abandon(error);
    }
  }

  /**
   * @param {Function} declare tape's own.
   * @param {unknown[]} args
   */
  declare(declare, args) {
    const { run, test } = this;
    const title = args.findLast((arg) => typeof arg === 'string');
    const unit = run.tracker.declare(this.unit, String(title || '(anonymous)'));
    if (unit === undefined) return leaveOut(test, declare);
    test.once('test', (/** @type {any} */ inner) => new Follower(run, inner, unit, this));
    return declare(...args);
  }

  /** @param {any} result */
  score(result) {
    if (typeof result === 'string' || this.unfinished) return;
    this.unit.leans ||= this.unit.subtests.length > 0;
    if (result.ok || result.todo) this.passed++;
    else this.fail(() => errorOf(result, this.origin));
  }

  /** @param {() => unknown} describe */
  fail(describe) {
    // What goes wrong after a test's end is too late for it, and must not be lost.
    if (this.reported && this.parent) this.parent.fail(describe);
    else if (this.reported) noteStray(this.run.tracker.file, describe());
    else if (this.failed++ === 0) this.error = describe();
    this.unit.leans ||= this.unit.subtests.length > 0;
  }

  end() {
    const { test } = this;
    // tape would look at the plan only after running the next tests.
    if (test._plan !== undefined && !test._planError && test._pendingAsserts()) test._exit();
    if (this.parent !== undefined) this.report();
  }

  report() {
    const { run, unit, failed, error } = this;
    const progress = this.unfinished ? UNFINISHED + this.passed : -failed;
    this.reported = true;
    run.open.splice(run.open.indexOf(this), 1);
    if (failed > 0) run.tracker.finish(unit, { status: 'failed', error, progress });
    else run.tracker.finish(unit, { status: this.test._skip ? 'skipped' : 'passed' });
  }

  /**
   * Fails the test now, and keeps what is left of it from running.
   * @param {unknown} error
   */
  abandon(error) {
    const { run, test } = this;
    if (this.unfinished) return;
    this.fail(() => error);
    if (this.reported) return;
    this.unfinished = true;
    test._end = () => {};
    for (const inner of run.open.filter(({ parent }) => parent === this)) inner.abandon(error);
    const teardowns = test._teardown?.splice(0) ?? [];
    void Promise.allSettled(teardowns.map(async (/** @type {() => void} */ undo) => undo()));
    // This stops the timer of `timeoutAfter`, and lets the parent go on.
    test.emit('end');
  }
}

class TapeRun {
  /**
   * @param {any} Test
   * @param {any} pattern
   * @param {import('./subtests.js').Tracker} tracker
   * @param {string} name
   */
  constructor(Test, pattern, tracker, name) {
    const { _skip: skip, _todo: todo, _timeout: timeout, _cb: body } = pattern;
    const test = new Test(pattern.name, { skip, todo, timeout }, body);
    this.origin = pattern.origin;
    this.tracker = tracker;
    /** The tests under way, outermost first. @type {Follower[]} */
    this.open = [];
    this.root = new Follower(this, test, tracker.root(name));
    this.queue = [this.root];
  }

  /** @param {any} test Declared at the top level while this one runs, and so one of its own. */
  append(test) {
    const unit = this.tracker.declare(this.root.unit, test.name);
    if (unit !== undefined) this.queue.push(new Follower(this, test, unit, this.root));
  }

  abort() {
    this.tracker.over = true;
    this.root.abandon(new Error('took too long'));
  }

  /** Lets tape say what the innermost test was waiting for, as it would on exit. */
  giveUp() {
    const innermost = this.open.at(-1);
    innermost?.test._exit();
    if (!innermost?.reported) innermost?.abandon(new Error('test exited without ending'));
  }

  async start() {
    const listeners = process.listenerCount('uncaughtException') + 1;
    const onThrow = (/** @type {unknown} */ error) => {
      // A test that listens for them expects one.
      if (process.listenerCount('uncaughtException') <= listeners) this.open.at(-1)?.abandon(error);
    };
    const stopWatching = whenIdle(() => this.giveUp());
    process.prependListener('uncaughtException', onThrow);

    for (const { test } of this.queue) {
      if (this.root.unfinished) break;
      await new Promise((resolve) => {
        test.once('end', resolve);
        test.run();
      });
      await nextTurn();
      // tape can end a parent ahead of its subtests.
      while (this.open.length > 1) await new Promise((end) => this.open[1].test.once('end', end));
    }
    process.off('uncaughtException', onThrow);
    stopWatching();
    this.root.report();
  }
}

module.exports = { TapeRun };
