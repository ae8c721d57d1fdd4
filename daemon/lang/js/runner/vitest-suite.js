/**
 * Runs any selection of a loaded Vitest file's tests, again and again. Vitest's loop over its list
 * of files is held open: for each run the file is pruned, and put on that list once more.
 */
'use strict';

const { namer } = require('./names.js');
const { ABORTED, Run } = require('./vitest-run.js');

// Tests may fake this.
const { setImmediate } = globalThis;

const UNHANDLED = /** @type {const} */ (['uncaughtException', 'unhandledRejection']);
const NO_ASSERTIONS = {
  assertionCalls: 0,
  isExpectingAssertions: false,
  expectedAssertionsNumber: null,
};

/**
 * @typedef {import('./types.js').Suite} Suite
 * @typedef {object} Entry
 * @property {any} test
 * @property {string} name
 * @property {any[]} groups Its suites, from the file down.
 * @property {boolean} skipped As declared.
 */

/** A promise with its `resolve`. */
function signal() {
  let give = () => {};
  const given = new Promise((resolve) => (give = () => resolve(undefined)));
  return { give, given };
}

/**
 * @param {any} task As declared.
 * @returns {string[]} The names of the suites that are to run, and hold nothing.
 */
function emptySuites({ type, mode, name, tasks }) {
  if (type !== 'suite' || mode === 'skip' || mode === 'todo') return [];
  return tasks.length === 0 ? [name] : tasks.flatMap(emptySuites);
}

/** @implements {Suite} */
class VitestSuite {
  /**
   * @param {string} path
   * @param {boolean} lenient Whether the project lets unhandled errors by.
   */
  constructor(path, lenient) {
    this.path = path;
    this.lenient = lenient;
    /** @type {Suite['names']} */
    this.names = new Map();
    /** @type {Suite['errors']} */
    this.errors = new Map();
    /** @type {string[]} */
    this.support = [];
    /** @type {Map<string, Entry>} */
    this.entries = new Map();
    /** @type {string[]} */
    this.emptySuites = [];

    /** Given when Vitest waits for the next run, or has ended. */
    this.idle = signal();
    /** Given to let it go on. */
    this.wanted = signal();
    /** Settles when it has ended. @type {Promise<unknown>} */
    this.ended = Promise.resolve();
    /** Whether modules were loaded since the last run. */
    this.imported = false;
    this.aborted = false;

    /** @type {import('./vitest-worker.js').Api} */
    this.api = /** @type {any} */ (undefined);
    /** Vitest's test runner. @type {any} */
    this.runner = undefined;
    /** Its list of files. @type {any[]} */
    this.files = [];
    /** @type {Run | undefined} */
    this.current = undefined;
  }

  /**
   * Resolves once the file has loaded.
   * @param {Promise<void>} work The worker's, which calls `adopt`.
   */
  async open(work) {
    this.ended = work
      .catch((error) => this.errors.set(this.path, error))
      .finally(() => this.idle.give());
    await this.idle.given;
    return this;
  }

  /**
   * @param {any} runner
   * @param {import('./vitest-worker.js').Api} api
   */
  adopt(runner, api) {
    Object.assign(this, { runner, api });
    /** @type {(name: string, replacement: (original: any, value: any) => unknown) => void} */
    const around = (name, replacement) => {
      const original = runner[name]?.bind(runner) ?? (() => {});
      runner[name] = (/** @type {unknown[]} */ value, /** @type {unknown[]} */ ...rest) =>
        replacement(() => original(value, ...rest), value);
    };
    const workerContext = Object.create(null);
    const runTask =
      runner.runTask?.bind(runner) ?? ((/** @type {any} */ test) => api.getFn(test)());
    Object.assign(runner, {
      onTaskUpdate() {},
      getWorkerContext: () => workerContext,
      runTask: (/** @type {any} */ test) => this.guard(() => runTask(test)),
    });

    around('extendTaskContext', (original, context) => {
      // Where every test is marked `.only`, the mark leaves none out.
      if (context.task.mode === 'run') context.task.mode = 'only';
      // Vitest would add a listener for each run. Tests get a signal of their own.
      if (context.signal) context.signal.addEventListener = () => {};
      return original();
    });
    around('onCollectStart', (original, { tasks }) => {
      // Those marks will make an empty suite look as if it had been declared as skipped.
      const push = (/** @type {any} */ task) => {
        this.emptySuites.push(...emptySuites(task));
        return Array.prototype.push.call(tasks, task);
      };
      Object.defineProperty(tasks, 'push', { value: push, configurable: true });
      return original();
    });
    around('onBeforeRunFiles', async (original, files) => {
      await original();
      this.collected(files);
      await this.pause();
    });
    around('onBeforeRunSuite', (original, suite) => {
      this.current?.enter(suite);
      return original();
    });
    around('onBeforeRunTask', (original, test) => {
      this.disguise(false);
      if (this.aborted) test.mode = 'skip';
      else this.current?.begin(test);
      return original();
    });
    around('onAfterRunTask', async (original) => {
      await original();
      this.disguise(true);
      // Rejections that nothing handles come to light only now.
      await new Promise(setImmediate);
    });
    around('onAfterRunSuite', async (original, suite) => {
      this.current?.leave(suite);
      if (suite !== this.files[0]) return original();
      this.disguise(false);
      this.resetSnapshots();
      if (this.current === undefined) return original();
      this.files.push(suite);
      return this.pause();
    });
  }

  /**
   * After a suite whose `file` is itself, Vitest tears down the file's fixtures for good.
   * @param {boolean} disguised
   */
  disguise(disguised) {
    const [file] = this.files;
    if (file.file !== undefined) file.file = disguised ? { ...file } : file;
  }

  pause() {
    this.wanted = signal();
    this.idle.give();
    return this.wanted.given;
  }

  resume() {
    this.idle = signal();
    this.wanted.give();
    return this.idle.given;
  }

  /** @param {any[]} files */
  collected(files) {
    const [file] = (this.files = files);
    Reflect.deleteProperty(file.tasks, 'push');
    const [lack] =
      file.tasks.length === 0
        ? ['No test suite found in file']
        : this.emptySuites.map((name) => `No test found in suite ${name}`);
    const empty = lack !== undefined && !this.runner.config.passWithNoTests;
    const error = file.result?.errors?.[0] ?? (empty ? new Error(lack) : undefined);
    if (error === undefined) this.index(file, [], namer());
    else this.errors.set(this.path, error);
    this.names.set(this.path, [...this.entries.keys()]);
    this.api.mocks.mark();
    this.imported = false;
  }

  /**
   * @param {any} suite
   * @param {any[]} outer
   * @param {(title: string) => string} nameOf
   */
  index(suite, outer, nameOf) {
    const groups = [...outer, suite];
    for (const hooks of Object.values(this.api.getHooks(suite))) {
      for (const [at, hook] of hooks.entries()) {
        // Vitest keeps a hook's settings in its properties.
        hooks[at] = new Proxy(hook, { apply: (_, __, args) => this.guard(() => hook(...args)) });
      }
    }
    suite.shuffle = false;
    for (const task of suite.tasks) {
      // Coverage can be laid only to tests that run one at a time.
      task.concurrent = false;
      if (task.type === 'suite') {
        this.index(task, groups, nameOf);
        continue;
      }
      const name = nameOf([...groups.slice(1), task].map((part) => part.name).join(' > '));
      const skipped = [...groups, task].some(({ mode }) => mode !== 'run');
      this.entries.set(name, { test: task, name, groups, skipped });
    }
  }

  /**
   * Calls a test or a hook so that `abort` can end it. Vitest is given only the gist of what it
   * throws, as it would spend more on a diff and a stack trace than most tests take.
   * @param {() => unknown} call
   */
  async guard(call) {
    const run = this.current;
    try {
      return await new Promise((resolve, reject) => {
        if (run) run.interrupt = reject;
        Promise.resolve(call()).then(resolve, reject);
      });
    } catch (/** @type {any} */ thrown) {
      const error = Array.isArray(thrown) ? thrown[0] : thrown;
      if (run === undefined || error?.code === 'VITEST_PENDING') throw thrown;
      run.thrown ??= error;
      const gist = { name: error?.name, message: error?.message };
      throw gist;
    }
  }

  /** Makes the snapshots' counters start again, and keeps them from ever being saved. */
  resetSnapshots() {
    for (const state of this.runner.snapshotClient?.snapshotStateMap.values() ?? []) {
      state._counters.clear();
      if (state._dirty) state._snapshotData = { ...state._initialData };
      Object.assign(state, {
        _dirty: false,
        _inlineSnapshots: [],
        _inlineSnapshotStacks: [],
        _rawSnapshots: [],
        save: async () => ({ deleted: false, saved: false }),
      });
    }
  }

  /**
   * Leaves only these tests in the tree, as if they had never run.
   * @param {Entry[]} entries
   */
  prune(entries) {
    const kept = new Set();
    for (const { test, groups } of entries) {
      for (const [depth, suite] of groups.entries()) {
        if (kept.has(suite)) continue;
        kept.add(suite);
        Object.assign(suite, { tasks: [], mode: 'run', result: undefined });
        groups[depth - 1]?.tasks.push(suite);
      }
      Object.assign(test, { mode: 'run', result: undefined, promises: undefined, pending: false });
      if (test.context._local) test.context.expect.setState(NO_ASSERTIONS);
      groups[groups.length - 1].tasks.push(test);
    }
  }

  /** @type {Suite['run']} */
  async run(selection, listener) {
    const names = selection.get(this.path) ?? this.entries.keys();
    const chosen = [...names].flatMap((name) => this.entries.get(name) ?? []);
    const entries = chosen.filter(({ skipped }) => !skipped);
    for (const { name, skipped } of chosen) {
      if (skipped) listener.end(this.path, name, { status: 'skipped' }, []);
    }
    if (entries.length === 0) return;

    const run = (this.current = new Run(this, entries, listener));
    const listeners = UNHANDLED.map((event) => {
      const others = process.listenerCount(event);
      // A test that listens for these handles them.
      const listener = (/** @type {unknown} */ error) => {
        if (!this.lenient && process.listenerCount(event) === others + 1) run.fail(error);
      };
      process.on(event, listener);
      return listener;
    });
    this.aborted = false;
    this.prune(entries);
    await this.resume();
    UNHANDLED.forEach((event, at) => process.off(event, listeners[at]));
    this.current = undefined;
    run.finish();
    this.api.mocks.rewind(this.imported);
    this.imported = false;
  }

  /** @param {string} file */
  async import(file) {
    return this.runner.importFile(file, 'collect');
  }

  abort() {
    this.aborted = true;
    this.current?.interrupt(ABORTED);
  }

  async close() {
    const [file] = this.files;
    if (file !== undefined) {
      // One last run, of nothing, in which Vitest tears down the file's fixtures.
      for (const hooks of Object.values(this.api.getHooks(file) ?? {})) hooks.length = 0;
      Object.assign(file, { tasks: [], mode: 'run', result: undefined });
      this.runner.config.passWithNoTests = true;
      this.wanted.give();
    }
    await this.ended;
  }
}

module.exports = { VitestSuite };
