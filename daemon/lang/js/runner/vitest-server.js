/**
 * Gets modules from Vite's thread (vitest-vite.js), and remembers them by their files' text, so
 * that loading unchanged files again asks Vite nothing.
 */
'use strict';

const { readFileSync, readdirSync } = require('node:fs');
const path = require('node:path');
const { Worker } = require('node:worker_threads');
const { noteRead, relative } = require('./effects.js');

/** A file goes back and forth between its saved text and those that the daemon makes of it. */
const KEPT_TEXTS = 4;
/** Vite's native parts read these unseen. */
const SETTINGS = /^(package|[jt]sconfig.*)\.json$/;

// A DOM environment may replace this.
const clone = structuredClone;

/** The environment before the runner added its own to it. */
const env = { ...process.env };

/** @param {string} file */
function textOf(file) {
  noteRead(file);
  try {
    return readFileSync(file, 'utf8');
  } catch {
    return undefined;
  }
}

/** @param {string} folder */
function namesIn(folder) {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}

/** @typedef {{code?: string, externalize?: string, id?: string, sourceMap?: string}} Module */

class Server {
  /**
   * @param {string} folder Vitest's.
   * @param {string[]} args
   */
  constructor(folder, args) {
    /** @type {Map<number, {resolve(value: any): void, reject(error: unknown): void}>} */
    this.waiting = new Map();
    this.lastId = 0;
    /** Why the thread cannot answer. @type {unknown} */
    this.fault = undefined;
    /** The texts of the files that the configuration came from. @type {Map<string, unknown>} */
    this.inputs = new Map();
    /** The names in the modules' folders, which decide what imports mean. @type {Map<string, string>} */
    this.folders = new Map();
    /** @type {Map<string, {file?: string, byText: Map<unknown, Module>}>} */
    this.modules = new Map();
    /** @type {Map<string, unknown>} */
    this.answers = new Map();
    /** For each test file. @type {Map<string, {text: unknown, plans: any[]}>} */
    this.plans = new Map();

    this.thread = new Worker(require.resolve('./vitest-vite.js'), {
      env,
      workerData: { folder, args },
    });
    this.thread.on('message', ({ id, result, error, inputs }) => {
      for (const file of inputs) this.inputs.set(file, textOf(file));
      if (error) this.waiting.get(id)?.reject(Object.assign(new Error(), error));
      else this.waiting.get(id)?.resolve(result);
      this.waiting.delete(id);
    });
    this.thread.on('error', (error) => (this.fault = error));
    this.thread.on('exit', (status) => {
      this.fault ??= new Error(
        `Vitest exited with status ${status}; see why with \`npx vitest run\``,
      );
      for (const { reject } of this.waiting.values()) reject(this.fault);
    });
    this.opened = this.ask('open').catch((error) => (this.fault = error));
  }

  /**
   * @param {string} method Of vitest-vite.js.
   * @param {unknown[]} args
   * @returns {Promise<any>}
   */
  ask(method, ...args) {
    return new Promise((resolve, reject) => {
      if (this.fault !== undefined) throw this.fault;
      this.waiting.set(++this.lastId, { resolve, reject });
      this.thread.postMessage({ id: this.lastId, method, args });
    });
  }

  /** Takes in the changes to the workspace. False if they call for a new server. */
  async refresh() {
    await this.opened;
    if (this.fault !== undefined) return false;
    if ([...this.inputs].some(([file, text]) => textOf(file) !== text)) return false;
    if ([...this.folders].some(([folder, names]) => namesIn(folder).join('/') !== names)) {
      for (const memory of [this.folders, this.modules, this.answers, this.plans]) memory.clear();
      await this.ask('invalidate');
    }
    return true;
  }

  /**
   * @param {string} file
   * @returns {Promise<any[]>} How each of its projects would run it.
   */
  async plansFor(file) {
    const text = textOf(file);
    let known = this.plans.get(file);
    if (known === undefined || known.text !== text) {
      known = { text, plans: await this.ask('prepare', file) };
      this.plans.set(file, known);
    }
    // Tests can change what they are given.
    return clone(known.plans);
  }

  /** @param {string} file */
  noteFolders(file) {
    const folder = path.dirname(file);
    if (relative(file) === undefined || this.folders.has(folder)) return;
    const names = namesIn(folder);
    this.folders.set(folder, names.join('/'));
    for (const name of names.filter((name) => SETTINGS.test(name))) {
      this.inputs.set(`${folder}/${name}`, textOf(`${folder}/${name}`));
    }
    this.noteFolders(folder);
  }

  /**
   * @param {number} project
   * @param {any[]} args The id, then the mode (up to Vitest 3) or the importer and the mode.
   * @returns {Promise<Module & {file?: string}>}
   */
  async fetch(project, args) {
    const [id, importer, mode] = args.length > 2 ? args : [args[0], '', args[1]];
    const key = `${project} ${mode} ${id} ${id.startsWith('/') ? '' : importer}`;
    const known = this.modules.get(key);
    const kept = known?.byText.get(known.file ? textOf(known.file) : '');
    if (kept !== undefined) return { ...kept };

    if (args.length > 3) args[3] = { ...args[3], cached: false };
    const answer = await this.ask('fetch', project, args);
    const { file, text } = answer;
    // Each load starts with no modules, so there is none to invalidate.
    const module = { file, ...answer.module, invalidate: false };
    const byText = known?.byText ?? new Map();
    if (byText.size >= KEPT_TEXTS) byText.delete(byText.keys().next().value);
    if (!text.includes('import.meta.glob')) byText.set(text, module);
    this.modules.set(key, { file, byText });
    if (file !== undefined) {
      noteRead(file);
      this.noteFolders(file);
    }
    return { ...module };
  }

  /**
   * Makes a call whose answer depends only on which files exist.
   * @param {number} project
   * @param {string} method
   * @param {unknown[]} args
   */
  async resolve(project, method, args) {
    const key = JSON.stringify([project, method, args]);
    const answer = this.answers.get(key) ?? (await this.ask('call', project, method, args));
    this.answers.set(key, answer);
    return answer;
  }

  async close() {
    await this.ask('close').catch(() => {});
    await this.thread.terminate();
  }
}

module.exports = { Server };
