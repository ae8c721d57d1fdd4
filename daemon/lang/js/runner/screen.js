/** The `screen` request: runs trials on variants that are switched in without reloading. */
'use strict';

const { Refusal, queue, send } = require('./channel.js');
const { Convoy } = require('./convoy.js');
const { absolute, collectChildHits, seen } = require('./effects.js');
const failure = require('./failure.js');
const { Paths } = require('./paths.js');
const runtime = require('./runtime.js');
const { Streak, alike } = require('./streak.js');

/**
 * @typedef {import('./types.js').Trial} Trial
 * @typedef {import('./session.js').Result & {fuel: number}} Result
 * @typedef {import('./convoy.js').Compiled} Compiled
 * @typedef {import('./convoy.js').Member} Member
 *
 * @typedef {object} Request
 * @property {string[]} support
 * @property {{names: string[], tested: boolean}[]} lenses
 * @property {import('./types.js').Variant[]} variants
 * @property {Trial[]} trials
 */

const STACK_FRAMES = 24;
const PATIENCE = 50;

class Screening {
  /**
   * @param {import('./session.js').Session} session
   * @param {Request} request
   */
  constructor(session, request) {
    this.session = session;
    this.request = request;
    this.runs = 0;
    this.runsAtLoad = 0;
    /** The files that are loaded with no variant in force. */
    this.loaded = '';
    /** Whether the original loads, so that a file's own failure must come after its tests. */
    this.loads = false;
    /** @type {Set<number>} */
    this.out = new Set();
    /** Those that have failed a trial that the original fails too. @type {Set<number>} */
    this.unrepaired = new Set();
    this.paths = new Paths();
    this.restore = () => {};
    /** Trials that the original should pass, and how many of those it did not. */
    this.controls = { run: 0, failed: 0 };
    /** @type {Map<number, Compiled>} */
    this.compiled = new Map();
  }

  /** @param {Trial} trial */
  filesFor(trial) {
    const { support, trials } = this.request;
    const wanted = this.session.adapter.isolated ? [trial] : trials;
    return [...new Set([...support, ...wanted.map(({ file }) => file)])].map(absolute);
  }

  /** @param {Trial} trial */
  async ensureLoaded(trial) {
    const key = this.session.adapter.isolated ? trial.file : 'all';
    if (this.loaded === key) return;
    runtime.choose([]);
    const suite = await this.session.load(this.filesFor(trial));
    const error = suite.errors.get(absolute(trial.file));
    if (error !== undefined && trial.test !== '') {
      throw new Refusal('broken', failure.message(error), failure.frames(error));
    }
    this.loaded = key;
    this.loads = error === undefined;
    this.runsAtLoad = this.runs;
    this.restore = runtime.guardPrototype();
  }

  /**
   * @param {Trial} trial
   * @returns {Promise<Result>}
   */
  async attempt(trial) {
    let result = await this.session.attempt(trial);
    if (trial.test === '' && this.loads && result.status === 'passed') {
      this.loaded = '';
      const ending = await this.session.runToEnd([absolute(trial.file)]);
      const errors = [...seen.strays.values(), ...(ending ? [ending.error] : [])];
      if (errors.length > 0) result = { status: 'failed', error: errors[0] };
    }
    if (seen.spawned) collectChildHits();
    return { ...result, fuel: runtime.fuelSpent() };
  }

  /** @param {Trial} trial */
  async control(trial) {
    await this.ensureLoaded(trial);
    send({ event: 'trying' });
    runtime.refuel(0);
    runtime.choose([]);
    if (!trial.fails) runtime.takeHits();
    seen.variant = { sites: [], fuel: trial.fuel };
    return this.attempt(trial);
  }

  /**
   * @param {number} index
   * @returns {Compiled | undefined} Nothing if the expression does not compile.
   */
  compile(index) {
    const { lens, expression } = this.request.variants[index];
    if (lens === undefined || expression === undefined) return () => undefined;
    try {
      if (!this.compiled.has(index)) {
        this.compiled.set(index, runtime.compile(this.request.lenses[lens].names, expression));
      }
    } catch {
      return undefined;
    }
    return this.compiled.get(index);
  }

  /**
   * Sorts a trial's variants into the sets that could share a run, in the order given.
   * @param {number} at
   */
  gather(at) {
    const { trials, variants } = this.request;
    /** @type {Map<unknown, Member[]>} */
    const sets = new Map();
    for (const index of trials[at].variants ?? variants.keys()) {
      if (this.out.has(index) || (trials[at].fails && this.unrepaired.has(index))) continue;
      const compiled = this.compile(index);
      if (compiled === undefined) {
        this.report([index], at, 'invalid');
        continue;
      }
      const { pure, sites, patient } = variants[index];
      const key = pure ? `${sites} ${patient}` : index;
      if (!sets.get(key)?.push({ index, compiled })) sets.set(key, [{ index, compiled }]);
    }
    return [...sets.values()];
  }

  /**
   * @param {number[]} variants
   * @param {number} trial
   * @param {string} outcome
   */
  report(variants, trial, outcome) {
    queue({ event: 'verdict', variants, trial, outcome });
    if (outcome === 'passed') return;
    const stillFails = this.request.trials[trial].fails && outcome !== 'invalid';
    for (const index of variants) (stillFails ? this.unrepaired : this.out).add(index);
  }

  /**
   * Runs the first of a set, with the others following.
   * @param {number} at
   * @param {Member[]} set
   * @returns {Promise<[Result, number[]]>} The result, and the variants whose result it is.
   */
  async runSet(at, [{ index, compiled }, ...followers]) {
    const { sites, lens, expression, reload, patient } = this.request.variants[index];
    const usual = this.request.trials[at];
    const trial = patient ? { ...usual, fuel: PATIENCE * usual.fuel, ms: 3 * usual.ms } : usual;
    const { names, tested } = this.request.lenses[lens ?? -1] ?? { names: [], tested: false };
    const convoy = new Convoy(compiled, followers, tested, Math.ceil(usual.fuel / 8));

    if (!reload) await this.ensureLoaded(trial);
    send({ event: 'trying', variant: index, trial: at });
    this.runs++;
    seen.variant = { sites, names, expression, fuel: trial.fuel };
    /** @type {Result} */
    let result;
    try {
      runtime.refuel(trial.fuel);
      runtime.choose(sites, (_, values) => convoy.evaluate(values));
      if (reload) {
        this.loaded = '';
        const files = [...new Set([...this.request.support, trial.file])];
        await this.session.load(files.map(absolute), 100 * trial.fuel);
      }
      result = await this.attempt(trial);
    } catch (error) {
      result = { status: 'failed', error, fuel: 0 };
    }
    this.restore();
    // Another process evaluated the leader alone.
    const agreeing = seen.spawned ? [] : convoy.followers;
    return [result, [index, ...agreeing.map((follower) => follower.index)]];
  }

  /**
   * A trial that the original should pass. If it does not, a variant may have spoilt the modules.
   * @param {Trial} trial
   */
  async passingControl(trial) {
    let control = await this.control(trial);
    if (control.status !== 'passed' && this.runs > this.runsAtLoad) {
      this.loaded = '';
      control = await this.control(trial);
    }
    this.controls.run++;
    this.controls.failed += Number(control.status !== 'passed');
    return control;
  }

  /**
   * Runs one trial for a list of sets, to which it adds those that have to run again.
   * @param {number} at
   * @param {Member[][]} sets
   * @param {Result | undefined} control
   */
  async runSets(at, sets, control) {
    const trial = this.request.trials[at];
    const usualPath = trial.fails || trial.trusted ? undefined : runtime.takeHits();
    const streak = new Streak(control);

    for (let set of sets) {
      /** The ways to fail that this set's leaders have been seen to do alone too. */
      const borneOut = new Set(['passed', 'looped', 'timeout']);
      while (set.length > 0) {
        const [result, variants] = await this.runSet(at, set);
        const outcome = outcomeOf(result, control, trial);

        // A getter or a proxy can give effects to the followers' evaluation.
        if (set.length > 1 && !borneOut.has(outcome) && !(control && same(result, control))) {
          const [alone] = await this.runSet(at, set.slice(0, 1));
          if (!same(alone, result)) {
            if (usualPath !== undefined) runtime.takeHits();
            sets.push(...set.map((member) => [member]));
            break;
          }
          borneOut.add(outcome);
        }
        if (usualPath !== undefined) this.paths.compare(variants, usualPath, runtime.takeHits());
        this.report(variants, at, outcome);

        const settled = new Set(variants);
        const members = set.filter(({ index }) => settled.has(index));
        set = set.filter(({ index }) => !settled.has(index));
        if (!trial.fails || this.loaded === '' || !streak.grows(result, members)) continue;
        if (streak.isOriginal(await this.control(trial))) continue;
        this.loaded = '';
        sets.push(...streak.takeVictims());
      }
    }
  }

  /** @param {number} at */
  async runTrial(at) {
    const trial = this.request.trials[at];
    const sets = this.gather(at);
    if (sets.length === 0) return undefined;

    /** @type {Result | undefined} */
    let control;
    const checked = !trial.fails && !trial.trusted;
    if (checked) control = await this.passingControl(trial);
    else if (at === 0) control = await this.control(trial);
    if (checked && control?.status !== 'passed') return undefined;

    // Variants that need a reload spoil the loaded modules for the others, so they go last.
    const reloads = (/** @type {Member[]} */ [{ index }]) =>
      Number(this.request.variants[index].reload === true);
    await this.runSets(
      at,
      sets.sort((a, b) => reloads(a) - reloads(b)),
      control,
    );
    return control;
  }
}

/**
 * @param {Result} a
 * @param {Result} b
 */
const same = (a, b) =>
  a.status === b.status && failure.message(a.error) === failure.message(b.error);

/**
 * How far into its test a failure came.
 * @param {Result} result
 * @param {Trial} trial
 */
const progressOf = ({ progress, error }, trial) =>
  progress ?? failure.frames(error).findLast(({ file }) => file === trial.file)?.line ?? 0;

/**
 * @param {Result} result
 * @param {Result | undefined} control
 * @param {Trial} trial
 */
function outcomeOf(result, control, trial) {
  if (result.status === 'passed') return 'passed';
  if (result.late) return 'timeout';
  if (result.looped) return runtime.tank.reserve > 0 ? 'timeout' : 'looped';
  if (control === undefined || !trial.fails) return 'failed';
  // Reading a stack is slow, so cheaper signs of having got further come first.
  const moved =
    result.progress !== undefined ||
    (result.fuel >= control.fuel &&
      failure.message(result.error) !== failure.message(control.error));
  return moved && progressOf(result, trial) > progressOf(control, trial) ? 'further' : 'failed';
}

/**
 * @param {import('./session.js').Session} session
 * @param {Request} request
 */
async function screen(session, request) {
  const screening = new Screening(session, request);
  const { stackTraceLimit } = Error;
  let steady = true;

  Error.stackTraceLimit = STACK_FRAMES;
  runtime.takeHits();
  try {
    for (const [at, trial] of request.trials.entries()) {
      const control = await screening.runTrial(at);
      if (at === 0 && control !== undefined)
        steady = alike(control, await screening.control(trial));
    }
  } finally {
    Error.stackTraceLimit = stackTraceLimit;
    runtime.forgetModules();
    runtime.choose([]);
    seen.variant = { sites: [] };
  }
  steady &&= screening.controls.failed <= screening.controls.run / 2;
  runtime.addHits(screening.paths.reached);
  const hits = runtime.encodeHits(runtime.takeHits());
  return { runs: screening.runs, hits, steady, paths: screening.paths.summarize(screening.out) };
}

module.exports = { screen };
