/**
 * A test file loaded by jest-circus's own adapter, which is stopped just before it would run the
 * tests. It is never let go on, so it never reaches the place where it saves snapshots.
 */
'use strict';

const { noteRead, seen } = require('./effects.js');
const { whenIdle } = require('./idle.js');
const { follow } = require('./jest-rewind.js');

const { clearTimeout, setTimeout } = globalThis;

/** Ends a run before jest-circus formats its results, which costs more than most tests. */
const FINISHED = Symbol('finished');
const PROCESS_EVENTS = ['uncaughtException', 'unhandledRejection', 'rejectionHandled'];
/** How long each hook may take once a run is aborted. */
const GRACE_MS = 50;
const MOST_TIMERS = 4096;
/** Enough to reach from deep in the project's code back to the test. */
const STACK_FRAMES = 24;
const WORDY_MATCHERS = `toBe toEqual toStrictEqual toMatchObject toHaveBeenCalledWith
  toHaveBeenLastCalledWith toMatchSnapshot toMatchInlineSnapshot`.split(/\s+/);

/** @type {NodeJS.EventEmitter} */
const emitter = process;

const isVariant = () => /** @type {{sites: number[]}} */ (seen.variant).sites.length > 0;

/** @returns {() => void} Makes the process's present error listeners its only ones again. */
function markListeners() {
  const marked = PROCESS_EVENTS.map((name) => /** @type {any[]} */ (emitter.rawListeners(name)));
  return () =>
    PROCESS_EVENTS.forEach((name, i) => {
      emitter.removeAllListeners(name);
      for (const listener of marked[i]) emitter.on(name, listener);
    });
}

/**
 * Notes the real timers that are set in an environment, which would otherwise outlive it.
 * @param {any} global
 * @returns {Set<any>} Some may have ended.
 */
function trackTimers(global) {
  /** @type {Set<any>} */
  const timers = new Set();
  /** @type {ProxyHandler<Function>} */
  const tracker = {
    apply(target, self, args) {
      if (timers.size % MOST_TIMERS === 0) {
        for (const timer of timers) if (timer._destroyed) timers.delete(timer);
      }
      const timer = Reflect.apply(target, self, args);
      timers.add(timer);
      return timer;
    },
  };
  // jsdom has timers of its own, and clears them itself.
  if (global.setTimeout === setTimeout) {
    for (const name of ['setTimeout', 'setInterval'])
      global[name] = new Proxy(global[name], tracker);
  }
  return timers;
}

/**
 * Writing out the difference between two values can cost more than the rest of a test, and nobody
 * reads why a variant failed.
 * @param {any} global
 */
function quietenMatchers(global) {
  const { matchers } = global[Symbol.for('$$jest-matchers-object')];
  for (const name of WORDY_MATCHERS.filter((known) => known in matchers)) {
    matchers[name] = new Proxy(matchers[name], {
      apply(matcher, context, args) {
        const result = Reflect.apply(matcher, context, args);
        return isVariant() ? { ...result, message: () => `${name} failed` } : result;
      },
    });
  }
}

class Circus {
  /**
   * @param {import('./jest-project.js').Project} project
   * @param {{environment: any, modules: any}} world
   */
  constructor(project, { environment, modules }) {
    this.project = project;
    this.environment = environment;
    this.modules = modules;
    /** jest-circus's state, with the tree of tests. @type {any} */
    this.state = undefined;
    /** @type {any} */
    this.expect = undefined;
    /** @type {(event: any) => void} */
    this.onEvent = () => {};
    /** @type {() => Promise<void>} */
    this.runTree = async () => {};
    this.rewind = () => {};
    this.listen = () => {};
    this.stopListening = markListeners();
    this.timers = trackTimers(environment.global);
    /** Fails the running test or hook for taking too long. */
    this.expire = () => {};
    this.aborted = false;
    this.fresh = true;
    /** @type {((event: object, state: unknown) => unknown) | undefined} */
    this.tellEnvironment = undefined;
  }

  /** @param {string} file */
  async load(file) {
    const { environment, modules } = this;
    const { circus, config, jest } = this.project;
    const mark = follow(environment);
    environment.global.Error.stackTraceLimit = STACK_FRAMES;

    for (const setupFile of config.setupFiles) {
      if (modules.unstable_shouldLoadAsEsm(setupFile))
        await modules.unstable_importModule(setupFile);
      else {
        const exported = modules.requireModule(setupFile);
        if (typeof exported === 'function' && jest.major >= 28) await exported();
      }
    }
    await environment.setup();

    this.tellEnvironment = environment.handleTestEvent?.bind(environment);
    environment.handleTestEvent = this.handle.bind(this);
    await new Promise((resolve, reject) => {
      this.intercept(resolve);
      circus(jest.globalConfig, config, environment, modules, file).catch(reject);
    });
    noteRead(this.expect.getState().snapshotState._snapshotPath);
    this.rewind = mark();
    this.listen = markListeners();
  }

  /**
   * Takes over the module that jest-circus's adapter is about to load into the environment.
   * @param {(nothing?: unknown) => void} onLoaded
   */
  intercept(onLoaded) {
    const { environment, modules } = this;
    const { requireInternalModule } = modules;
    modules.requireInternalModule = (/** @type {string} */ file) => {
      modules.requireInternalModule = requireInternalModule;
      // It keeps the timer functions that it finds, and uses them for the tests' time limits.
      const { global } = environment;
      const usual = { setTimeout: global.setTimeout, clearTimeout: global.clearTimeout };
      Object.assign(global, { setTimeout: this.setLimit.bind(this), clearTimeout });
      const inside = requireInternalModule(file);
      Object.assign(global, usual);
      return {
        ...inside,
        runAndTransformResultsToJestFormat: (/** @type {unknown} */ options) => {
          this.runTree = () => inside.runAndTransformResultsToJestFormat(options);
          onLoaded();
          return new Promise(() => {});
        },
      };
    };
  }

  /**
   * @param {() => void} expire
   * @param {number} ms
   */
  setLimit(expire, ms) {
    this.expire = expire;
    return setTimeout(expire, this.aborted ? Math.min(ms, GRACE_MS) : ms).unref();
  }

  /**
   * Many variants never call back. When nothing is left to happen, their time is as good as up.
   * @returns {() => void} Ends the watch.
   */
  watchForStalls() {
    const stop = whenIdle(() => {
      // An unreferenced timer does not keep Node busy, but would still fire.
      if ([...this.timers].some((timer) => !timer._destroyed)) stop();
      else this.expire();
    });
    return stop;
  }

  /**
   * @param {any} event
   * @param {any} state
   */
  handle(event, state) {
    if (event.name === 'setup') {
      const { expect, test } = event.runtimeGlobals;
      Object.assign(this, { expect, state });
      quietenMatchers(this.environment.global);
      // Jest 27 would start a concurrent test as it is declared, and only then.
      if (this.project.jest.major < 28) test.concurrent = test;
    }
    const told = this.tellEnvironment?.(event, state);
    if (event.name === 'run_finish')
      return Promise.resolve(told).then(() => Promise.reject(FINISHED));
    this.onEvent(event);
    return told;
  }

  /**
   * Runs the tests that are in the tree.
   * @param {Circus['onEvent']} onEvent
   */
  async run(onEvent) {
    const { state } = this;
    const { testNamePattern } = state;
    if (!this.fresh) {
      this.rewind();
      this.expect.getState().snapshotState._counters.clear();
      this.expect.setState({ suppressedErrors: [] });
      this.expect.extractExpectedAssertionsErrors();
    }
    Object.assign(this, { onEvent, aborted: false, fresh: false });
    // The daemon chooses the tests, whatever `.only` says.
    Object.assign(state, { hasFocusedTests: false, unhandledErrors: [] });
    state.unhandledRejectionErrorByPromise?.clear();
    const stopWatching = isVariant() ? this.watchForStalls() : undefined;
    try {
      await this.runTree();
    } catch (error) {
      if (error !== FINISHED) throw error;
    } finally {
      stopWatching?.();
      state.testNamePattern = testNamePattern;
    }
  }

  abort() {
    this.aborted = true;
    this.state.testNamePattern = /(?!)/;
    this.expire();
  }

  async close() {
    try {
      if (this.state) await this.tellEnvironment?.({ name: 'teardown' }, this.state);
      this.modules.teardown();
      await this.environment.teardown();
    } catch {
      // A test that broke its environment has had its verdict.
    }
    for (const timer of this.timers) clearTimeout(timer);
    this.stopListening();
  }
}

module.exports = { Circus };
