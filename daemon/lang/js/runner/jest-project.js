/** One of Jest's projects: what stays warm between loads, and a new environment for each. */
'use strict';

const { readFileSync, readdirSync, statSync } = require('node:fs');
const path = require('node:path');
const vm = require('node:vm');
const { Refusal } = require('./channel.js');
const { Sources, shareCode } = require('./jest-modules.js');
const { Transforms } = require('./jest-transform.js');
const runtime = require('./runtime.js');

const STOCK_ENVIRONMENT = /\/node_modules\/jest-environment-(node|jsdom)\//;

/** Notices when files come or go in some folders. */
class Listings {
  /**
   * @param {string[]} files
   * @param {string[]} roots
   */
  constructor(files, roots) {
    const folders = new Set(roots);
    for (const file of files) {
      for (let at = path.dirname(file); !folders.has(at); at = path.dirname(at)) folders.add(at);
    }
    this.folders = [...folders].map((folder) => ({ folder, time: NaN, names: '' }));
    this.changed();
  }

  changed() {
    let changed = false;
    for (const known of this.folders) {
      const time = statSync(known.folder, { throwIfNoEntry: false })?.mtimeMs ?? 0;
      if (time === known.time) continue;
      const names = time === 0 ? '' : readdirSync(known.folder).join('/');
      changed ||= names !== known.names;
      Object.assign(known, { time, names });
    }
    return changed;
  }
}

class Project {
  /**
   * @param {import('./jest.js').Jest} jest
   * @param {any} given The project's configuration.
   */
  static async open(jest, given) {
    if (!given.testRunner.includes('jest-circus')) {
      const advice = "remove `testRunner` from Jest's configuration, or set `[tests] command`";
      throw new Refusal('missing', `darn runs Jest's tests with jest-circus; ${advice}`);
    }
    const config = {
      ...given,
      // Otherwise the crawler starts `find`.
      haste: { ...given.haste, forceNodeFilesystemAPI: true },
      testLocationInResults: false,
    };
    const project = new Project(jest, config, await Transforms.open(jest, config));
    await project.crawl();
    await project.warmUp();
    return project;
  }

  /**
   * @param {import('./jest.js').Jest} jest
   * @param {any} config
   * @param {Transforms} transforms
   */
  constructor(jest, config, transforms) {
    this.jest = jest;
    this.config = config;
    this.transforms = transforms;
    const circus = require(config.testRunner);
    /** jest-circus's entry point. @type {Function} */
    this.circus = circus.default ?? circus;
    /** The haste map and the resolver. @type {any} */
    this.context = undefined;
    this.listings = new Listings([], []);
    /** @type {Map<string, any>} */
    this.environments = new Map();
  }

  async crawl() {
    const { config, jest } = this;
    jest.use('jest-resolve').default.clearDefaultResolverCache();
    const options = { console, maxWorkers: 1, watch: false, watchman: false };
    this.context = await jest.Runtime.createContext(config, options);
    this.listings = new Listings(this.context.hasteFS.getAllFiles(), config.roots);
  }

  /** Contents are read on each load, but the resolver remembers which files exist. */
  async refresh() {
    this.transforms.refresh();
    if (this.listings.changed()) await this.crawl();
  }

  search() {
    return new (this.jest.use('@jest/core').SearchSource)(this.context);
  }

  /** @param {string} file */
  owns(file) {
    return this.search().isTestFilePath(file);
  }

  /** @returns {Promise<string[]>} */
  async discover() {
    await this.crawl();
    const { globalConfig, major } = this.jest;
    const { tests } = await this.search().getTestPaths(
      globalConfig,
      major >= 30 ? this.config : undefined,
    );
    return tests.map((/** @type {{path: string}} */ test) => test.path);
  }

  /** Pays what a first load would, since a spare runner has time now and none later. */
  async warmUp() {
    this.transforms.warmUp(this.context.hasteFS.getAllFiles());
    if (!STOCK_ENVIRONMENT.test(this.config.testEnvironment)) return;
    const { environment, modules } = await this.createWorld(__filename, {});
    const init = path.join(path.dirname(this.config.testRunner), 'jestAdapterInit.js');
    const legacy = path.join(
      path.dirname(init),
      'build/legacy-code-todo-rewrite/jestAdapterInit.js',
    );
    modules.requireInternalModule(this.jest.major >= 30 ? init : legacy);
    await environment.teardown();
  }

  /** @param {string | undefined} name As a docblock gives it. */
  async environmentClass(name) {
    const { config, jest } = this;
    const file =
      name === undefined
        ? config.testEnvironment
        : jest.use('jest-resolve').resolveTestEnvironment({
            ...config,
            requireResolveFunction: jest.fromRunner.resolve,
            testEnvironment: name,
          });
    if (!this.environments.has(file)) {
      this.environments.set(file, await this.transforms.jest.requireAndTranspileModule(file));
    }
    return this.environments.get(file);
  }

  /** @param {string} file */
  pragmasOf(file) {
    const docblock = this.jest.use('jest-docblock');
    return docblock.parse(docblock.extract(readFileSync(file, 'utf8')));
  }

  /**
   * Makes a test file's environment and module system, in which nothing has run yet.
   * @param {string} file
   * @param {Record<string, string>} docblockPragmas
   */
  async createWorld(file, docblockPragmas = this.pragmasOf(file)) {
    const { config, jest } = this;
    const { globalConfig, major } = jest;
    const Environment = await this.environmentClass(docblockPragmas['jest-environment']);
    const testEnvironmentOptions = {
      ...(major >= 30 && { globalsCleanup: 'off' }),
      ...config.testEnvironmentOptions,
      ...JSON.parse(docblockPragmas['jest-environment-options'] ?? '{}'),
    };
    const projectConfig = { ...config, testEnvironmentOptions };
    const silent = new (jest.use('@jest/console').NullConsole)(process.stdout, process.stderr);
    const environment = new Environment(major >= 28 ? { globalConfig, projectConfig } : config, {
      console: silent,
      docblockPragmas,
      testPath: file,
    });
    environment.global.console = silent;
    runtime.install((code) => vm.runInContext(code, environment.getVmContext()));

    const coverage = { collectCoverage: false, collectCoverageFrom: [], coverageProvider: 'v8' };
    const modules = new jest.Runtime(
      config,
      environment,
      this.context.resolver,
      this.transforms.jest,
      new Sources(),
      coverage,
      file,
      globalConfig,
    );
    shareCode(modules, environment, jest);
    return { environment, modules };
  }
}

module.exports = { Project };
