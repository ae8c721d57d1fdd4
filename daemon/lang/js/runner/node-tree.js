/** The tree that node:test's declarations make. */
'use strict';

const HOOKS = /** @type {const} */ (['before', 'after', 'beforeEach', 'afterEach']);

/** A test, a suite, or as their root a file. */
class Declared {
  /**
   * @param {Declared | undefined} parent
   * @param {boolean} isSuite
   * @param {string} name
   * @param {Record<string, any>} options
   * @param {Function | undefined} body
   */
  constructor(parent, isSuite, name, options, body) {
    this.parent = parent;
    this.isSuite = isSuite;
    this.name = name;
    /** @type {string} */
    this.file = parent?.file ?? name;
    /** @type {Record<string, any>} */
    this.options = { timeout: parent?.options.timeout, todo: parent?.options.todo, ...options };
    this.body = body;
    /** @type {Declared[]} */
    this.children = [];
    /** @type {Record<typeof HOOKS[number], Function[]>} */
    this.hooks = { before: [], after: [], beforeEach: [], afterEach: [] };
    /** Settles when a suite's body has. @type {Promise<unknown> | undefined} */
    this.ready = undefined;
    /** Where it was declared, if that was while loading. @type {Error | undefined} */
    this.origin = undefined;
  }

  /**
   * @param {boolean} isSuite
   * @param {any[]} args A name, options and a body, each of which may be missing.
   * @param {object} [preset]
   */
  declare(isSuite, args, preset) {
    const body = args.find((arg) => typeof arg === 'function');
    const options = args.find((arg) => typeof arg === 'object' && arg !== null);
    const name = (typeof args[0] === 'string' && args[0]) || body?.name || '<anonymous>';
    return new Declared(this, isSuite, name, { ...options, ...preset }, body);
  }

  /** @returns {Declared[]} From the file down to this. */
  lineage() {
    return [...(this.parent?.lineage() ?? []), this];
  }

  /** @param {string} separator */
  title(separator) {
    const [, ...named] = this.lineage();
    return named.map(({ name }) => name).join(separator);
  }

  /** @returns {Declared[]} */
  tests() {
    return this.isSuite ? this.children.flatMap((child) => child.tests()) : [this];
  }

  /** What a suite's body is given. */
  context() {
    const { name, file: filePath } = this;
    return { name, filePath, fullName: this.title(' > '), signal: new AbortController().signal };
  }
}

module.exports = { Declared, HOOKS };
