/**
 * Makes ts-jest compile without its language service, which takes seconds to start and remembers
 * old versions of files. Most files compile alone to code that does the same. The few whose code
 * depends on types declared elsewhere get a program of their own imports. Type errors are left to
 * the `check` request.
 */
'use strict';

const { createHash } = require('node:crypto');
const { isInstalled } = require('./code-cache.js');

const DECLARATION_FILE = /\.d\.[cm]?ts$/;
const DECORATOR = /^\s*@[\w$]/m;
/** Exports that may name an imported type, which must not be looked for at run time. */
const REEXPORT = /^\s*export\s*(\{|(default\s|=)\s*[\w$]+\s*;?\s*$)/m;
/** What could be a member of an enum that is declared elsewhere. */
const MEMBER = /\b([A-Z][\w$]*)(?:\.[\w$]+\b(?![(<])|\[['"])/g;
const CONST_ENUM = /(\bdeclare\s+)?\bconst\s+enum\s+([\w$]+)/g;
const IMPORT = /^\s*(import|export)\b[^;'"()]*?(?:\bfrom|require\()\s*['"]([^'"]+)/gm;
/** All in a file that can change the code of another. */
const DECLARATIONS =
  /\b(?:class|interface|namespace)\s+[\w$]+|\btype\s+[\w$]+[^;\n]*|\benum\s[^}]*|^export\s+\w+\s+[\w$]+|^(?:import|export)\s*[{*][^;]*/gm;

/**
 * @typedef {object} Outline
 * @property {{file: string, exported: boolean}[]} imports
 * @property {string[]} ambientEnums Constant enums that have no object at run time.
 * @property {string} declarations
 *
 * @typedef {object} Needs What compiling a file takes beyond its own text.
 * @property {boolean} imports
 * @property {boolean} library The standard library and the global types.
 * @property {boolean} inlining
 */

/** By ts-jest's compiler, which its transformers share. @type {WeakMap<object, Shortcut>} */
const shortcuts = new WeakMap();

/**
 * @param {any} transformer
 * @returns {Shortcut | undefined} Nothing until ts-jest has started, or if it needs no shortcut.
 */
const shortcutOf = (transformer) => shortcuts.get(transformer?._compiler);

/** @param {any} transformer */
const isTsJest = (transformer) => transformer?.constructor?.name === 'TsJestTransformer';

/** @param {any} transformer Left alone unless it is ts-jest's own. */
function addShortcut(transformer) {
  const { _createCompiler: createCompiler, getCacheKey } = transformer;
  if (!isTsJest(transformer) || createCompiler === undefined) return;

  /** @type {(settings: any, ...rest: unknown[]) => void} */
  transformer._createCompiler = (settings, ...rest) => {
    const { isolatedModules } = settings;
    settings.isolatedModules = true;
    createCompiler.call(transformer, settings, ...rest);
    if (isolatedModules) return;
    const { _compiler: compiler } = transformer;
    shortcuts.set(compiler, new Shortcut(compiler._compilerInstance, settings));
  };
  /** @type {(source: string, file: string, options: unknown) => string} */
  transformer.getCacheKey = (source, file, options) =>
    getCacheKey(source, file, options) + (shortcutOf(transformer)?.contextOf(file, source) ?? '');
}

/**
 * Before version 5.5 TypeScript checks a file in order to compile it, and in a file full of switches
 * most of that time goes on narrowing types. It narrows nothing where it finds no control flow.
 * @param {any} ts
 * @param {any} program
 * @param {any} tree
 */
function forgetFlow(ts, program, tree) {
  // This binds the tree, which works out the flow.
  program.getTypeChecker();
  const visit = (/** @type {any} */ node) => {
    if (node.flowNode !== undefined) node.flowNode = undefined;
    ts.forEachChild(node, visit);
  };
  visit(tree);
}

class Shortcut {
  /**
   * @param {any} compiler
   * @param {any} settings ts-jest's ConfigSet.
   */
  constructor(compiler, { compilerModule, parsedTsConfig }) {
    this.compiler = compiler;
    this.ts = compilerModule;
    this.options = parsedTsConfig.options;
    /** The project's declaration files. @type {string[]} */
    this.ambient = parsedTsConfig.fileNames.filter((/** @type {string} */ file) =>
      DECLARATION_FILE.test(file),
    );
    /** @type {Map<string, Outline>} */
    this.outlines = new Map();
    /** @type {Map<string, {source: string, context: string}>} */
    this.contexts = new Map();
    /** @type {Map<string, any>} */
    this.parsed = new Map();
    /** @type {any} */
    this.resolutions = undefined;
    this.refresh();
    compiler._transpileOutput = this.compile.bind(this);
  }

  /**
   * @param {(file: string) => boolean} compiles
   * @returns {import('./types.js').TypeRule | undefined}
   */
  typeRule(compiles) {
    const { configSet: settings, _compilerOptions: options } = this.compiler;
    if (!settings._diagnostics?.throws) return undefined;
    return {
      ts: this.ts,
      options,
      roots: settings.parsedTsConfig.fileNames.filter(
        (/** @type {string} */ file) => /\.[cm]?tsx?$/.test(file) && !settings.isTestFile(file),
      ),
      covers: (file) => compiles(file) && settings.shouldReportDiagnostics(file),
      ignored: settings._diagnostics.ignoreCodes,
    };
  }

  /** The workspace's files may have changed. */
  refresh() {
    this.contexts.clear();
    for (const file of this.outlines.keys()) if (!isInstalled(file)) this.outlines.delete(file);
    this.resolutions = this.ts.createModuleResolutionCache(process.cwd(), String, this.options);
  }

  /** @param {string} file */
  outline(file) {
    let outline = this.outlines.get(file);
    if (outline !== undefined) return outline;
    const { ts, compiler, resolutions } = this;
    /** @type {string} */
    const source = ts.sys.readFile(file) ?? '';
    const imports = [...source.matchAll(IMPORT)].flatMap(([, keyword, name]) => {
      const found = ts.resolveModuleName(
        name,
        file,
        compiler._compilerOptions,
        ts.sys,
        resolutions,
      );
      const target = found.resolvedModule?.resolvedFileName;
      return target === undefined ? [] : { file: target, exported: keyword === 'export' };
    });
    const ambientEnums = [...source.matchAll(CONST_ENUM)].flatMap(([, declared, name]) =>
      declared || DECLARATION_FILE.test(file) ? name : [],
    );
    outline = { imports, ambientEnums, declarations: String(source.match(DECLARATIONS)) };
    this.outlines.set(file, outline);
    return outline;
  }

  /**
   * The outlines of a file, of the declaration files, and of what imports lead to from there.
   * @param {string} start
   * @param {(link: Outline['imports'][0], from: string) => boolean} follows
   */
  reach(start, follows) {
    const files = new Set([start, ...this.ambient]);
    for (const from of files) {
      for (const link of this.outline(from).imports) if (follows(link, from)) files.add(link.file);
    }
    return [...files].map((file) => this.outline(file));
  }

  /**
   * @param {string} file
   * @param {string} source
   * @returns {Needs}
   */
  needsOf(file, source) {
    const { options } = this;
    const owners = new Set(Array.from(source.matchAll(MEMBER), ([, name]) => name));
    const inlining =
      [...owners].some((name) => !(name in globalThis)) &&
      this.reach(file, ({ exported }, from) => exported || from === file).some(({ ambientEnums }) =>
        ambientEnums.some((name) => owners.has(name)),
      );
    // The first transformer is ts-jest's own, which hoists `jest.mock`. Others may ask for types.
    const { before, after } = this.compiler.configSet.resolvedTransformers;
    const library =
      before.length + after.length > 1 ||
      (options.emitDecoratorMetadata === true && DECORATOR.test(source));
    // With these options, the project has promised to mark the types that it exports.
    const marked = options.isolatedModules || options.verbatimModuleSyntax;
    return {
      imports: inlining || library || (!marked && REEXPORT.test(source)),
      library,
      inlining,
    };
  }

  /**
   * @param {string} file
   * @param {string} source
   * @returns {string} Changes when a change to another file may change this one's code.
   */
  contextOf(file, source) {
    const known = this.contexts.get(file);
    if (known?.source === source) return known.context;
    let context = '';
    if (this.needsOf(file, source).imports) {
      const hash = createHash('sha1');
      const outlines = this.reach(file, (link, from) => from === file || !isInstalled(link.file));
      for (const { declarations } of outlines) hash.update(declarations);
      context = hash.digest('hex');
    }
    this.contexts.set(file, { source, context });
    return context;
  }

  /**
   * Stands in for ts-jest's call of `transpileModule`.
   * @param {string} source
   * @param {string} file
   */
  compile(source, file) {
    const { compiler, ts } = this;
    if (/\.jsx?$/.test(file) && !this.options.allowJs) return { outputText: source };
    const needs = this.needsOf(file, source);
    const options = {
      ...compiler._compilerOptions,
      ...(!needs.library && { noLib: true, lib: undefined, types: [] }),
      declaration: false,
      isolatedModules: !needs.inlining,
      noCheck: true,
      noEmitOnError: false,
      noResolve: !needs.imports,
      preserveConstEnums: true,
      suppressOutputPathCheck: true,
    };
    const host = ts.createCompilerHost(options);
    /** @type {(name: string, version: unknown) => unknown} */
    host.getSourceFile = (name, version) => {
      const known = this.parsed.get(name);
      if (known !== undefined && name !== file && isInstalled(name)) return known;
      const text = name === file ? source : ts.sys.readFile(name);
      if (text === undefined) return undefined;
      if (known?.text === text) return known;
      return this.parsed.set(name, ts.createSourceFile(name, text, version)).get(name);
    };
    if (!needs.imports) host.fileExists = (/** @type {string} */ name) => name === file;

    const program = ts.createProgram([file, ...(needs.imports ? this.ambient : [])], options, host);
    const tree = program.getSourceFile(file);
    if (!needs.library) forgetFlow(ts, program, tree);
    const output = { outputText: '', sourceMapText: undefined };
    /** @type {(name: string, text: string) => void} */
    const write = (name, text) => {
      Object.assign(output, { [name.endsWith('.map') ? 'sourceMapText' : 'outputText']: text });
    };
    compiler.program = program;
    const transformers = compiler._makeTransformers(compiler.configSet.resolvedTransformers);
    program.emit(tree, write, undefined, false, transformers);
    return { ...output, diagnostics: program.getSyntacticDiagnostics(tree) };
  }
}

module.exports = { addShortcut, isTsJest, shortcutOf };
