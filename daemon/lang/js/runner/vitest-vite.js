/**
 * The thread that holds Vitest's own main side: the configuration, global set-up and Vite. Here
 * they are out of reach of fake timers and DOM globals, and their timers and child processes are
 * not taken for a test's. vitest-server.js is the other end.
 */
'use strict';

const fs = require('node:fs');
const { syncBuiltinESMExports } = require('node:module');
const os = require('node:os');
const path = require('node:path');
const url = require('node:url');
const { stripVTControlCharacters } = require('node:util');
const { parentPort, workerData } = require('node:worker_threads');
const effects = require('./effects.js');
const { isOwn } = require('./modules.js');
const runtime = require('./runtime.js');

const { existsSync, readFileSync } = fs;
const { pathToFileURL } = url;
const port = /** @type {import('node:worker_threads').MessagePort} */ (parentPort);

/** What neither the command line nor the configuration may turn on. */
const OVERRIDES = {
  run: true,
  watch: false,
  api: false,
  ui: false,
  cache: false,
  fsModuleCache: false,
  inspect: false,
  inspectBrk: false,
  changed: false,
  related: undefined,
  shard: undefined,
  reporter: undefined,
  reporters: [{}],
  coverage: { enabled: false },
  typecheck: { enabled: false },
};

const BUNDLED_CONFIG = /\.timestamp-\d+-\w+(\.mjs)?$/;
const INLINE_MAP = /^\/\/# sourceMappingURL=data:application\/json;.*base64,(.+)$/m;
const UNPARSED = /Transform failed|Parse (error|failure)|Failed to parse|PARSE_ERROR/i;

/** @type {any} */
let vitest;
/** @type {any} */
let api;
/** @type {string[]} */
let filters = [];
/** Each test file's places in Vitest, one for each project. @type {Map<string, any[]>} */
let specs = new Map();
/** The text from which Vite made each file's modules. @type {Map<string, string>} */
const transformed = new Map();

/** Vite writes the bundled configuration beside the real one. Its imports are absolute. */
function divertBundledConfig() {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'darn-'));
  const divert = (/** @type {any} */ owner, /** @type {string} */ name) => {
    const original = owner[name];
    owner[name] = (/** @type {any} */ file, /** @type {unknown[]} */ ...rest) => {
      const diverted =
        typeof file === 'string' && (BUNDLED_CONFIG.test(file) || /\.vite-temp\/?$/.test(file));
      return original(diverted ? path.join(folder, path.basename(file)) : file, ...rest);
    };
  };
  for (const name of ['mkdir', 'writeFile', 'unlink']) divert(fs.promises, name);
  divert(fs, 'unlink');
  divert(url, 'pathToFileURL');
  syncBuiltinESMExports();
}

/** @param {any} project */
const viteOf = (project) => project.vite ?? project.server;

/** @returns {any[]} Vite 6 and later have one for each of their environments. */
const moduleGraphs = () =>
  vitest.projects
    .map(viteOf)
    .flatMap((/** @type {any} */ vite) =>
      Object.values(vite.environments ?? [vite]).map(({ moduleGraph }) => moduleGraph),
    );

/** @param {string} [file] Every file, if none is given. */
function invalidate(file) {
  for (const graph of moduleGraphs()) {
    if (file === undefined) graph.invalidateAll();
    else graph.onFileChange(file);
  }
  // Up to Vitest 3 a second cache goes by timestamps, which are too coarse.
  for (const { vitenode } of vitest.projects) {
    for (const cache of Object.values(vitenode?.fetchCaches ?? {})) cache.clear();
  }
}

/**
 * @param {any} config
 * @param {string} file
 */
function environmentOf(config, file) {
  const text = readFileSync(file, 'utf8');
  const matches = (/** @type {string} */ glob) =>
    /** @type {any} */ (path).matchesGlob(
      file,
      glob.startsWith('**') ? `/${glob}` : path.resolve(config.root, glob),
    );
  const name =
    /@(?:vitest|jest)-environment\s+([\w-]+)/.exec(text)?.[1] ??
    config.environmentMatchGlobs?.find((/** @type {string[]} */ [glob]) => matches(glob))?.[1] ??
    config.environment ??
    'node';
  const options = /@(?:vitest|jest)-environment-options\s+(\{.*\})/.exec(text)?.[1];
  return {
    name,
    options: options ? { [name === 'happy-dom' ? 'happyDOM' : name]: JSON.parse(options) } : null,
    transformMode: ['web', 'ssr'].find((mode) => config.testTransformMode?.[mode]?.some(matches)),
  };
}

/**
 * @param {any} project
 * @param {string} id As Vite's modules import each other: from the project's root, or absolute.
 */
function fileOf(project, id) {
  const name = id.replace(/^\/@fs|^file:\/\/|[?#].*/g, '');
  return [path.join(project.config.root, name), name].find(
    (file) => path.isAbsolute(file) && existsSync(file),
  );
}

/**
 * What a worker of Vitest's would be given to run a file.
 * @param {any} project
 * @param {string} file
 */
function planOf(project, file) {
  const { dangerouslyIgnoreUnhandledErrors, onUnhandledError, env } = vitest.config;
  // Every test depends on what the configuration and the global set-up ran.
  const hits = runtime.takeHits();
  runtime.addHits(hits);
  return {
    project: vitest.projects.indexOf(project),
    config: project.serializedConfig ?? project.getSerializableConfig(),
    environment: environmentOf(project.config, file),
    providedContext: project.getProvidedContext(),
    variables: { VITEST_MODE: 'RUN', ...process.env, ...env },
    lenient: Boolean(dangerouslyIgnoreUnhandledErrors || onUnhandledError),
    hits,
  };
}

/**
 * An inline source map is most of a module's text, and V8 would go through it at every load.
 * @param {any} module
 */
function withMapApart({ code, ...module }) {
  const at = code?.lastIndexOf('\n//# sourceMappingURL=') ?? -1;
  const encoded = at < 0 ? undefined : INLINE_MAP.exec(code.slice(at))?.[1];
  const parts = encoded
    ? { code: code.slice(0, at + 1), sourceMap: Buffer.from(encoded, 'base64').toString() }
    : code !== undefined && { code };
  return { ...module, ...parts, map: undefined };
}

const METHODS = {
  async open() {
    runtime.install();
    divertBundledConfig();
    Object.assign(process.env, { TEST: 'true', VITEST: 'true' });
    process.env.NODE_ENV ??= 'test';
    api = await import(pathToFileURL(path.join(workerData.folder, 'dist/node.js')).href);
    effects.watchReads();

    const { filter, options } = api.parseCLI(['vitest', ...workerData.args]);
    const { exclude, ...rest } = options;
    const cacheDir = path.join(process.env.DARN_SCRATCH ?? os.tmpdir(), 'vite');
    filters = filter;
    vitest = await api.createVitest(
      'test',
      { ...rest, ...(exclude && { cliExclude: [exclude].flat() }), ...OVERRIDES },
      { cacheDir, server: { watch: null } },
    );
    for (const { config } of [vitest, ...vitest.projects].map(viteOf)) {
      for (const file of config.configFileDependencies) effects.noteRead(file);
    }
  },

  async discover() {
    const reads = new Set(effects.seen.reads);
    for (const project of vitest.projects) project.testFilesList = null;
    const glob = vitest.globTestSpecifications ?? vitest.globTestSpecs ?? vitest.globTestFiles;
    specs = new Map();
    for (const spec of await glob.call(vitest, filters)) {
      const file = spec.moduleId ?? spec[1];
      if (spec.pool === 'browser' || spec.pool === 'typescript') continue;
      specs.set(file, [...(specs.get(file) ?? []), spec]);
    }
    // Looking for in-source tests reads every source file, and nothing is made from them.
    effects.seen.reads = reads;
    return [...specs.keys()].sort();
  },

  /**
   * Does the global set-up that a file needs, and gives its plan in each project.
   * @param {string} file
   */
  async prepare(file) {
    if (!specs.has(file)) await METHODS.discover();
    const places = specs.get(file);
    if (places === undefined) throw new Error(`Vitest's configuration does not include ${file}`);
    await vitest.initializeGlobalSetup(places);
    return places.map((spec) =>
      planOf(spec.project?.workspaceProject ?? spec.project ?? spec[0], file),
    );
  },

  /**
   * A plan for loading a source by itself, in the innermost project that holds it.
   * @param {string} file
   */
  async prepareSource(file) {
    const depth = (/** @type {any} */ { config: { root } }) =>
      file.startsWith(`${root}/`) ? root.length : 0;
    return [planOf([...vitest.projects].sort((a, b) => depth(b) - depth(a))[0], file)];
  },

  /**
   * One of the calls that Vitest's workers make.
   * @param {number} index The project's.
   * @param {string} method
   * @param {unknown[]} args
   */
  call: (index, method, args) => api.createMethodsRPC(vitest.projects[index])[method](...args),

  /**
   * Transforms a module from what its file holds now.
   * @param {number} index
   * @param {[string, ...unknown[]]} args
   */
  async fetch(index, args) {
    let module = await METHODS.call(index, 'fetch', args);
    const file = module.externalize
      ? undefined
      : (module.file ?? fileOf(vitest.projects[index], args[0]));
    const own = file !== undefined && isOwn(file) && existsSync(file);
    const text = own ? readFileSync(file, 'utf8') : '';
    if (
      own &&
      transformed.has(file) &&
      (transformed.get(file) !== text || text.includes('import.meta.glob'))
    ) {
      invalidate(file);
      module = await METHODS.call(index, 'fetch', args);
    }
    if (own) transformed.set(file, text);
    // Vitest 2 hands code over in a file.
    if (!module.externalize && !module.cached && module.code === undefined)
      module = { code: readFileSync(module.id, 'utf8') };
    return { module: withMapApart(module), file: own ? file : undefined, text };
  },

  invalidate,
  close: () => vitest?.close(),
};

/** @param {any} error Cloning would keep only its message and stack. */
function portable(error) {
  const { code, stack = '' } = error ?? {};
  const { loc, id } = error?.__vitest_rollup_error__ ?? error ?? {};
  const message = stripVTControlCharacters(String(error?.message ?? error));
  const name = UNPARSED.test(`${code} ${message}`) ? 'TransformError' : error?.name;
  // Vite 8 gives the place in a picture of the code, and replaces the stack of what it is given.
  const pictured = /\s*╭─\[ (.+:\d+:\d+) \][^]*/.exec(message);
  if (pictured) {
    const text = `${message.slice(0, pictured.index)}\n    at ${path.resolve(pictured[1])}`;
    return { name, message: text, code, stack: text };
  }
  const place = loc?.line ? `    at ${loc.file ?? id}:${loc.line}:${loc.column + 1}\n` : '';
  return { name, message, code, stack: place + stack };
}

/** @returns {string[]} The workspace's files, modules apart, that were read since the last call. */
function takeInputs() {
  const files = [...effects.seen.reads].map(effects.absolute);
  effects.seen.reads.clear();
  return files.filter((file) => isOwn(file) && !transformed.has(file));
}

/** Answers go one at a time, so that each read can be laid to its cause. */
let answering = Promise.resolve();

port.on('message', ({ id, method, args }) => {
  answering = answering.then(async () => {
    try {
      const result = await /** @type {any} */ (METHODS)[method](...args);
      port.postMessage({ id, result, inputs: takeInputs() });
    } catch (error) {
      effects.seen.reads.clear();
      port.postMessage({ id, error: portable(error), inputs: [] });
    }
  });
});
process.on('unhandledRejection', () => {});
