/** Puts a Jest environment back as it was when its test file had loaded, as far as that is cheap. */
'use strict';

/** Stands in for one of jest-mock's WeakMaps, and leaves the records in it as they were. */
class Overlay {
  /**
   * @param {WeakMap<object, any>} base
   * @param {WeakMap<object, any>} later Holds the records of mocks that `base` does not know.
   */
  constructor(base, later) {
    this.base = base;
    this.later = later;
    /** @type {Map<object, any>} */
    this.copies = new Map();
  }

  /** @param {object} mock */
  get(mock) {
    if (!this.base.has(mock)) return this.later.get(mock);
    if (!this.copies.has(mock)) {
      const copy = { ...this.base.get(mock) };
      for (const key of Object.keys(copy)) if (Array.isArray(copy[key])) copy[key] = [...copy[key]];
      this.copies.set(mock, copy);
    }
    return this.copies.get(mock);
  }

  /** @param {object} mock */
  has(mock) {
    return this.get(mock) !== undefined;
  }

  /**
   * @param {object} mock
   * @param {unknown} record
   */
  set(mock, record) {
    (this.base.has(mock) ? this.copies : this.later).set(mock, record);
  }

  /** @param {object} mock */
  delete(mock) {
    this.set(mock, undefined);
  }
}

/**
 * Collects the arguments of each call of a method, until `mark` below.
 * @param {any} owner
 * @param {string} name
 */
function record(owner, name) {
  /** @type {{calls: any[][], on: boolean}} */
  const log = { calls: [], on: true };
  const method = owner?.[name];
  if (method === undefined) return log;
  owner[name] = (/** @type {any[]} */ ...args) => {
    if (log.on) log.calls.push(args);
    return method.apply(owner, args);
  };
  return log;
}

/**
 * @param {any} mocker
 * @param {any[][]} spied The object and key of each spy that was set while loading.
 */
function markMocks(mocker, spied) {
  const { _mockState: calls, _mockConfigRegistry: behaviours } = mocker;
  const restorers = new Set(mocker._spyState);
  const spies = spied.map(([owner, key]) => [
    owner,
    key,
    Object.getOwnPropertyDescriptor(owner, key),
  ]);
  // A module that is first required by a test stays loaded, so its mocks must go on working.
  const laterBehaviours = new WeakMap();
  const cover = () => {
    mocker._mockState = new Overlay(calls, new WeakMap());
    mocker._mockConfigRegistry = new Overlay(behaviours, laterBehaviours);
  };
  cover();
  return () => {
    for (const restore of [...mocker._spyState].reverse()) if (!restorers.has(restore)) restore();
    for (const [owner, key, spy] of spies) if (spy) Reflect.defineProperty(owner, key, spy);
    mocker._spyState = new Set(restorers);
    cover();
  };
}

/**
 * @param {any} environment
 * @param {any[]} settings The arguments with which modern fake timers were last turned on.
 */
function markTimers({ global, fakeTimers: legacy, fakeTimersModern: modern }, settings) {
  const isLegacy = () => global.setTimeout?._isMockFunction === true && !modern?._fakingTime;
  if (modern?._fakingTime) {
    const { now } = modern._clock;
    const pending = modern.getTimerCount() > 0;
    let clock = modern._clock;
    return () => {
      if (!modern._fakingTime || modern._clock !== clock) modern.useFakeTimers(...settings);
      // Timers that were set while loading cannot be set again.
      else if (pending) return;
      clock = modern._clock;
      modern.clearAllTimers();
      modern.setSystemTime(now);
    };
  }
  const wasLegacy = isLegacy() && legacy?._fakeAPIs?.setTimeout === global.setTimeout;
  const { setTimeout } = global;
  return () => {
    if (modern?._fakingTime) modern.useRealTimers();
    if (global.setTimeout !== setTimeout && isLegacy() !== wasLegacy) {
      legacy[wasLegacy ? 'useFakeTimers' : 'useRealTimers']();
    }
    legacy?.clearAllTimers();
  };
}

/** @param {any} global */
function markSurroundings({ process, document }) {
  const { env } = process;
  const variables = Object.entries(env);
  const names = new Set(Object.keys(env));
  const body = document?.body?.firstChild === null ? document.body : undefined;
  return () => {
    process.env = env;
    for (const name of Object.keys(env)) if (!names.has(name)) delete env[name];
    for (const [name, value] of variables) if (env[name] !== value) env[name] = value;
    while (body?.firstChild) body.firstChild.remove();
  };
}

/**
 * Call this before any of the project's code runs in the environment.
 * @param {any} environment
 * @returns {() => () => void} `mark`, which returns the function that goes back to that moment.
 */
function follow(environment) {
  const { moduleMocker, fakeTimersModern } = environment;
  const spies = ['spyOn', 'replaceProperty'].map((name) => record(moduleMocker, name));
  const fakes = record(fakeTimersModern, 'useFakeTimers');
  return () => {
    for (const log of [...spies, fakes]) log.on = false;
    const spied = spies.flatMap(({ calls }) => calls).filter(([owner]) => Object(owner) === owner);
    const steps = [
      markMocks(moduleMocker, spied),
      markTimers(environment, fakes.calls.at(-1) ?? []),
      markSurroundings(environment.global),
    ];
    return () => steps.forEach((step) => step());
  };
}

module.exports = { follow };
