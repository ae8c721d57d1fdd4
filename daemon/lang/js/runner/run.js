/** The `run` request: runs tests once and reports each with its coverage. */
'use strict';

const { queue, send } = require('./channel.js');
const { absolute, collectChildHits, noteDenied, relative, seen } = require('./effects.js');
const failure = require('./failure.js');
const modules = require('./modules.js');
const properties = require('./properties.js');
const runtime = require('./runtime.js');
const { now } = require('./session.js');

const REPEATED_TESTS = 8;
const REPEATS = 10;
const REPEAT_MS = 2;
const SLOWEST_REPEATED_MS = 250;
const LEAST_FUEL = 200_000;

/**
 * @typedef {object} Request
 * @property {{file: string, tests?: string[]}[]} files
 * @property {number} fuel
 * @property {boolean} [repeat]
 * @property {boolean} [bail]
 */

/**
 * Gives each test the coverage of its own run and of its groups' set-up.
 * @implements {Listener}
 * @typedef {import('./types.js').Listener} Listener
 */
class Recorder {
  /**
   * @param {Request} request
   * @param {() => void} onFailure
   */
  constructor(request, onFailure) {
    this.fuel = request.fuel;
    this.onFailure = onFailure;
    this.mostFuel = 0;
    this.started = 0;
    /** Coverage outside any test. @type {Int32Array[]} */
    this.shared = [];
    /** @type {Map<object, Int32Array>} */
    this.setUp = new Map();
    /** @type {import('./types.js').Trial[]} */
    this.failed = [];
    /** Whether any test failed, for each loaded file with an outcome. @type {Map<string, boolean>} */
    this.files = new Map();
    /** All that their tests reached. @type {Int32Array} */
    this.reached = new Int32Array();
    /** What the last test that started and failed had reached. @type {Int32Array} */
    this.obstacle = new Int32Array();
  }

  /** @param {object} group */
  prepared(group) {
    collectChildHits();
    runtime.addHits(this.setUp.get(group) ?? []);
    this.setUp.set(group, runtime.takeHits());
  }

  /** @type {Listener['begin']} */
  extend(file, test, limit) {
    send({ event: 'begin', file: relative(file), test, limit });
  }

  /** @type {Listener['begin']} */
  begin(file, test, limit) {
    this.extend(file, test, limit);
    this.keepShared();
    seen.spawned = false;
    properties.aim(relative(file), test);
    runtime.refuel(this.fuel);
    this.started = now();
  }

  keepShared() {
    const hits = runtime.takeHits();
    if (hits.some(Boolean)) this.shared.push(hits);
  }

  /** @type {Listener['end']} */
  end(path, test, { status, error, ms: took, fuel: spent }, groups) {
    const file = /** @type {string} */ (relative(path));
    const ms = took ?? (this.started === 0 ? 0 : now() - this.started);
    const fuel = spent ?? (this.started === 0 ? 0 : runtime.fuelSpent());
    const looped = runtime.ranDry();

    if (seen.spawned) collectChildHits();
    for (const group of groups) runtime.addHits(this.setUp.get(group) ?? []);
    // A test that fails without starting was stopped by a hook, which ran for an earlier one.
    if (status === 'failed' && this.started === 0) runtime.addHits(this.obstacle);
    const reached = runtime.takeHits();
    if (status === 'failed' && this.started !== 0) this.obstacle = reached;
    for (const part of [reached, this.reached]) runtime.addHits(part);
    this.reached = runtime.takeHits();
    const hits = runtime.encodeHits(reached);
    const report = { event: 'test', file, test, status, ms, fuel, hits, opaque: seen.spawned };
    const { ran, counterexamples } = properties.shown;
    if (ran) Object.assign(report, { property: true }, status === 'failed' && { counterexamples });
    // What another process showed may be about any of the tests that it ran.
    if (!seen.spawned) properties.forgetShown();

    if (looped) {
      queue({ ...report, status: 'looped', message: runtime.OUT_OF_FUEL.message });
      // One bug can make hundreds of tests loop, and the first has shown it.
      this.fuel = Math.min(this.fuel, Math.max(this.fuel >> 2, 20 * this.mostFuel, LEAST_FUEL));
    } else if (status === 'failed') {
      noteDenied(error);
      modules.noteAbsent(error);
      queue({ ...report, ...failure.describe(error), denied: seen.denied.slice(0, 8) });
      if (ms < SLOWEST_REPEATED_MS)
        this.failed.push({ file, test, fuel: this.fuel, ms: 1000 + 4 * ms });
    } else {
      queue(report);
    }
    if (!looped) this.mostFuel = Math.max(this.mostFuel, fuel);
    if (looped || status === 'failed') this.onFailure();
    this.files.set(path, this.files.get(path) || looped || status === 'failed');
    seen.denied = [];
    this.started = 0;
    runtime.refuel(this.fuel);
  }

  /**
   * Fails a file as a whole. Any of the tests may have led to it.
   * @param {string} file
   * @param {any} cause
   */
  stray(file, cause) {
    const message = `after its tests had ended: ${failure.message(cause)}`;
    const { stack, expected, actual } = cause ?? {};
    runtime.addHits(this.reached);
    this.end(
      file,
      '',
      { status: 'failed', error: { message, stack, expected, actual, cause } },
      [],
    );
  }

  forgetFiles() {
    this.files.clear();
    this.reached = new Int32Array();
  }

  sharedHits() {
    this.shared.splice(0).forEach(runtime.addHits);
    return runtime.encodeHits(runtime.takeHits());
  }
}

/**
 * @param {import('./session.js').Session} session
 * @param {import('./types.js').Trial} trial
 */
async function repeat(session, trial) {
  const counts = { passes: 0, failures: 0 };
  const until = now() + REPEAT_MS;
  do {
    send({ event: 'trying' });
    const { status } = await session.attempt(trial);
    counts[status === 'passed' ? 'passes' : 'failures']++;
  } while (counts.passes + counts.failures < REPEATS && (counts.passes > 0 || now() < until));
  queue({ event: 'alone', file: trial.file, test: trial.test, ...counts });
}

/**
 * The file to blame for a late error that names none.
 * @param {string[]} passed
 * @param {boolean} othersFailed And so may have caused it.
 * @param {(files: string[]) => Promise<unknown>} endsBadly
 */
async function findCulprit(passed, othersFailed, endsBadly) {
  if (othersFailed && !(await endsBadly(passed))) return undefined;
  let files = passed;
  while (files.length > 1) {
    const half = files.slice(0, files.length / 2);
    files = (await endsBadly(half)) ? half : files.slice(half.length);
  }
  return files[0];
}

/**
 * Ends the suite, and fails the files for what went wrong outside their tests. One that has failed
 * already is left alone: that may be the cause, and it runs whole once that is mended.
 * @param {import('./session.js').Session} session
 * @param {Recorder} recorder
 * @param {string[]} loaded
 * @param {boolean} whole Whether each of their tests has run, and only once.
 */
async function conclude(session, recorder, loaded, whole) {
  const passed = [...recorder.files].filter(([, failed]) => !failed).map(([file]) => file);
  if (passed.length === 0) return;
  let ending = await session.end();
  const strays = new Map(seen.strays);
  const rerun = async (/** @type {string[]} */ files) => {
    await session.load(loaded);
    return session.runToEnd(files, (file) => send({ event: 'loading', file: relative(file) }));
  };
  // A last check may count on tests that were left out.
  if (ending && !ending.pending && !whole) ending = await rerun(loaded);
  if (ending) {
    const placed = failure.frames(ending.error).map(({ file }) => absolute(file));
    const culprit =
      placed.find((file) => loaded.includes(file)) ??
      (await findCulprit(passed, passed.length < recorder.files.size, rerun));
    if (culprit) strays.set(culprit, ending.error);
  }
  recorder.keepShared();
  for (const [file, error] of strays) if (!recorder.files.get(file)) recorder.stray(file, error);
}

/**
 * @param {import('./session.js').Session} session
 * @param {Request} request
 */
async function run(session, request) {
  const { files } = request;
  let bailed = false;
  let repeats = request.repeat ? REPEATED_TESTS : 0;
  const recorder = new Recorder(request, () => {
    bailed = request.bail === true;
    if (bailed) session.suite?.abort();
  });

  for (const together of session.adapter.isolated ? files.map((file) => [file]) : [files]) {
    if (bailed) break;
    const selection = new Map(together.map(({ file, tests }) => [absolute(file), tests]));
    runtime.takeHits();
    recorder.forgetFiles();
    const suite = await session.load([...selection.keys()]);
    const loadLooped = runtime.ranDry();

    recorder.keepShared();
    for (const [file, error] of suite.errors) {
      if (loadLooped) runtime.tank.left = -1;
      // The plain run's account is the one that the user sees.
      if (request.fuel === 0) modules.placeSyntaxError(error);
      recorder.end(file, '', { status: 'failed', error }, []);
    }
    for (const [file, tests] of suite.names)
      queue({ event: 'listed', file: relative(file), tests });
    runtime.refuel(request.fuel);
    properties.forgetShown();
    properties.aim(together[0]?.file);
    if (!bailed) await suite.run(selection, recorder);
    const tellShared = () =>
      queue({
        event: 'loaded',
        files: together.map(({ file }) => file),
        hits: recorder.sharedHits(),
        support: suite.support.map(relative),
      });
    tellShared();
    const whole = recorder.failed.length === 0 && together.every(({ tests }) => !tests);
    for (const trial of recorder.failed.splice(0)) {
      if (trial.test !== '' && repeats-- > 0) await repeat(session, trial);
    }
    runtime.takeHits();
    if (!bailed) await conclude(session, recorder, [...selection.keys()], whole);
    tellShared();
  }

  modules.noteLoaded();
  return { reads: [...seen.reads] };
}

module.exports = { run };
