/** The adapter for Mocha 8 and later: the project's own copy, with its own options. */
'use strict';

const { spawnSync } = require('node:child_process');
const { readFileSync } = require('node:fs');
const { DESCRIPTOR, Refusal, send } = require('./channel.js');
const { reallyExit, relative } = require('./effects.js');
const { MochaSuite, hearLimits } = require('./mocha-suite.js');
const modules = require('./modules.js');

/**
 * Options such as `--loader` are Node's, and Mocha's own launcher restarts Node for them.
 * @param {NodeJS.Require} fromMocha
 * @param {Record<string, any>} options
 * @returns {string[]}
 */
function nodeFlags(fromMocha, options) {
  const { isNodeFlag } = fromMocha('./lib/cli/node-flags.js');
  const implied = Object.entries(options)
    .filter(([name]) => isNodeFlag(name))
    .flatMap(([name, values]) =>
      [values].flat().map((value) => {
        if (typeof value !== 'boolean') return `${name}=${value}`;
        return value ? name : `no-${name}`;
      }),
    );
  return [...implied, ...[options['node-option'] ?? []].flat()]
    .filter((option) => !/^(inspect|debug|watch)/.test(option))
    .map((option) => `--${option}`);
}

/**
 * Mocha takes the value of one of Node's flags only after `=`.
 * @param {string[]} args
 */
const joinValues = (args) =>
  args
    .join('\0')
    .replace(/(?<=^|\0)(--(?:import|(?:experimental-)?loader))\0/g, '$1=')
    .split('\0')
    .filter(Boolean);

/**
 * A set-up file must be loaded afresh with the tests. One that registers a loader stays with Node.
 * @param {string} flag
 * @returns {string | undefined} The file, if the flag imports such a one.
 */
function setUpFile(flag) {
  const file = /^--import=(\..*)/.exec(flag)?.[1];
  return file && !/\bregister(Hooks)?\b/.test(readFileSync(file, 'utf8')) ? file : undefined;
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
  const readOptions = () => fromMocha('./lib/cli/options.js').loadOptions(joinValues(start.args));
  const given = readOptions();
  const flags = nodeFlags(fromMocha, given);
  const lacking = flags.filter((flag) => !process.execArgv.includes(flag) && !setUpFile(flag));
  if (lacking.length > 0) restartWith(lacking, start);

  const Mocha = fromMocha('./lib/mocha.js');
  hearLimits(Mocha);
  const { handleRequires } = fromMocha('./lib/cli/run-helpers.js');
  const collectFiles = fromMocha('./lib/cli/collect-files.js');
  /** @type {Record<string, any>} */
  const options = { ...camelCased(given), reporter: Mocha.reporters.Base, parallel: false };
  const list = (/** @type {string} */ name) => [options[name] ?? []].flat();
  const requires = [
    ...flags.flatMap((flag) => setUpFile(flag) ?? []),
    ...list('require').flatMap((names) => names.split(/ *, */)),
  ];
  /** Test files that turned out to be CommonJS, and need no trip through the ES module loader. */
  const required = new Set();
  let fresh = true;

  function discover() {
    const { _: named } = start.words ? readOptions() : given;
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
    preloads: requires,
    discover: async () => discover(),

    rehearsal(tests) {
      const mocha = new Mocha();
      mocha.suite.file = __filename;
      for (const [title, body] of Object.entries(tests)) {
        mocha.suite.addTest(new Mocha.Test(title, body));
      }
      return MochaSuite.open(Mocha, mocha, [__filename], new Map());
    },

    async load(files, sources) {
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
      for (const file of errors.size === 0 && !sources ? files : []) {
        await loadFile(mocha, file).catch((error) => errors.set(file, error));
      }
      return MochaSuite.open(Mocha, mocha, files, errors);
    },
  };
}

module.exports = { create };
