/** Makes Node load the workspace's modules afresh, while installed packages stay loaded. */
'use strict';

const { spawnSync } = require('node:child_process');
const { statSync } = require('node:fs');
const Module = require('node:module');
const path = require('node:path');
const { fileURLToPath, pathToFileURL } = require('node:url');
const { isModuleNamespaceObject } = require('node:util').types;
const { MessageChannel, receiveMessageOnPort } = require('node:worker_threads');
const { Refusal } = require('./channel.js');
const { isSource, noteRead, relative, root, seen } = require('./effects.js');
const globals = require('./globals.js');

/** How many times the modules were dropped. The loader's thread reads it too. */
const generation = new Int32Array(new SharedArrayBuffer(4));
/** Where that thread lists the files that it resolves. @type {InstanceType<typeof MessageChannel> | undefined} */
let imports;

/** @param {string} file */
const isOwn = (file) =>
  !/(^|\/)node_modules\/|\.node$/.test(relative(file) ?? 'node_modules/') &&
  !file.startsWith(`${__dirname}/`);

/**
 * `import` puts what a CommonJS module re-exports in the cache, unloaded. A `require` that Node
 * remembers from an earlier generation takes that for a cycle; one without a parent does not.
 */
function loadPlaceholders() {
  const loader = /** @type {any} */ (Module);
  const { _load: load } = loader;
  /** @type {(request: string, parent?: NodeJS.Module, ...rest: unknown[]) => unknown} */
  loader._load = function (request, parent, ...rest) {
    const file = parent?.filename && isOwn(parent.filename) ? resolve(request, parent) : '';
    return require.cache[file]?.loaded === false
      ? load.call(this, file, undefined, ...rest)
      : load.call(this, request, parent, ...rest);
  };
}

/** @type {(request: string, parent: NodeJS.Module) => string} Empty if there is no such file. */
function resolve(request, parent) {
  try {
    return Object(Module)._resolveFilename(request, parent);
  } catch {
    return '';
  }
}

/** ES modules cannot be evicted, so each generation imports them under a new URL. */
function hookImports() {
  if (imports) return;
  imports = new MessageChannel();
  loadPlaceholders();
  const data = { generation, root: pathToFileURL(`${root}/`).href, imported: imports.port2 };
  const options = { data, transferList: [imports.port2] };
  Module.register?.('./imports.mjs', pathToFileURL(__filename), options);
}

function forget() {
  hookImports();
  Atomics.add(generation, 0, 1);
  forgetRequired();
  globals.forget();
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

/** @param {string} file */
function noteModule(file) {
  if (relative(file) === undefined && file.includes('/node_modules/')) seen.reads.add(file);
  else noteRead(file);
}

/** Counts every module that has been loaded as read. */
function noteLoaded() {
  Object.keys(require.cache).forEach(noteModule);
  for (let next; (next = imports && receiveMessageOnPort(imports.port1));) {
    noteModule(fileURLToPath(next.message));
  }
  globals.attribute(() =>
    [...seen.reads]
      .map((file) => path.resolve(root, file))
      .filter((file) => isSource(file) && isOwn(file)),
  );
  // What Node itself preloads stays as it was for as long as the process lives.
  for (const flag of process.execArgv) {
    const file = relative(path.resolve(/=(\..*)/.exec(flag)?.[1] ?? '/'));
    if (file !== undefined) seen.reads.add(`./${file}`);
  }
}

/**
 * Counts as read the places where a module that an error misses could appear.
 * @param {any} error
 */
function noteAbsent(error) {
  const name = /Cannot find (?:module|package) '([^']+)'/.exec(error?.message)?.[1];
  if (name === undefined) return;
  const importer = error.requireStack?.[0] ?? path.resolve('package.json');
  const folders = /^[./]/.test(name)
    ? [path.dirname(importer)]
    : Module.createRequire(importer).resolve.paths(name);
  for (const folder of folders ?? []) {
    for (const ending of ['', '.js', '.json', '.ts', '/index.js', '/package.json']) {
      noteModule(path.resolve(folder, name + ending));
    }
  }
}

/**
 * Node gives no position with the syntax error of an ES module, but prints one when asked to check
 * the file. The culprit is all but always among the last that were saved.
 * @param {any} error Its `stack` gets the position.
 */
function placeSyntaxError(error) {
  const MOST_CHECKED = 3;
  if (
    error?.name !== 'SyntaxError' ||
    !/^ +at .*node:internal\/modules\/esm/.test(error.stack?.match(/^ +at .*/m)?.[0])
  )
    return;
  noteLoaded();
  const modified = (/** @type {string} */ file) =>
    statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const newest = [...seen.reads]
    .map((file) => path.resolve(root, file))
    .filter((file) => /\.m?js$/.test(file) && isOwn(file))
    .sort((a, b) => modified(b) - modified(a));
  for (const file of newest.slice(0, MOST_CHECKED)) {
    const { stderr } = spawnSync(process.execPath, ['--check', file], { encoding: 'utf8' });
    if (!stderr?.includes(`SyntaxError: ${error.message.split('[ @')[0]}`)) continue;
    error.stack = `${stderr.split('\n')[0]}\n${error.stack}`;
    return;
  }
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

module.exports = {
  areStuck,
  forget,
  forgetRequired,
  hookImports,
  isOwn,
  noteAbsent,
  noteLoaded,
  placeSyntaxError,
  projectPackage,
};
