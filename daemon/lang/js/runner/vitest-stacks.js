/**
 * Maps stack traces from Vite's output back to the sources. Vitest's own mapper keeps the first
 * source map that it sees of each file, and here files change.
 */
'use strict';

const { SourceMap } = require('node:module');

/**
 * The source map of each module as it was last loaded, parsed when a stack first needs it.
 * @type {Map<string, {json: string, map?: SourceMap}>}
 */
const loaded = new Map();

/**
 * @param {string} id
 * @param {string | undefined} json
 */
function remember(id, json) {
  if (json === undefined) loaded.delete(id);
  else if (loaded.get(id)?.json !== json) loaded.set(id, { json });
}

/** @param {NodeJS.CallSite} site */
function describe(site) {
  const module = loaded.get(site.getFileName() ?? '');
  if (module === undefined) return String(site);
  module.map ??= new SourceMap(JSON.parse(module.json));
  const [line, column] = [Number(site.getLineNumber()), Number(site.getColumnNumber())];
  const entry = module.map.findEntry(line - 1, column - 1);
  if (!('originalLine' in entry)) return String(site);
  return String(site).replace(
    /:\d+:\d+(?=\)?$)/,
    `:${entry.originalLine + 1}:${entry.originalColumn + 1}`,
  );
}

/** V8 calls this only when a stack is read, so a failure that nobody looks at costs nothing. */
function install() {
  Error.prepareStackTrace = (error, sites) =>
    [Error.prototype.toString.call(error), ...sites.map(describe)].join('\n    at ');
}

module.exports = { install, remember };
