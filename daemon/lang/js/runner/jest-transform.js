/** The project's transforms, cached by content, and the way back from their output to the source. */
'use strict';

const { readFileSync } = require('node:fs');
const { SourceMap, createRequire } = require('node:module');
const path = require('node:path');
const vm = require('node:vm');
const { noteRead } = require('./effects.js');
const { addShortcut, isTsJest, shortcutOf } = require('./jest-typescript.js');

const FRAME = /^(\s+at (?:.*?\(|async )?)(\/.+):(\d+):(\d+)(\)?)$/gm;

/** The calls that babel-jest hoists, and a first line that Jest strips. */
const NEEDS_BABEL = /\.\s*(mock|unmock|deepUnmock|(en|dis)ableAutomock)\s*\(|^#!/;

/** The share of a project's scripts from which a language counts as one of its main ones. */
const MAIN_SHARE = 0.2;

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
    return new Transforms(transformer, config);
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
    for (const { transformer } of jest._transformCache.values()) addShortcut(transformer);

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
    for (const { transformer } of this.jest._transformCache.values())
      shortcutOf(transformer)?.refresh();
  }

  /**
   * @param {string} file
   * @returns {{transformer?: any, transformerConfig?: object}}
   */
  transformerOf(file) {
    return (this.jest.shouldTransform(file) && this.jest._getTransformer(file)) || {};
  }

  /**
   * Compiles a sample in each of the main languages, so that a real file finds its compiler loaded.
   * @param {string[]} files The project's.
   */
  warmUp(files) {
    const { config } = this;
    const scripts = files.flatMap((file) => /(?<!\.d)\.([jt]s)x?$/.exec(file)?.[1] ?? []);
    for (const extension of new Set(scripts)) {
      if (scripts.filter((other) => other === extension).length < MAIN_SHARE * scripts.length)
        continue;
      const file = path.join(config.rootDir, `sample.${extension}`);
      const { transformer, transformerConfig = {} } = this.transformerOf(file);
      const options = { cacheFS: new Map(), config, configString: '', transformerConfig };
      try {
        if (this.isIdle(file, '')) continue;
        transformer?.process(SAMPLE, file, { ...options, instrument: false });
      } catch {
        // A real file will show what is wrong, if anything is.
      }
    }
  }

  /** @returns {import('./types.js').TypeRule | undefined} ts-jest's, if it refuses type errors. */
  typeRule() {
    const { config } = this;
    const covers = (/** @type {string} */ file) => isTsJest(this.transformerOf(file).transformer);
    const sample = ['', 'src']
      .map((folder) => path.join(config.rootDir, folder, 'sample.ts'))
      .find(covers);
    if (sample === undefined) return undefined;
    const { transformer, transformerConfig = {} } = this.transformerOf(sample);
    const supportsStaticESM =
      'SyntheticModule' in vm && config.extensionsToTreatAsEsm.includes('.ts');
    const options = { cacheFS: new Map(), config, configString: '', transformerConfig };
    try {
      // ts-jest settles the compiler's options as it compiles.
      transformer.process('', sample, { ...options, instrument: false, supportsStaticESM });
    } catch {
      return undefined;
    }
    return shortcutOf(transformer)?.typeRule(covers);
  }

  /**
   * Whether this is Jest's default transform with nothing to do: Babel has no plugins for the file,
   * and there is nothing to hoist.
   * @param {string} file
   * @param {string} source
   */
  isIdle(file, source) {
    const home = this.jest._getTransformPath(file);
    const { transformerConfig = {} } = this.transformerOf(file);
    if (!home?.includes('/node_modules/babel-jest/') || NEEDS_BABEL.test(source)) return false;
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
    const shortcut = shortcutOf(this.transformerOf(file).transformer);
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
