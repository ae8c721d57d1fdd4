/** Runs any selection of a loaded Jest file's tests, again and again, through jest-circus. */
'use strict';

const { inspect } = require('node:util');
const { noteStray } = require('./effects.js');
const { awaitsFiles, nextTurn, waitWhile } = require('./idle.js');
const { Circus } = require('./jest-circus.js');
const { namer } = require('./names.js');

const SETTLE_MS = 20;
const TOLERATES_REJECTIONS = /--unhandled-rejections[= ](warn|none)(?!-)/.test(
  [process.env.NODE_OPTIONS, ...process.execArgv].join(' '),
);
const RETRY_TIMES = Symbol.for('RETRY_TIMES');
/** What tells the kind of an error, and whether the sandbox caused it. */
const KEPT = 'name cause errors code syscall address port hostname path dest'.split(' ');

/**
 * @typedef {import('./types.js').Suite} Suite
 * @typedef {import('./types.js').Outcome} Outcome
 * @typedef {object} Entry
 * @property {Circus} circus
 * @property {any} test
 * @property {string} title As snapshots know it.
 * @property {string} name
 * @property {any[]} groups Its `describe` blocks, from the root down.
 * @property {boolean} concurrent As declared.
 */

/** What a test threw. Its stack is slow to format and map, and most are never read. */
class Failure {
  #traced;
  #transforms;

  /**
   * @param {any} recorded A thrown value, alone or paired with an error from where the test is.
   * @param {import('./jest-transform.js').Transforms} transforms
   */
  constructor(recorded, transforms) {
    const [thrown, declared] = Array.isArray(recorded) ? recorded : [recorded];
    const isError = typeof thrown?.message === 'string';
    const { expected, actual } = thrown?.matcherResult ?? thrown ?? {};
    for (const member of KEPT) Object.assign(this, { [member]: thrown?.[member] });
    this.message = isError ? thrown.message : typeof thrown === 'string' ? thrown : inspect(thrown);
    // jest-circus would format a failed `assert`, whether or not anyone reads it.
    if (thrown?.name === 'AssertionError') Object.assign(this, { name: 'Error', code: undefined });
    this.expected = expected;
    this.actual = actual;
    this.#traced = isError && 'stack' in thrown ? thrown : declared;
    this.#transforms = transforms;
  }

  get stack() {
    return this.#transforms.mapStack(String(this.#traced?.stack || this.message));
  }
}

/** Tells the listener what one run's events mean for each test. */
class Relay {
  /**
   * @param {string} file
   * @param {Circus} circus
   * @param {Entry[]} entries
   * @param {import('./types.js').Listener} listener
   */
  constructor(file, circus, entries, listener) {
    this.file = file;
    this.circus = circus;
    this.listener = listener;
    this.waiting = new Map(entries.map((entry) => [entry.test, entry]));
    /** A test ends only when the next thing starts, as `afterAll` can still fail it. */
    this.current = /** @type {Entry | undefined} */ (undefined);
    /** Failed tests that may be tried again. @type {Set<Entry>} */
    this.held = new Set();
    this.assertions = 0;
  }

  /** @param {any} event */
  handle({ name, test, hook }) {
    if (name === 'test_start') this.start(test);
    else if (name === 'test_fn_success' || name === 'test_fn_failure') this.count(test);
    else if (hook?.type !== 'beforeAll') return;
    else if (name === 'hook_start') this.finish();
    else this.listener.prepared(hook.parent);
  }

  /** @param {any} test */
  start(test) {
    this.finish();
    const entry = this.circus.aborted ? undefined : this.waiting.get(test);
    if (entry === undefined) return;
    // Some versions give concurrent tests no hooks. It is too late for them to run side by side.
    test.concurrent = entry.concurrent;
    this.current = entry;
    this.assertions = 0;
    this.listener.begin(this.file, entry.name, test.timeout || this.circus.state.testTimeout);
  }

  /**
   * Counts the assertions that held, as the measure of how far a test got.
   * @param {any} test
   */
  count(test) {
    const { assertionCalls, suppressedErrors } = this.circus.expect.getState();
    const thrown = test.errors[0]?.[0]?.matcherResult === undefined ? 0 : 1;
    this.assertions = assertionCalls - suppressedErrors.length - thrown;
    // jest-circus reads the stack of each error that is still paired when the test is done.
    test.errors = test.errors.map((/** @type {unknown} */ error) => this.wrap(error));
  }

  /** @param {unknown} error */
  wrap(error) {
    return error instanceof Failure ? error : new Failure(error, this.circus.project.transforms);
  }

  /** @param {Entry} entry */
  mayBeRetried({ test, groups }) {
    const { environment, state } = this.circus;
    return (
      test.invocations <= parseInt(environment.global[RETRY_TIMES], 10) ||
      groups.some((group) => state.describeRetryOptions?.has(group))
    );
  }

  finish() {
    const entry = this.current;
    this.current = undefined;
    if (entry === undefined) return;
    if (entry.test.errors.length > 0 && this.mayBeRetried(entry)) this.held.add(entry);
    else this.end(entry);
  }

  /** @param {Entry} entry */
  end(entry) {
    const { test, name, groups } = entry;
    const { state } = this.circus;
    const ran = test.status === 'done';
    // An error outside any test fails Jest's run, so it has to fail some test here.
    const errors = ran ? [...test.errors, ...state.unhandledErrors.splice(0)] : [];
    /** @type {Outcome} */
    const outcome =
      errors.length > 0
        ? {
            status: 'failed',
            error: this.wrap(errors[0]),
            progress: this.assertions,
          }
        : { status: ran ? 'passed' : 'skipped' };
    this.waiting.delete(test);
    this.held.delete(entry);
    this.listener.end(this.file, name, outcome, groups);
  }

  close() {
    this.finish();
    for (const entry of this.held) this.end(entry);
  }
}

/** @implements {Suite} */
class JestSuite {
  /**
   * @param {string} file
   * @param {import('./jest-project.js').Project[]} projects Each of which runs the file.
   * @param {() => Promise<void>} onClose
   */
  static async open(file, projects, onClose) {
    const suite = new JestSuite(file, onClose);
    const nameOf = namer();
    for (const project of projects) {
      try {
        const circus = new Circus(project, await project.createWorld(file));
        suite.circuses.push(circus);
        await circus.load(file);
        const { rootDescribeBlock, unhandledErrors } = circus.state;
        if (unhandledErrors.length > 0) throw unhandledErrors[0];
        suite.index(circus, [rootDescribeBlock], nameOf);
        if (suite.entries.size === 0) throw new Error('Jest needs at least one test in each file');
      } catch (error) {
        suite.errors.set(file, new Failure(error, project.transforms));
        suite.entries.clear();
        break;
      }
    }
    suite.names.set(file, [...suite.entries.keys()]);
    return suite;
  }

  /**
   * @param {string} file
   * @param {() => Promise<void>} onClose
   */
  constructor(file, onClose) {
    this.file = file;
    this.onClose = onClose;
    /** @type {Circus[]} */
    this.circuses = [];
    /** @type {Map<string, Entry>} */
    this.entries = new Map();
    /** @type {Suite['names']} */
    this.names = new Map();
    /** @type {Suite['errors']} */
    this.errors = new Map();
    /** @type {string[]} */
    this.support = [];
    this.aborted = false;
  }

  /**
   * @param {Circus} circus
   * @param {any[]} groups
   * @param {(title: string) => string} nameOf
   */
  index(circus, groups, nameOf) {
    for (const test of groups.at(-1).children) {
      if (test.type === 'describeBlock') {
        this.index(circus, [...groups, test], nameOf);
        continue;
      }
      const title = [...groups.slice(1), test].map(({ name }) => name).join(' ');
      const name = nameOf(title);
      this.entries.set(name, { circus, test, title, name, groups, concurrent: test.concurrent });
    }
  }

  /**
   * Adds the earlier tests of the same title, if they have snapshots: these are numbered through.
   * @param {Entry[]} entries
   */
  withNamesakes(entries) {
    const [{ circus }] = entries;
    const repeated = entries.filter(({ name, title }) => name !== title);
    if (repeated.length === 0 && entries.length === 1) return entries;
    const keys = Object.keys(circus.expect.getState().snapshotState._snapshotData);
    const all = [...this.entries.values()].filter((entry) => entry.circus === circus);
    const wanted = new Set(entries);
    for (const entry of repeated) {
      if (!keys.some((key) => key.startsWith(entry.title))) continue;
      const earlier = all.slice(0, all.indexOf(entry));
      for (const other of earlier) if (other.title === entry.title) wanted.add(other);
    }
    return all.filter((entry) => wanted.has(entry));
  }

  /** @type {Suite['run']} */
  async run(selection, listener) {
    const names = selection.has(this.file) ? selection.get(this.file) : [];
    const chosen = names?.flatMap((name) => this.entries.get(name) ?? []) ?? [
      ...this.entries.values(),
    ];
    this.aborted = false;
    for (const circus of this.circuses) {
      const entries = chosen.filter((entry) => entry.circus === circus);
      if (entries.length === 0 || this.aborted) continue;
      prune(this.withNamesakes(entries));
      if (this.circuses.length > 1) circus.listen();
      const relay = new Relay(this.file, circus, entries, listener);
      await circus.run((event) => relay.handle(event));
      relay.close();
    }
    await this.settle();
  }

  /**
   * Tests leave rejected promises and unfinished reads. They would be laid to the next run, so they
   * get a moment to come out. Such a rejection crashes Jest, which has stopped listening by then.
   */
  async settle() {
    const onRejection = (/** @type {unknown} */ error) =>
      noteStray(this.file, new Failure(error, this.circuses[0].project.transforms));
    if (!TOLERATES_REJECTIONS) process.on('unhandledRejection', onRejection);
    await nextTurn();
    process.off('unhandledRejection', onRejection);
    await waitWhile(awaitsFiles, SETTLE_MS);
  }

  /** @param {string} file */
  async import(file) {
    const [{ modules }] = this.circuses;
    if (!modules.unstable_shouldLoadAsEsm(file)) return modules.requireModule(file);
    return (await modules.unstable_importModule(file)).namespace;
  }

  abort() {
    this.aborted = true;
    for (const circus of this.circuses) if (circus.state) circus.abort();
  }

  async close() {
    for (const circus of this.circuses.reverse()) await circus.close();
    await this.onClose();
  }
}

/**
 * Leaves only these tests in the tree, as if they had never run.
 * @param {Entry[]} entries
 */
function prune(entries) {
  const kept = new Set();
  for (const { test, groups } of entries) {
    for (const [depth, group] of groups.entries()) {
      if (kept.has(group)) continue;
      kept.add(group);
      group.children = [];
      groups[depth - 1]?.children.push(group);
    }
    Object.assign(test, {
      concurrent: false,
      errors: [],
      invocations: 0,
      retryReasons: [],
      status: null,
    });
    test.unhandledRejectionErrorByPromise?.clear();
    test.parent.children.push(test);
  }
}

module.exports = { JestSuite };
