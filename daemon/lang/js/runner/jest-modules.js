/** Spares each of Jest's new module systems from reading and compiling what the last one did. */
'use strict';

const { createRequire } = require('node:module');
const vm = require('node:vm');
const { isInstalled } = require('./code-cache.js');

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

/** @type {Map<string, string>} */
const installedSources = new Map();
/** @type {Map<string, {code: string, head: string, script: vm.Script | undefined}>} */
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
    if ('SourceTextModule' in vm && /\bimport\s*\(/.test(code)) script = undefined;
    else if (code === installedSources.get(file)) script = codeCache.compile(file, wrapped, head);
    else script = new vm.Script(wrapped, { filename: file, lineOffset: -1 });
  } catch {
    script = undefined;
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
    // It only writes snapshots into source files, and loads all of Babel to do so.
    if (name === './InlineSnapshots') return {};
    if (!SHARED.has(name)) return requireInside(from, name);
    const key = `${from} ${name}`;
    if (!shared.has(key)) shared.set(key, createRequire(from)(name));
    return shared.get(key);
  };
}

module.exports = { Sources, shareCode };
