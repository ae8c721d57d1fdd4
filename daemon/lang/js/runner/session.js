/** Loads test files for one request, and runs single trials in them. */
'use strict';

const { send } = require('./channel.js');
const { absolute, closeServers, relative, seen } = require('./effects.js');
const { SEPARATOR } = require('./names.js');
const properties = require('./properties.js');
const runtime = require('./runtime.js');

// Tests may fake these.
const { clearTimeout, setTimeout } = globalThis;
const now = performance.now.bind(performance);

/** Loading may do far more work than any one test. */
const LOAD_FUEL = 200_000_000;

/** @typedef {import('./types.js').Outcome & {looped?: boolean, late?: boolean}} Result */

const startingEnvironment = () => ({ folder: process.cwd(), variables: { ...process.env } });

class Session {
  /**
   * @param {import('./types.js').Adapter} adapter
   * @param {import('./types.js').Start} start
   */
  constructor(adapter, start) {
    this.start = start;
    this.adapter = adapter;
    this.environment = startingEnvironment();
    /** @type {import('./types.js').Suite | undefined} */
    this.suite = undefined;
  }

  /**
   * @param {string[]} files Absolute.
   * @param {number} [fuel]
   * @param {boolean} [sources] As for an adapter.
   */
  async load(files, fuel = LOAD_FUEL, sources = false) {
    await this.close();
    send({ event: 'loading', file: relative(files[0] ?? '') });
    runtime.forgetModules();
    runtime.refuel(fuel);
    this.suite = await this.adapter.load(files, sources);
    return this.suite;
  }

  async close() {
    if (this.suite === undefined) return;
    runtime.refuel(0);
    await this.suite.close();
    this.suite = undefined;
    closeServers();

    const { folder, variables } = this.environment;
    process.chdir(folder);
    for (const name of Object.keys(process.env)) if (!(name in variables)) delete process.env[name];
    Object.assign(process.env, variables);
  }

  /**
   * Runs one test of the loaded suite.
   * @param {import('./types.js').Trial} trial
   * @returns {Promise<Result>}
   */
  async attempt({ file: name, test, fuel, ms, after }) {
    const suite = /** @type {import('./types.js').Suite} */ (this.suite);
    const file = absolute(name);
    if (suite.errors.has(file)) return { status: 'failed', error: suite.errors.get(file) };
    if (test === '') return { status: 'passed' };

    if (suite.focus) {
      runtime.refuel(LOAD_FUEL);
      await suite.focus(test);
    }
    const names = suite.names.get(file) ?? [];
    const last = () => Math.max(names.indexOf(test), names.indexOf(test.split(SEPARATOR)[0]));
    const selected = after ? names.slice(0, last() + 1) : [test];
    /** @type {Result} */
    let result = { status: 'skipped' };
    let late = false;
    /** What runs after the test has ended is not its doing. @type {boolean | undefined} */
    let dry;
    const timer = setTimeout(() => {
      late = true;
      suite.abort();
    }, ms).unref();

    seen.spawned = false;
    properties.aim(name);
    runtime.refuel(fuel, ms / 4);
    await suite.run(new Map([[file, selected]]), {
      only: test,
      prepared() {},
      begin: (_, begun) => properties.aim(name, begun),
      end(_, ended, outcome) {
        if (ended === test) [result, dry] = [outcome, runtime.ranDry()];
      },
    });
    clearTimeout(timer);
    if (late) return { status: 'failed', late };
    return (dry ?? runtime.ranDry()) ? { status: 'failed', looped: true } : result;
  }
}

module.exports = { Session, now };
