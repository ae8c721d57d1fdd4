/** Runs any part of a tree of node:test's tests, again and again. */
'use strict';

const { mock } = require('node:test');
const { nextTurn, whenIdle } = require('./idle.js');
const { Context } = require('./node-context.js');
const { Declared } = require('./node-tree.js');

// Tests may fake these.
const { clearTimeout, setTimeout } = globalThis;

/** @typedef {import('./subtests.js').Unit} Unit */

/** A failure that no line of the test threw. */
class HarnessError extends Error {}

/** One run of one test or suite. */
class Turn {
  /**
   * @param {Execution} execution
   * @param {Declared} declared
   * @param {Unit} [unit] Its own, or for a suite that of the test that declared it.
   */
  constructor(execution, declared, unit) {
    const { parent, isSuite, name, options, body } = declared;
    this.execution = execution;
    this.unit = /** @type {Unit} */ (unit);
    /** What a test adds to itself must not last into its next run. */
    this.declared = isSuite ? declared : new Declared(parent, false, name, options, body);
    this.context = new Context(this);
    /** @type {unknown[]} */
    this.errors = [];
    /** Subtests and their set-up, which run one after the other. @type {Promise<unknown>[]} */
    this.pending = [];
    this.busy = 0;
    this.counted = 0;
    this.onCount = () => {};
    this.over = false;
    /** @type {AbortController | undefined} */
    this.controller = undefined;
    /** @type {any} */
    this.mocks = undefined;
  }

  count() {
    this.counted++;
    this.onCount();
  }

  /**
   * Calls a body or a hook, and notes how it fails. It may return a promise or take a callback.
   * @param {Function} body
   * @param {number} [timeout]
   * @returns {Promise<void>}
   */
  call(body, timeout = Infinity) {
    const { context, errors, execution } = this;
    return new Promise((resolve) => {
      const end = (/** @type {unknown[]} */ ...thrown) => {
        if (!execution.waiting.delete(end)) return;
        clearTimeout(timer);
        errors.push(...thrown);
        resolve();
      };
      const late = () => end(new HarnessError(`test timed out after ${timeout}ms`));
      const timer = timeout < Infinity ? setTimeout(late, timeout).unref() : undefined;
      execution.waiting.add(end);
      try {
        if (body.length === 2) {
          const done = (/** @type {unknown} */ error) => (error ? end(error) : end());
          body.call(context, context, done)?.then?.(undefined, end);
        } else {
          Promise.resolve(body.call(context, context)).then(() => end(), end);
        }
      } catch (error) {
        end(error);
      }
    });
  }

  /** @param {Function[]} hooks Run until one fails. */
  async setUp(hooks) {
    for (const hook of hooks) if (this.errors.length === 0) await this.call(hook);
  }

  /** @param {Function[]} hooks */
  async tearDown(hooks) {
    for (const hook of hooks) await this.call(hook);
  }

  /** @param {() => Promise<unknown>} work Started at once, unless earlier work is under way. */
  enqueue(work) {
    const { concurrency } = this.declared.options;
    const waits = this.busy++ > 0 && !(concurrency === true || concurrency > 1);
    const done = (waits ? Promise.all(this.pending).then(work) : work()).then(() => {
      this.busy--;
    });
    this.pending = waits || this.busy === 1 ? [done] : [...this.pending, done];
    return done;
  }

  /**
   * @param {keyof Declared['hooks']} kind
   * @param {Function} hook
   */
  addHook(kind, hook) {
    if (kind === 'before') void this.enqueue(() => this.call(hook));
    else this.declared.hooks[kind].push(hook);
  }

  /** @param {Declared} declared A subtest, or a suite of them. */
  adopt(declared) {
    return this.enqueue(async () => {
      if (this.over || this.execution.aborted) return;
      const before = this.declared.hooks.before.splice(0);
      if (before.length > 0) await this.setUp(before);
      await this.runInner(declared, declared.name);
    });
  }

  /**
   * @param {Declared} declared
   * @param {string} title With those of the suites between it and the test that it belongs to.
   */
  async runInner(declared, title) {
    const { execution } = this;
    if (declared.isSuite) {
      const suite = new Turn(execution, declared, this.unit);
      await suite.runSuite(title);
      if (!declared.options.todo) this.errors.push(...suite.errors);
      return;
    }
    const unit = execution.tracker.declare(this.unit, title);
    if (unit === undefined || !execution.tracker.needs(unit)) return;
    const turn = new Turn(execution, declared, unit);
    await turn.track(() => turn.runTest());
  }

  /** @param {string} title */
  async runSuite(title) {
    const { declared } = this;
    await this.call(() => declared.ready);
    await this.setUp(declared.hooks.before);
    for (const child of this.errors.length === 0 ? declared.children : []) {
      await this.runInner(child, `${title} ${child.name}`);
    }
    await this.tearDown(declared.hooks.after);
  }

  /** @param {() => Promise<void>} work All that counts as this test. */
  async track(work) {
    const { errors, execution, unit } = this;
    const { options } = this.declared;
    const timers = globalThis.setTimeout;

    execution.tracker.start(unit, options.timeout < Infinity ? options.timeout : 0);
    await work();
    if (errors.length === 0 || options.todo) {
      const status = options.skip || options.todo ? 'skipped' : 'passed';
      execution.tracker.finish(unit, { status });
      return;
    }
    // A test that failed never reached the line that gives the real clock back.
    if (globalThis.setTimeout !== timers) mock.timers?.reset();
    const [error] = errors;
    if (error instanceof HarnessError) error.stack = execution.origin?.stack;
    unit.leans = true;
    execution.tracker.finish(unit, { status: 'failed', error });
  }

  async checkPlan() {
    const { plan, wait } = this.declared.options;
    if (wait && this.counted < plan) {
      const fulfilled = () =>
        new Promise((resolve) => (this.onCount = () => this.counted >= plan && resolve(undefined)));
      await this.call(fulfilled, wait === true ? Infinity : wait);
    }
    if (this.counted === plan) return;
    this.errors.push(
      new HarnessError(`plan expected ${plan} assertions but received ${this.counted}`),
    );
  }

  async runTest() {
    const { declared, errors } = this;
    const { body, hooks, options } = declared;
    if (options.skip) return;
    const outer = declared.lineage().slice(0, -1);
    const beforeEach = outer.flatMap((group) => group.hooks.beforeEach);
    const { innermost } = Execution;

    Execution.innermost = this;
    if (beforeEach.length > 0) await this.setUp(beforeEach);
    if (errors.length === 0 && body !== undefined) await this.call(body, options.timeout);
    while (this.busy > 0) await Promise.all(this.pending);
    if (errors.length === 0 && options.plan !== undefined) await this.checkPlan();
    if (options.expectFailure && errors.splice(0).length === 0) {
      errors.push(new HarnessError('test was expected to fail but passed'));
    }
    this.over = true;
    await this.tearDown([
      ...outer.reverse().flatMap((group) => group.hooks.afterEach),
      ...hooks.after,
    ]);
    this.controller?.abort();
    this.mocks?.reset();
    Execution.innermost = innermost?.over ? undefined : innermost;
  }
}

/** One run of some of the tests in a file. */
class Execution {
  /** The test to which `test()` adds a subtest. @type {Turn | undefined} */
  static innermost = undefined;

  /**
   * @param {Map<string, Declared>} tests The file's, by name.
   * @param {import('./subtests.js').Tracker} tracker
   */
  constructor(tests, tracker) {
    this.tests = tests;
    this.tracker = tracker;
    this.aborted = false;
    /** Where the current top-level test was declared. @type {Error | undefined} */
    this.origin = undefined;
    /** Ends each call that has not yet returned. @type {Set<(error: unknown) => void>} */
    this.waiting = new Set();
    /** The suites that are set up, outermost first. @type {Turn[]} */
    this.open = [];
    /** The test or suite that an error from nowhere is laid to. @type {Turn | undefined} */
    this.current = undefined;
  }

  /** @param {unknown} error Fails the innermost call. */
  interrupt(error) {
    const end = [...this.waiting].at(-1);
    if (end !== undefined) end(error);
    else this.current?.errors.push(error);
  }

  abort() {
    this.aborted = this.tracker.over = true;
    for (const end of this.waiting) end(new HarnessError('took too long'));
  }

  /**
   * Sets up those of a test's suites that are not yet.
   * @param {Declared[]} groups
   * @returns {Promise<unknown[]>} What keeps the test from running.
   */
  async enter(groups) {
    for (const [depth, group] of groups.entries()) {
      if (depth === this.open.length) {
        this.open.push((this.current = new Turn(this, group)));
        if (group.hooks.before.length > 0) {
          await this.current.setUp(group.hooks.before);
          this.tracker.listener.prepared(group);
        }
      }
      if (this.open[depth].errors.length > 0) return this.open[depth].errors;
    }
    return [];
  }

  /**
   * Tears down the suites that the next test is not in.
   * @param {Declared[]} kept
   * @param {unknown[]} errors Added to.
   */
  async leave(kept, errors) {
    for (let suite; (suite = this.open.at(-1)) && !kept.includes(suite.declared); this.open.pop()) {
      suite.errors = errors;
      await suite.tearDown(suite.declared.hooks.after);
      suite.controller?.abort();
      suite.mocks?.reset();
    }
  }

  /**
   * @param {string} name
   * @param {Declared | undefined} next
   */
  async runRoot(name, next) {
    const test = /** @type {Declared} */ (this.tests.get(name));
    const groups = test.lineage().slice(0, -1);
    const turn = new Turn(this, test, this.tracker.root(name));
    const { errors } = turn;

    if (!test.options.skip) errors.push(...(await this.enter(groups)));
    this.current = turn;
    this.origin = test.origin;
    this.tracker.groups = groups;
    await turn.track(async () => {
      if (errors.length === 0) await turn.runTest();
      await this.leave(this.aborted ? [] : (next?.lineage() ?? []), errors);
      await nextTurn();
    });
  }

  async start() {
    const onThrow = (/** @type {unknown} */ error) => this.interrupt(error);
    const stopWatching = whenIdle(() =>
      onThrow(new HarnessError('the test waits for something that never happens')),
    );
    const { roots } = this.tracker;
    process.on('uncaughtException', onThrow);
    for (let i = 0; i < roots.length && !this.aborted; i++)
      await this.runRoot(roots[i], this.tests.get(roots[i + 1]));
    await this.leave([], []);
    process.off('uncaughtException', onThrow);
    stopWatching();
    Execution.innermost = undefined;
  }
}

module.exports = { Execution, Turn };
