/** The adapter for Mocha 8 and later: the project's own copy, with its own options. */
'use strict';

const { spawnSync } = require('node:child_process');
const { DESCRIPTOR, Refusal, send } = require('./channel.js');
const { reallyExit, relative } = require('./effects.js');
const { MochaSuite } = require('./mocha-suite.js');
const modules = require('./modules.js');

/**
 * Options such as `--loader` are Node's, and Mocha's own launcher restarts Node for them.
 * @param {NodeJS.Require} fromMocha
 * @param {Record<string, any>} options
 * @returns {string[]}
 */
function nodeFlags(fromMocha, options) {
  const { isNodeFlag, unparseNodeFlags } = fromMocha('./lib/cli/node-flags.js');
  const flags = Object.entries(options).filter(([name]) => isNodeFlag(name));
  const explicit = [options['node-option'] ?? []].flat().map((option) => `--${option}`);
  return [...unparseNodeFlags(Object.fromEntries(flags)), ...explicit].filter(
    (flag) => !/^--(inspect|debug|watch)/.test(flag) && !process.execArgv.includes(flag),
  );
}

/**
 * @param {string[]} flags
 * @param {import('./types.js').Start} start
 */
function restartWith(flags, start) {
  const argv = [...process.execArgv, ...flags, process.argv[1], JSON.stringify(start)];
  const stdio = [0, 1, 2, DESCRIPTOR];
  reallyExit(spawnSync(process.execPath, argv, { stdio }).status ?? 1);
}

/** @param {Record<string, unknown>} options */
const camelCased = (options) =>
  Object.fromEntries(
    Object.entries(options).map(([name, value]) => [
      name.replace(/-(\w)/g, (_, letter) => letter.toUpperCase()),
      value,
    ]),
  );

/**
 * @param {import('./types.js').Start} start
 * @returns {import('./types.js').Adapter}
 */
function create(start) {
  const fromMocha = modules.projectPackage('mocha');
  const { version } = fromMocha('./package.json');
  if (parseInt(version, 10) < 8) {
    throw new Refusal('missing', `darn needs Mocha 8 or later, not ${version}; upgrade Mocha`);
  }
  const given = fromMocha('./lib/cli/options.js').loadOptions(start.args);
  const flags = nodeFlags(fromMocha, given);
  if (flags.length > 0) restartWith(flags, start);

  const Mocha = fromMocha('./lib/mocha.js');
  const { handleRequires } = fromMocha('./lib/cli/run-helpers.js');
  const collectFiles = fromMocha('./lib/cli/collect-files.js');
  /** @type {Record<string, any>} */
  const options = { ...camelCased(given), reporter: Mocha.reporters.Base, parallel: false };
  const list = (/** @type {string} */ name) => [options[name] ?? []].flat();
  const requires = list('require').flatMap((names) => names.split(/ *, */));
  /** Test files that turned out to be CommonJS, and need no trip through the ES module loader. */
  const required = new Set();
  let fresh = true;

  function discover() {
    const { _: named } = start.words
      ? fromMocha('./lib/cli/options.js').loadOptions(start.args)
      : given;
    const spec = [...named, ...list('spec')].map(String);
    try {
      const found = collectFiles({
        spec: spec.length > 0 ? spec : ['./test'],
        extension: list('extension').flatMap((names) => names.split(/ *, */)),
        ignore: list('ignore'),
        file: list('file'),
        recursive: options.recursive,
        sort: options.sort,
      });
      return found.files ?? found;
    } catch (error) {
      // Mocha exits when no file matches.
      if (String(error).includes('process.exit')) return [];
      throw error;
    }
  }

  /**
   * @param {any} mocha
   * @param {string} file
   */
  async function loadFile(mocha, file) {
    send({ event: 'loading', file: relative(file) });
    mocha.files = [file];
    if (required.delete(file)) mocha.loadFiles();
    else await mocha.loadFilesAsync();
    if (file in require.cache) required.add(file);
  }

  return {
    isolated: false,
    discover: async () => discover(),

    async load(files) {
      if (!fresh) modules.forget();
      fresh = false;
      /** @type {Map<string, unknown>} */
      const errors = new Map();
      let plugins = {};
      try {
        plugins = await handleRequires(requires);
      } catch (error) {
        for (const file of files) errors.set(file, error);
      }
      const mocha = new Mocha({ ...options, ...plugins });
      for (const file of errors.size === 0 ? files : []) {
        await loadFile(mocha, file).catch((error) => errors.set(file, error));
      }
      return MochaSuite.open(Mocha, mocha, files, errors);
    },
  };
}

module.exports = { create };
