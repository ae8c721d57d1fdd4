/** Puts Vitest's mocks, fixtures and clock back as they were when a file had loaded, between its runs. */
'use strict';

const { isProxy } = require('node:util').types;

/**
 * Vitest does not export its set of mocks, but goes through it to reset them.
 * @param {any} vi
 * @returns {Set<any> | undefined} Nothing from Vitest 5 on, which keeps only those in use.
 */
function findMocks(vi) {
  const marker = vi.fn();
  const { forEach, [Symbol.iterator]: iterate } = Set.prototype;
  let found;
  const watching = (/** @type {(...args: any[]) => any} */ method) =>
    /** @this {Set<unknown>} */
    function (/** @type {unknown[]} */ ...args) {
      if (this.has(marker)) found = this;
      return method.apply(this, args);
    };
  Object.assign(Set.prototype, {
    forEach: watching(forEach),
    [Symbol.iterator]: watching(iterate),
  });
  vi.resetAllMocks();
  Object.assign(Set.prototype, { forEach, [Symbol.iterator]: iterate });
  return found;
}

/**
 * Vitest 4 marks a test's fixture as set up before it is, and never unmarks one that throws.
 * @returns {() => void} Takes away the marks made since its last call.
 */
function watchFixtures() {
  /** @type {[WeakSet<object>, object][]} */
  const marks = [];
  const { add } = WeakSet.prototype;
  WeakSet.prototype.add = function (/** @type {any} */ value) {
    const inert = typeof value === 'object' && value !== null && !isProxy(value);
    if (inert && Object.hasOwn(value, 'deps') && Object.hasOwn(value, 'injected'))
      marks.push([this, value]);
    return add.call(this, value);
  };
  return () => {
    for (const [set, fixture] of marks.splice(0)) set.delete(fixture);
  };
}

class Mocks {
  /** @param {any} vi Before any test file has used it. */
  constructor(vi) {
    this.vi = vi;
    const found = findMocks(vi);
    /** Whether `all` has the mocks that Vitest made by itself too. */
    this.complete = found !== undefined;
    this.all = found ?? new Set();
    this.unmarkFixtures = watchFixtures();
    /** Those that outlive a run. @type {Map<any, {implementation: unknown, calls: unknown[]}>} */
    this.lasting = new Map();
    /** Those that `vi.spyOn` gave since the last mark. @type {any[]} */
    this.spies = [];
    /** The fake time at the mark, if timers were fake. @type {number | undefined} */
    this.time = undefined;

    for (const name of ['fn', 'spyOn']) {
      const make = vi[name];
      vi[name] = (/** @type {unknown[]} */ ...args) => {
        const mock = make(...args);
        this.all.add(mock);
        if (name === 'spyOn') this.spies.push(mock);
        return mock;
      };
    }
  }

  /** Makes the mocks that exist now last. */
  keep() {
    for (const mock of this.all) {
      if (this.lasting.has(mock)) continue;
      this.lasting.set(mock, {
        implementation: mock.getMockImplementation(),
        calls: [...mock.mock.calls],
      });
    }
  }

  /** Once a file has loaded. */
  mark() {
    this.keep();
    this.spies = [];
    this.time = this.vi.isFakeTimers() ? Date.now() : undefined;
  }

  /** @param {boolean} imported Whether the run loaded modules, which may have kept its mocks. */
  rewind(imported) {
    const { all, lasting, vi } = this;
    this.unmarkFixtures();
    if (this.time === undefined) vi.useRealTimers();
    else if (vi.isFakeTimers()) vi.setSystemTime(this.time);
    else vi.useFakeTimers({ now: this.time });

    for (const spy of this.spies.splice(0).reverse()) {
      if (lasting.has(spy)) continue;
      spy.mockRestore();
      all.delete(spy);
    }
    if (imported || !this.complete) vi.clearAllMocks();
    if (imported) this.keep();
    for (const mock of all) if (!lasting.has(mock)) all.delete(mock);
    for (const [mock, { implementation, calls }] of lasting) {
      mock.mockReset();
      if (implementation) mock.mockImplementation(implementation);
      for (const call of calls) mock.mock.calls.push(call);
    }
  }

  /** When a file is done with. */
  clear() {
    const { vi } = this;
    vi.useRealTimers();
    vi.restoreAllMocks();
    vi.unstubAllGlobals();
    vi.unstubAllEnvs();
    this.all.clear();
    this.lasting.clear();
  }
}

module.exports = { Mocks };
