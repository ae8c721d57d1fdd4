/** Spares each of Jest's new module systems from reading and compiling what the last one did. */
'use strict';

const childProcess = require('node:child_process');
const { readFileSync } = require('node:fs');
const { createRequire } = require('node:module');
const path = require('node:path');
const vm = require('node:vm');
const { isInstalled } = require('./code-cache.js');
const { hooked, isFastCheck } = require('./fast-check.js');

/** The name under which Jest looks for a module's function, and which stacks show. */
const MODULE = 'Object.<anonymous>';

/**
 * Packages that Jest's internals load in every environment, though they keep no state about tests
 * and do not care which realm a value comes from. One copy outside serves them all.
 */
const SHARED = new Set([
  '@babel/code-frame',
  'ansi-styles',
  'chalk',
  'ci-info',
  'graceful-fs',
  'is-ci',
  'micromatch',
  'picomatch',
  'semver',
  'stack-utils',
  'synckit',
]);

/** The part of jest-snapshot that writes into source files. It loads all of Babel to do so. */
const WRITER = './InlineSnapshots';

/** @type {Map<string, string>} */
const installedSources = new Map();
/** @type {Map<string, {code: string, head: string, script: vm.Script}>} */
const scripts = new Map();
/** @type {Map<string, unknown>} */
const shared = new Map();

/**
 * A module system's cache of file contents, in which installed files outlive it.
 * @extends {Map<string, string>}
 */
class Sources extends Map {
  /** @param {string} file */
  get(file) {
    if (isFastCheck(file) && !installedSources.has(file))
      installedSources.set(file, hooked(readFileSync(file, 'utf8')));
    return installedSources.get(file) ?? super.get(file);
  }

  /**
   * @param {string} file
   * @param {string} source
   */
  set(file, source) {
    if (isInstalled(file)) installedSources.set(file, source);
    return super.set(file, source);
  }
}

/**
 * Stands in for the AsyncLocalStorage in which jest-circus keeps the current test. Each real one
 * slows every promise from then on, and here only one test runs at a time.
 */
class SerialStorage {
  /** @type {unknown} */
  #store;

  getStore() {
    return this.#store;
  }

  /**
   * @param {unknown} store
   * @param {() => Promise<unknown>} work
   */
  async run(store, work) {
    const outer = this.#store;
    this.#store = store;
    try {
      return await work();
    } finally {
      this.#store = outer;
    }
  }
}

/**
 * A script belongs to no context, and keeps its bytecode from one to the next.
 * @param {string} file
 * @param {string} code
 * @param {string} head
 * @param {import('./code-cache.js').CodeCache} codeCache
 * @returns {vm.Script | undefined} Nothing if Jest must compile the module, or explain why not.
 */
function scriptFor(file, code, head, codeCache) {
  const known = scripts.get(file);
  if (known?.code === code && known.head === head) return known.script;
  const wrapped = `${head}\n${code}\n}})`;
  let script;
  try {
    // An `import()` is tied to one module system.
    if ('SourceTextModule' in vm && /\bimport\s*\(/.test(code)) return undefined;
    if (code === installedSources.get(file)) script = codeCache.compile(file, wrapped, head);
    script ??= new vm.Script(wrapped, { filename: file, lineOffset: -1 });
  } catch {
    return undefined;
  }
  scripts.set(file, { code, head, script });
  return script;
}

/**
 * @param {any} modules An instance of jest-runtime.
 * @param {any} environment
 * @param {import('./jest.js').Jest} jest
 */
function shareCode(modules, environment, { codeCache, major }) {
  const [compiler, method] = modules.executor
    ? [modules.executor, 'compile']
    : [modules, 'createScriptFromCode'];
  const compile = compiler[method].bind(compiler);
  const parameters =
    compiler.injectedModuleParameters ?? compiler.constructInjectedModuleParameters();
  const head = `({"${MODULE}":function(${parameters}){`;
  /** @type {(code: string, file: string) => unknown} */
  compiler[method] = (code, file) => {
    const context = environment.getVmContext();
    const script = context ? scriptFor(file, code, head, codeCache) : undefined;
    if (script === undefined) return compile(code, file);
    return major >= 30 ? script.runInContext(context)[MODULE] : script;
  };

  const requireInside = modules.requireInternalModule.bind(modules);
  /** @type {(from: string, name: string) => unknown} */
  modules.requireInternalModule = (from, name) => {
    if (name === WRITER) return {};
    if (name === 'node:async_hooks' && from.includes('/jest-circus/')) {
      return { AsyncLocalStorage: SerialStorage };
    }
    if (!SHARED.has(name)) return requireInside(from, name);
    const key = `${from} ${name}`;
    if (!shared.has(key)) shared.set(key, createRequire(from)(name));
    return shared.get(key);
  };
}

/**
 * Loads jest-runtime without two things that older versions spend a third of their start on.
 * @param {NodeJS.Require} fromRunner
 */
function loadRuntime(fromRunner) {
  const home = fromRunner.resolve('jest-runtime');
  const writer = path.join(createRequire(home).resolve('jest-snapshot'), '..', `${WRITER}.js`);
  require.cache[writer] = /** @type {NodeJS.Module} */ ({ exports: {}, loaded: true });

  // They start another Node to ask whether it can import `node:fs`.
  const { spawnSync } = childProcess;
  Object.assign(childProcess, { spawnSync: () => ({ status: 0, signal: null, stdout: 'true' }) });
  try {
    return fromRunner('jest-runtime').default;
  } finally {
    Object.assign(childProcess, { spawnSync });
  }
}

module.exports = { Sources, loadRuntime, shareCode };
