/** Notices what tests do besides computing: reading files, being refused, starting processes. */
'use strict';

const childProcess = require('node:child_process');
const fs = require('node:fs');
const { syncBuiltinESMExports } = require('node:module');
const net = require('node:net');
const os = require('node:os');
const path = require('node:path');
const { fileURLToPath } = require('node:url');
const workerThreads = require('node:worker_threads');
const properties = require('./properties.js');
const runtime = require('./runtime.js');

const root = /** @type {string} */ (process.env.DARN_ROOT);
const { existsSync, readFileSync, rmSync, writeFileSync } = fs;
const reallyExit = process.exit.bind(process);

const seen = {
  /** @type {Set<string>} Files of the workspace, relative to its root. */
  reads: new Set(),
  /** @type {{kind: string, target: string}[]} */
  denied: [],
  /** Whether another process or thread was started. */
  spawned: false,
  /** Each test file's first failure that no test could answer for. @type {Map<string, unknown>} */
  strays: new Map(),
  /** What such a process is to put in force. */
  variant: /** @type {object} */ ({ sites: [] }),
};

/** @type {Set<net.Server>} */
const servers = new Set();
/** The workspace's own listeners for `exit`. @type {((code: number) => void)[]} */
const exitListeners = [];
let spool = '';

/** What `process.exit` throws. */
class Exit extends Error {
  /** @param {unknown} code */
  constructor(code) {
    super(`process.exit(${code ?? ''}) was called`);
    this.clean = !Number(code ?? process.exitCode);
  }
}

/**
 * @param {string} file
 * @returns {string | undefined} The path from the workspace's root, if the file is under it.
 */
const relative = (file) => (file.startsWith(`${root}/`) ? file.slice(root.length + 1) : undefined);

/** @param {string} file */
const absolute = (file) => `${root}/${file}`;

/**
 * Calls `notice` with the arguments before each call of `owner[name]`.
 * @param {any} owner
 * @param {string} name
 * @param {(this: any, ...args: any[]) => void} notice
 */
function before(owner, name, notice) {
  owner[name] = new Proxy(owner[name], {
    apply(target, self, args) {
      notice.apply(self, args);
      return Reflect.apply(target, self, args);
    },
    construct(target, args, kind) {
      notice(...args);
      return Reflect.construct(target, args, kind);
    },
  });
}

/** @param {string} file */
const isSource = (file) => /\.[cm]?[jt]sx?$/.test(file);

/**
 * @param {unknown} file
 * @returns {string | undefined} Its path, if it is in the workspace.
 */
function noteRead(file) {
  const name = file instanceof URL && file.protocol === 'file:' ? fileURLToPath(file) : file;
  const inside = typeof name === 'string' ? relative(path.resolve(name)) : undefined;
  if (inside !== undefined) seen.reads.add(inside);
  return inside;
}

/** Whether the nearest caller that is not the runner, `promisify` or `on` is the workspace's code. */
function calledByWorkspace() {
  const { prepareStackTrace, stackTraceLimit } = Error;
  Object.assign(Error, {
    stackTraceLimit: 8,
    prepareStackTrace: (/** @type {Error} */ _, /** @type {NodeJS.CallSite[]} */ sites) => sites,
  });
  const sites = /** @type {NodeJS.CallSite[]} */ (/** @type {unknown} */ (new Error().stack));
  Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  const caller = sites
    .map((site) => site.getFileName() ?? __filename)
    .find((name) => ![__filename, 'node:internal/util', 'node:events'].includes(name));
  const file = caller?.startsWith('file:') ? fileURLToPath(caller) : caller;
  return !/(^|\/)node_modules\//.test(relative(file ?? '') ?? 'node_modules/');
}

/**
 * No probe tells of a change to a source that a test takes as text.
 * @param {unknown} file
 */
function noteContent(file) {
  const inside = noteRead(file);
  if (inside && isSource(inside) && !inside.includes('node_modules/') && calledByWorkspace()) {
    seen.reads.add(`./${inside}`);
  }
}

/**
 * Notes the accesses behind an error, if it is one that a sandbox can cause.
 * @param {any} error
 */
function noteDenied(error, depth = 0) {
  if (typeof error !== 'object' || error === null || depth > 4) return;
  const { syscall, code, address, port, hostname } = error;
  if (syscall === 'connect' && typeof address === 'string') {
    const host = net.isIPv6(address) ? `[${address}]` : address;
    seen.denied.push({ kind: 'connect', target: port ? `${host}:${port}` : address });
  } else if (typeof hostname === 'string' && typeof syscall === 'string') {
    seen.denied.push({ kind: 'resolve', target: hostname });
  } else if ((code === 'EROFS' || code === 'EACCES') && typeof error.path === 'string') {
    seen.denied.push({ kind: 'write', target: path.resolve(error.dest ?? error.path) });
  }
  const inner = Array.isArray(error.errors) ? error.errors : [];
  for (const cause of [error.cause, ...inner]) noteDenied(cause, depth + 1);
}

/**
 * @param {string} file
 * @param {unknown} error
 */
function noteStray(file, error) {
  if (!seen.strays.has(file)) seen.strays.set(file, error);
}

/** Removes the workspace's listeners for `exit`. A package's stay, as it is loaded only once. */
function takeExitListeners() {
  const taken = exitListeners.splice(0).filter((one) => process.listeners('exit').includes(one));
  for (const listener of taken) process.off('exit', listener);
  return taken;
}

function noteSpawn() {
  seen.spawned = true;
  writeFileSync(
    `${spool}/variant`,
    JSON.stringify({ ...seen.variant, plan: properties.currentPlan() }),
  );
}

/**
 * A process that a test gives an environment of its own needs the runtime all the same.
 * @param {NodeJS.ProcessEnv} env
 */
function withRuntime(env) {
  const options = env.NODE_OPTIONS ?? '';
  const preload = `--require ${JSON.stringify(require.resolve('./child.js'))}`;
  const NODE_OPTIONS = options.includes(preload) ? options : `${preload} ${options}`.trim();
  return { ...env, NODE_OPTIONS, DARN_SPOOL: spool };
}

/** @param {string} name Of a function of child_process. */
function passRuntimeThrough(name) {
  const owner = /** @type {any} */ (childProcess);
  const amend = (/** @type {any} */ arg) =>
    arg?.env ? { ...arg, env: withRuntime(arg.env) } : arg;
  owner[name] = new Proxy(owner[name], {
    apply: (target, self, args) => Reflect.apply(target, self, args.map(amend)),
  });
}

/**
 * @param {'hits' | 'fuel' | 'shown' | 'sightings'} kind
 * @returns {any[]} What each of the other processes has left since the last call.
 */
function takeSpooled(kind) {
  if (!existsSync(`${spool}/${kind}`)) return [];
  const lines = readFileSync(`${spool}/${kind}`, 'utf8').split('\n').slice(0, -1);
  rmSync(`${spool}/${kind}`);
  return lines.map((line) => JSON.parse(line));
}

/** Adds the coverage that other processes have left to the runtime's. */
function collectChildHits() {
  takeSpooled('hits').forEach(runtime.addHits);
  takeSpooled('shown').forEach(properties.addShown);
  takeSpooled('fuel');
}

/** Frees the ports that loaded modules hold, so that they can be loaded again. */
function closeServers() {
  for (const server of servers) server.close();
  servers.clear();
}

function watchReads() {
  for (const name of ['readFileSync', 'readFile', 'createReadStream'])
    before(fs, name, noteContent);
  for (const name of ['existsSync', 'accessSync']) before(fs, name, noteRead);
  before(fs.promises, 'readFile', noteContent);
  before(fs.promises, 'access', noteRead);
  syncBuiltinESMExports();
}

function watch() {
  spool = fs.mkdtempSync(path.join(os.tmpdir(), 'darn-'));
  Object.assign(process.env, withRuntime(process.env));

  watchReads();
  for (const name of ['spawnSync', 'execSync', 'execFileSync']) {
    before(childProcess, name, noteSpawn);
    passRuntimeThrough(name);
  }
  before(childProcess.ChildProcess.prototype, 'spawn', (options) => {
    noteSpawn();
    /** @type {string[][]} */
    const pairs = options.envPairs?.map((/** @type {string} */ pair) => pair.split(/=(.*)/s)) ?? [];
    const env = withRuntime(Object.fromEntries(pairs));
    if (options.envPairs) options.envPairs = Object.entries(env).map((pair) => pair.join('='));
  });
  before(workerThreads, 'Worker', noteSpawn);
  before(net.Socket.prototype, 'destroy', (error) => noteDenied(error));
  before(net.Server.prototype, 'listen', function () {
    servers.add(this);
  });
  syncBuiltinESMExports();

  process.on('newListener', (event, listener) => {
    if (event === 'exit' && calledByWorkspace()) exitListeners.push(listener);
  });
  process.exit = (code) => {
    throw new Exit(code);
  };
}

module.exports = {
  Exit,
  absolute,
  closeServers,
  collectChildHits,
  isSource,
  noteDenied,
  noteRead,
  noteStray,
  reallyExit,
  relative,
  root,
  seen,
  takeExitListeners,
  takeSpooled,
  watch,
  watchReads,
};
