/**
 * Runs Vitest's worker side in this thread, through the entry points that it has for custom pools.
 * Up to Vitest 3, this module is also the `worker` that such a pool names.
 */
'use strict';

const { existsSync } = require('node:fs');
const path = require('node:path');
const { pathToFileURL } = require('node:url');
const isolation = require('./vitest-isolation.js');
const { Mocks } = require('./vitest-mocks.js');

/**
 * @typedef {object} Api The parts of Vitest that a suite uses.
 * @property {any} index What `import 'vitest'` gives.
 * @property {Mocks} mocks
 * @property {() => any} getCurrentSuite
 * @property {(test: object) => any} getFn
 * @property {(suite: object) => Record<string, any[]>} getHooks
 *
 * @typedef {object} Job One test file's turn in the worker.
 * @property {any} context As Vitest's pools give it.
 * @property {(method: string, args: any[]) => Promise<unknown>} answer Serves the worker's calls.
 * @property {(runner: any, api: Api) => void} adopt Gets the test runner before it loads anything.
 */

let dist = '';
/** @type {Job} */
let job;
/** @type {Api | undefined} */
let api;
/** @type {(method: 'run' | undefined, state: any, traces: unknown) => Promise<void>} */
let runBaseTests;

/** @param {string} name */
const load = (name) => import(pathToFileURL(path.join(dist, name)).href);

const { setTimeout } = globalThis;
/**
 * Vitest keeps the `setTimeout` that it finds at its start for its own use. With this one, its
 * timers are not taken for those that a test left behind.
 */
const unreferenced = new Proxy(setTimeout, {
  apply: (target, self, args) => Reflect.apply(target, self, args).unref(),
});

/**
 * Makes the worker's end of a connection. Its calls come in birpc's format.
 * @param {(message: any) => void} [onOther] Gets its other messages.
 */
function connect(onOther) {
  /** @type {((message: any) => void)[]} */
  const receivers = [];
  return {
    receivers,
    on: (/** @type {(message: any) => void} */ receiver) => void receivers.push(receiver),
    off() {},
    /** @param {any} message */
    async post(message) {
      if (message.t !== 'q') return onOther?.(message);
      const reply = await job.answer(message.m, message.a).then(
        (r) => ({ r }),
        (e) => ({ e }),
      );
      for (const receive of message.i ? receivers : []) receive({ t: 's', i: message.i, ...reply });
    },
  };
}

/**
 * Vitest's modules cannot be imported until there is a worker's state.
 * @param {any} state
 * @returns {Promise<Api>}
 */
async function openApi(state) {
  Object.defineProperty(globalThis, '__vitest_worker__', {
    value: state,
    configurable: true,
    writable: true,
  });
  // Vitest 1 keeps the mocker that it finds as it loads, and the real one is not there yet.
  const world = /** @type {any} */ (globalThis);
  world.__vitest_mocker__ = new Proxy(
    {},
    {
      get: (_, name) => world.__vitest_mocker__[name].bind(world.__vitest_mocker__),
    },
  );
  const index = await load('index.js');
  const Runner = index.TestRunner ?? (await load('runners.js')).VitestTestRunner;
  const { getCurrentSuite, getFn, getHooks } = index.TestRunner
    ? { ...Runner, getFn: Runner.getTestFn, getHooks: Runner.getSuiteHooks }
    : await load('suite.js');
  const opened = { index, mocks: new Mocks(index.vi), getCurrentSuite, getFn, getHooks };
  // A project's own runner extends this one.
  Runner.prototype.onBeforeCollect = function () {
    globalThis.setTimeout = setTimeout;
    job.adopt(this, opened);
  };
  return opened;
}

/**
 * @param {any} state
 * @param {unknown} [traces]
 */
async function runTests(state, traces) {
  api ??= await openApi(state);
  /** @type {(() => unknown)[]} */
  const cleanups = [];
  // Vitest would keep these listeners, and through them every module, for the life of the process.
  state.onCleanup = (/** @type {() => unknown} */ cleanup) => cleanups.push(cleanup);
  if (typeof state.onCancel === 'function') state.onCancel = () => () => {};
  try {
    await runBaseTests('run', state, traces);
    for (const cleanup of cleanups) await cleanup();
  } finally {
    (state.evaluatedModules ?? state.moduleCache).clear();
    state.moduleExecutionInfo?.clear();
  }
}

/** @returns {Promise<() => Promise<void>>} For Vitest 4 and later. */
async function openWithMessages() {
  const worker = await load('worker.js');
  runBaseTests = worker.runBaseTests;
  /** @type {(message: any) => void} */
  let onResponse;
  const { receivers, ...connection } = connect((message) => onResponse(message));
  worker.init({ ...connection, runTests, setup: worker.setupEnvironment });
  const request = (/** @type {string} */ type) =>
    new Promise((resolve, reject) => {
      onResponse = ({ error }) => (error ? reject(error) : resolve(undefined));
      const common = { poolId: 1, workerId: 1, options: {}, traces: { enabled: false } };
      receivers[0]({ __vitest_worker_request__: true, type, context: job.context, ...common });
    });
  return async () => {
    await request('start');
    await request('run').finally(() => request('stop'));
    // Each start adds a receiver. That of a failed one stays, as Vitest goes on using it.
    receivers.pop();
  };
}

/**
 * @param {number} major
 * @returns {Promise<() => Promise<void>>} For Vitest 1 to 3.
 */
async function openWithCalls(major) {
  const workers = await load('workers.js');
  runBaseTests = major > 1 ? workers.runBaseTests : (_, state) => workers.runBaseTests(state);
  return () => workers.runVitestWorker({ ...job.context, worker: __filename });
}

/**
 * @param {string} folder Vitest's.
 * @param {number} major Its version.
 * @returns {Promise<(job: Job) => Promise<void>>} Does a job, from set-up to tear-down.
 */
async function open(folder, major) {
  dist = path.join(folder, 'dist');
  globalThis.setTimeout = unreferenced;
  const work = await (major >= 4 ? openWithMessages() : openWithCalls(major));
  const { builtinEnvironments } = await load(
    existsSync(`${dist}/runtime.js`) ? 'runtime.js' : 'environments.js',
  );
  for (const name of ['jsdom', 'happy-dom']) isolation.keepWindow(builtinEnvironments[name]);
  return (next) => {
    job = next;
    return work();
  };
}

module.exports = { getRpcOptions: () => connect(), open, runTests };
