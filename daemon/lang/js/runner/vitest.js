/** The adapter for Vitest: the project's own copy, with its own configuration. */
'use strict';

const path = require('node:path');
const { fileURLToPath } = require('node:url');
const { Refusal } = require('./channel.js');
const { noteRead } = require('./effects.js');
const modules = require('./modules.js');
const runtime = require('./runtime.js');
const isolation = require('./vitest-isolation.js');
const { SharedSuite } = require('./vitest-projects.js');
const { Server } = require('./vitest-server.js');
const stacks = require('./vitest-stacks.js');
const { VitestSuite } = require('./vitest-suite.js');
const worker = require('./vitest-worker.js');

/** What `globals: true` defines. Vitest would do so for the first file only. */
const GLOBALS = `suite test describe it chai expect assert expectTypeOf assertType vitest vi
  beforeAll afterAll beforeEach afterEach aroundAll aroundEach onTestFinished onTestFailed`.split(
  /\s+/,
);

/** The worker's calls that need an answer, besides `fetch`. The rest are reports. */
const RESOLVERS = new Set(['resolve', 'resolveId', 'resolveSnapshotPath']);

/** @param {any} config A project's. */
function workerConfig(config) {
  const { snapshotOptions } = config;
  // With `--update`, a snapshot would match anything.
  const updateSnapshot = snapshotOptions.updateSnapshot === 'none' ? 'none' : 'new';
  return {
    ...config,
    snapshotOptions: { ...snapshotOptions, updateSnapshot },
    pool: 'threads',
    poolOptions: { threads: { isolate: true } },
    isolate: true,
    allowOnly: true,
    bail: 0,
    globals: false,
    coverage: { enabled: false },
    includeTaskLocation: false,
    detectAsyncLeaks: false,
  };
}

/**
 * @param {import('./types.js').Start} start
 * @returns {Promise<import('./types.js').Adapter>}
 */
async function create(start) {
  const fromVitest = modules.projectPackage('vitest');
  const folder = path.dirname(fromVitest.resolve('./package.json'));
  const { version } = fromVitest('./package.json');
  const major = parseInt(version, 10);
  if (major < 1) {
    throw new Refusal('missing', `darn needs Vitest 1 or later, not ${version}; upgrade Vitest`);
  }
  let server = new Server(folder, start.args);
  const work = await worker.open(folder, major);
  /** Whether Vitest has left any of the workspace's modules to Node. */
  let native = false;
  /** Those that the last project's configuration set. */
  let lastVariables = {};

  async function currentServer() {
    if (await server.refresh()) return server;
    await server.close();
    server = new Server(folder, start.args);
    await server.opened;
    return server;
  }

  /**
   * @param {VitestSuite} suite
   * @param {number} project
   * @param {any[]} args
   */
  async function fetch(suite, project, args) {
    const module = await server.fetch(project, args);
    const { externalize, file, id, sourceMap } = module;
    suite.imported = true;
    stacks.remember(id ?? file ?? '', sourceMap);
    const external = externalize?.startsWith('file:') ? fileURLToPath(externalize) : externalize;
    if (external === undefined || !external.startsWith('/')) return module;

    if (modules.isOwn(external)) {
      native = true;
      noteRead(external);
    } else if (suite.api !== undefined && !external.startsWith(`${folder}/`)) {
      await isolation.importPackage(external, suite.api.getCurrentSuite());
    }
    return module;
  }

  /**
   * @param {VitestSuite} suite
   * @param {any} runner
   * @param {import('./vitest-worker.js').Api} api
   * @param {any} config
   */
  function adopt(suite, runner, api, config) {
    stacks.install();
    isolation.enter();
    for (const name of config.globals ? GLOBALS : []) {
      if (name in api.index) Object.assign(globalThis, { [name]: api.index[name] });
    }
    // Up to Vitest 3, the module loader keeps the root of the first project that it served.
    if (runner.__vitest_executor) runner.__vitest_executor.root = config.root;
    suite.adopt(runner, api);

    const { onAfterRunFiles } = runner;
    runner.onAfterRunFiles = async (/** @type {unknown} */ files) => {
      await onAfterRunFiles.call(runner, files);
      api.mocks.clear();
      isolation.leave();
    };
  }

  /**
   * @param {string} file
   * @param {any} plan From vitest-vite.js.
   */
  function open(file, plan) {
    const { project, config, environment, providedContext } = plan;
    if (native) modules.forget();
    else modules.forgetRequired();
    for (const name of Object.keys(lastVariables)) delete process.env[name];
    lastVariables = config.env ?? {};
    // The runner's own NODE_OPTIONS must reach the processes that tests start.
    Object.assign(process.env, plan.variables, { NODE_OPTIONS: process.env.NODE_OPTIONS });
    runtime.addHits(plan.hits);

    const suite = new VitestSuite(file, plan.lenient);
    const context = {
      pool: 'threads',
      workerId: 1,
      projectName: config.name,
      config: workerConfig(config),
      files: [major >= 4 ? { filepath: file } : file],
      environment,
      providedContext,
    };
    return suite.open(
      work({
        context,
        adopt: (runner, api) => adopt(suite, runner, api, config),
        async answer(method, args) {
          if (method === 'fetch') return fetch(suite, project, args);
          if (method === 'onTaskArtifactRecord' || method === 'onTaskAnnotate') return args[1];
          return RESOLVERS.has(method) ? server.resolve(project, method, args) : undefined;
        },
      }),
    );
  }

  return {
    isolated: true,
    discover: async () => (await currentServer()).ask('discover'),

    async load([file], isSource) {
      const current = await currentServer();
      /** @type {any[]} */
      const plans = await (isSource ? current.ask('prepareSource', file) : current.plansFor(file));
      if (plans.length === 1) return open(file, plans[0]);
      const projects = plans.map((plan) => ({
        name: plan.config.name,
        open: () => open(file, plan),
      }));
      return new SharedSuite(file, projects).open();
    },
  };
}

module.exports = { create };
