/** Loads test files for one request, and runs single trials in them. */
'use strict';

const { send } = require('./channel.js');
const effects = require('./effects.js');
const { awaitsBriefWork, nextTurn, waitWhile } = require('./idle.js');
const { SEPARATOR } = require('./names.js');
const properties = require('./properties.js');
const runtime = require('./runtime.js');

const { Exit, absolute, closeServers, noteStray, relative, seen, takeExitListeners } = effects;

// Tests may fake these.
const { clearTimeout, setTimeout } = globalThis;
const now = performance.now.bind(performance);

/** Loading may do far more work than any one test. */
const LOAD_FUEL = 200_000_000;
/** The longest wait for the work that tests leave pending. */
const LINGER_MS = 150;

/** @typedef {import('./types.js').Outcome & {looped?: boolean, late?: boolean}} Result */

const startingEnvironment = () => ({ folder: process.cwd(), variables: { ...process.env } });

/**
 * For tests that are not reported, whose failures are their files'.
 * @param {(file: string) => void} [begin]
 * @returns {import('./types.js').Listener}
 */
const unreported = (begin = () => {}) => ({
  prepared() {},
  begin,
  end: (file, _, { status, error }) => status === 'failed' && noteStray(file, error),
});

/**
 * Lets pending work end, and runs the tests that it declares.
 * @param {import('./types.js').Suite} suite
 * @param {number} handlers How many listeners for uncaught errors are not the project's.
 */
async function linger(suite, handlers) {
  /** @type {unknown[]} */
  const thrown = [];
  /** @type {NodeJS.UncaughtExceptionListener} */
  const onThrow = (error, origin) => {
    if (origin === 'unhandledRejection' && !suite.ending?.rejections) return;
    if (process.listenerCount('uncaughtException') <= handlers + 1) thrown.push(error);
  };
  process.on('uncaughtException', onThrow);
  await nextTurn();
  await waitWhile(() => thrown.length === 0 && awaitsBriefWork(), LINGER_MS);
  process.off('uncaughtException', onThrow);
  if (thrown.length > 0) throw thrown[0];
  if (suite.latecomers) await suite.run(await suite.latecomers(), unreported());
}

class Session {
  /**
   * @param {import('./types.js').Adapter} adapter
   * @param {import('./types.js').Start} start
   */
  constructor(adapter, start) {
    this.start = start;
    this.adapter = adapter;
    this.environment = startingEnvironment();
    /** @type {import('./types.js').Suite | undefined} */
    this.suite = undefined;
    /** @type {number | undefined} */
    this.handlers = undefined;
  }

  /**
   * @param {string[]} files Absolute.
   * @param {number} [fuel]
   * @param {boolean} [sources] As for an adapter.
   */
  async load(files, fuel = LOAD_FUEL, sources = false) {
    await this.close();
    send({ event: 'loading', file: relative(files[0] ?? '') });
    this.handlers ??= process.listenerCount('uncaughtException');
    seen.strays.clear();
    runtime.forgetModules();
    runtime.refuel(fuel);
    this.suite = await this.adapter.load(files, sources);
    return this.suite;
  }

  /**
   * Closes the suite as its framework's process would end.
   * @returns {Promise<{error: unknown, pending: boolean} | undefined>} What would fail that process,
   *   and whether it came of work that the tests left pending.
   */
  async end() {
    const suite = /** @type {import('./types.js').Suite} */ (this.suite);
    const { work, listeners, code } = suite.ending ?? {};
    let pending = false;
    this.suite = undefined;
    runtime.refuel(LOAD_FUEL);
    try {
      try {
        await suite.finish?.();
        pending = true;
        if (work) await linger(suite, Number(this.handlers));
        pending = false;
        const status = () => Number(process.exitCode ?? 0);
        if (listeners) for (const listener of takeExitListeners()) listener.call(process, status());
        if (code && status() !== 0) throw new Error(`process.exitCode was set to ${status()}`);
      } finally {
        await this.release(suite);
      }
    } catch (error) {
      const harmless = error instanceof Exit && (error.clean || (pending && !code));
      if (!harmless) return { error, pending };
    }
    return undefined;
  }

  /**
   * Runs all the loaded tests of some files without reporting them, and ends.
   * @param {string[]} files
   * @param {(file: string) => void} [begin] Called before each.
   */
  async runToEnd(files, begin) {
    await this.suite?.run(new Map(files.map((file) => [file, undefined])), unreported(begin));
    return this.end();
  }

  /** Only `end` judges what follows the tests. */
  async close() {
    const { suite } = this;
    if (suite === undefined) return;
    this.suite = undefined;
    runtime.refuel(0);
    await suite.finish?.().catch(() => {});
    await this.release(suite).catch(() => {});
  }

  /** @param {import('./types.js').Suite} suite */
  async release(suite) {
    runtime.refuel(0);
    try {
      await suite.close?.();
    } finally {
      this.restore();
    }
  }

  /** Takes back what the tests did to the process. */
  restore() {
    closeServers();
    takeExitListeners();
    process.exitCode = undefined;

    const { folder, variables } = this.environment;
    process.chdir(folder);
    for (const name of Object.keys(process.env)) if (!(name in variables)) delete process.env[name];
    Object.assign(process.env, variables);
  }

  /**
   * Runs one test of the loaded suite.
   * @param {import('./types.js').Trial} trial
   * @returns {Promise<Result>}
   */
  async attempt({ file: name, test, fuel, ms, after }) {
    const suite = /** @type {import('./types.js').Suite} */ (this.suite);
    const file = absolute(name);
    if (suite.errors.has(file)) return { status: 'failed', error: suite.errors.get(file) };
    if (test === '') return { status: 'passed' };

    if (suite.focus) {
      runtime.refuel(LOAD_FUEL);
      await suite.focus(test);
    }
    const names = suite.names.get(file) ?? [];
    const last = () => Math.max(names.indexOf(test), names.indexOf(test.split(SEPARATOR)[0]));
    const selected = after ? names.slice(0, last() + 1) : [test];
    /** @type {Result} */
    let result = { status: 'skipped' };
    let late = false;
    /** What runs after the test has ended is not its doing. @type {boolean | undefined} */
    let dry;
    const timer = setTimeout(() => {
      late = true;
      suite.abort();
    }, ms).unref();

    seen.spawned = false;
    properties.aim(name);
    runtime.refuel(fuel, ms / 4);
    await suite.run(new Map([[file, selected]]), {
      only: test,
      prepared() {},
      begin: (_, begun) => properties.aim(name, begun),
      end(_, ended, outcome) {
        if (ended === test) [result, dry] = [outcome, runtime.ranDry()];
      },
    });
    clearTimeout(timer);
    if (late) return { status: 'failed', late };
    return (dry ?? runtime.ranDry()) ? { status: 'failed', looped: true } : result;
  }
}

module.exports = { Session, now };
