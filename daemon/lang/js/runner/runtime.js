/** What instrumented code calls: probes, fuel, sites and lenses. */
'use strict';

const { runInThisContext } = require('node:vm');

const UNLIMITED = 2 ** 30 - 1;
const MAX_SITES = 1 << 16;

/** Thrown by a probe. It is made once, because a stack trace costs more than most tests. */
const OUT_OF_FUEL = new Error('did not finish: it seems to loop without end');

/** Small integers in an object's fields are the fastest mutable state that V8 has. */
const tank = { left: UNLIMITED, filled: UNLIMITED, limited: false, refills: 0, reserve: 0 };

/** The reserve is let out this much at a time, while the clock allows. */
const SIP = 128;
const now = performance.now.bind(performance);
let reserveUntil = 0;
const sites = new Int32Array(MAX_SITES);
let bits = new Int32Array(64);

/** @type {(lens: number, values: unknown[]) => unknown} */
let onLens = () => undefined;
/** @type {number[]} */
let switched = [];
/** @type {Map<number, () => void>} */
const resets = new Map();

/** @param {number} index */
function grow(index) {
  const larger = new Int32Array(index * 2);
  larger.set(bits);
  bits = larger;
}

function runDry() {
  if (!tank.limited) {
    tank.refills++;
    tank.left += UNLIMITED;
  } else if (tank.reserve > 0 && now() < reserveUntil) {
    tank.reserve -= SIP;
    tank.left += SIP;
  } else {
    throw OUT_OF_FUEL;
  }
}

/** @param {number} id */
function mark(id) {
  if (id >> 5 >= bits.length) grow(id >> 5);
  bits[id >> 5] |= 1 << id;
}

/** @param {number} id */
function hit(id) {
  mark(id);
  if (--tank.left < 0) runDry();
}

/** @type {(id: number, value: unknown) => unknown} */
const fork = (id, value) => (mark(value ? id : id + 1), value);

/** @type {typeof fork} */
const has = (id, value) => (mark(value !== undefined && value !== null ? id : id + 1), value);

/**
 * @param {number} fuel 0 for no limit.
 * @param {number} [ms] If given, most of the fuel is only there for this long. A loop whose every
 *   turn is slower than the last would otherwise take minutes to spend it.
 */
function refuel(fuel, ms) {
  tank.limited = fuel > 0;
  tank.filled = tank.limited ? Math.min(fuel, UNLIMITED) : UNLIMITED;
  tank.reserve = ms === undefined ? 0 : tank.filled - (tank.filled >> 2);
  tank.left = tank.filled - tank.reserve;
  reserveUntil = ms === undefined ? 0 : now() + ms;
  tank.refills = 0;
}

/**
 * Counts what another process spent.
 * @param {number} fuel
 * @param {boolean} dry Whether it ran out.
 */
function charge(fuel, dry) {
  tank.filled += fuel;
  if (dry) tank.left = -1;
}

const fuelSpent = () => tank.filled - tank.reserve - tank.left + tank.refills * UNLIMITED;
const ranDry = () => tank.left < 0;

/** @returns {Int32Array} The probes hit since the last call. */
function takeHits() {
  const taken = bits.slice();
  bits.fill(0);
  return taken;
}

/** @param {Int32Array | number[]} hits */
function addHits(hits) {
  if (hits.length > bits.length) grow(hits.length);
  for (let i = 0; i < hits.length; i++) bits[i] |= hits[i];
}

const { from: bufferFrom } = Buffer;

/** @param {Int32Array} hits */
function encodeHits(hits) {
  const pairs = [];
  for (let i = 0; i < hits.length; i++) if (hits[i] !== 0) pairs.push(i, hits[i]);
  return bufferFrom(Int32Array.from(pairs).buffer).toString('base64');
}

/**
 * Puts choices in force, in place of the last ones.
 * @param {number[]} choices Sites and their choices, alternating.
 * @param {typeof onLens} [lens]
 */
function choose(choices, lens = onLens) {
  const before = switched;
  for (let i = 0; i < before.length; i += 2) sites[before[i]] = 0;
  for (let i = 0; i < choices.length; i += 2) sites[choices[i]] = choices[i + 1];
  switched = choices;
  onLens = lens;
  if (resets.size === 0) return;
  for (const changed of [before, choices]) {
    for (let i = 0; i < changed.length; i += 2) resets.get(changed[i])?.();
  }
}

/**
 * Compiles a lens's expression in the realm where the tests run. `names[0]` stands for `this`.
 * @param {string[]} names
 * @param {string} expression
 * @returns {(values: unknown[]) => unknown}
 */
function compile(names, expression) {
  const words = new Set(expression.match(/[\p{ID_Continue}$]+/gu));
  const used = names.filter((name, i) => i > 0 && words.has(name));
  const key = `${used} ${expression}`;
  // The same expression comes up at one statement after another.
  if (!compiled.has(key)) {
    if (compiled.size > MOST_COMPILED) compiled.clear();
    compiled.set(key, realm.Function(...used, `'use strict';return(${expression}\n)`));
  }
  const body = compiled.get(key);
  const [a, b, c, ...others] = used.map((name) => names.indexOf(name));
  if (others.length === 0) {
    return (values) => body.call(values[0], values[a ?? 0], values[b ?? 0], values[c ?? 0]);
  }
  return (values) =>
    body.apply(
      values[0],
      [a, b, c, ...others].map((i) => values[i]),
    );
}

const MOST_COMPILED = 50_000;
/** @type {Map<string, any>} */
const compiled = new Map();
const realm = { Function: /** @type {(...parts: string[]) => any} */ (Function) };

/**
 * @param {number} lens
 * @param {unknown[]} values
 * @param {(() => unknown)[]} late Give the values of names that may not be initialized yet.
 */
function look(lens, values, ...late) {
  for (const get of late) {
    try {
      values.push(get());
    } catch {
      values.push(undefined);
    }
  }
  return onLens(lens, values);
}

/** What tapped code and fast-check call. Recording, gauges and properties put their own functions here. */
const tap = {
  /** @type {(id: number, self: unknown, args: ArrayLike<unknown>) => void} */
  enter() {},
  /** @type {(result: unknown) => unknown} */
  give: (result) => result,
  /** @type {(self: unknown) => void} */
  leave() {},
  /** @type {(id: number, operand: unknown) => unknown} */
  left: (_, operand) => operand,
  /** @type {(id: number, operand: unknown) => unknown} */
  right: (_, operand) => operand,
  /** @type {(configured: any) => any} */
  pin: (configured) => configured,
  /** @type {(check: (property: any, params: any) => any, property: any, params: any) => unknown} */
  assert: (check, property, params) => check(property, params),
};

/**
 * Defines the names that instrumented code uses. They are lexical globals: a test that looks for
 * leaks cannot see them, and a `vm` context does not intercept them.
 * @param {(code: string) => any} [run] Runs a script in the realm where the tests will run.
 */
function install(run = runInThisContext) {
  if (run('typeof $darnHit') === 'undefined')
    run('let $darnHit, $darnSite, $darnLens, $darnReset, $darnFork, $darnHas, $darnTap;');
  const define = run(`
    (...parts) => {
      [$darnHit, $darnSite, $darnLens, $darnReset, $darnFork, $darnHas, $darnTap] = parts;
      return Function;
    }`);
  compiled.clear();
  realm.Function = define(
    hit,
    sites,
    look,
    /** @type {(numbers: number[], reset: () => void) => void} */ (numbers, reset) => {
      for (const number of numbers) resets.set(number, reset);
    },
    fork,
    has,
    tap,
  );
}

/**
 * What wrong code most often leaves behind is a change to the prototype of all objects.
 * @returns {() => void} Puts that back as it is now.
 */
function guardPrototype() {
  const root = getPrototypeOf(realm.Function.prototype);
  const saved = new Map(ownKeys(root).map((key) => [key, getOwnPropertyDescriptor(root, key)]));
  return () => {
    for (const key of ownKeys(root)) if (!saved.has(key)) deleteProperty(root, key);
    for (const [key, was] of saved) {
      if (was && 'value' in was && root[key] !== was.value) defineProperty(root, key, was);
    }
  };
}

const { defineProperty, deleteProperty, getOwnPropertyDescriptor, ownKeys } = Reflect;
const { getPrototypeOf } = Object;

/** Before modules are loaded afresh. */
const forgetModules = () => resets.clear();

module.exports = {
  OUT_OF_FUEL,
  addHits,
  charge,
  choose,
  compile,
  encodeHits,
  forgetModules,
  fuelSpent,
  guardPrototype,
  install,
  ranDry,
  realm,
  refuel,
  takeHits,
  tank,
  tap,
};
