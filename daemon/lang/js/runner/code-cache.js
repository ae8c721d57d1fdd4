/** Keeps V8's compiled code for installed packages in the scratch folder, for the next runner. */
'use strict';

const { mkdirSync, readFileSync, renameSync, statSync, writeFileSync } = require('node:fs');
const Module = require('node:module');
const path = require('node:path');
const v8 = require('node:v8');
const vm = require('node:vm');

/** An `import()` outside comments and strings. Cached code has lost the loader that it needs. */
const DYNAMIC_IMPORT = /^[^*/'"`\n]*\bimport\s*\(/m;

/** @param {string} file */
const isInstalled = (file) => file.includes('/node_modules/');

class CodeCache {
  /** @param {string} name Runners that load the same packages use the same name. */
  constructor(name) {
    const folder = /** @type {string} */ (process.env.DARN_SCRATCH);
    this.file = path.join(folder, 'code', `${name}-${v8.cachedDataVersionTag()}`);
    /** Undefined until some runner has saved. @type {Map<string, Buffer> | undefined} */
    this.stored = undefined;
    /** @type {Map<string, vm.Script>} */
    this.missed = new Map();
    try {
      this.stored = v8.deserialize(readFileSync(this.file));
    } catch {
      // There is no cache yet.
    }
  }

  /**
   * @param {string} file
   * @param {string} code The file's module, wrapped in a function whose head takes one line.
   * @param {string} [use] Tells different wrappings of one file apart.
   * @returns {vm.Script | undefined} Nothing if the module's usual loader must compile it.
   */
  compile(file, code, use = '') {
    const { mtimeMs, size } = statSync(file);
    const key = `${use} ${file} ${mtimeMs} ${size}`;
    const cachedData = this.stored?.get(key);
    if (cachedData === undefined && DYNAMIC_IMPORT.test(code)) return undefined;
    try {
      const script = new vm.Script(code, { filename: file, lineOffset: -1, cachedData });
      if (cachedData === undefined || script.cachedDataRejected) this.missed.set(key, script);
      return script;
    } catch {
      return undefined;
    }
  }

  /**
   * Serves Node's own `require` while `work` runs, then saves what was compiled.
   * @template T
   * @param {() => Promise<T>} work
   */
  async during(work) {
    const cache = this;
    const prototype = /** @type {any} */ (Module.prototype);
    const { _compile: compile } = prototype;
    /** @type {(this: NodeJS.Module, source: string, file: string, ...rest: unknown[]) => unknown} */
    prototype._compile = function (source, file, ...rest) {
      const code = `(function(exports,require,module,__filename,__dirname){\n${source}\n})`;
      const script = isInstalled(file) ? cache.compile(file, code) : undefined;
      if (script === undefined) return compile.call(this, source, file, ...rest);
      const load = Object.assign(this.require.bind(this), Module.createRequire(file));
      const { exports } = this;
      return script.runInThisContext().call(exports, exports, load, this, file, path.dirname(file));
    };
    try {
      const result = await work();
      this.save();
      return result;
    } finally {
      prototype._compile = compile;
    }
  }

  /** Someone is waiting for the very first runner, so it leaves the work to the second. */
  save() {
    if (this.missed.size === 0) return;
    const stored = this.stored ?? new Map();
    for (const [key, script] of this.stored ? this.missed : []) {
      stored.set(key, script.createCachedData());
    }
    this.missed.clear();
    writeWhole(this.file, v8.serialize(stored));
  }
}

/**
 * Writes a file that other runners may be reading or writing. Their process ids can equal ours.
 * @param {string} file
 * @param {string | Buffer} content
 */
function writeWhole(file, content) {
  const draft = `${file}.${Math.random().toString(36).slice(2)}`;
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(draft, content);
  renameSync(draft, file);
}

module.exports = { CodeCache, isInstalled, writeWhole };
