/** The `check` request: the type errors that the project's own TypeScript finds. */
'use strict';

const { existsSync } = require('node:fs');
const path = require('node:path');
const { build } = require('./build.js');
const { Refusal, send } = require('./channel.js');
const { CommandChecker } = require('./check-command.js');
const { isInstalled } = require('./code-cache.js');
const { absolute, relative } = require('./effects.js');
const modules = require('./modules.js');
const { buildChecks, loaderRules } = require('./type-rules.js');

/**
 * @typedef {{file: string, line: number, column?: number, code?: number, message: string}} Problem Its path is absolute.
 * @typedef {object} Checker Checks what one tsconfig.json covers.
 * @property {(tests: string[]) => Promise<{covers(file: string): boolean, references: string[]}>} read
 * @property {() => Promise<Problem[]>} problems Of the files as they were last read.
 */

/** By the path of their tsconfig.json. @type {Map<string, Checker>} */
const checkers = new Map();
/** One for each of the loaders' rules. @type {WarmChecker[]} */
const enforcers = [];

/**
 * Keeps a builder program, which checks again only the files that a change can affect.
 * @implements {Checker}
 */
class WarmChecker {
  /**
   * @param {any} ts
   * @param {string} [config] For `read`.
   */
  constructor(ts, config) {
    this.ts = ts;
    this.config = config;
    /** @type {any} */
    this.builder = undefined;
    /** @type {Map<string, any>} */
    this.trees = new Map();
    this.versions = 0;
  }

  /** @param {any} options */
  createHost(options) {
    const { ts } = this;
    const host = ts.createCompilerHost(options);
    // Referenced projects may not have been built.
    host.useSourceOfProjectReferenceRedirect = () => true;
    /** @type {(file: string, settings: unknown) => unknown} */
    host.getSourceFile = (file, settings) => {
      const known = this.trees.get(file);
      if (known !== undefined && isInstalled(file)) return known;
      const text = ts.sys.readFile(file);
      if (text === undefined) return undefined;
      if (known?.text === text) return known;
      send({ event: 'loading' });
      const tree = ts.createSourceFile(file, text, settings);
      this.trees.set(file, Object.assign(tree, { version: String(++this.versions) }));
      return tree;
    };
    return host;
  }

  /**
   * @param {string[]} roots
   * @param {object} options
   * @param {unknown} [references]
   */
  compile(roots, options, references) {
    this.builder = this.ts.createSemanticDiagnosticsBuilderProgram(
      [...new Set(roots)],
      options,
      this.createHost(options),
      this.builder,
      undefined,
      references,
    );
    return this.builder.getProgram();
  }

  /** @type {Checker['read']} */
  async read(tests) {
    const { ts, config } = this;
    const parsed = ts.getParsedCommandLineOfConfigFile(config, undefined, {
      ...ts.sys,
      onUnRecoverableConfigFileDiagnostic: (/** @type {any} */ { messageText }) => {
        throw new Refusal('broken', ts.flattenDiagnosticMessageText(messageText, '\n'));
      },
    });
    const { fileNames, options, projectReferences } = parsed;
    // A build's configuration often leaves the tests out, but a test loader checks them too.
    const near = tests.filter((file) => fileNames.length > 0 && configsAbove(file)[0] === config);
    const program = this.compile([...fileNames, ...near], options, projectReferences);
    return {
      covers: (file) =>
        program.getSourceFile(file) !== undefined &&
        !program.isSourceOfProjectReferenceRedirect?.(file),
      references: (projectReferences ?? []).map((/** @type {unknown} */ reference) =>
        ts.resolveProjectReferencePath(reference),
      ),
    };
  }

  /** @returns {Promise<Problem[]>} */
  async problems() {
    const { builder, ts } = this;
    const isForeign = (/** @type {any} */ { fileName }) =>
      isInstalled(fileName) || relative(fileName) === undefined;
    while (builder.getSemanticDiagnosticsOfNextAffectedFile(undefined, isForeign)) {
      send({ event: 'loading' });
    }
    return builder
      .getSourceFiles()
      .filter((/** @type {unknown} */ tree) => !isForeign(tree))
      .flatMap((/** @type {unknown} */ tree) => [
        ...builder.getSyntacticDiagnostics(tree),
        ...builder.getSemanticDiagnostics(tree),
      ])
      .filter(
        (/** @type {any} */ { category, file }) => file && category === ts.DiagnosticCategory.Error,
      )
      .map((/** @type {any} */ { file, start, code, messageText }) => ({
        file: file.fileName,
        line: file.getLineAndCharacterOfPosition(start).line + 1,
        column: file.getLineAndCharacterOfPosition(start).character + 1,
        code,
        message: ts.flattenDiagnosticMessageText(messageText, '\n').split('\n')[0],
      }));
  }
}

/**
 * @param {string} file
 * @returns {string[]} Each tsconfig.json from its folder up to the workspace's root.
 */
function configsAbove(file) {
  const configs = [];
  for (let at = file; relative(at) !== undefined; at = path.dirname(at)) {
    configs.push(path.join(path.dirname(at), 'tsconfig.json'));
  }
  return configs.filter((config) => existsSync(config));
}

/** @param {string} config */
function createChecker(config) {
  const fromTypeScript = modules.projectPackage('typescript', path.dirname(config));
  // From version 7 the compiler is a native program.
  return parseInt(fromTypeScript('./package.json').version, 10) < 7
    ? new WarmChecker(fromTypeScript('./lib/typescript.js'), config)
    : new CommandChecker(fromTypeScript, config);
}

/**
 * The errors that would stop the test command.
 * @param {import('./session.js').Session} session
 * @param {string[]} files Those that the tests load.
 */
async function enforcedErrors(session, files) {
  const { start } = session;
  try {
    // Only the build knows which files it checks, and whether it minds what it finds.
    if (buildChecks(start)) build(String(start.build));
  } catch (error) {
    if (!(error instanceof Refusal) || error.kind !== 'broken') throw error;
    return [{ ...error.frames?.[0], message: error.message }];
  }
  const errors = [];
  for (const [index, rule] of loaderRules(session).entries()) {
    const covered = new Set(files.filter(rule.covers));
    const checker = (enforcers[index] ??= new WarmChecker(rule.ts));
    checker.compile([...rule.roots, ...covered], rule.options);
    for (const { file, code = 0, message, ...place } of await checker.problems()) {
      if (!covered.has(file) || rule.ignored.includes(code)) continue;
      errors.push({ file: relative(file), ...place, message: `TS${code}: ${message}` });
    }
  }
  return errors;
}

/**
 * The errors in all that is compiled with these files.
 * @param {import('./session.js').Session} session
 * @param {string[]} files
 */
async function configuredErrors({ adapter }, files) {
  const tests = (await adapter.discover()).filter((file) => /\.[cm]?tsx?$/.test(file));
  /** @type {Map<string, Awaited<ReturnType<Checker['read']>>>} */
  const read = new Map();
  /** @type {Set<Checker>} */
  const owners = new Set();

  for (const file of files.map(absolute)) {
    const configs = new Set(configsAbove(file));
    for (const config of configs) {
      const checker = checkers.get(config) ?? createChecker(config);
      checkers.set(config, checker);
      const project = read.get(config) ?? (await checker.read(tests));
      read.set(config, project);
      if (project.covers(file)) {
        owners.add(checker);
        break;
      }
      for (const reference of project.references) if (existsSync(reference)) configs.add(reference);
    }
  }
  if (owners.size === 0) {
    throw new Refusal('missing', `no tsconfig.json covers ${files.join(' or ')}; add it to one`);
  }

  const errors = [];
  for (const checker of owners) errors.push(...(await checker.problems()));
  return errors.map(({ file, line, message }) => ({ file: relative(file), line, message }));
}

/**
 * @param {import('./session.js').Session} session
 * @param {{files: string[], enforced?: boolean}} request
 */
async function check(session, { files, enforced }) {
  send({ event: 'loading' });
  return {
    errors: await (enforced
      ? enforcedErrors(session, files.map(absolute))
      : configuredErrors(session, files)),
    // A compiler is large, but it has loaded none of the project's code.
    spent: false,
  };
}

module.exports = { check };
