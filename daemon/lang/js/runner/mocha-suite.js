/** Runs any selection of loaded Mocha tests, again and again, through Mocha's own Runner. */
'use strict';

const { namer } = require('./names.js');

/**
 * @typedef {import('./types.js').Suite} Suite
 * @typedef {object} Entry
 * @property {any} test
 * @property {string} file
 * @property {string} name
 * @property {any[]} groups Its suites, from the root down.
 * @property {boolean} pending As declared; `this.skip()` changes the test's own.
 */

/** @param {any} suite */
const hooksOf = (suite) =>
  [suite._beforeAll, suite._beforeEach, suite._afterEach, suite._afterAll].flat();

/** @param {any} runnable */
function reset(runnable, pending = false) {
  Object.assign(runnable, { pending, timedOut: false, state: undefined, err: undefined });
  runnable.removeAllListeners('error');
}

/** @type {((runnable: any) => void) | undefined} */
let onNewLimit;

/**
 * Mocha has no event for a test or hook that calls `this.timeout(ms)`.
 * @param {any} Mocha
 */
function hearLimits({ Context: { prototype } }) {
  const { timeout } = prototype;
  prototype.timeout = function (/** @type {unknown[]} */ ...limit) {
    const result = timeout.apply(this, limit);
    if (limit.length > 0) onNewLimit?.(this.runnable());
    return result;
  };
}

/** @implements {Suite} */
class MochaSuite {
  /**
   * @param {any} Mocha
   * @param {any} mocha An instance whose files are loaded.
   * @param {string[]} files
   * @param {Map<string, unknown>} errors
   */
  static async open(Mocha, mocha, files, errors) {
    // With --delay, the tests are not all declared until a file calls run().
    if (mocha.options.delay && errors.size === 0) {
      await new Promise((resolve) => mocha.suite.once('run', resolve));
    }
    const suite = new MochaSuite(Mocha, mocha, files, errors);
    suite.context = await mocha.runGlobalSetup?.({});
    return suite;
  }

  /**
   * @param {any} Mocha
   * @param {any} mocha
   * @param {string[]} files
   * @param {Map<string, unknown>} errors
   */
  constructor(Mocha, mocha, files, errors) {
    this.Runner = Mocha.Runner;
    this.mocha = mocha;
    this.errors = errors;
    // Mocha sets the exit code itself, and some versions let a rejection by.
    this.ending = { work: !mocha.options.exit, listeners: true };
    /** @type {object | undefined} */
    this.context = undefined;
    /** @type {any} */
    this.runner = undefined;
    /** @type {Map<string, Map<string, Entry>>} */
    this.entries = new Map(files.map((file) => [file, new Map()]));
    /** Whether each suite was declared as skipped. @type {Map<any, boolean>} */
    this.skipped = new Map();
    /** The tests that loading declared. */
    this.declared = new Set();

    this.index(mocha.suite, [], new Map(files.map((file) => [file, namer()])));
    this.names = new Map([...this.entries].map(([file, tests]) => [file, [...tests.keys()]]));
    const withRootHooks = new Set(hooksOf(mocha.suite).map((hook) => hook.file));
    this.support = files.filter(
      (file) => withRootHooks.has(file) || (!errors.has(file) && !this.names.get(file)?.length),
    );
  }

  /**
   * @param {any} suite
   * @param {any[]} outer
   * @param {Map<string, (title: string) => string>} namers
   */
  index(suite, outer, namers) {
    const groups = [...outer, suite];
    const { grep, invert } = this.mocha.options;
    this.skipped.set(suite, suite.pending);
    // The daemon chooses the tests, whatever `.only` and --bail say.
    Object.assign(suite, { _onlyTests: [], _onlySuites: [], _bail: false });
    for (const test of suite.tests) {
      this.declared.add(test);
      const title = test.fullTitle();
      const file = test.file ?? groups.findLast((group) => group.file)?.file;
      const name = namers.get(file)?.(title);
      if (name === undefined || this.errors.has(file)) continue;
      if (grep && title.search(grep) >= 0 === Boolean(invert)) continue;
      this.entries.get(file)?.set(name, { test, file, name, groups, pending: test.pending });
    }
    for (const inner of suite.suites) this.index(inner, groups, namers);
  }

  /**
   * Leaves only these tests in the tree, as if they had never run.
   * @param {Entry[]} entries
   */
  prune(entries) {
    const kept = new Set();
    for (const { test, groups, pending } of entries) {
      for (const [depth, suite] of groups.entries()) {
        if (kept.has(suite)) continue;
        kept.add(suite);
        Object.assign(suite, { tests: [], suites: [], pending: this.skipped.get(suite) });
        for (const hook of hooksOf(suite)) reset(hook);
        groups[depth - 1]?.suites.push(suite);
      }
      reset(test, pending);
      test.parent.tests.push(test);
    }
  }

  /**
   * @param {string} fallback The file for a test that leads to no other.
   * @returns {(test: any) => Entry | undefined} Gives a test that a hook has added its entry, once.
   */
  adopter(fallback) {
    const adopted = new Map();
    return (test) => {
      if (this.declared.has(test) || adopted.has(test) || test.currentRetry() > 0) return undefined;
      const groups = [test.parent];
      while (groups[0].parent) groups.unshift(groups[0].parent);
      // Mocha gives it the last file that was loaded, which differs from run to run.
      const home = groups.findLast((group) => this.skipped.has(group));
      const file =
        [home, ...home._beforeAll].find((part) => this.entries.has(part.file))?.file ?? fallback;
      const taken = [...adopted.values(), ...(this.entries.get(file)?.values() ?? [])];
      const nameFor = namer();
      for (const other of taken) if (other.file === file) nameFor(other.test.fullTitle());
      adopted.set(test, { test, file, name: nameFor(test.fullTitle()), groups, pending: false });
      return adopted.get(test);
    };
  }

  /** @type {Suite['run']} */
  async run(selection, listener) {
    const entries = [...selection].flatMap(([file, names]) => {
      const tests = this.entries.get(file) ?? new Map();
      // A test that a hook adds exists only while its file runs.
      if (listener.only !== undefined && !tests.has(listener.only)) return [...tests.values()];
      return names?.flatMap((name) => tests.get(name) ?? []) ?? [...tests.values()];
    });
    if (entries.length === 0) return;
    this.prune(entries);

    const { asyncOnly, checkLeaks, forbidPending, global, grep, invert } = this.mocha.options;
    const runner = new this.Runner(this.mocha.suite, { cleanReferencesAfterRun: false });
    Object.assign(runner, { asyncOnly, checkLeaks, forbidPending, fullStackTrace: true });
    if (grep) runner.grep(grep, invert);
    if (global) runner.globals(global);
    // Mocha throws again what comes as a run ends, and from this handler that would end the process.
    const { uncaught } = runner;
    runner.uncaught = (/** @type {unknown} */ error) =>
      runner.state === 'stopped' || uncaught(error);
    this.runner = runner;
    relay(runner, entries, listener, this.adopter(entries[0].file));
    await new Promise((resolve) => runner.run(resolve));
    runner.dispose();
  }

  abort() {
    const running = this.runner?.abort().currentRunnable;
    if (running?.state === undefined) running?.callback?.(new Error('took too long'));
  }

  async finish() {
    await this.mocha.runGlobalTeardown?.(this.context);
  }
}

/**
 * Tells the listener what Mocha's events mean for each test. A test ends only when the next thing
 * starts, because its `afterEach` hooks can still fail it.
 * @param {any} runner
 * @param {Entry[]} entries
 * @param {import('./types.js').Listener} listener
 * @param {(test: any) => Entry | undefined} adopt
 */
function relay(runner, entries, listener, adopt) {
  const waiting = new Map(entries.map((entry) => [entry.test, entry]));
  /** @type {{entry: Entry, outcome: import('./types.js').Outcome} | undefined} */
  let current;
  /** The error of a hook, which fails the tests that it kept from running. @type {unknown} */
  let obstacle;

  function finish() {
    const ended = current;
    current = undefined;
    if (ended) listener.end(ended.entry.file, ended.entry.name, ended.outcome, ended.entry.groups);
  }

  /** @param {any} test */
  function start(test) {
    const entry = waiting.get(test) ?? adopt(test);
    // A retry is a clone, and carries on its original's turn.
    if (entry === undefined) return undefined;
    finish();
    waiting.delete(test);
    current = { entry, outcome: { status: 'skipped' } };
    return entry;
  }

  /**
   * A `before` hook counts as part of the first test that it prepares.
   * @param {any} runnable
   */
  function extend(runnable) {
    const entry = current?.entry ?? waiting.values().next().value;
    if (entry) listener.extend?.(entry.file, entry.name, runnable.timeout());
  }

  onNewLimit = extend;
  runner.on('test', (/** @type {any} */ test) => {
    const entry = start(test);
    if (entry) listener.begin(entry.file, entry.name, test.timeout());
    else extend(test);
  });
  runner.on('pending', start);
  runner.on('pass', () => {
    if (current?.outcome.status === 'skipped') current.outcome = { status: 'passed' };
  });
  runner.on('fail', (/** @type {any} */ failed, /** @type {unknown} */ error) => {
    if (failed.type === 'hook') obstacle = error;
    // With --forbid-pending, a test fails without starting.
    if (failed.type === 'test') start(failed);
    if (failed.parent?._beforeAll.includes(failed)) listener.prepared(failed.parent);
    else if (current && current.outcome.status !== 'failed')
      current.outcome = { status: 'failed', error };
  });
  runner.on('hook', (/** @type {any} */ hook) => {
    if (hook.parent._beforeAll.includes(hook)) finish();
    extend(hook);
  });
  runner.on('hook end', (/** @type {any} */ hook) => {
    if (hook.parent._beforeAll.includes(hook)) listener.prepared(hook.parent);
    else if (current?.outcome.status === 'skipped') extend(current.entry.test);
  });
  runner.on('suite end', (/** @type {any} */ suite) => {
    if (obstacle === undefined || runner._abort) return;
    for (const { test, groups } of waiting.values()) {
      if (groups.includes(suite) && start(test) && current) {
        current.outcome = test.isPending()
          ? current.outcome
          : { status: 'failed', error: obstacle };
      }
    }
    if (suite.root) obstacle = undefined;
  });
  runner.on('end', () => {
    finish();
    onNewLimit = undefined;
  });
}

module.exports = { MochaSuite, hearLimits };
