/** Makes Node load the workspace's modules afresh, while installed packages stay loaded. */
'use strict';

const Module = require('node:module');
const path = require('node:path');
const { pathToFileURL } = require('node:url');
const { isModuleNamespaceObject } = require('node:util').types;
const { Refusal } = require('./channel.js');
const { noteRead, relative, root } = require('./effects.js');

/** How many times the modules were dropped. The loader's thread reads it too. */
const generation = new Int32Array(new SharedArrayBuffer(4));
let hooked = false;

/** @param {string} file */
const isOwn = (file) =>
  !/(^|\/)node_modules\/|\.node$/.test(relative(file) ?? 'node_modules/') &&
  !file.startsWith(`${__dirname}/`);

/** ES modules cannot be evicted, so each generation imports them under a new URL. */
function hookImports() {
  if (hooked) return;
  hooked = true;
  const data = { generation, root: pathToFileURL(`${root}/`).href };
  Module.register?.('./imports.mjs', pathToFileURL(__filename), { data });
}

function forget() {
  hookImports();
  Atomics.add(generation, 0, 1);
  forgetRequired();
}

function forgetRequired() {
  for (const [file, module] of Object.entries(require.cache)) {
    if (module === undefined || !isOwn(file)) continue;
    delete require.cache[file];
    // A module that stays would keep every generation alive through its list of children.
    if (module.parent) module.parent.children = module.parent.children.filter((c) => c !== module);
  }
}

/** Whether `forget` would leave something behind: `require` of an ES module bypasses the hook. */
const areStuck = () =>
  Module.register === undefined ||
  Object.entries(require.cache).some(
    ([file, module]) => isOwn(file) && isModuleNamespaceObject(module?.exports),
  );

/** Counts every module that `require` has loaded as read. */
function noteLoaded() {
  for (const file of Object.keys(require.cache)) noteRead(file);
}

/**
 * Finds one of the project's own packages.
 * @param {string} name
 * @param {string} [from] The folder to look up from.
 * @returns {NodeJS.Require} A `require` that resolves as the package's own files do.
 */
function projectPackage(name, from = '.') {
  const fromProject = Module.createRequire(path.resolve(from, 'package.json'));
  for (const folder of fromProject.resolve.paths(name) ?? []) {
    try {
      const manifest = require('node:fs').realpathSync(path.join(folder, name, 'package.json'));
      return Module.createRequire(manifest);
    } catch {
      continue;
    }
  }
  throw new Refusal('missing', `${name} is not installed; run \`npm install\`, then save a file`);
}

module.exports = { areStuck, forget, forgetRequired, hookImports, isOwn, noteLoaded, projectPackage };
