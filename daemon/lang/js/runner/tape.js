/** The adapter for tape 4 and 5. It takes the place of tape's queue, and keeps its `Test`. */
'use strict';

const fs = require('node:fs');
const { createRequire } = require('node:module');
const path = require('node:path');
const { PassThrough } = require('node:stream');
const { fileURLToPath } = require('node:url');
const { absolute } = require('./effects.js');
const { frames } = require('./failure.js');
const modules = require('./modules.js');
const { Tracker, stepNamer } = require('./subtests.js');
const { quicken } = require('./tape-quick.js');
const { TapeRun } = require('./tape-run.js');
const { loadTestFile, nameLatecomers, namesOf } = require('./test-files.js');

/** @typedef {import('./types.js').Suite} Suite */

/** @returns {string | undefined} The module whose top level is running. */
function evaluatingModule() {
  const { prepareStackTrace, stackTraceLimit } = Error;
  Object.assign(Error, {
    stackTraceLimit: 40,
    prepareStackTrace: (/** @type {any[]} */ ...args) => args[1],
  });
  const sites = /** @type {NodeJS.CallSite[]} */ (/** @type {unknown} */ (new Error().stack));
  Object.assign(Error, { prepareStackTrace, stackTraceLimit });

  const files = sites.map((site) => site.getFileName() ?? '');
  const file = files[files.findIndex((name) => name.startsWith('node:internal/modules/')) - 1];
  return file?.startsWith('file:') ? fileURLToPath(file) : file;
}

/** @implements {Suite} */
class TapeSuite {
  /**
   * @param {any} Test
   * @param {string[]} files
   * @param {Set<string>} known All the project's test files.
   */
  constructor(Test, files, known) {
    this.Test = Test;
    this.known = known;
    /** @type {Map<string, Map<string, any>>} */
    this.tests = new Map(files.map((file) => [file, new Map()]));
    this.namers = new Map(files.map((file) => [file, stepNamer()]));
    /** @type {Suite['names']} */
    this.names = new Map();
    /** @type {Suite['errors']} */
    this.errors = new Map();
    /** @type {string[]} */
    this.support = [];
    /** @type {(() => void)[]} */
    this.finishers = [];
    // tape's own listener for `exit` ends the process ahead of most others.
    this.ending = { work: true, rejections: true, code: true };
    this.loading = '';
    this.aborted = false;
    /** @type {TapeRun | undefined} */
    this.running = undefined;
  }

  /** @param {any} test As tape made it. It never runs, and is the pattern for those that do. */
  declare(test) {
    if (this.running !== undefined) return this.running.append(test);
    // One test file may load another, whose tests stay its own whichever comes first.
    const module = evaluatingModule() ?? '';
    test.origin = new Error();
    const file = this.known.has(module) ? module : this.loading || this.fileIn(test.origin);
    const name = this.namers.get(file)?.(test.name);
    if (name !== undefined) this.tests.get(file)?.set(name, test);
    return undefined;
  }

  /** @param {Error} origin */
  fileIn(origin) {
    const places = frames(origin).map(({ file }) => absolute(file));
    return places.find((file) => this.tests.has(file)) ?? '';
  }

  /** @param {() => void} preload */
  async load(preload) {
    for (const [file, tests] of this.tests) {
      this.loading = file;
      try {
        preload();
        await loadTestFile(file, () => tests.size > 0);
        if (tests.size === 0) this.support.push(file);
      } catch (error) {
        this.errors.set(file, error);
        tests.clear();
      }
    }
    this.loading = '';
    this.names = namesOf(this.tests);
  }

  /** @type {Suite['run']} */
  async run(selection, listener) {
    this.aborted = false;
    for (const [file, names] of selection) {
      const tracker = new Tracker(file, this.names.get(file) ?? [], names, listener);
      for (const name of tracker.roots) {
        if (this.aborted) return;
        this.running = new TapeRun(this.Test, this.tests.get(file)?.get(name), tracker, name);
        await this.running.start();
        this.running = undefined;
      }
      tracker.close();
    }
  }

  abort() {
    this.aborted = true;
    this.running?.abort();
  }

  async latecomers() {
    return nameLatecomers(this);
  }

  async finish() {
    const ends = await Promise.allSettled(this.finishers.map(async (finish) => finish()));
    for (const end of ends) if (end.status === 'rejected') throw end.reason;
  }
}

/**
 * @param {import('./types.js').Start} start
 * @returns {import('./types.js').Adapter}
 */
function create(start) {
  const fromTape = modules.projectPackage('tape');
  const fromProject = createRequire(path.resolve('package.json'));
  const tape = fromTape('./index.js');
  /** @type {TapeSuite | undefined} */
  let suite;
  /** @type {string[] | undefined} */
  let discovered;

  const harness = tape.getHarness({ exit: false, stream: new PassThrough().resume() });
  harness._results.push = (/** @type {any} */ test) => suite?.declare(test);
  harness.only = harness;
  harness.onFinish = (/** @type {() => void} */ finish) => suite?.finishers.push(finish);
  quicken(tape.Test);

  const options = () =>
    fromTape('minimist')(start.args, {
      alias: { r: 'require', i: 'ignore' },
      string: ['_', 'require', 'ignore', 'ignore-pattern'],
      boolean: ['only', 'strict'],
    });

  function preload() {
    for (const name of [options().require ?? []].flat()) if (name !== '') fromProject(name);
  }

  /** @param {string} name As given to tape, which lets Node add an extension. */
  function locate(name) {
    try {
      return fromProject.resolve(path.resolve(name));
    } catch {
      return [];
    }
  }

  function discover() {
    const { _: patterns, ignore, 'ignore-pattern': ignored = '' } = options();
    const listed = ignore === undefined ? '' : fs.readFileSync(ignore || '.gitignore', 'utf8');
    const rules = `${listed}\n${ignored}`.trim();
    const matcher = rules === '' ? undefined : fromTape('dotignore').createMatcher(rules);
    const glob = fromTape('glob');
    /** @type {string[]} */
    const names = patterns.flatMap((/** @type {string} */ pattern) =>
      glob.hasMagic(pattern) ? glob.sync(pattern) : pattern,
    );
    return [...new Set(names.filter((name) => !matcher?.shouldIgnore(name)).flatMap(locate))];
  }

  return {
    isolated: false,
    discover: async () => (discovered = discover()),

    async load(files) {
      if (suite !== undefined) modules.forget();
      discovered ??= discover();
      suite = new TapeSuite(tape.Test, files, new Set([...discovered, ...files]));
      await suite.load(preload);
      return suite;
    },
  };
}

module.exports = { create };
