/** The `t` that node:test gives a test. */
'use strict';

const { mock } = require('node:test');
const { noteStray } = require('./effects.js');
const { assertions } = require('./node-assert.js');
const { HOOKS } = require('./node-tree.js');

// Tests may fake these.
const { setTimeout } = globalThis;
const now = performance.now.bind(performance);

class Context {
  #turn;
  /** @type {any} */
  #assert;

  /** @param {import('./node-run.js').Turn} turn */
  constructor(turn) {
    this.#turn = turn;
  }

  get name() {
    return this.#turn.declared.name;
  }

  get fullName() {
    return this.#turn.declared.title(' > ');
  }

  get filePath() {
    return this.#turn.declared.file;
  }

  get error() {
    return this.#turn.errors[0] ?? null;
  }

  get passed() {
    return this.#turn.errors.length === 0;
  }

  get signal() {
    return (this.#turn.controller ??= new AbortController()).signal;
  }

  get mock() {
    return (this.#turn.mocks ??= Reflect.construct(mock.constructor, []));
  }

  get assert() {
    return (this.#assert ??= Object.fromEntries(
      [...assertions].map(([name, assertion]) => [
        name,
        (/** @type {unknown[]} */ ...args) => {
          this.#turn.count();
          return assertion.apply(this, args);
        },
      ]),
    ));
  }

  /**
   * @param {number} count
   * @param {{wait?: boolean | number}} [options]
   */
  plan(count, options) {
    Object.assign(this.#turn.declared.options, { plan: count, wait: options?.wait });
  }

  skip() {
    this.#turn.declared.options.skip = true;
  }

  todo() {
    this.#turn.declared.options.todo = true;
  }

  diagnostic() {}

  runOnly() {}

  /** @param {unknown[]} args */
  test(...args) {
    if (this.#turn.over) {
      noteStray(this.filePath, new Error('test could not be started because its parent finished'));
    }
    this.#turn.count();
    return this.#turn.adopt(this.#turn.declared.declare(false, args));
  }

  /** @param {() => unknown} condition */
  async waitFor(condition, { interval = 50, timeout = 1000 } = {}) {
    for (const deadline = now() + timeout; ;) {
      try {
        return await condition();
      } catch (error) {
        if (now() > deadline || this.#turn.over) throw error;
      }
      await new Promise((resolve) => setTimeout(resolve, interval));
    }
  }

  static {
    for (const kind of HOOKS) {
      /** @type {any} */ (this.prototype)[kind] = function (/** @type {Function} */ hook) {
        /** @type {Context} */ (this).#turn.addHook(kind, hook);
      };
    }
  }
}

module.exports = { Context };
