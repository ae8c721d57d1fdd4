/** Turns the values of proto/scripts.md into JavaScript's, and JavaScript's into those. */
'use strict';

const { types } = require('node:util');
const { root } = require('./effects.js');
const { realm } = require('./runtime.js');

const { defineProperty, getOwnPropertyDescriptor, getPrototypeOf, keys } = Object;
const LONGEST_STRING = 20_000;
/** A description has room for this many characters for each value, and then for short texts only. */
const CHARACTERS_FOR_EACH = 20;
const SHORT_STRING = 100;
const MOST_YIELDED = 50;
const ABSENT = { is: 'absent' };
/** @type {Record<string, number>} */
const NUMBERS = { NaN, Infinity, '-Infinity': -Infinity, '-0': -0 };

/** What each made-up function has been called with. @type {WeakMap<object, unknown[]>} */
const callsOf = new WeakMap();

/** @type {WeakMap<Function, any>} */
const globals = new WeakMap();

/** The global object of the realm where the project's code runs. */
function realmGlobal() {
  if (!globals.has(realm.Function)) globals.set(realm.Function, realm.Function('return this')());
  return globals.get(realm.Function);
}

/** @param {(...args: unknown[]) => unknown} give */
function stub(give) {
  /** @type {unknown[]} */
  const calls = [];
  const made = (/** @type {unknown[]} */ ...args) => {
    if (calls.length < MOST_YIELDED) calls.push(new Describer(3, 40).describe(args[0]));
    return give(...args);
  };
  callsOf.set(made, calls);
  return made;
}

/** @type {Record<string, (value: any, part: (value: any) => any, global: any) => unknown>} */
const BUILDERS = {
  absent: () => undefined,
  bigint: ({ of }) => BigInt(of),
  bytes: ({ type, of }, _, global) => global[type].from(of),
  choice: ({ chosen }, part) => part(chosen),
  code: ({ text }, _, global) => global.Function(`return (${text}\n)`)(),
  date: ({ of }, _, global) => new global.Date(of),
  echo: () => stub((first) => first),
  entry: ({ key, of }, part) => [part(key), part(of)],
  error: ({ type, of }, _, global) => new (global[type] ?? global.Error)(of),
  function: ({ of }, part) => stub(() => part(of)),
  map: ({ of }, part, global) => new global.Map(part(of)),
  promise: ({ of }, part, global) => global.Promise.resolve(part(of)),
  set: ({ of }, part, global) => new global.Set(part(of)),
  tuple: ({ of }, part) => part(of),
  special({ text }, _, global) {
    const end = text.lastIndexOf('/');
    return NUMBERS[text] ?? new global.RegExp(text.slice(1, end), text.slice(end + 1));
  },
  record({ of }, part, global) {
    const made = new global.Object();
    for (const key of keys(of)) {
      const value = part(of[key]);
      defineProperty(made, key, { value, writable: true, enumerable: true, configurable: true });
    }
    return made;
  },
};

/**
 * @param {any} value
 * @param {(value: any) => unknown} resolve For a step's result or an export.
 * @returns {any}
 */
function build(value, resolve) {
  if (typeof value !== 'object' || value === null) return value;
  const part = (/** @type {any} */ inner) => build(inner, resolve);
  if (Array.isArray(value)) return realmGlobal().Array.from(value, part);
  return value.is in BUILDERS ? BUILDERS[value.is](value, part, realmGlobal()) : resolve(value);
}

/** @param {any} value */
function isPlain(value) {
  const prototype = getPrototypeOf(value);
  return prototype === null || (getPrototypeOf(prototype) === null && 'valueOf' in prototype);
}

/** @param {any} value */
const className = (value) => String(getPrototypeOf(value)?.constructor?.name ?? '');

/** @param {string} text */
const opaque = (text) => ({ is: 'opaque', text });

/** @param {unknown[]} items In an order that is no part of their meaning. */
const sorted = (items) =>
  items
    .map((item) => /** @type {const} */ ([JSON.stringify(item), item]))
    .sort(([a], [b]) => Number(a > b) - Number(a < b))
    .map(([, item]) => item);

/** Describes values without running the project's code, up to a depth and a size. */
class Describer {
  /**
   * @param {number} depth
   * @param {number} size
   */
  constructor(depth, size) {
    this.depth = depth;
    this.left = size;
    this.characters = size * CHARACTERS_FOR_EACH;
    /** Whether members whose names start with an underscore count. */
    this.prying = false;
    /** Gives another description for some objects. @type {(value: any) => unknown} */
    this.special = () => undefined;
    /** @type {unknown[]} */
    this.within = [];
  }

  /**
   * @param {any} value
   * @returns {any}
   */
  describe(value) {
    if (value === undefined) return ABSENT;
    if (typeof value === 'string') return this.text(value);
    if (typeof value === 'number') return describeNumber(value);
    if (typeof value === 'bigint') {
      const small = Number.isSafeInteger(Number(value));
      return small ? { is: 'bigint', of: Number(value) } : opaque(`${value}n`);
    }
    if (typeof value === 'symbol') return opaque(value.toString());
    if (value === null || typeof value === 'boolean') return value;

    const special = this.special(value);
    if (special !== undefined) return special;
    if (callsOf.has(value)) return { is: 'called', of: [...(callsOf.get(value) ?? [])] };
    if (typeof value === 'function') return opaque('[function]');
    if (this.within.includes(value)) return opaque('[circular]');
    if (this.within.length >= this.depth || this.left <= 0 || types.isProxy(value))
      return opaque('…');
    this.within.push(value);
    const described = this.object(value);
    this.within.pop();
    return described;
  }

  /** @param {string} text The workspace's place differs from one sandbox to the next. */
  text(text) {
    const room = Math.min(Math.max(this.characters, SHORT_STRING), LONGEST_STRING);
    this.characters -= text.length;
    if (text.length > room) {
      const [head, tail] = [text.slice(0, room / 2), text.slice(-room / 2)];
      return opaque(`${head}…${tail} (${text.length} characters)`.replaceAll(root, '.'));
    }
    return text.includes(root) ? text.replaceAll(root, '.') : text;
  }

  /** @param {Iterable<unknown>} items */
  items(items) {
    const described = [];
    for (const item of items) {
      if (this.left-- <= 0) return [...described, opaque('…')];
      described.push(this.describe(item));
    }
    return described;
  }

  /** @param {any} value */
  object(value) {
    if (Array.isArray(value)) return this.items(value);
    if (isPlain(value)) return { is: 'record', of: this.members(value, true) };
    if (types.isRegExp(value)) return { is: 'special', text: String(value) };
    if (types.isDate(value)) return { is: 'date', of: describeNumber(value.getTime()) };
    if (types.isSet(value)) return { is: 'set', of: sorted(this.items(value)) };
    if (types.isMap(value)) {
      const pairs = this.items(value).filter(Array.isArray);
      return { is: 'map', of: sorted(pairs.map(([key, of]) => ({ is: 'entry', key, of }))) };
    }
    if (types.isTypedArray(value)) {
      return { is: 'bytes', type: className(value), of: this.items(value) };
    }
    if (types.isNativeError(value)) {
      return { is: 'error', type: String(value.name), of: this.text(String(value.message)) };
    }
    return { is: 'instance', type: className(value), of: this.members(value, this.prying) };
  }

  /**
   * @param {any} value
   * @param {boolean} all
   */
  members(value, all) {
    const members = Object.create(null);
    // A recorded argument keeps its order, which the code under test may heed.
    for (const key of this.prying ? keys(value) : keys(value).sort()) {
      const member = /** @type {PropertyDescriptor} */ (getOwnPropertyDescriptor(value, key));
      if (!all && key.startsWith('_')) continue;
      if (this.left-- <= 0) return Object.assign(members, { '…': opaque('…') });
      members[key] = 'value' in member ? this.describe(member.value) : opaque('[getter]');
    }
    return members;
  }
}

/** @param {number} value */
function describeNumber(value) {
  if (!Number.isFinite(value)) return { is: 'special', text: String(value) };
  // The daemon reads a long run of digits as an integer, and has no room for it.
  return Math.abs(value) < 2 ** 63 || Math.abs(value) >= 1e21 ? value : opaque(String(value));
}

/**
 * The first items of a generator, which says nothing until it is run.
 * @param {any} value
 * @returns {unknown[] | undefined}
 */
function drain(value) {
  if (!types.isGeneratorObject(value) || !(Symbol.iterator in value)) return undefined;
  const items = [];
  for (const item of value) if (items.push(item) >= MOST_YIELDED) break;
  return items;
}

module.exports = { Describer, build, className, drain, isPlain, realmGlobal };
