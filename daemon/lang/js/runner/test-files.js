/** Loads test files that are plain programs, which declare their tests as they run. */
'use strict';

const { existsSync, readFileSync } = require('node:fs');
const path = require('node:path');
const { pathToFileURL } = require('node:url');
const { send } = require('./channel.js');
const { relative } = require('./effects.js');
const { nextTurn, whenIdle } = require('./idle.js');

const { clearTimeout, setTimeout } = globalThis;

/** How long a busy file that has declared no test yet is given to do so. */
const DECLARING_MS = 500;

/** @param {RegExp} pattern */
const nodeHasFlag = (pattern) =>
  [...process.execArgv, ...(process.env.NODE_OPTIONS ?? '').split(' ')].some((flag) =>
    pattern.test(flag),
  );

const hasLoader = nodeHasFlag(/^--(import|(experimental-)?loader)\b/);
const plainRequire = require.extensions['.js'];
const hasCompiler = process.execArgv.some((flag) => flag.startsWith('--require'));

/**
 * @param {string} folder
 * @returns {boolean}
 */
function holdsModules(folder) {
  const manifest = path.join(folder, 'package.json');
  if (existsSync(manifest)) return /"type"\s*:\s*"module"/.test(readFileSync(manifest, 'utf8'));
  return folder !== '/' && holdsModules(path.dirname(folder));
}

/**
 * As Node decides for a program's first file.
 * @param {string} file
 */
function needsImport(file) {
  if (hasLoader || /\.m[jt]s$/.test(file)) return true;
  if (/\.c[jt]s$/.test(file)) return false;
  if (holdsModules(path.dirname(file))) return true;
  const compiled = hasCompiler || require.extensions[path.extname(file)] !== plainRequire;
  const extension = path.extname(file) in require.extensions;
  return !(compiled && extension) && /^import[\s{]/m.test(readFileSync(file, 'utf8'));
}

/** Files that turned out to be CommonJS, and need no trip through the ES module loader. */
const required = new Set();

/** @param {string} file */
async function evaluate(file) {
  if (required.delete(file) || !needsImport(file)) require(file);
  else await import(pathToFileURL(file).href);
  if (require.cache[file]?.exports?.[Symbol.toStringTag] !== 'Module' && file in require.cache) {
    required.add(file);
  }
}

/** @returns {Promise<void>} */
const quiet = () =>
  new Promise((resolve) => {
    const finish = () => {
      stop();
      clearTimeout(timer);
      resolve();
    };
    const stop = whenIdle(finish);
    const timer = setTimeout(finish, DECLARING_MS).unref();
  });

/**
 * @param {string} file
 * @param {() => boolean} hasTests
 */
async function loadTestFile(file, hasTests) {
  /** @type {unknown[]} */
  const thrown = [];
  const onThrow = (/** @type {unknown} */ error) => thrown.push(error);
  send({ event: 'loading', file: relative(file) });
  process.on('uncaughtException', onThrow);
  try {
    await evaluate(file);
    await (hasTests() ? nextTurn() : quiet());
  } finally {
    process.off('uncaughtException', onThrow);
  }
  if (thrown.length > 0) throw thrown[0];
}

/** @param {Map<string, Map<string, unknown>>} tests */
const namesOf = (tests) => new Map([...tests].map(([file, named]) => [file, [...named.keys()]]));

/**
 * Brings a suite's names up to date.
 * @param {{tests: Map<string, Map<string, unknown>>, names: Map<string, string[]>}} suite
 * @returns {import('./types.js').Selection} Those that are new.
 */
function nameLatecomers(suite) {
  const known = suite.names;
  suite.names = namesOf(suite.tests);
  return new Map(
    [...suite.names].map(([file, names]) => [file, names.slice(known.get(file)?.length)]),
  );
}

module.exports = { evaluate, loadTestFile, nameLatecomers, namesOf, needsImport };
