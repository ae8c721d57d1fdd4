/** The `perform` request: runs call scripts, and says what each did. */
'use strict';

const { createHash } = require('node:crypto');
const { types } = require('node:util');
const { queue, send } = require('./channel.js');
const { takeGauges } = require('./gauges.js');
const { nextTurn } = require('./idle.js');
const runtime = require('./runtime.js');
const { now } = require('./session.js');
const { Stage, openStage } = require('./stage.js');
const { callablesOn, isObject, typeOf } = require('./survey.js');
const { Describer, build, drain } = require('./values.js');
const { enterWorld, leaveWorld, prepareWorlds } = require('./world.js');

/** How long a promise may wait for real input or output. */
const WAIT_MS = 200;

/** What the engine and Node say when a value is not of the type that the code was written for. */
const FAULTS = new RegExp(
  'is not (a function|a constructor|defined|iterable|an object|async iterable)|' +
    "^Cannot (read|set|create|convert|destructure|mix|use 'in'|assign|add|delete)|" +
    '^Invalid (array|string|typed array) length|called on (null|non-object|incompatible)|' +
    'before initialization|^Found non-callable|^Spread syntax|^Class constructor|^Iterator value',
);

/** Ends a script in a way that says nothing about the code. */
class Stop {
  /** @param {'unfit' | 'lost'} ending */
  constructor(ending) {
    this.ending = ending;
  }
}

/** @param {any} error */
function endingOf(error) {
  if (runtime.ranDry() || /^Maximum call stack/.test(error?.message)) return 'looped';
  if (error instanceof Stop) return error.ending;
  const isFault =
    /^(Type|Reference|Range)Error$/.test(error?.name) &&
    (FAULTS.test(error.message) || error.code === 'ERR_INVALID_ARG_TYPE');
  return isFault ? 'faulted' : 'threw';
}

const isBusy = () =>
  /** @type {string[]} */ (Object(process).getActiveResourcesInfo()).some((kind) =>
    /Req|Process|Immediate/.test(kind),
  );

class Performance {
  /**
   * @param {import('./stage.js').Stage} stage
   * @param {import('./world.js').World} world
   * @param {boolean} blind Nothing is to be described.
   */
  constructor(stage, world, blind) {
    this.blind = blind;
    this.stage = stage;
    this.world = world;
    /** @type {any[]} */
    this.results = [];
    /** @type {{value: unknown, waited?: boolean}[]} */
    this.steps = [];
    /** The objects that calls were given, by label. @type {Map<string, unknown>} */
    this.touched = new Map();
    this.waiting = false;
  }

  /**
   * @param {any} value
   * @returns {[holder: any, value: any]}
   */
  locate(value) {
    if (value.is === 'step') {
      if (isObject(this.results[value.index]))
        this.touched.set(`${value.index}`, this.results[value.index]);
      return [undefined, this.results[value.index]];
    }
    let [holder, found] = [undefined, this.stage.modules.get(value.module)?.exports];
    for (const name of value.path) [holder, found] = [found, found?.[name]];
    if (found === undefined) throw new Stop('unfit');
    return [holder, found];
  }

  /** @param {any} value */
  build(value) {
    return build(value, (named) => this.locate(named)[1]);
  }

  /**
   * @param {any} base
   * @param {Record<string, unknown>} results Of the methods that it leaves to subclasses.
   */
  subclass(base, results) {
    const made = { [base.name]: class extends base {} }[base.name];
    for (const [name, result] of Object.entries(results)) {
      made.prototype[name] = () => this.build(result);
    }
    return made;
  }

  /** @param {any} step */
  invoke(step) {
    const [holder, on] = this.locate(step.on);
    /** @type {unknown[]} */
    const args = (step.args ?? []).map((/** @type {any} */ value, /** @type {number} */ i) => {
      const built = this.build(value);
      if (isObject(built) && !/^(step|export)$/.test(value.is))
        this.touched.set(`${this.results.length}.${i}`, built);
      return built;
    });
    if (step.name !== undefined && (on === undefined || on === null || !(step.name in Object(on))))
      throw new Stop('unfit');
    if (step.do === 'get') return on[step.name];
    if (step.do === 'set') return void (on[step.name] = args[0]);

    const callee = step.name === undefined ? on : on[step.name];
    if (typeof callee !== 'function') throw new Stop('unfit');
    if (step.do === 'new')
      return new (step.with ? this.subclass(callee, step.with) : callee)(...args);
    return Reflect.apply(callee, step.name === undefined ? holder : on, args);
  }

  /**
   * Lets time pass until `done`, or until nothing is left to happen.
   * @param {() => boolean} done
   */
  async wait(done) {
    const until = now() + WAIT_MS;
    do await nextTurn();
    while (!done() && (this.world.tick() || (isBusy() && now() < until)));
  }

  /** @param {Promise<unknown>} promise */
  async settle(promise) {
    let settled = false;
    const note = () => (settled = true);
    promise.then(note, note);
    await this.wait(() => settled);
    if (!settled) throw new Stop('lost');
    return promise;
  }

  /** @param {any[]} script */
  async run(script) {
    for (const step of script) {
      const returned = this.invoke(step);
      const waited = (this.waiting = types.isPromise(returned));
      const result = waited ? await this.settle(returned) : returned;
      this.waiting = false;
      const earlier = isObject(result) ? this.results.indexOf(result) : -1;
      const items = drain(result);
      if (this.blind) {
        this.results.push(result);
        continue;
      }
      // An object with methods shows what it is by those, and by its state at the end.
      const isData = typeOf(result) === '' || step === script.at(-1);
      const describer = isData ? new Describer(8, 3000) : new Describer(2, 30);
      const value =
        earlier >= 0
          ? { is: 'step', index: earlier }
          : items
            ? { is: 'iterator', of: describer.describe(items) }
            : describer.describe(result);
      this.results.push(result);
      this.steps.push(waited ? { value, waited } : { value });
    }
    if (this.world.timers.size > 0 || this.world.written.size > 0) await this.wait(() => false);
  }

  /** @param {{error: any} | undefined} thrown */
  account(thrown) {
    /** @type {Record<string, unknown>} */
    const state = {};
    for (const [label, object] of this.touched)
      state[label] = new Describer(5, 150).describe(object);
    const describer = new Describer(5, Infinity);
    const { error } = thrown ?? {};
    const message = isObject(error) && 'message' in error ? error.message : error;
    return {
      steps: this.steps,
      thrown: thrown && {
        type: String(error?.name ?? typeof error),
        message: describer.describe(isObject(message) ? message : String(message)),
        code: typeof error?.code === 'string' ? error.code : undefined,
        waited: this.waiting || undefined,
      },
      state,
      output: describer.members(this.world.output, true),
      files: describer.describe(this.world.undoWrites()),
    };
  }
}

/**
 * Names the type of a result, and tells the daemon its methods the first time.
 * @param {import('./stage.js').Stage} stage
 * @param {unknown} result
 */
function introduce(stage, result) {
  const name = typeOf(result);
  if (name !== '' && !stage.told.has(name)) {
    stage.told.add(name);
    queue({ event: 'type', name, callables: callablesOn(result, name) });
  }
  return name;
}

/**
 * @param {import('./stage.js').Stage} stage
 * @param {any[]} script
 * @param {number} number Of its world.
 * @param {{fuel: number, describe: boolean, blind: boolean}} request
 */
async function take(stage, script, number, { fuel, describe, blind }) {
  const performance = new Performance(stage, enterWorld(number), blind);
  /** @type {{error: unknown} | undefined} */
  let thrown;
  runtime.takeHits();
  takeGauges();
  runtime.refuel(fuel);
  await performance.run(script).catch((error) => (thrown = { error }));
  leaveWorld();

  const ending = thrown || runtime.ranDry() ? endingOf(thrown?.error) : 'returned';
  const spent = runtime.fuelSpent();
  const hits = runtime.encodeHits(runtime.takeHits());
  const gauges = takeGauges();
  runtime.refuel(fuel);
  stage.restore();
  const entangled = performance.world.entangled || performance.world.written.size > 0;
  if (blind) performance.world.undoWrites();
  const account = blind ? undefined : performance.account(thrown);
  return {
    event: 'take',
    ending,
    steps: performance.results.length,
    fuel: spent,
    digest: account && createHash('sha1').update(JSON.stringify(account)).digest('base64'),
    exact: performance.world.repeats && !performance.world.timed,
    repeats: performance.world.repeats,
    entangled: entangled || undefined,
    hits,
    types: performance.results.map((result) => introduce(stage, result)),
    gauges,
    account: describe ? account : undefined,
  };
}

/**
 * @param {any} value
 * @param {Set<string>} modules Added to.
 */
function addModules(value, modules) {
  if (typeof value !== 'object' || value === null) return modules;
  if (value.is === 'export') modules.add(value.module);
  else for (const part of Object.values(value)) addModules(part, modules);
  return modules;
}

const ignore = () => {};

/**
 * @param {import('./session.js').Session} session
 * @param {{scripts: any[][], fuel: number, describe: boolean, blind: boolean, world: number, fresh: boolean}} request
 */
async function perform(session, request) {
  const modules = [...addModules(request.scripts, new Set())];
  const stage = await openStage(session, request, modules[0]);
  for (const module of modules) await stage.import(module);

  process.on('unhandledRejection', ignore);
  for (const [i, script] of request.scripts.entries()) {
    send({ event: 'trying' });
    const world = request.world < 0 ? 0 : request.world + i + 1;
    // Describing what a script left behind can fail too, and only that script is lost.
    queue(await take(stage, script, world, request).catch(() => ({ event: 'take' })));
  }
  await nextTurn();
  process.off('unhandledRejection', ignore);
  return {};
}

/** Performs a script of our own, so that the first real ones meet optimized code. */
async function rehearse() {
  const ROUNDS = 300;
  const stage = new Stage(/** @type {any} */ ({}));
  const on = { is: 'export', module: '', path: [] };
  const script = [{ do: 'call', on, args: [[1, 'a', { is: 'record', of: { b: [0.5, null] } }]] }];
  stage.modules.set('', {
    exports: (/** @type {unknown[]} */ list) => ({ list, set: new Set(list) }),
  });
  prepareWorlds();
  for (let round = 0; round < ROUNDS; round++) {
    JSON.stringify(await take(stage, script, 0, { fuel: 0, describe: false, blind: false }));
  }
}

module.exports = { perform, rehearse };
