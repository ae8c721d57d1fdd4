// The property that selection must keep: after any changes, the report equals that of a cold run.
'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { User } = require('./harness');

const COUNT = 3;

function generator(seed) {
  return (limit) => {
    seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
    return Math.floor((seed / 2 ** 32) * limit);
  };
}

function gist({ error, state, tests, failures, problems }, { buildsForTests }) {
  assert.equal(error, undefined);
  const unbuilt = buildsForTests && /^no tests found/.test(problems[0]?.message);
  if (state === 'broken' || unbuilt) return { state: 'broken' };
  return { state, tests: { ...tests, ran: 0 }, failures };
}

/** A project of models.js, and the random changes to it. Most give back the way to undo them. */
class Story {
  told = [];

  constructor(t, model, random) {
    Object.assign(this, { model, random, excluded: '' });
    this.choices = Array.from({ length: COUNT }, (_, n) =>
      Object.fromEntries(Object.entries(model.parts(n)).map(([part, [right]]) => [part, right])),
    );
    const user = new User(t, model.env);
    user.configure('[search]\nbackground = false\n');
    const files = Object.assign({}, model.files, ...this.choices.map((c, n) => model.render(n, c)));
    this.project = user.workspace(files, { packages: model.packages ?? false, git: true });
    this.exclude('none');
  }

  pick = (list) => list[this.random(list.length)];
  fileOf = (n, index) => Object.keys(this.model.render(n, this.choices[n]))[index];

  choose(n, part, text) {
    this.told.push(`${part} ${n} = ${text}`);
    this.choices[n][part] = text;
    for (const [file, content] of Object.entries(this.model.render(n, this.choices[n]))) {
      if (fs.existsSync(this.project.path(file))) this.project.saveByRename(file, content);
    }
  }

  move(from, to) {
    this.told.push(`${from} to ${to}`);
    fs.renameSync(this.project.path(from), this.project.path(to));
  }

  exclude(file) {
    this.told.push(`exclude ${(this.excluded = file)}`);
    this.project.save('darn.conf', `${this.model.settings ?? ''}[tests]\nexclude = ${file}\n`);
  }

  edit() {
    const n = this.random(COUNT);
    const [part, [, ...others]] = this.pick(Object.entries(this.model.parts(n)));
    const old = this.choices[n][part];
    this.choose(n, part, this.pick(others));
    return () => this.choose(n, part, old);
  }

  renameOrDelete() {
    const file = this.fileOf(this.random(COUNT), this.random(3));
    if (!fs.existsSync(this.project.path(file))) return this.edit();
    const from = this.random(4) === 0 ? path.dirname(file) : file;
    const step = this.told.length;
    const to = this.pick([`${from}.${step}${path.extname(file)}`, `../deleted${step}`]);
    this.move(from, to);
    return () => this.move(to, from);
  }

  changeSettings() {
    const { excluded } = this;
    this.exclude(this.fileOf(this.random(COUNT), 2));
    return () => this.exclude(excluded);
  }

  /** Lets darn see a branch with three edits, and switches back. */
  async switchBranch() {
    const commit = () => {
      this.project.git('add', '--all');
      this.project.git('commit', '--allow-empty', '--message=Step');
    };
    const choices = structuredClone(this.choices);
    commit();
    this.project.git('switch', `--create=step${this.told.length}`);
    for (let i = 0; i < 3; i++) this.edit();
    commit();
    await this.project.json('status', '--wait');
    this.project.git('switch', '-');
    this.told.push('switch back');
    this.choices = choices;
  }

  /** With an edit while the daemon is down. */
  async restart() {
    this.told.push('restart');
    await this.project.user.stop();
    return this.edit();
  }
}

const CHANGES = [
  ...Array(7).fill('edit'),
  ...Array(2).fill('renameOrDelete'),
  'changeSettings',
  'switchBranch',
  'restart',
];

/** By the files that gave it, since stories often come back to where they have been. */
const coldGists = new Map();

async function coldGist(project, model) {
  const files = project.git('ls-files', '--cached', '--others', '-z', ':!node_modules').split('\0');
  const present = files.filter((file) => file !== '' && fs.existsSync(project.path(file)));
  const key = JSON.stringify(present.sort().map((file) => [file, project.read(file)]));
  if (!coldGists.has(key)) {
    const cold = project.user.workspace({}, { packages: false });
    fs.cpSync(project.root, cold.root, { recursive: true });
    await cold.json('watch');
    coldGists.set(key, gist(await cold.json('status', '--wait'), model));
    await cold.json('unwatch');
  }
  return coldGists.get(key);
}

/** Makes `steps` random changes. Each second one on average undoes an earlier one. */
async function assertIncrementalIsCold(t, model, seed, steps) {
  const story = new Story(t, model, generator(seed));
  const { project, told } = story;
  const undo = [];

  await project.json('watch');
  assert.equal((await project.json('status', '--wait')).state, 'green');
  for (let step = 0; step < steps; step++) {
    if (undo.length > 0 && story.random(2) === 0) undo.pop()();
    else undo.push((await story[story.pick(CHANGES)]()) ?? (() => {}));
    const incremental = await project.json('status', '--wait');

    const [found, cold] = [gist(incremental, model), await coldGist(project, model)];
    assert.deepEqual(found, cold, JSON.stringify({ told, incremental, cold }, null, 1));
  }
}

module.exports = { assertIncrementalIsCold, generator };
