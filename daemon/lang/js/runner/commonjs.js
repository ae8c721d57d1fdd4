/** Evaluates CommonJS modules from functions that were compiled earlier. */
'use strict';

const Module = require('node:module');
const path = require('node:path');
const vm = require('node:vm');

const PARAMETERS = ['exports', 'require', 'module', '__filename', '__dirname'];
const USUAL_WRAPPING = Module.wrap('');

/**
 * @param {(source: string, file: string) => Function | undefined} compile Gives a function of
 *   PARAMETERS, or nothing to leave the module to Node.
 */
function compileWith(compile) {
  const prototype = /** @type {any} */ (Module.prototype);
  const { _compile: usual } = prototype;
  /** @type {(this: NodeJS.Module, source: string, file: string, format?: string) => unknown} */
  prototype._compile = function (source, file, format) {
    const body = (format ?? 'commonjs') === 'commonjs' ? compile(source, file) : undefined;
    if (body === undefined) return usual.call(this, source, file, format);
    const load = (/** @type {string} */ name) => this.require(name);
    Object.assign(load, Module.createRequire(file));
    return body.call(this.exports, this.exports, load, this, file, path.dirname(file));
  };
}

/**
 * V8 ties what it has learnt and optimized to a function. A module that is evaluated again from
 * the same one has fresh state, yet loads and runs several times faster than one compiled anew.
 * @param {(file: string) => boolean} isReloaded
 */
function reuseFunctions(isReloaded) {
  /** @type {Map<string, {source: string, body: Function | undefined}>} */
  const compiled = new Map();
  compileWith((source, file) => {
    // Only Node's own way serves source maps, and libraries that change the wrapping.
    if (!isReloaded(file) || Object(process).sourceMapsEnabled) return undefined;
    if (Module.wrap('') !== USUAL_WRAPPING) return undefined;
    if (compiled.get(file)?.source !== source) {
      compiled.set(file, { source, body: compileFunction(source, file) });
    }
    return compiled.get(file)?.body;
  });
}

/**
 * @param {string} source
 * @param {string} filename
 * @returns {Function | undefined} Nothing if it needs Node's `import()`, or Node's syntax error.
 */
function compileFunction(source, filename) {
  if (/\bimport\s*\(/.test(source)) return undefined;
  try {
    return vm.compileFunction(source, PARAMETERS, { filename });
  } catch {
    return undefined;
  }
}

module.exports = { PARAMETERS, compileWith, reuseFunctions };
