/**
 * Tells the listener what one run of a Vitest file means for each test. A test ends only when the
 * next thing starts, because an `afterAll` hook can still fail it.
 */
'use strict';

const ABORTED = new Error('took too long');

/** @typedef {import('./vitest-suite.js').Entry} Entry */

class Run {
  /**
   * @param {import('./vitest-suite.js').VitestSuite} suite
   * @param {Entry[]} entries
   * @param {import('./types.js').Listener} listener
   */
  constructor(suite, entries, listener) {
    this.suite = suite;
    this.listener = listener;
    this.waiting = new Map(entries.map((entry) => [entry.test, entry]));
    /** @type {{entry: Entry, controller: AbortController, error?: unknown} | undefined} */
    this.started = undefined;
    /** The suite whose `beforeAll` hooks ran last, until something else starts. @type {any} */
    this.preparing = undefined;
    /** What a test or hook threw first, since the last test or suite started. @type {unknown} */
    this.thrown = undefined;
    /** Ends the test or hook that is running. @type {(error: unknown) => void} */
    this.interrupt = () => {};
  }

  /** @param {any} [suite] The one that starts, if it is not a test. */
  enter(suite) {
    this.finish();
    if (this.preparing) this.listener.prepared(this.preparing);
    this.preparing = suite;
    this.thrown = undefined;
  }

  /** @param {any} test */
  begin(test) {
    this.enter();
    const entry = this.waiting.get(test);
    if (this.suite.aborted) test.mode = 'skip';
    if (this.suite.aborted || entry === undefined) return;
    this.waiting.delete(test);
    this.started = { entry, controller: new AbortController() };
    if (test.context.signal) test.context.signal = this.started.controller.signal;
    const limit = test.timeout ?? this.suite.runner.config.testTimeout;
    this.listener.begin(this.suite.path, entry.name, Number.isFinite(limit) ? limit : 0);
  }

  /** @param {unknown} error One that Vitest lays to no test. */
  fail(error) {
    if (this.started) this.started.error ??= error;
  }

  finish() {
    if (this.started === undefined) return;
    const { entry, controller, error } = this.started;
    const { state, errors } = entry.test.result ?? {};
    /** @type {import('./types.js').Outcome} */
    let outcome = { status: state === 'pass' ? 'passed' : 'skipped' };
    if (state === 'fail') outcome = { status: 'failed', error: this.thrown ?? errors?.[0] };
    else if (error !== undefined) outcome = { status: 'failed', error };
    this.started = undefined;
    this.interrupt = () => {};
    if (state === 'fail') controller.abort(ABORTED);
    this.listener.end(this.suite.path, entry.name, outcome, entry.groups);
  }

  /** @param {any} suite One whose hooks may have failed. That fails the tests they kept from running. */
  leave(suite) {
    if (!suite.result?.errors?.length) return;
    const error = this.thrown ?? suite.result.errors[0];
    this.fail(error);
    this.enter();
    for (const { test, name, groups } of this.waiting.values()) {
      if (this.suite.aborted || !groups.includes(suite)) continue;
      this.waiting.delete(test);
      this.listener.end(this.suite.path, name, { status: 'failed', error }, groups);
    }
  }
}

module.exports = { ABORTED, Run };
