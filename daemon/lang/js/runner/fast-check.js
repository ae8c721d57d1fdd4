/** Has fast-check 2 and later, as it loads, hand its seed and its assertions to properties.js. */
'use strict';

const { existsSync } = require('node:fs');
const Module = require('node:module');
const path = require('node:path');
const { pathToFileURL } = require('node:url');

/** @param {string} file A path or a URL. */
const isFastCheck = (file) =>
  /\/fast-check\/lib\/(.*\/)?(fast-check|Runner|GlobalParameters)\.js$/.test(file);

/** @param {string} source Its lines keep their numbers. */
const hooked = (source) =>
  source
    .replace(
      /function readConfigureGlobal\(\) \{/,
      '$& return $darnTap.pin($darnRead()); } function $darnRead() {',
    )
    .replace(
      /function assert\(property, params\) \{/,
      '$& return $darnTap.assert($darnAssert, property, params); } ' +
        'function $darnAssert(property, params) {',
    );

function isInstalled() {
  const folders = Module.createRequire(path.resolve('package.json')).resolve.paths('fast-check');
  return folders?.some((at) => existsSync(`${at}/fast-check`) || existsSync(`${at}/@fast-check`));
}

/** For both of Node's module systems. Jest has its own, and asks `hooked` itself. */
function hookFastCheck() {
  if (!isInstalled()) return;
  const prototype = /** @type {any} */ (Module.prototype);
  const { _compile: compile } = prototype;
  /** @type {(source: string, file: string, ...rest: unknown[]) => unknown} */
  prototype._compile = function (source, file, ...rest) {
    return compile.call(this, isFastCheck(file) ? hooked(source) : source, file, ...rest);
  };
  Module.register('./fast-check.mjs', pathToFileURL(__filename));
}

module.exports = { hookFastCheck, hooked, isFastCheck };
