/** Keeps the project's modules loaded, by its own loader, from one request to the next. */
'use strict';

const { readFileSync } = require('node:fs');
const { createRequire } = require('node:module');
const { pathToFileURL } = require('node:url');
const { send } = require('./channel.js');
const { absolute, relative } = require('./effects.js');
const { isOwn } = require('./modules.js');
const runtime = require('./runtime.js');
const { needsImport } = require('./test-files.js');
const { prepareWorlds } = require('./world.js');

/** @typedef {{exports?: any, error?: unknown}} Loaded */

/** @param {string} file */
async function importNatively(file) {
  if (file in require.cache || !needsImport(file)) return require(file);
  const namespace = await import(pathToFileURL(file).href);
  return require.cache[file]?.exports ?? namespace;
}

class Stage {
  /** @param {import('./types.js').Suite} suite */
  constructor(suite) {
    this.suite = suite;
    /** By path from the root. @type {Map<string, Loaded>} */
    this.modules = new Map();
    /** The types whose methods the daemon has been told. @type {Set<string>} */
    this.told = new Set();
    this.restore = runtime.guardPrototype();
  }

  /** @param {string} module */
  async import(module) {
    if (!this.modules.has(module)) {
      const file = absolute(module);
      send({ event: 'loading', file: module });
      runtime.refuel(0);
      await (this.suite.import?.(file) ?? importNatively(file)).then(
        (exports) => this.modules.set(module, { exports }),
        (error) => this.modules.set(module, { error }),
      );
    }
    return /** @type {Loaded} */ (this.modules.get(module));
  }
}

/** @type {Stage | undefined} */
let current;

/**
 * @param {import('./session.js').Session} session
 * @param {{fresh?: boolean, build?: boolean}} request
 * @param {string} first A module, which is loaded as if it held tests, after the project's set-up.
 */
async function openStage(session, { fresh, build }, first) {
  if (current !== undefined && !fresh && !build) return current;
  session.suite = current?.suite;
  current = undefined;
  await session.close();
  prepareWorlds();
  const suite = await session.load([absolute(first)], undefined, true);
  // The framework may have made a new realm.
  prepareWorlds();
  // The session would close it when this request ends.
  session.suite = undefined;
  return (current = new Stage(suite));
}

/**
 * The workspace's modules that a test file imports by path: the way in that its users take, which
 * may be a bundle and not a source.
 * @param {string} test
 * @returns {string[]}
 */
function entriesOf(test) {
  const file = absolute(test);
  const text = readFileSync(file, 'utf8');
  return [...text.matchAll(/\b(?:from|require\s*\()\s*['"](\.[^'"]*)['"]/g)].flatMap(([, name]) => {
    try {
      const found = createRequire(file).resolve(name);
      const path = /** @type {string} */ (relative(found));
      const isHelper = /(^|[/._-])(tests?|specs?|__\w+__)[/.]|\.json$/.test(path);
      return isOwn(found) && !isHelper ? path : [];
    } catch {
      return [];
    }
  });
}

module.exports = { Stage, entriesOf, openStage };
