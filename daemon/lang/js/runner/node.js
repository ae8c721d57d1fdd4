/**
 * The adapter for `node --test`. Node's own harness can run a test only once, so test files are
 * given node-api.js in its place.
 */
'use strict';

const fs = require('node:fs');
const Module = require('node:module');
const path = require('node:path');
const { pathToFileURL } = require('node:url');
const modules = require('./modules.js');
const { allDeclared, api, collect, forgetCalls } = require('./node-api.js');
const { Execution } = require('./node-run.js');
const { Tracker, stepNamer } = require('./subtests.js');
const { evaluate, loadTestFile, nameLatecomers, namesOf } = require('./test-files.js');

/**
 * @typedef {import('./types.js').Suite} Suite
 * @typedef {import('./node-tree.js').Declared} Declared
 */

const VALUED = /^--test-(reporter(-destination)?|(name|skip)-pattern|concurrency|timeout|shard)$/;
const TEST_NAME = /(^|\/)(test\/.*|(test|test-[^/]+|[^/]+[._-]test)\.\w+)$/;
const EXTENSION = /** @type {any} */ (process.features).typescript ? /\.[cm]?[jt]s$/ : /\.[cm]?js$/;

/** @param {string[]} args */
function parse(args) {
  /** @type {[string, string][]} */
  const flags = [];
  const patterns = [];
  for (let i = 0; i < args.length; i++) {
    const [name, ...value] = args[i].split('=');
    if (!name.startsWith('-')) patterns.push(args[i]);
    else flags.push([name, VALUED.test(args[i]) ? args[++i] : value.join('=')]);
  }
  const values = (/** @type {string[]} */ ...names) =>
    flags.filter(([name]) => names.includes(name)).map(([, value]) => value);
  return { patterns, values };
}

/**
 * @param {string} folder
 * @returns {string[]}
 */
const walk = (folder) =>
  fs.readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const file = path.join(folder, entry.name);
    if (entry.name === 'node_modules' || entry.name.startsWith('.')) return [];
    if (entry.isDirectory()) return walk(file);
    return EXTENSION.test(file) && TEST_NAME.test(path.relative('.', file)) ? file : [];
  });

/**
 * @param {string} pattern A file, a folder, or from Node 22 on a glob.
 * @returns {string[]}
 */
function expand(pattern) {
  const found = fs.statSync(pattern, { throwIfNoEntry: false });
  if (found !== undefined) return found.isDirectory() ? walk(pattern) : [pattern];
  const exclude = (/** @type {string} */ name) => path.basename(name) === 'node_modules';
  return /** @type {any} */ (fs).globSync?.(pattern, { exclude }) ?? [];
}

/** @param {string} text A pattern, bare or as `/pattern/flags`. */
function regexOf(text) {
  const [, source = text, flags] = /^\/(.*)\/([a-z]*)$/.exec(text) ?? [];
  return new RegExp(source, flags);
}

function standInForNodeTest() {
  const loader = /** @type {any} */ (Module);
  const { _load: load } = loader;
  loader._load = (/** @type {string} */ name, /** @type {unknown[]} */ ...rest) =>
    name === 'node:test' ? api : load.call(Module, name, ...rest);
  Module.register('./node-hooks.mjs', pathToFileURL(__filename));
}

/** @implements {Suite} */
class NodeSuite {
  /**
   * @param {(test: Declared) => boolean} wanted
   * @param {boolean} waits Whether the process outlives its tests.
   */
  constructor(wanted, waits) {
    this.wanted = wanted;
    this.ending = { work: waits, rejections: true, listeners: true, code: true };
    /** @type {Set<Declared>} */
    this.roots = new Set();
    /** @type {Map<string, Map<string, Declared>>} */
    this.tests = new Map();
    /** @type {Suite['names']} */
    this.names = new Map();
    /** @type {Suite['errors']} */
    this.errors = new Map();
    /** @type {string[]} */
    this.support = [];
    /** @type {Execution | undefined} */
    this.running = undefined;
  }

  /** @param {Declared} root Of one file. */
  add(root) {
    const nameFor = stepNamer();
    // Node counts a file that declares nothing as one test, which passes if it loads.
    if (root.children.length === 0)
      root.children.push(root.declare(false, [path.basename(root.file)]));
    const tests = root
      .tests()
      .map((test) => /** @type {const} */ ([nameFor(test.title(' ')), test]));
    this.tests.set(root.file, new Map(tests.filter(([, test]) => this.wanted(test))));
    this.roots.add(root);
  }

  async latecomers() {
    for (const root of this.roots) {
      // Its hooks have run, and may have closed what these tests need.
      if (root.hooks.after.length > 0) continue;
      root.hooks.before = [];
      await allDeclared(root);
      this.add(root);
    }
    return nameLatecomers(this);
  }

  /** @type {Suite['run']} */
  async run(selection, listener) {
    for (const [file, names] of selection) {
      const tracker = new Tracker(file, this.names.get(file) ?? [], names, listener);
      forgetCalls();
      this.running = new Execution(this.tests.get(file) ?? new Map(), tracker);
      await this.running.start();
      if (this.running.aborted) return;
      tracker.close();
    }
  }

  abort() {
    this.running?.abort();
  }

  async close() {
    api.mock.reset();
  }
}

/**
 * @param {import('./types.js').Start} start
 * @returns {import('./types.js').Adapter}
 */
function create(start) {
  const { values } = parse(start.args);
  const fromProject = Module.createRequire(path.resolve('package.json'));
  const timeout = Number(values('--test-timeout').at(-1)) || undefined;
  const [named, skipped] = ['name', 'skip'].map((kind) =>
    values(`--test-${kind}-pattern`).map(regexOf),
  );
  let fresh = true;

  /** @param {Declared} test */
  function wanted(test) {
    const titles = [
      test.title(' '),
      ...test
        .lineage()
        .slice(1)
        .map(({ name }) => name),
    ];
    const matches = (/** @type {RegExp} */ regex) =>
      titles.some((title) => title.search(regex) >= 0);
    return (named.length === 0 || named.some(matches)) && !skipped.some(matches);
  }

  standInForNodeTest();
  return {
    isolated: true,

    async discover() {
      const { patterns } = parse(start.args);
      const found = (patterns.length > 0 ? patterns : ['.']).flatMap(expand);
      return [...new Set(found.map((file) => path.resolve(file)))].sort();
    },

    async load(files) {
      if (!fresh) modules.forget();
      fresh = false;
      const suite = new NodeSuite(wanted, values('--test-force-exit').length === 0);
      for (const file of files) {
        await collect(file, { timeout }, async (root) => {
          for (const name of values('--require', '--import'))
            await evaluate(fromProject.resolve(name));
          await loadTestFile(file, () => root.children.length > 0);
        }).then(
          (root) => suite.add(root),
          (error) => suite.errors.set(file, error),
        );
      }
      suite.names = namesOf(suite.tests);
      return suite;
    },
  };
}

module.exports = { create };
