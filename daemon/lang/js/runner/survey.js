/** The `survey` request: what modules offer to be called. */
'use strict';

const { basename, dirname } = require('node:path');
const { types } = require('node:util');
const { absolute } = require('./effects.js');
const failure = require('./failure.js');
const { entriesOf, openStage } = require('./stage.js');
const { className, isPlain } = require('./values.js');

const { getOwnPropertyDescriptor, getOwnPropertyNames, getPrototypeOf, keys } = Object;
const { toString } = Function.prototype;
const MOST_EXPORTS = 600;
const MOST_METHODS = 200;
const EXPORT_DEPTH = 2;

/**
 * @typedef {{is: 'export', module: string, path: string[], called?: string}} Export
 * @typedef {{name: string, action: string, code: Function}} Method
 */

/** @param {unknown} value */
const isObject = (value) => Object(value) === value && !types.isProxy(value);

/**
 * The first probe in a function's text. A class's is in one of its members.
 * @param {Function} code
 */
function probeOf(code) {
  const text = toString.call(code);
  const from = /^class\b/.test(text) ? Math.max(text.search(/\bconstructor\s*\(/), 0) : 0;
  const id = /\$darnHit\((\d+(?:e\d)?)\)/.exec(text.slice(from))?.[1];
  return id === undefined ? undefined : Number(id);
}

/** @param {Function} code */
const isClass = (code) => /^class\b/.test(toString.call(code));

/** @param {Function} code */
const isConstructor = (code) =>
  isClass(code) ||
  (isObject(code.prototype) &&
    (getOwnPropertyNames(code.prototype).length > 1 ||
      (/^[A-Z]/.test(code.name) && /\bthis\b/.test(toString.call(code)))));

/** @param {Function} code */
const isNative = (code) => toString.call(code).endsWith('[native code] }');

/**
 * An object's methods and accessors, its own and its classes'.
 * @param {any} object
 * @returns {Method[]}
 */
function methodsOf(object) {
  /** @type {Map<string, Method[]>} */
  const found = new Map();
  for (let owner = object; isObject(owner); owner = getPrototypeOf(owner)) {
    if (owner !== object && getPrototypeOf(owner) === null) break;
    for (const name of getOwnPropertyNames(owner).slice(0, MOST_METHODS)) {
      if (found.has(name) || name === 'constructor') continue;
      const { value: call, get, set } = getOwnPropertyDescriptor(owner, name) ?? {};
      const methods = Object.entries({ call, get, set }).flatMap(([action, code]) =>
        typeof code === 'function' && !isNative(code) ? { name, action, code } : [],
      );
      found.set(name, methods);
    }
  }
  return [...found.values()].flat();
}

/**
 * Those that others are meant to call, as callables.
 * @param {any} object
 * @param {string} owner
 */
function callablesOn(object, owner) {
  const methods = methodsOf(object).filter(({ name }) => !name.startsWith('_'));
  const own = methods
    .map(({ name, action, code }) => ({ step: { do: action, name }, owner, probe: probeOf(code) }))
    .filter(({ probe }, i) => probe !== undefined || /\.apply\(this/.test(`${methods[i].code}`));
  return typeof object === 'function'
    ? [{ step: { do: 'call' }, owner, probe: probeOf(object) }, ...own]
    : own;
}

/**
 * A name for the type of a value that has methods of the project's; otherwise ''.
 * @param {any} value
 */
function typeOf(value) {
  if (!isObject(value) || Array.isArray(value)) return '';
  if (typeof value === 'function') return `(${value.name || value.length})`;
  if (!isPlain(value)) return className(value);
  const methods = keys(value).filter(
    (key) => typeof getOwnPropertyDescriptor(value, key)?.value === 'function',
  );
  return methods.length > 0 ? `{${methods}}` : '';
}

/**
 * Every object and function that some modules export, each by its shortest path in the first.
 * @param {import('./stage.js').Stage} stage
 * @param {string[]} modules
 */
async function findExports(stage, modules) {
  /** @type {Map<any, Export>} */
  const found = new Map();
  for (const module of modules) {
    const { exports } = await stage.import(module);
    const hint = /(^|\/)index\.\w+$/.test(module) ? basename(dirname(absolute(module))) : '';
    /** @type {[any, string[]][]} */
    const queue = [[exports, []]];
    for (const [value, path] of queue) {
      if (Object(value) !== value || found.has(value) || queue.length > MOST_EXPORTS) continue;
      const called =
        typeof value === 'function'
          ? { called: String(value.name) || (path.length ? '' : hint) }
          : {};
      found.set(value, { is: 'export', module, path, ...called });
      if (path.length >= EXPORT_DEPTH || Array.isArray(value)) continue;
      const names = typeof value === 'function' ? getOwnPropertyNames(value) : keys(value);
      for (const name of names.filter((key) => !/^(prototype|caller|arguments|_.*)$/.test(key))) {
        try {
          if (Object(value[name]) === value[name]) queue.push([value[name], [...path, name]]);
        } catch {
          // A getter that throws exports nothing.
        }
      }
    }
  }
  return found;
}

/**
 * @param {any} code A constructor.
 * @returns {Function[]} It and those that it extends.
 */
function lineage(code) {
  const all = [];
  for (let at = code.prototype; isObject(at); at = getPrototypeOf(at)) {
    if (typeof at.constructor === 'function' && !isNative(at.constructor)) all.push(at.constructor);
  }
  return all;
}

/**
 * @param {any} value
 * @param {Export} on
 * @returns {object[]}
 */
function callablesOf(value, on) {
  if (typeof value !== 'function') {
    if (isPlain(value) || on.path.length > 1) return [];
    return callablesOn(value, '').map(({ step, probe }) => ({ step: { ...step, on }, probe }));
  }
  if (!isConstructor(value)) return [{ step: { do: 'call', on }, probe: probeOf(value) }];

  const classes = lineage(value);
  const maker =
    classes.find((code) => !isClass(code) || /\bconstructor\s*\(/.test(toString.call(code))) ??
    value;
  const construction = {
    step: { do: 'new', on },
    probe: probeOf(maker),
    class: isClass(maker),
    called: maker.name,
    gives: classes.map(({ name }) => name),
  };
  return [construction, ...callablesOn(value.prototype, value.name)];
}

/**
 * @param {import('./session.js').Session} session
 * @param {{modules: string[], tests: string[], fresh?: boolean}} request
 */
async function survey(session, request) {
  const modules = [...new Set([...request.tests.flatMap(entriesOf), ...request.modules])];
  const stage = await openStage(session, request, modules[0]);
  const exported = await findExports(stage, modules);
  const failed = [...stage.modules].filter(([, { error }]) => error !== undefined);
  return {
    callables: [...exported].flatMap(([value, on]) => callablesOf(value, on)),
    errors: Object.fromEntries(failed.map(([name, { error }]) => [name, failure.message(error)])),
  };
}

module.exports = { callablesOn, findExports, isObject, lineage, methodsOf, survey, typeOf };
