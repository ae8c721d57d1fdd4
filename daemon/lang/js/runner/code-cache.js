/** Keeps installed packages' compiled code and resolved imports, for the next runner's start. */
'use strict';

const { mkdirSync, readFileSync, renameSync, statSync, writeFileSync } = require('node:fs');
const Module = require('node:module');
const path = require('node:path');
const v8 = require('node:v8');
const vm = require('node:vm');
const { PARAMETERS, compileWith } = require('./commonjs.js');

/** An `import()` outside comments and strings. Cached code has lost the loader that it needs. */
const DYNAMIC_IMPORT = /^[^*/'"`\n]*\bimport\s*\(/m;

/** @param {string} file */
const isInstalled = (file) => file.includes('/node_modules/');

class CodeCache {
  /** @param {string} name Runners that load the same packages use the same name. */
  constructor(name) {
    const folder = /** @type {string} */ (process.env.DARN_SCRATCH);
    this.file = path.join(folder, 'code', `${name}-${v8.cachedDataVersionTag()}`);
    /** Undefined until some runner has saved. @type {Map<string, any> | undefined} */
    this.stored = undefined;
    /** @type {Map<string, () => unknown>} */
    this.missed = new Map();
    /** @type {Map<string, string>} */
    this.stamps = new Map();
    try {
      this.stored = v8.deserialize(readFileSync(this.file));
    } catch {
      // There is no cache yet.
    }
  }

  /** @param {string} file */
  stamp(file) {
    if (!this.stamps.has(file)) {
      const status = statSync(file, { throwIfNoEntry: false });
      this.stamps.set(file, `${file} ${status?.ctimeMs} ${status?.size}`);
    }
    return this.stamps.get(file);
  }

  /**
   * Where a name leads is kept for as long as the files at both ends stay as they are.
   * @param {string} from
   * @param {string} name
   * @param {() => string} resolve
   */
  resolve(from, name, resolve) {
    const key = `${this.stamp(from)} > ${name}`;
    const [known, stamp] = this.stored?.get(key) ?? [];
    if (known !== undefined && this.stamp(known) === stamp) return known;
    const file = resolve();
    if (isInstalled(file)) this.missed.set(key, () => [file, this.stamp(file)]);
    return file;
  }

  /**
   * @param {string} file
   * @param {string} code The file's module, wrapped in a function whose head takes one line.
   * @param {string} [use] Tells different wrappings of one file apart.
   * @returns {vm.Script | undefined} Nothing if the module's usual loader must compile it.
   */
  compile(file, code, use = '') {
    const key = `${use} ${this.stamp(file)}`;
    const cachedData = this.stored?.get(key);
    if (cachedData === undefined && DYNAMIC_IMPORT.test(code)) return undefined;
    try {
      const script = new vm.Script(code, { filename: file, lineOffset: -1, cachedData });
      if (cachedData === undefined || script.cachedDataRejected) {
        this.missed.set(key, () => script.createCachedData());
      }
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
    let serving = true;
    const loader = /** @type {any} */ (Module);
    const { _resolveFilename: resolveFilename } = loader;
    /** @type {(name: string, parent: any, isMain: boolean, options?: any) => string} */
    loader._resolveFilename = (name, parent, isMain, options) => {
      const resolve = () => resolveFilename.call(loader, name, parent, isMain, options);
      const plain = serving && isInstalled(parent?.filename ?? '') && options?.paths === undefined;
      return plain ? this.resolve(parent.filename, name, resolve) : resolve();
    };
    compileWith((source, file) =>
      serving && isInstalled(file)
        ? this.compile(file, `(function(${PARAMETERS}){\n${source}\n})`)?.runInThisContext()
        : undefined,
    );
    try {
      const result = await work();
      this.save();
      return result;
    } finally {
      // A configuration file may have put a hook of its own on top, which goes on calling these.
      serving = false;
    }
  }

  /** Someone is waiting for the very first runner, so it leaves the work to the second. */
  save() {
    if (this.missed.size === 0) return;
    const stored = this.stored ?? new Map();
    for (const [key, make] of this.stored ? this.missed : []) stored.set(key, make());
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
