/** The project's transforms, cached by content, and the way back from their output to the source. */
'use strict';

const { readFileSync } = require('node:fs');
const { SourceMap, createRequire } = require('node:module');
const path = require('node:path');
const { isInstalled } = require('./code-cache.js');
const { noteRead } = require('./effects.js');
const { TypeScriptShortcut } = require('./jest-typescript.js');

const FRAME = /^(\s+at (?:.*?\(|async )?)(\/.+):(\d+):(\d+)(\)?)$/gm;

/** Uses enough of the language that a compiler loads what it loads lazily. */
const SAMPLE = `import { a } from './a';
export class B { c(d) { for (const e of d) if (e?.f < 1) return [...a, \`\${e}\`]; } }
export const g = async (h = {}) => { jest.mock('i'); return await new B().c({ ...h }); };`;

/**
 * @typedef {object} Entry
 * @property {string} source
 * @property {string} key What else the result depends on.
 * @property {{code: string, sourceMapPath?: string | null}} result
 * @property {SourceMap | null} [map]
 */

class Transforms {
  /**
   * @param {import('./jest.js').Jest} jest
   * @param {any} config
   */
  static async open(jest, config) {
    const transformer = await jest.use('@jest/transform').createScriptTransformer(config);
    const transforms = new Transforms(transformer, config);
    transforms.warmUp();
    return transforms;
  }

  /**
   * @param {any} jest Jest's ScriptTransformer, which is changed to go through this cache.
   * @param {any} config
   */
  constructor(jest, config) {
    this.jest = jest;
    this.config = config;
    /** @type {Map<string, Entry>} */
    this.entries = new Map();
    /** @type {Map<unknown, TypeScriptShortcut>} */
    this.shortcuts = new Map();
    for (const { transformer } of jest._transformCache.values()) {
      if (!TypeScriptShortcut.fits(transformer)) continue;
      this.shortcuts.set(transformer, new TypeScriptShortcut(transformer));
    }

    for (const method of ['transform', 'transformAsync']) {
      const transform = jest[method].bind(jest);
      /** @type {(file: string, options: any, source?: string) => unknown} */
      jest[method] = (file, options, source = readFileSync(file, 'utf8')) =>
        this.transform(file, options, source, () => transform(file, options, source));
    }
    const transformJson = jest.transformJson.bind(jest);
    /** @type {(file: string, ...rest: unknown[]) => unknown} */
    jest.transformJson = (file, ...rest) => {
      noteRead(file);
      return transformJson(file, ...rest);
    };
  }

  refresh() {
    for (const shortcut of this.shortcuts.values()) shortcut.refresh();
  }

  /**
   * @param {string} file
   * @returns {{transformer?: any, transformerConfig?: object}}
   */
  transformerOf(file) {
    return (this.jest.shouldTransform(file) && this.jest._getTransformer(file)) || {};
  }

  /** Compiles a sample, so that the first real file finds the compiler loaded. */
  warmUp() {
    const { config } = this;
    for (const extension of ['js', 'ts']) {
      const file = path.join(config.rootDir, `sample.${extension}`);
      const { transformer, transformerConfig = {} } = this.transformerOf(file);
      const options = { cacheFS: new Map(), config, configString: '', transformerConfig };
      try {
        transformer?.process(SAMPLE, file, { ...options, instrument: false });
      } catch {
        // A real file will show what is wrong, if anything is.
      }
    }
  }

  /**
   * Whether this is Jest's default transform with nothing to do: Babel has no plugins for the file,
   * and there is no `jest.mock` to hoist.
   * @param {string} file
   * @param {string} source
   */
  isIdle(file, source) {
    const home = this.jest._getTransformPath(file);
    const { transformerConfig = {} } = this.transformerOf(file);
    if (!home?.includes('/node_modules/babel-jest/') || /\bjest\b|^#!/.test(source)) return false;
    if (Object.keys(transformerConfig).length > 0) return false;
    const babel = createRequire(home)('@babel/core');
    const found = babel.loadPartialConfig({ cwd: this.config.rootDir, filename: file });
    return found?.hasFilesystemConfig() === false;
  }

  /**
   * @param {string} file
   * @param {any} options
   * @param {string} source
   * @param {() => any} transform Jest's own way.
   */
  transform(file, options, source, transform) {
    noteRead(file);
    const shortcut = isInstalled(file)
      ? undefined
      : this.shortcuts.get(this.transformerOf(file).transformer);
    const key = `${options.supportsStaticESM}${shortcut?.contextOf(file, source) ?? ''}`;
    const known = this.entries.get(file);
    if (known?.source === source && known.key === key) return known.result;

    const keep = (/** @type {Entry['result']} */ result) => {
      this.entries.set(file, { source, key, result });
      return result;
    };
    if (!options.supportsStaticESM && this.isIdle(file, source)) return keep({ code: source });
    // Jest's memory goes by the time of the last change, which two versions can share.
    this.jest._cache.transformedFiles.clear();
    const made = transform();
    return made instanceof Promise ? made.then(keep) : keep(made);
  }

  /** @param {string} file */
  mapOf(file) {
    const entry = this.entries.get(file);
    if (!entry?.result.sourceMapPath || entry.map !== undefined) return entry?.map;
    try {
      entry.map = new SourceMap(JSON.parse(readFileSync(entry.result.sourceMapPath, 'utf8')));
    } catch {
      // Jest names a map even where the transform gave none.
      entry.map = null;
    }
    return entry.map;
  }

  /** @param {string} stack */
  mapStack(stack) {
    return stack.replace(FRAME, (frame, before, file, line, column, after) => {
      /** @type {Partial<import('node:module').SourceMapping> | undefined} */
      const place = this.mapOf(file)?.findEntry(line - 1, column - 1);
      if (place?.originalLine === undefined) return frame;
      return `${before}${file}:${place.originalLine + 1}:${Number(place.originalColumn) + 1}${after}`;
    });
  }
}

module.exports = { Transforms };
