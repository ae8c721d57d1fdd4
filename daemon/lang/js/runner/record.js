/** The `record` request: runs tests on tapped code, and reports the calls that they make into it. */
'use strict';

const { send } = require('./channel.js');
const { absolute } = require('./effects.js');
const runtime = require('./runtime.js');
const { Stage, entriesOf } = require('./stage.js');
const { findExports, isObject, lineage, methodsOf } = require('./survey.js');
const { Describer, isPlain } = require('./values.js');

const { getOwnPropertyDescriptor, keys } = Object;
const { toString } = Function.prototype;
const MOST_CALLS = 4000;
const MOST_FOR_EACH_TEST = 200;
const INNER_SAMPLES = 6;
const SEARCHED_RESULTS = 12;
const SEARCH_DEPTH = 3;

/**
 * @typedef {object} Call
 * @property {number} id
 * @property {any} self
 * @property {any[]} args Described, with `{held}` for each object that cannot be.
 * @property {string} test
 * @property {string} hits
 * @property {string} [before] The state of its receiver.
 * @property {unknown} [result]
 * @property {boolean} [inert]
 */

/** @param {unknown} value */
function stateOf(value) {
  const describer = Object.assign(new Describer(3, 100), { prying: true });
  return JSON.stringify(describer.describe(value));
}

/** Notes each call that comes from outside the project's code, and a few simple ones from inside. */
class Tape {
  /** @type {Call[]} */
  calls = [];
  results = new WeakSet();
  /** @type {Call | undefined} */
  current = undefined;
  /** @type {number[]} */
  sampled = [];
  depth = 0;
  test = '';
  left = MOST_FOR_EACH_TEST;

  /** @param {string} test */
  begin(test) {
    Object.assign(this, { test, depth: 0, left: MOST_FOR_EACH_TEST });
  }

  /** @param {ArrayLike<unknown>} args */
  describe(args) {
    const describer = Object.assign(new Describer(10, 1000), { prying: true });
    describer.special = (value) => {
      const isData = typeof value === 'object' && (isPlain(value) || isBuiltIn(value));
      return isData && !this.results.has(value) ? undefined : { is: 'held', held: value };
    };
    return Array.from(args, (value) => describer.describe(value));
  }

  /** @type {typeof runtime.tap.enter} */
  enter(id, self, args) {
    const { test } = this;
    if (this.calls.length >= MOST_CALLS) {
      this.depth++;
    } else if (this.depth++ === 0 && this.left-- > 0) {
      runtime.takeHits();
      const before = isObject(self) ? stateOf(self) : undefined;
      this.current = { id, self, args: this.describe(args), test, hits: '', before };
    } else if ((this.sampled[id] = (this.sampled[id] ?? 0) + 1) <= INNER_SAMPLES) {
      if (args.length === 0 || Array.from(args).some(isObject)) return;
      const hits = Buffer.from(Int32Array.of(id >> 5, 1 << id).buffer).toString('base64');
      this.calls.push({ id, self: undefined, args: this.describe(args), test, hits, inert: true });
    }
  }

  /** @param {unknown} value */
  give(value) {
    if (this.depth === 1 && this.current) this.current.result = value;
    return value;
  }

  /** @param {any} self */
  leave(self) {
    const call = this.current;
    this.depth = Math.max(this.depth - 1, 0);
    if (this.depth > 0 || call === undefined) return;
    this.current = undefined;
    call.self = self;
    call.hits = runtime.encodeHits(runtime.takeHits());
    call.inert = call.result !== undefined && call.result !== self && call.before === stateOf(self);
    if (isObject(call.result)) this.results.add(Object(call.result));
    this.calls.push(call);
  }
}

/** @param {any} value */
const isBuiltIn = (value) => Array.isArray(value) || lineage(value.constructor ?? {}).length === 0;

/** @type {WeakMap<Function, number[]>} */
const idsByCode = new WeakMap();

/**
 * The ids of the taps in a function's text: its own first.
 * @param {Function} code
 */
function idsOf(code) {
  if (!idsByCode.has(code)) {
    const taps = toString.call(code).matchAll(/\$darnTap\.enter\((\d+(?:e\d)?),/g);
    idsByCode.set(
      code,
      Array.from(taps, ([, id]) => Number(id)),
    );
  }
  return /** @type {number[]} */ (idsByCode.get(code));
}

const LONGEST_CALLBACK = 400;
const STRINGS_AND_MEMBERS = /(['"])(?:\\.|.)*?\1|(?<!\.)\.[\w$]+|[{,]\s*[\w$]+\s*:/g;
const DECLARED =
  /(?:function[\s\w$]*\(|^(?:async\s*)?\(?)([\w$,\s]*)|(?:var|let|const)\s+([\w$]+)/g;
const EVERYWHERE = new Set(
  `function return if else var let const this typeof instanceof new in of for while throw async await
  true false null undefined void delete arguments Array Boolean Date Error JSON Math Number Object
  String encodeURIComponent decodeURIComponent isNaN parseFloat parseInt`.split(/\s+/),
);

/**
 * A test's own function is kept as it is if it seems to use nothing around it.
 * @param {Function} code
 */
function callbackOf(code) {
  const text = toString.call(code);
  const bare = text.slice(0, LONGEST_CALLBACK).replace(STRINGS_AND_MEMBERS, ' ');
  const names = (/** @type {string} */ part) => part.match(/(?<![\w$])[A-Za-z_$][\w$]*/g) ?? [];
  const own = new Set([...bare.matchAll(DECLARED)].flatMap(([whole]) => names(whole)));
  const isClosed =
    text.length < LONGEST_CALLBACK &&
    /^(async\s*)?(function\b|[^{]*=>)/.test(text) &&
    names(bare).every((name) => own.has(name) || EVERYWHERE.has(name));
  return isClosed ? { is: 'code', text: text.replace(/\n\s+/g, '\n') } : { is: 'echo' };
}

/** Turns calls into steps, where there is a way to name all that they use. */
class Transcriber {
  /** @param {Map<any, object>} exported */
  constructor(exported) {
    /** A value of a script for each object that has one. @type {Map<any, object>} */
    this.known = new Map(exported);
    /** @type {Map<number, any>} */
    this.functions = new Map();
    /** Objects that steps gave, the latest last. @type {any[]} */
    this.results = [];
    this.unreachable = new Set();
    /** @type {object[]} */
    this.calls = [];
    for (const value of exported.keys()) this.noteFunction(value);
  }

  /** @param {any} value */
  noteFunction(value) {
    const plain = typeof value === 'function' && !/^class\b/.test(toString.call(value));
    if (plain && (!this.functions.has(idsOf(value)[0]) || this.results.includes(value)))
      this.functions.set(idsOf(value)[0], value);
  }

  /**
   * @param {object} step
   * @param {unknown} result
   * @param {Partial<Call>} call
   */
  add(step, result, { test = '', hits = '', inert = true }) {
    if (isObject(result) && !this.known.has(result)) {
      this.known.set(result, { is: 'step', index: this.calls.length });
      this.results.push(result);
      this.noteFunction(result);
    }
    this.calls.push({ step, test, hits, inert });
  }

  /**
   * Adds the steps that read an object out of a recent result.
   * @param {any} wanted
   */
  search(wanted) {
    /** @type {[any, [string, any][], any][]} */
    const queue = this.results.slice(-SEARCHED_RESULTS).map((start) => [start, [], start]);
    const seen = new Set();
    for (const [object, path, start] of queue.reverse()) {
      if (object === wanted) {
        let holder = start;
        for (const [name, part] of path) {
          if (!this.known.has(part))
            this.add({ do: 'get', on: this.known.get(holder), name }, part, {});
          holder = part;
        }
        return;
      }
      if (path.length >= SEARCH_DEPTH || seen.has(object) || seen.add(object).size > 500) continue;
      for (const name of keys(object).slice(0, 50)) {
        const part = getOwnPropertyDescriptor(object, name)?.value;
        if (isObject(part)) queue.push([part, [...path, [name, part]], start]);
      }
    }
  }

  /** @param {any} object */
  refer(object) {
    if (!this.known.has(object) && !this.unreachable.has(object)) {
      this.search(object);
      // A class without a constructor of its own makes objects unseen.
      const on = this.known.get(object.constructor);
      if (!this.known.has(object) && on) this.add({ do: 'new', on, args: [] }, object, {});
      this.unreachable.add(object);
    }
    return this.known.get(object);
  }

  /**
   * @param {any} value As the tape described it.
   * @returns {any} Undefined if no script can make it.
   */
  resolve(value) {
    if (typeof value !== 'object' || value === null) return value;
    if (value.is === 'held') {
      const isTests = typeof value.held === 'function' && !this.known.has(value.held);
      return isTests ? callbackOf(value.held) : this.refer(value.held);
    }
    if (value.is === 'opaque' || value.is === 'instance') return undefined;
    const parts = Object.entries(value).map(([key, part]) => [key, this.resolve(part)]);
    if (parts.some(([, part]) => part === undefined)) return undefined;
    return Array.isArray(value) ? parts.map(([, part]) => part) : Object.fromEntries(parts);
  }

  /**
   * @param {Call} call
   * @returns {[step: any, result: unknown] | undefined}
   */
  callee({ id, self, result }) {
    const methods = isObject(self) && self !== globalThis ? methodsOf(self) : [];
    const method = methods.find(({ code }) => idsOf(code)[0] === id);
    const isModule = Object(this.known.get(self)).is === 'export' && this.functions.has(id);
    const isMade =
      isObject(self) &&
      !this.known.has(self) &&
      lineage(self.constructor ?? {}).some((code) => idsOf(code).includes(id));
    if (method && !isModule) {
      return [{ do: method.action, on: this.refer(self), name: method.name }, result];
    }
    if (isMade) return [{ do: 'new', on: this.known.get(self.constructor) }, self];
    return [{ do: 'call', on: this.known.get(this.functions.get(id)) }, result];
  }

  /** @param {Call} call */
  transcribe(call) {
    const [step, result] = this.callee(call) ?? [];
    const args = step?.on && this.resolve(call.args);
    if (args)
      this.add(step.do === 'get' ? step : { ...step, args }, result, { inert: false, ...call });
  }
}

/**
 * @param {import('./session.js').Session} session
 * @param {{file: string, tests: string[], support: string[], modules: string[]}} request
 */
async function record(session, { file, tests, support, modules }) {
  const tape = new Tape();
  const { enter, give, leave } = runtime.tap;
  Object.assign(runtime.tap, {
    enter: tape.enter.bind(tape),
    give: tape.give.bind(tape),
    leave: tape.leave.bind(tape),
  });
  try {
    await session.load([...support, file].map(absolute));
    runtime.refuel(0);
    await session.suite?.run(new Map([[absolute(file), tests]]), {
      prepared() {},
      begin(_, test) {
        send({ event: 'begin' });
        tape.begin(test);
      },
      end: () => tape.begin(''),
    });
  } finally {
    Object.assign(runtime.tap, { enter, give, leave });
  }

  const stage = new Stage(/** @type {import('./types.js').Suite} */ (session.suite));
  const byDepth = modules.sort((a, b) => a.split('/').length - b.split('/').length);
  const transcriber = new Transcriber(await findExports(stage, [...entriesOf(file), ...byDepth]));
  for (const call of tape.calls) transcriber.transcribe(call);
  send({ event: 'calls', calls: transcriber.calls });
  return {};
}

module.exports = { record };
