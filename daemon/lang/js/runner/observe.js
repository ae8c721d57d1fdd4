/** The `observe` request: what kinds of value expressions have while a test runs. */
'use strict';

const { isProxy, isRegExp } = require('node:util').types;
const { Refusal, send } = require('./channel.js');
const { absolute, seen, takeSpooled } = require('./effects.js');
const failure = require('./failure.js');
const runtime = require('./runtime.js');

const VISITS = 48;
const MEMBERS = 150;

/** The bits of `KIND_*` in the daemon's language.h. @type {Record<string, number>} */
const KINDS = { number: 1, bigint: 1, string: 2, boolean: 4, function: 32, undefined: 64 };
const [LIST, OBJECT, NOTHING, REGEX] = [8, 16, 64, 128];

/** @param {unknown} value */
function kindOf(value) {
  if (value === null) return NOTHING;
  if (Array.isArray(value)) return LIST;
  return isRegExp(value) ? REGEX : (KINDS[typeof value] ?? OBJECT);
}

/**
 * The named members of a value and their kinds, found without running a getter.
 * @param {unknown} value
 * @param {Record<string, number>} members Added to.
 */
function addMembers(value, members) {
  const indexed = typeof value === 'string' || Array.isArray(value) || ArrayBuffer.isView(value);
  let owner = indexed ? Object.getPrototypeOf(Object(value)) : Object(value);
  let count = 0;
  // The root of the chain is Object.prototype, unless the value itself has no prototype.
  for (; owner !== null && !isProxy(owner); owner = Object.getPrototypeOf(owner)) {
    if (owner !== value && Object.getPrototypeOf(owner) === null) break;
    for (const name of Object.getOwnPropertyNames(owner)) {
      if (count++ > MEMBERS) return;
      if (name === 'constructor' || !/^[A-Za-z_$][\w$]*$/.test(name)) continue;
      const member = /** @type {PropertyDescriptor} */ (
        Object.getOwnPropertyDescriptor(owner, name)
      );
      members[name] |= 'value' in member ? kindOf(member.value) : 0;
    }
  }
}

/** What one expression was seen to be. */
class Sighting {
  /**
   * @param {string[]} names
   * @param {string} expression
   * @param {Map<unknown, Record<string, number>>} known Members by value, shared by all sightings.
   */
  constructor(names, expression, known) {
    this.names = names;
    this.expression = expression;
    this.known = known;
    this.kinds = 0;
    /** @type {((values: unknown[]) => unknown) | undefined} */
    this.compiled = undefined;
    /** @type {Record<string, number> | undefined} */
    this.members = undefined;
  }

  /** @param {unknown[]} values */
  look(values) {
    try {
      this.compiled ??= runtime.compile(this.names, this.expression);
      const value = this.compiled(values);
      this.kinds |= kindOf(value);
      if (this.members !== undefined || value === null || value === undefined) return;

      const key = Object(value) === value && !Array.isArray(value) ? value : kindOf(value);
      if (!this.known.has(key)) {
        const members = Object.create(null);
        addMembers(value, members);
        this.known.set(key, members);
      }
      this.members = this.known.get(key);
    } catch {
      // An expression that throws here has no value here.
    }
  }
}

/**
 * Puts the sites in force, and looks at the lenses' expressions as they are reached.
 * @param {number[]} sites
 * @param {{names: string[], expressions: string[]}[]} lenses
 */
function watchLenses(sites, lenses) {
  const known = new Map();
  const visits = lenses.map(() => 0);
  const sightings = lenses.map(({ names, expressions }) =>
    expressions.map((expression) => new Sighting(names, expression, known)),
  );
  let looking = false;

  runtime.choose(sites, (lens, values) => {
    // The early visits, then ever fewer of the later ones.
    const visit = ++visits[lens];
    if (looking || (visit > VISITS && (visit & (visit - 1)) !== 0)) return;
    const { stackTraceLimit } = Error;
    looking = true;
    Error.stackTraceLimit = 0;
    for (const sighting of sightings[lens]) sighting.look(values);
    Error.stackTraceLimit = stackTraceLimit;
    looking = false;
  });
  return { visits, report: () => summarize(sightings) };
}

/** @param {Sighting[][]} sightings */
function summarize(sightings) {
  /** @type {Map<string, number>} */
  const shapes = new Map();
  /** @type {Map<unknown, number>} */
  const numbers = new Map();
  const shapeOf = (/** @type {Sighting} */ { members }) => {
    if (!numbers.has(members)) {
      const text = JSON.stringify(members ?? {});
      if (!shapes.has(text)) shapes.set(text, shapes.size);
      numbers.set(members, Number(shapes.get(text)));
    }
    return numbers.get(members);
  };
  const values = sightings.map((all) => all.map((one) => [one.kinds, shapeOf(one)]));
  return { values, shapes: [...shapes.keys()].map((text) => JSON.parse(text)) };
}

/**
 * @param {import('./session.js').Session} session
 * @param {object} request
 * @param {string[]} request.support
 * @param {number[]} request.sites
 * @param {{names: string[], expressions: string[]}[]} request.lenses
 * @param {import('./types.js').Trial} request.trial
 */
async function observe(session, { support, sites, lenses, trial }) {
  const { visits, report } = watchLenses(sites, lenses);
  seen.variant = { sites, lenses, fuel: trial.fuel };
  try {
    const suite = await session.load([...new Set([...support, trial.file])].map(absolute));
    const error = suite.errors.get(absolute(trial.file));
    if (error !== undefined && trial.test !== '')
      throw new Refusal('broken', failure.message(error));
    visits.fill(0);
    send({ event: 'trying' });
    await session.attempt(trial);
  } finally {
    runtime.forgetModules();
    runtime.choose([]);
    seen.variant = { sites: [] };
  }

  // The code may have run in another process.
  const reports = [report(), ...takeSpooled('sightings')];
  const count = (/** @type {{values: number[][][]}} */ { values }) =>
    values.flat().filter(([kinds]) => kinds !== 0).length;
  return reports.reduce((best, next) => (count(next) > count(best) ? next : best));
}

module.exports = { observe, watchLenses };
