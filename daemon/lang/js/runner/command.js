/** The adapter for any other test command, which is started anew for each run. */
'use strict';

const { spawn } = require('node:child_process');
const { existsSync } = require('node:fs');
const path = require('node:path');
const { stripVTControlCharacters } = require('node:util');
const { Refusal, queue } = require('./channel.js');
const { absolute, relative, seen, takeSpooled } = require('./effects.js');
const { adviceOnCommand } = require('./failure.js');
const runtime = require('./runtime.js');
const { parseTap, whyUnfinished } = require('./tap.js');

/**
 * @typedef {import('./types.js').Suite} Suite
 * @typedef {import('./types.js').Outcome} Outcome
 * @typedef {{status: number | string, output: string}} Exit
 *
 * @typedef {object} Result Of one run of the command.
 * @property {Map<string, Outcome>} outcomes
 * @property {Outcome} unreached For a test that it did not report.
 * @property {number} ms
 * @property {number} fuel
 * @property {boolean} ranDry
 * @property {Set<string>} told The tests whose outcome was taken from it.
 */

/** The test that every command has. It fails when the command does and no other test says why. */
const WHOLE = 'the test command';
const MAX_OUTPUT = 16 << 20;
const MAX_MESSAGE = 1500;
/** For the output of a process that has left the group, and so outlives the command. */
const LINGER_MS = 200;
/** A run's fuel is meant for one test, and a command runs them all. */
const SUITE_FUEL = 20;

/**
 * @param {string} text
 * @param {string} [stack]
 */
function errorFrom(text, stack = text) {
  const field = (/** @type {string} */ name) =>
    new RegExp(`^\\s*${name}: +(?:\\|-\\s+)?(.*?),?$`, 'm').exec(text)?.[1];
  const message = text
    .replace(/^\s+(at |stack:).*\n?/gm, '')
    .trim()
    .slice(0, MAX_MESSAGE);
  return { message, stack, expected: field('expected'), actual: field('actual') };
}

/** @param {Exit} exit */
function errorOfExit({ status, output }) {
  const ending = `ended with ${typeof status === 'number' ? 'exit status ' : ''}${status}`;
  const first = output.search(/^.*(Error\b|\bFAIL|✘|✖)/m);
  const gist = first < 0 ? `${ending}\n${output.slice(-MAX_MESSAGE / 2)}` : output.slice(first);
  const syntax = /^SyntaxError: /.exec(gist);
  const error = errorFrom(gist.slice(syntax?.[0].length), output.slice(-MAX_MESSAGE * 20));
  return syntax ? { ...error, name: 'SyntaxError' } : error;
}

/**
 * @param {Exit} exit
 * @returns {Pick<Result, 'outcomes' | 'unreached'>}
 */
function interpret(exit) {
  /** @type {Map<string, Outcome>} */
  const outcomes = new Map();
  for (const [name, { passed, failed, details }] of parseTap(exit.output)) {
    if (failed === 0) outcomes.set(name, { status: passed > 0 ? 'passed' : 'skipped' });
    else outcomes.set(name, { status: 'failed', error: errorFrom(details), progress: -failed });
  }
  const explained =
    /^1\.\.\d/m.test(exit.output) && [...outcomes.values()].some(({ error }) => error);
  const cut = whyUnfinished(exit.output);
  const error = exit.status === 0 ? cut && errorFrom(cut) : errorOfExit(exit);
  /** @type {Outcome} */
  const whole = error && !explained ? { status: 'failed', error } : { status: 'passed' };
  outcomes.set(WHOLE, whole);
  return { outcomes, unreached: whole.error ? whole : { status: 'skipped' } };
}

/** @implements {Suite} */
class CommandSuite {
  /** @param {string} command */
  constructor(command) {
    this.command = command;
    /** @type {Suite['names']} */
    this.names = new Map();
    /** @type {Suite['errors']} */
    this.errors = new Map();
    /** @type {string[]} */
    this.support = [];
    /** The latest for each variant. @type {Map<string, Result>} */
    this.results = new Map();
    this.aborted = false;
    this.kill = () => {};
  }

  /** @returns {Promise<Exit>} */
  spawn() {
    const child = spawn('/bin/sh', ['-c', `exec 2>&1\n${this.command}`], {
      detached: true,
      stdio: ['ignore', 'pipe', 'ignore'],
    });
    let output = '';
    child.stdout.setEncoding('utf8').on('data', (text) => {
      if (output.length < MAX_OUTPUT) output += text;
    });
    this.kill = () => {
      try {
        process.kill(-Number(child.pid), 'SIGKILL');
      } catch {
        // The whole group has gone already.
      }
    };
    return new Promise((resolve, reject) => {
      /** @type {NodeJS.Timeout | undefined} */
      let linger;
      child.on('error', reject);
      child.on('exit', () => {
        this.kill();
        this.kill = () => {};
        linger = setTimeout(() => child.stdout.destroy(), LINGER_MS);
      });
      child.on('close', (code, signal) => {
        clearTimeout(linger);
        resolve({ status: code ?? String(signal), output: stripVTControlCharacters(output) });
      });
    });
  }

  /** @returns {Promise<Result>} */
  async execute() {
    const { variant } = seen;
    const started = performance.now();
    seen.variant = {
      fuel: runtime.tank.limited ? SUITE_FUEL * runtime.tank.filled : 0,
      ...variant,
    };
    const exit = await this.spawn().finally(() => (seen.variant = variant));
    // 127 is the shell's status for a command that it cannot find.
    if (exit.status === 127) {
      throw new Refusal(
        'missing',
        `${exit.output.trim().slice(-MAX_MESSAGE)}; ${adviceOnCommand()}`,
      );
    }
    const tanks = takeSpooled('fuel');
    return {
      ...interpret(exit),
      ms: performance.now() - started,
      fuel: Math.max(0, ...tanks.map(({ spent }) => spent)),
      ranDry: tanks.some(({ dry }) => dry),
      told: new Set(),
    };
  }

  /** @type {Suite['run']} */
  async run(selection, listener) {
    const [[file, names]] = selection;
    if (names?.length === 0) return;
    this.aborted = false;

    // One run answers for each of its tests once.
    const key = JSON.stringify({ ...seen.variant, fuel: undefined });
    let result = this.results.get(key);
    if (result === undefined || (names ?? [WHOLE]).some((name) => result?.told.has(name))) {
      result = await this.execute();
      if (this.aborted) return;
      this.results.set(key, result);
      listener.prepared(result);
    }

    if (names === undefined) {
      queue({ event: 'listed', file: relative(file), tests: [...result.outcomes.keys()] });
    }
    for (const name of names ?? result.outcomes.keys()) {
      if (this.aborted) break;
      const outcome = result.outcomes.get(name) ?? result.unreached;
      result.told.add(name);
      listener.begin(file, name, 0);
      seen.spawned = true;
      runtime.charge(result.fuel, result.ranDry && outcome.status === 'failed');
      listener.end(file, name, { ...outcome, ms: result.ms }, [result]);
    }
  }

  abort() {
    this.aborted = true;
    this.kill();
  }
}

/**
 * @param {import('./types.js').Start} start
 * @returns {import('./types.js').Adapter}
 */
const create = ({ args: [command] }) => ({
  isolated: false,
  // The tests belong to the file that names the command.
  discover: async () =>
    [path.resolve('package.json'), absolute('package.json'), absolute('darn.conf')]
      .filter((file) => existsSync(file))
      .slice(0, 1),
  load: async () => new CommandSuite(command),
});

module.exports = { create };
