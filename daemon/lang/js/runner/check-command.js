/** Type checks through `tsc`, for a TypeScript that cannot be called as a library. */
'use strict';

const { execFile } = require('node:child_process');
const path = require('node:path');
const { Refusal, send } = require('./channel.js');
const { isInstalled } = require('./code-cache.js');
const { relative } = require('./effects.js');

const PULSE_MS = 500;
const ERROR = /^(?:(.+)\((\d+),\d+\): )?error TS\d+: (.*)$/gm;

/**
 * @typedef {import('./check.js').Checker} Checker
 * @implements {Checker}
 */
class CommandChecker {
  /**
   * @param {NodeJS.Require} fromTypeScript
   * @param {string} config
   */
  constructor(fromTypeScript, config) {
    const folder = path.dirname(fromTypeScript.resolve('./package.json'));
    this.program = path.join(folder, fromTypeScript('./package.json').bin.tsc);
    this.config = config;
    this.output = '';
  }

  /**
   * @param {string[]} args
   * @returns {Promise<string>} What it printed.
   */
  tsc(...args) {
    const pulse = setInterval(() => send({ event: 'loading' }), PULSE_MS);
    const argv = [this.program, '--project', this.config, '--pretty', 'false', ...args];
    return new Promise((resolve, reject) => {
      execFile(process.execPath, argv, { maxBuffer: 1 << 26 }, (error, stdout, stderr) => {
        clearInterval(pulse);
        if (error === null || stdout.includes('error TS')) resolve(stdout);
        else reject(new Refusal('broken', `tsc failed: ${stderr.trim() || error.message}`));
      });
    });
  }

  /** @type {Checker['read']} */
  async read() {
    const shown = await this.tsc('--showConfig');
    if (!shown.startsWith('{')) throw new Refusal('broken', shown.trim());
    /** @type {{path: string}[]} */
    const references = JSON.parse(shown).references ?? [];
    this.output = await this.tsc('--noEmit', '--skipLibCheck', '--listFiles');
    const lines = new Set(this.output.split(/\r?\n/));
    return {
      covers: (file) => lines.has(file),
      references: references
        .map((reference) => path.resolve(path.dirname(this.config), reference.path))
        .map((target) => (target.endsWith('.json') ? target : path.join(target, 'tsconfig.json'))),
    };
  }

  async problems() {
    return [...this.output.matchAll(ERROR)].map(([whole, name = '', line, message]) => {
      const file = path.resolve(name);
      // After an error in its options or in a package's syntax, tsc checks no types at all.
      if (name === '' || name.endsWith('.json') || isInstalled(file) || !relative(file)) {
        throw new Refusal('broken', `tsc stopped before it checked types: ${whole}`);
      }
      return { file, line: Number(line), message };
    });
  }
}

module.exports = { CommandChecker };
