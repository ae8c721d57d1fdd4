/** A test file that several Vitest projects include. Only one of them can have it loaded. */
'use strict';

/** @typedef {import('./types.js').Suite} Suite */

/** @implements {Suite} */
class SharedSuite {
  /**
   * @param {string} file
   * @param {{name: string, open(): Promise<Suite>}[]} projects
   */
  constructor(file, projects) {
    this.file = file;
    this.projects = projects;
    /** @type {Suite['names']} */
    this.names = new Map();
    /** @type {Suite['errors']} */
    this.errors = new Map();
    /** @type {string[]} */
    this.support = [];
    /** Each test's project, and its name there. @type {Map<string, [number, string]>} */
    this.homes = new Map();
    /** @type {Suite | undefined} */
    this.suite = undefined;
    this.loaded = -1;
    this.aborted = false;
  }

  /** @type {(project: number, test: string) => string} */
  nameOf = (project, test) => `[${this.projects[project].name}] ${test}`;

  async open() {
    for (const project of this.projects.keys()) {
      const { errors, names } = await this.switchTo(project);
      for (const [file, error] of errors) this.errors.set(file, error);
      for (const test of names.get(this.file) ?? []) {
        this.homes.set(this.nameOf(project, test), [project, test]);
      }
    }
    if (this.errors.size > 0) this.homes.clear();
    this.names.set(this.file, [...this.homes.keys()]);
    return this;
  }

  /** @param {number} project */
  async switchTo(project) {
    if (this.suite !== undefined && this.loaded === project) return this.suite;
    await this.close();
    this.loaded = project;
    return (this.suite = await this.projects[project].open());
  }

  /** @param {string} test */
  async focus(test) {
    await this.switchTo(this.homes.get(test)?.[0] ?? this.loaded);
  }

  /** @type {Suite['run']} */
  async run(selection, listener) {
    const names = selection.get(this.file) ?? [...this.homes.keys()];
    const homes = names.map((name) => this.homes.get(name) ?? []);
    this.aborted = false;
    for (const project of new Set([this.loaded, ...this.projects.keys()])) {
      const tests = homes.flatMap(([home, test]) => (home === project ? (test ?? []) : []));
      if (tests.length === 0 || this.aborted) continue;
      const suite = await this.switchTo(project);
      await suite.run(new Map([[this.file, tests]]), {
        prepared: (group) => listener.prepared(group),
        begin: (file, test, limit) => listener.begin(file, this.nameOf(project, test), limit),
        end: (file, test, ...rest) => listener.end(file, this.nameOf(project, test), ...rest),
      });
    }
  }

  abort() {
    this.aborted = true;
    this.suite?.abort();
  }

  async close() {
    await this.suite?.close?.();
    this.suite = undefined;
  }
}

module.exports = { SharedSuite };
