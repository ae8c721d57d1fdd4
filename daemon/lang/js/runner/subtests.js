/**
 * Makes tests of subtests, which exist only while their parent runs. A subtest's name is the path
 * to it, so a process that has never seen it knows which bodies to run.
 */
'use strict';

const { queue } = require('./channel.js');
const { relative, seen } = require('./effects.js');
const { SEPARATOR, namer } = require('./names.js');
const runtime = require('./runtime.js');
const { now } = require('./session.js');

/**
 * @typedef {import('./types.js').Outcome} Outcome
 * @typedef {Map<string, Branch>} Branch The steps that lead on to named tests.
 */

/** @returns {(title: string) => string} Gives each of one parent's tests its step of a path. */
function stepNamer() {
  const nameFor = namer();
  return (title) => nameFor(title.replaceAll(SEPARATOR.trim(), '>'));
}

/** @param {string[]} names */
function branchOf(names) {
  /** @type {Branch} */
  const root = new Map();
  for (const name of names) {
    let branch = root;
    for (const step of name.split(SEPARATOR)) {
      if (!branch.has(step)) branch.set(step, new Map());
      branch = /** @type {Branch} */ (branch.get(step));
    }
  }
  return root;
}

/** One run of a test or a subtest. As a group, it has the coverage of its own code. */
class Unit {
  /**
   * @param {string} name
   * @param {Branch | undefined} branch If it leads nowhere, all the subtests run.
   * @param {Unit} [parent]
   */
  constructor(name, branch, parent) {
    this.name = name;
    this.parent = parent;
    this.branch = branch?.size ? branch : undefined;
    /** @type {ReturnType<typeof stepNamer> | undefined} */
    this.stepFor = undefined;
    /** Those that have started. @type {Unit[]} */
    this.subtests = [];
    this.running = 0;
    this.limit = 0;
    /** Whether its own checks are over, so that they need no more of its subtests to run. */
    this.settled = false;
    /** Whether it checked something after a subtest, whose doing that may be. */
    this.leans = false;
    this.spawned = false;
    this.own = { fuel: 0, ms: 0 };
    /** What the subtests that it waited for took. */
    this.waited = { fuel: 0, ms: 0 };
  }

  /** @returns {Unit[]} */
  lineage() {
    return [...(this.parent?.lineage() ?? []), this];
  }

  /** @returns {Unit[]} */
  descendants() {
    return this.subtests.flatMap((subtest) => [subtest, ...subtest.descendants()]);
  }
}

/** Decides which of one file's tests run, and tells a listener of them one at a time. */
class Tracker {
  /**
   * @param {string} file
   * @param {string[]} roots The file's top-level tests.
   * @param {string[] | undefined} names As selected.
   * @param {import('./types.js').Listener} listener
   */
  constructor(file, roots, names, listener) {
    this.file = file;
    this.listener = listener;
    /** Those that the current top-level test is in. @type {object[]} */
    this.groups = [];
    this.branch = names && branchOf(names);
    const known = new Set(roots);
    /** The top-level tests to run. */
    this.roots = this.branch ? [...this.branch.keys()].filter((name) => known.has(name)) : roots;
    /** The named tests that have no outcome yet. */
    this.owed = new Set(names);
    this.toCome = new Set(this.roots);
    /** @type {string[]} */
    this.started = [];
    /** In the order that they started. @type {Unit[]} */
    this.open = [];
    this.mark = { fuel: 0, ms: 0 };
    /** Whether nothing more is wanted. */
    this.over = false;
  }

  /** @param {string} name */
  root(name) {
    return new Unit(name, this.branch?.get(name));
  }

  /**
   * @param {Unit} parent
   * @param {string} title
   * @returns {Unit | undefined} Nothing if it is to be skipped.
   */
  declare(parent, title) {
    const step = (parent.stepFor ??= stepNamer())(title);
    if (parent.branch?.has(step) === false) return undefined;
    const unit = new Unit(parent.name + SEPARATOR + step, parent.branch?.get(step), parent);
    this.toCome.add(unit.name);
    return unit;
  }

  /** @param {Unit} unit Whose turn has come. */
  needs({ parent }) {
    return !this.over && !(parent?.settled && parent.name === this.listener.only);
  }

  /**
   * @param {Unit} unit
   * @param {number} [limit]
   */
  start(unit, limit = 0) {
    this.pause();
    const { name, parent } = unit;
    unit.limit = limit;
    this.open.push(unit);
    this.started.push(name);
    this.toCome.delete(name);
    if (parent !== undefined) {
      parent.running++;
      // Should this process be lost, another takes up those that are known by now.
      if (parent.subtests.push(unit) === 1) this.list(this.toCome);
    }
    this.resume();
  }

  /**
   * @param {Unit} unit
   * @param {Outcome} outcome Of its own checks.
   */
  finish(unit, outcome) {
    this.pause();
    const { name, parent } = unit;
    this.open.splice(this.open.indexOf(unit), 1);
    if (parent !== undefined) parent.running--;
    if (parent?.settled === false) {
      parent.waited.fuel += unit.own.fuel + unit.waited.fuel;
      parent.waited.ms += unit.own.ms + unit.waited.ms;
    }

    if (unit.branch === undefined || this.owed.has(name)) this.report(name, outcome, unit);
    for (const owed of unit.branch === undefined ? [] : this.owedBelow(unit)) {
      const error = outcome.error ?? new Error('its parent no longer declares this test');
      this.report(owed, { status: 'failed', error, progress: -Infinity }, unit);
    }
    this.resume();
  }

  /** Says what the file's tests turned out to be. */
  close() {
    if (!this.over) this.list(this.started);
  }

  /** @param {Iterable<string>} names */
  list(names) {
    if (this.branch === undefined)
      queue({ event: 'listed', file: relative(this.file), tests: [...names] });
  }

  /** @param {Unit} unit */
  *owedBelow(unit) {
    for (const name of this.owed) if (name.startsWith(unit.name + SEPARATOR)) yield name;
  }

  /**
   * @param {string} name
   * @param {Outcome} outcome
   * @param {Unit} unit
   */
  report(name, outcome, unit) {
    this.owed.delete(name);
    if (this.over) return;
    const lineage = unit.lineage();
    const groups = unit.leans ? [...lineage, ...unit.descendants()] : lineage;
    const cost = (/** @type {'fuel' | 'ms'} */ kind) =>
      lineage.reduce((sum, { own }) => sum + own[kind], unit.waited[kind]);
    const costed = { ...outcome, fuel: cost('fuel'), ms: cost('ms') };

    seen.spawned ||= groups.some(({ spawned }) => spawned);
    this.listener.end(this.file, name, costed, [...this.groups, ...groups]);
    this.over ||= name === this.listener.only;
  }

  /** Lays what has run to the innermost test, or to the parent of those that run side by side. */
  pause() {
    const owner = this.open.find(({ running }) => running !== 1);
    if (owner === undefined || this.over) return;
    owner.own.fuel += runtime.fuelSpent() - this.mark.fuel;
    owner.own.ms += now() - this.mark.ms;
    owner.spawned ||= seen.spawned;
    this.listener.prepared(owner);
  }

  resume() {
    const unit = this.open.at(-1);
    if (unit === undefined || this.over) return;
    const name = this.answerable(unit);
    if (name !== undefined) this.listener.begin(this.file, name, unit.limit);
    this.mark = { fuel: runtime.fuelSpent(), ms: now() };
  }

  /**
   * A hang must be laid to a test that was asked for, or that test would be asked for again.
   * @param {Unit} unit
   * @returns {string | undefined}
   */
  answerable(unit) {
    if (this.branch === undefined || this.owed.has(unit.name)) return unit.name;
    return this.owedBelow(unit).next().value ?? (unit.parent && this.answerable(unit.parent));
  }
}

module.exports = { Tracker, Unit, stepNamer };
