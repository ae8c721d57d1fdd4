/** Whether, and how, the project's own test command checks types. */
'use strict';

const { existsSync, readFileSync } = require('node:fs');
const { createRequire } = require('node:module');
const path = require('node:path');
const modules = require('./modules.js');

/** What ts-node never reports: complaints about `rootDir` and about lists of files. */
const TS_NODE_IGNORES = [6059, 18002, 18003];
const TS_NODE_LOADER = /\bts-node\/esm(\.mjs)?(\s|$)/;

/** @returns {import('./types.js').TypeRule[]} */
function tsNodeRules() {
  // An ES module loader has its service on another thread, but one made here reads the same options.
  const service =
    Object(process)[Symbol.for('ts-node.register.instance')] ??
    (TS_NODE_LOADER.test([...process.execArgv, process.env.NODE_OPTIONS].join(' '))
      ? modules.projectPackage('ts-node')('./dist/index.js').create()
      : undefined);
  if (service === undefined) return [];
  const { ignoreDiagnostics = [], logError, swc, transpileOnly, typeCheck } = service.options;
  if (logError || ((transpileOnly || swc) && !typeCheck)) return [];
  const ignored = [...TS_NODE_IGNORES, ...ignoreDiagnostics.map(Number)];
  return [
    {
      ts: service.ts,
      options: service.config.options,
      roots: service.config.fileNames,
      covers: (file) => !service.ignored(file),
      ignored,
    },
  ];
}

/**
 * @param {import('./session.js').Session} session
 * @returns {string[]} The files that the framework has yet to load, and that may register ts-node.
 */
function registrars({ adapter, start }) {
  const { resolve } = createRequire(path.resolve('package.json'));
  const names =
    adapter.preloads ?? start.args.filter((_, at) => /^(-r|--require)$/.test(start.args[at - 1]));
  return names.flatMap((name) => {
    try {
      const file = resolve(existsSync(name) ? path.resolve(name) : name);
      const text = modules.isOwn(file) ? readFileSync(file, 'utf8') : name;
      return /\bts-node\b(?!.*transpile-only)/.test(text) ? file : [];
    } catch {
      // Loading the tests will say what is wrong with it.
      return [];
    }
  });
}

/** @param {import('./session.js').Session} session */
function loaderRules(session) {
  if (session.adapter.typeRules) return session.adapter.typeRules();
  for (const file of registrars(session)) require(file);
  return tsNodeRules();
}

/** @param {import('./types.js').Start} start */
const buildChecks = ({ build = '' }) => /\b(tsc|tsgo|tshy)\b/.test(build);

/**
 * Errs towards yes, since it may not run any of the project's code to find out.
 * @param {import('./session.js').Session} session
 */
const mayCheck = (session) =>
  buildChecks(session.start) || registrars(session).length > 0 || loaderRules(session).length > 0;

module.exports = { buildChecks, loaderRules, mayCheck };
