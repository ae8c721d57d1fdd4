/**
 * Maps stack traces from Vite's output back to the sources. Vitest's own mapper keeps the first
 * source map that it sees of each file, and here files change.
 */
'use strict';

const { SourceMap } = require('node:module');

const INLINE_MAP =
  /\/\/# sourceMappingURL=data:application\/json;(?:charset=[^;]+;)?base64,(\S+)\s*$/;

/** The code last loaded from each file. @type {Map<string, {code: string, json?: string, map?: SourceMap | null}>} */
const loaded = new Map();

/**
 * @param {string} file
 * @param {string} code
 * @param {string} [json] Its source map, if that is not inline.
 */
function remember(file, code, json) {
  if (loaded.get(file)?.code !== code) loaded.set(file, { code, json });
}

/** @param {{code: string, json?: string}} module */
function mapOf({ code, json }) {
  const encoded = INLINE_MAP.exec(code.slice(code.lastIndexOf('//# sourceMappingURL=')))?.[1];
  const text = json ?? Buffer.from(encoded ?? '', 'base64').toString();
  return text === '' ? null : new SourceMap(JSON.parse(text));
}

/** @param {NodeJS.CallSite} site */
function describe(site) {
  const module = loaded.get(site.getFileName() ?? '');
  if (module === undefined) return String(site);
  if (module.map === undefined) module.map = mapOf(module);
  const [line, column] = [Number(site.getLineNumber()), Number(site.getColumnNumber())];
  const entry = module.map?.findEntry(line - 1, column - 1);
  if (entry === undefined || !('originalLine' in entry)) return String(site);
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
