/**
 * Vitest gives each test file a new process. Here files share one, so that installed packages stay
 * loaded, and this keeps them from noticing.
 */
'use strict';

const { pathToFileURL } = require('node:url');

const { defineProperty, getOwnPropertyDescriptor, getOwnPropertyNames } = Object;
const world = /** @type {any} */ (globalThis);

/** @typedef {Map<string, PropertyDescriptor | undefined>} Globals Undefined for an absent one. */

/** @returns {Globals} */
const globals = () =>
  new Map(getOwnPropertyNames(world).map((name) => [name, getOwnPropertyDescriptor(world, name)]));

/**
 * @param {Globals} from
 * @param {Globals} to
 * @returns {Globals} What turns the one into the other.
 */
function difference(from, to) {
  /** @type {Globals} */
  const changes = new Map();
  for (const name of from.keys()) if (!to.has(name)) changes.set(name, undefined);
  for (const [name, wanted] of to) {
    const had = from.get(name);
    if (!had || !Object.is(had.value, wanted?.value) || had.get !== wanted?.get)
      changes.set(name, wanted);
  }
  return changes;
}

/** @param {Globals} changes */
function apply(changes) {
  for (const [name, descriptor] of changes) {
    if (descriptor) Reflect.defineProperty(world, name, descriptor);
    else Reflect.deleteProperty(world, name);
  }
}

/** The globals as the current file found them. @type {Globals} */
let found = new Map();
/** The globals that packages set as they loaded, which they will not do again. @type {Globals} */
const installed = new Map();
/** The hooks that each package added as it loaded. @type {Map<string, unknown[][]>} */
const hooksOf = new Map();
/** The packages that the current file has imported. @type {Set<string>} */
const imported = new Set();

/** @type {typeof defineProperty} Set-up files define these for good, and will run again. */
function defineForNow(target, name, descriptor) {
  const shared = target === world || target === world.navigator || target === world.document;
  const undoable = shared && getOwnPropertyDescriptor(target, name)?.configurable !== false;
  return defineProperty(
    target,
    name,
    undoable ? { ...descriptor, configurable: true } : descriptor,
  );
}

/** Before a file's first module is evaluated. */
function enter() {
  found = globals();
  apply(installed);
  imported.clear();
  Object.defineProperty = defineForNow;
}

function leave() {
  Object.defineProperty = defineProperty;
  apply(difference(globals(), found));
}

/**
 * Gives the current file the effects of loading a package: Testing Library, for one, registers its
 * clean-up then.
 * @param {string} file
 * @param {any} collector The suite that is being declared.
 */
async function importPackage(file, collector) {
  if (imported.has(file)) return;
  imported.add(file);
  const known = hooksOf.get(file);
  if (known !== undefined) {
    for (const args of known) collector.on(...args);
    return;
  }
  /** @type {unknown[][]} */
  const hooks = [];
  const { on } = collector;
  const before = globals();
  collector.on = (/** @type {unknown[]} */ ...args) => {
    hooks.push(args);
    return on(...args);
  };
  // If this fails, so will Vitest's own import, which reports it.
  await import(file.startsWith('/') ? pathToFileURL(file).href : file).catch(() => {});
  collector.on = on;
  hooksOf.set(file, hooks);
  for (const [name, descriptor] of difference(before, globals())) installed.set(name, descriptor);
}

/**
 * @param {string[]} names The globals that a DOM brought.
 * @returns {() => void} Makes that DOM as it is now again.
 */
function rememberPage(names) {
  const { document, history, location } = world;
  const { href } = location;
  const storages = href.startsWith('http') ? [world.localStorage, world.sessionStorage] : [];
  const parts = [document.head, document.body].map((part) => [part, part.innerHTML]);
  const values = names
    .filter((name) => !name.endsWith('Storage') || storages.length > 0)
    .map((name) => [name, world[name]]);
  return () => {
    for (const [name, value] of values)
      if (!Object.is(world[name], value)) Reflect.set(world, name, value);
    for (const [part, html] of parts) part.innerHTML = html;
    for (const element of [document.documentElement, document.body]) {
      for (const name of element.getAttributeNames()) element.removeAttribute(name);
    }
    for (const storage of storages) storage?.clear?.();
    for (const cookie of document.cookie.split('; ').filter(Boolean)) {
      document.cookie = `${cookie}; expires=${new Date(0).toUTCString()}`;
    }
    if (location.href !== href) history.replaceState(null, '', href);
  };
}

/**
 * Makes one of Vitest's DOM environments use the same window for every file, since packages hold on
 * to the one that they first saw.
 * @param {any} environment
 */
function keepWindow(environment) {
  const { setup } = environment;
  /** @type {Map<string, {show: Globals, hide: Globals, reset(): void}>} */
  const windows = new Map();

  /** @param {unknown} options */
  async function open(options) {
    const before = globals();
    await setup.call(environment, world, options);
    const after = globals();
    const show = difference(before, after);
    return { show, hide: difference(after, before), reset: rememberPage([...show.keys()]) };
  }

  environment.setup = async (/** @type {unknown} */ _, /** @type {unknown} */ options) => {
    const key = JSON.stringify(options);
    const window = windows.get(key) ?? (await open(options));
    windows.set(key, window);
    apply(window.show);
    return {
      teardown() {
        window.reset();
        apply(window.hide);
      },
    };
  };
}

module.exports = { enter, importPackage, keepWindow, leave };
