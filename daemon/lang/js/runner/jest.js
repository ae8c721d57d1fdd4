/** The adapter for Jest 27 and later: the project's own copy, with its own configuration. */
'use strict';

const { createHash } = require('node:crypto');
const { existsSync, readFileSync } = require('node:fs');
const { createRequire } = require('node:module');
const path = require('node:path');
const { Refusal } = require('./channel.js');
const { CodeCache, writeWhole } = require('./code-cache.js');
const { loadRuntime } = require('./jest-modules.js');
const { Project } = require('./jest-project.js');
const { JestSuite } = require('./jest-suite.js');
const modules = require('./modules.js');

/**
 * @typedef {object} Jest The installed Jest, as configured.
 * @property {number} major
 * @property {(name: string) => any} use Loads one of Jest's own packages.
 * @property {NodeJS.Require} fromRunner Resolves as jest-runner does.
 * @property {any} Runtime
 * @property {any} globalConfig
 * @property {CodeCache} codeCache
 */

const scratch = path.join(/** @type {string} */ (process.env.DARN_SCRATCH), 'jest');

/** The daemon chooses what runs, and nothing is reported or written. */
const FORCED = {
  ci: true,
  cache: true,
  cacheDirectory: scratch,
  changedSince: undefined,
  collectCoverage: false,
  coverage: false,
  lastCommit: false,
  onlyChanged: false,
  randomize: false,
  updateSnapshot: false,
  watch: false,
  watchAll: false,
  watchman: false,
};

/**
 * @param {NodeJS.Require} from
 * @param {string} name
 */
const dependency = (from, name) => createRequire(from.resolve(`${name}/package.json`));

/**
 * Parses the arguments with Jest's own parser. That loads most of Jest, so the answer is kept.
 * @param {NodeJS.Require} fromCli
 * @param {string[]} args
 */
async function parseArguments(fromCli, args) {
  const key = JSON.stringify([fromCli('./package.json').version, args]);
  const file = path.join(scratch, `arguments-${createHash('sha1').update(key).digest('hex')}`);
  if (existsSync(file)) return JSON.parse(readFileSync(file, 'utf8'));

  const folder = path.dirname(fromCli.resolve('./package.json'));
  const home = ['build/cli/index.js', 'build/run.js', 'build/index.js']
    .map((name) => path.join(folder, name))
    .find(existsSync);
  const parsed = await fromCli(String(home)).buildArgv(args);
  writeWhole(file, JSON.stringify(parsed));
  return parsed;
}

/** `globalSetup` and `globalTeardown`. */
class GlobalHooks {
  /** @param {Project[]} projects */
  constructor(projects) {
    this.projects = projects;
    /** Whether they use the workspace's code, and so must start afresh with each load. */
    this.perLoad = false;
  }

  /** @param {'globalSetup' | 'globalTeardown'} kind */
  async run(kind) {
    const done = new Set([undefined, null]);
    for (const { config, jest, transforms } of this.projects) {
      for (const file of [jest.globalConfig[kind], config[kind]]) {
        if (done.has(file)) continue;
        done.add(file);
        await transforms.jest.requireAndTranspileModule(file, (/** @type {Function} */ hook) =>
          hook(jest.globalConfig, config),
        );
        const imported = require.cache[file]?.children ?? [];
        this.perLoad ||= imported.some(({ filename }) => modules.isOwn(filename));
      }
    }
  }

  async start() {
    await this.run('globalSetup');
    // No test has run yet. If it fails after them too, it fails their file.
    if (this.perLoad) await this.run('globalTeardown').catch(() => {});
  }

  /** @returns {Promise<() => Promise<void>>} What to call when the loaded file is closed. */
  async beforeLoad() {
    if (!this.perLoad) return async () => {};
    modules.forget();
    await this.run('globalSetup');
    return () => this.run('globalTeardown');
  }
}

/**
 * @param {import('./types.js').Start} start
 * @param {CodeCache} codeCache
 */
async function openProjects(start, codeCache) {
  const fromJest = modules.projectPackage('jest');
  const { version } = fromJest('./package.json');
  const major = parseInt(version, 10);
  if (major < 27) {
    throw new Refusal('missing', `darn needs Jest 27 or later, not ${version}; upgrade Jest`);
  }
  process.env.NODE_ENV ??= 'test';
  process.env.JEST_WORKER_ID = '1';

  const fromCli = dependency(fromJest, 'jest-cli');
  const fromCore = dependency(fromCli, '@jest/core');
  const fromRunner = dependency(fromCore, 'jest-runner');
  // Jest names the drafts of its cache files by the process id, which all sandboxes have alike.
  dependency(fromRunner, '@jest/transform')('write-file-atomic').sync = writeWhole;
  const argv = { ...(await parseArguments(fromCli, start.args)), ...FORCED };
  const { readConfigs } = fromCore('jest-config');
  const { globalConfig, configs } = await readConfigs(argv, argv.projects ?? [process.cwd()]);
  const use = (/** @type {string} */ name) => (name === '@jest/core' ? fromCli : fromRunner)(name);
  /** @type {Jest} */
  const jest = {
    major,
    use,
    fromRunner,
    Runtime: loadRuntime(fromRunner),
    globalConfig,
    codeCache,
  };

  // A project with another `runner` lints or builds, and has no tests.
  const wanted = configs.filter(
    (/** @type {any} */ { displayName, runner }) =>
      /(^|\/)jest-runner(\/|$)/.test(runner) &&
      (argv.selectProjects?.includes(displayName?.name) ?? true) &&
      !argv.ignoreProjects?.includes(displayName?.name),
  );
  /** @type {Project[]} */
  const projects = [];
  for (const config of wanted) projects.push(await Project.open(jest, config));
  return projects;
}

/**
 * @param {import('./types.js').Start} start
 * @returns {Promise<import('./types.js').Adapter>}
 */
async function create(start) {
  const codeCache = new CodeCache('jest');
  const projects = await codeCache.during(() => openProjects(start, codeCache));
  const hooks = new GlobalHooks(projects);
  await hooks.start();

  return {
    isolated: true,

    async refresh() {
      for (const project of projects) await project.refresh();
    },

    async discover() {
      const found = await Promise.all(projects.map((project) => project.discover()));
      return [...new Set(found.flat())].sort();
    },

    typeRules: () => projects.flatMap(({ transforms }) => transforms.typeRule() ?? []),

    async load([file], isSource) {
      const owners = projects.length > 1 ? projects.filter((one) => one.owns(file)) : projects;
      const home = projects.find(({ config }) => file.startsWith(`${config.rootDir}/`));
      const chosen = isSource ? [home ?? projects[0]] : owners;
      return JestSuite.open(file, chosen, await hooks.beforeLoad());
    },
  };
}

module.exports = { create };
