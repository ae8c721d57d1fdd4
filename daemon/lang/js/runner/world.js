/** The world that a script runs in: a clock and chance that repeat, and effects that are noted. */
'use strict';

const childProcess = require('node:child_process');
const crypto = require('node:crypto');
const fs = require('node:fs');
const { syncBuiltinESMExports } = require('node:module');
const path = require('node:path');
const { fileURLToPath } = require('node:url');
const { format } = require('node:util');
const { realmGlobal } = require('./values.js');

const EPOCH = Date.UTC(2024, 4, 15, 10, 20, 30, 400);
/** Each field of a date differs from one world to the next. */
const BETWEEN_WORLDS = ((400 * 24 + 5) * 3600 + 7 * 60 + 11) * 1000 + 13;
const MOST_OUTPUT = 20_000;
const MOST_FILE = 1 << 20;
const MOST_TIMERS = 200;

/** The functions of `fs` that change a file, by the position of its path. */
const WRITERS = ['appendFile mkdir open rename rm truncate unlink writeFile', 'copyFile rename'];
const { mkdirSync, readFileSync, rmSync, statSync, writeFileSync } = fs;

/** @typedef {{at: number, every?: number, run: () => void}} Timer */

class World {
  /** @param {number} number */
  constructor(number) {
    this.time = EPOCH + number * BETWEEN_WORLDS;
    this.seed = 0x9e3779b9 * (number + 2);
    /** Whether the script has asked for no random number, nor anything else that varies. */
    this.repeats = true;
    /** Whether it has asked for the time. */
    this.timed = false;
    /** Whether it has to do with the process that it runs in, which for a test is another. */
    this.entangled = false;
    /** @type {Record<string, string>} */
    this.output = {};
    /** What each file that was written held before. @type {Map<string, Buffer | boolean | null>} */
    this.written = new Map();
    /** @type {Set<Timer>} */
    this.timers = new Set();
    this.fired = 0;
  }

  now() {
    this.timed = true;
    return this.time;
  }

  /** Mulberry32. */
  random() {
    this.repeats = false;
    this.seed = (this.seed + 0x6d2b79f5) | 0;
    let bits = Math.imul(this.seed ^ (this.seed >>> 15), this.seed | 1);
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
    return ((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32;
  }

  /**
   * @param {string} stream
   * @param {unknown} text
   */
  print(stream, text) {
    this.output[stream] = `${this.output[stream] ?? ''}${text}`.slice(0, MOST_OUTPUT);
    return true;
  }

  /**
   * @param {boolean} repeats
   * @param {any[]} args
   */
  schedule(repeats, [callback, delay, ...rest]) {
    const wait = Math.max(Number(delay) || 0, 1);
    const timer = {
      at: this.time + wait,
      every: repeats ? wait : undefined,
      run: () => callback(...rest),
      ref: () => timer,
      unref: () => timer,
    };
    this.timers.add(timer);
    return timer;
  }

  /** Moves the clock to the next timer and runs it. False if there is none. */
  tick() {
    const [next] = [...this.timers].sort((a, b) => a.at - b.at);
    if (next === undefined || this.fired++ >= MOST_TIMERS) return false;
    this.time = next.at;
    if (next.every === undefined) this.timers.delete(next);
    else next.at += next.every;
    next.run();
    return true;
  }

  /**
   * Puts the files back as they were.
   * @returns {[string, string | boolean | null][]} What the script had made of them.
   */
  undoWrites() {
    /** @type {[string, string | boolean | null][]} */
    const changes = [];
    for (const [file, before] of [...this.written].reverse()) {
      const after = contentOf(file);
      if (String(after) === String(before)) continue;
      changes.push([file, Buffer.isBuffer(after) ? after.toString() : after]);
      if (before === null) rmSync(file, { recursive: true, force: true });
      if (!Buffer.isBuffer(before)) continue;
      mkdirSync(path.dirname(file), { recursive: true });
      writeFileSync(file, before);
    }
    return changes.sort(([a], [b]) => Number(a > b) - Number(a < b));
  }
}

/** @type {World | undefined} */
let world;

/**
 * @param {string} file
 * @returns {Buffer | boolean | null} True for what is there but is not read, like a folder.
 */
function contentOf(file) {
  try {
    const status = statSync(file);
    return status.isFile() && status.size <= MOST_FILE ? readFileSync(file) : true;
  } catch {
    return null;
  }
}

/**
 * While a script runs, calls `instead` in place of a method.
 * @param {any} owner
 * @param {string} name
 * @param {(world: World, args: any[], usual: () => any) => unknown} instead
 */
function divert(owner, name, instead) {
  if (typeof owner?.[name] !== 'function') return;
  const value = new Proxy(owner[name], {
    apply(target, self, args) {
      const usual = () => Reflect.apply(target, self, args);
      return world === undefined ? usual() : instead(world, args, usual);
    },
  });
  Reflect.defineProperty(owner, name, { value, writable: true, configurable: true });
}

/** @type {Parameters<typeof divert>[2]} */
function inexact(current, _, usual) {
  current.repeats = false;
  return usual();
}

/** @type {Parameters<typeof divert>[2]} */
function entangling(current, _, usual) {
  current.entangled = true;
  return usual();
}

/** @param {NodeJS.Process} owner */
function divertCommandLine(owner) {
  let { argv } = owner;
  Reflect.defineProperty(owner, 'argv', {
    get() {
      if (world) world.entangled = true;
      return argv;
    },
    set(value) {
      argv = value;
    },
    enumerable: true,
    configurable: true,
  });
}

function divertWrites() {
  /** @type {(position: number, opens: boolean) => Parameters<typeof divert>[2]} */
  const noting = (position, opens) => (current, args, usual) => {
    const reads = opens && !/[wa+]/.test(args[1]);
    const given =
      args[position]?.protocol === 'file:' ? fileURLToPath(args[position]) : args[position];
    const isPath = typeof given === 'string' || Buffer.isBuffer(given);
    const file = isPath && !reads && path.resolve(String(given));
    if (file && !current.written.has(file)) current.written.set(file, contentOf(file));
    return usual();
  };
  for (const [position, names] of WRITERS.entries()) {
    for (const name of names.split(' ')) {
      const note = noting(position, name === 'open');
      divert(fs, name, note);
      divert(fs, `${name}Sync`, note);
      divert(fs.promises, name, note);
    }
  }
  divert(fs, 'createWriteStream', noting(0, false));
}

function divertProcess() {
  divertWrites();
  for (const name of 'exec execFile execFileSync execSync fork spawn spawnSync'.split(' ')) {
    divert(childProcess, name, entangling);
  }
  divert(process.stdout, 'write', (current, [text]) => current.print('out', text));
  divert(process.stderr, 'write', (current, [text]) => current.print('err', text));
  for (const name of ['randomBytes', 'randomFillSync', 'randomInt', 'randomUUID']) {
    divert(crypto, name, inexact);
  }
  for (const name of ['getRandomValues', 'randomUUID']) divert(crypto.webcrypto, name, inexact);
  for (const name of ['mkdtemp', 'mkdtempSync', 'statSync', 'stat']) divert(fs, name, inexact);
  syncBuiltinESMExports();
}

/** @param {any} global */
function divertRealm(global) {
  divert(global.Math, 'random', (current) => current.random());
  divert(global.Date, 'now', (current) => current.now());
  divert(global.performance, 'now', (current) => current.now() - EPOCH);
  divert(global.process.hrtime, 'bigint', inexact);
  for (const name of ['exit', 'chdir', 'kill', 'on']) divert(global.process, name, entangling);
  divertCommandLine(global.process);
  for (const name of ['hrtime', 'uptime', 'memoryUsage', 'cpuUsage']) {
    divert(global.process, name, inexact);
  }
  global.Date = new Proxy(global.Date, {
    construct: (target, args, kind) =>
      Reflect.construct(target, args.length === 0 && world ? [world.now()] : args, kind),
    apply: (target) => new target(world?.now() ?? target.now()).toString(),
  });
  for (const [name, repeats] of Object.entries({ Timeout: false, Interval: true })) {
    divert(global, `set${name}`, (current, args) => current.schedule(repeats, args));
    divert(global, `clear${name}`, (current, [timer], usual) =>
      current.timers.delete(timer) ? undefined : usual(),
    );
  }
  for (const [stream, names] of Object.entries({ out: 'log info debug', err: 'warn error' })) {
    for (const name of names.split(' ')) {
      divert(
        global.console,
        name,
        (current, args) => void current.print(stream, `${format(...args)}\n`),
      );
    }
  }
}

const diverted = new WeakSet();

/** Best done before modules load, since they may keep the functions that they find. */
function prepareWorlds() {
  const global = realmGlobal();
  if (!diverted.has(fs)) divertProcess();
  if (!diverted.has(global)) divertRealm(global);
  diverted.add(fs).add(global);
}

/** @param {number} number */
const enterWorld = (number) => (world = new World(number));
const leaveWorld = () => void (world = undefined);

module.exports = { World, enterWorld, leaveWorld, prepareWorlds };
