// A day's use of darn in one project, with each step timed. A step that runs tests has a plain run
// for its baseline, and one that only asks has `git status`.
'use strict';

const assert = require('node:assert/strict');
const { Editor } = require('../../e2e/lsp.js');
const { plain, plainMs, watch } = require('./copy.js');
const { inTurn, median, timed } = require('./measure.js');
const { number, progress } = require('./report.js');

const FIRST_RUN = 'the first plain run';
const RUN = 'a plain run after an edit';
const GLANCE = '`git status`';
const REPEATS = 5;

class Tour {
  steps = [];
  #edits = 0;

  constructor(copy, site) {
    Object.assign(this, { copy, site, original: copy.read(site.file, 'latin1') });
    this.hasCoverage = site.language !== 'alloy';
    this.writesTests = this.hasCoverage && site.language !== 'c';
  }

  /** The file with `expression` at the site, in parentheses enough to make it a new text. */
  textWith(expression) {
    const depth = ++this.#edits;
    const parts = this.original.split(this.site.right);
    assert.equal(parts.length, 2, `${this.site.file} should hold ${this.site.right} once`);
    return parts.join('('.repeat(depth) + expression + ')'.repeat(depth));
  }

  save(expression) {
    this.copy.save(this.site.file, Buffer.from(this.textWith(expression), 'latin1'));
  }

  async measureBaselines() {
    const { copy, site } = this;
    const first = await plainMs(copy, site.test, 'passed');
    this.save(site.right);
    const again = await plainMs(copy, site.test, 'passed');
    copy.git('checkout', '--', '.');
    const glances = await inTurn(REPEATS, async () => (await plain(copy, ['git', 'status'])).ms);
    this.baselines = { [FIRST_RUN]: first, [RUN]: again, [GLANCE]: median(glances) };
  }

  note(what, against, ms) {
    this.steps.push({ what, against, ms, baseline: this.baselines[against] });
    progress(`    ${what}: ${number(ms, 'ms')} (${number(ms / this.baselines[against])})`);
  }

  /** Times work from a state of rest, and returns its value. */
  async time(what, against, work) {
    await this.daemon?.rest();
    const { ms, value } = await timed(work);
    this.note(what, against, ms);
    return value;
  }

  /** The same for a question that changes nothing, and so can be asked again. */
  async ask(what, work) {
    await this.daemon?.rest();
    const times = await inTurn(REPEATS, async () => (await timed(work)).ms);
    this.note(what, GLANCE, median(times));
  }

  /** Runs darn, which must be able to do the job, and returns its output. */
  async darn(...args) {
    const { status, stdout, stderr } = await this.copy.darn(...args);
    assert.ok(status <= 1, `darn ${args.join(' ')}: ${stdout}${stderr}`);
    return stdout;
  }

  json = async (...args) => JSON.parse(await this.darn(...args, '--json'));
  command = (against, ...args) => this.time(`\`${args[0]}\``, against, () => this.json(...args));
  question = (...args) => this.ask(`\`${args[0]}\``, () => this.darn(...args));

  async expect(what, against, state, work) {
    const report = await this.time(what, against, work);
    assert.equal(report.state, state, `${what}: ${JSON.stringify(report)}`);
    return report;
  }

  async begin() {
    await this.expect('`watch`, to the first verdict', FIRST_RUN, 'green', async () => {
      await this.json('watch');
      return this.json('status', '--wait=tests');
    });
    this.daemon = await watch(this.copy);
    for (const name of ['status', 'prompt', 'list', 'log', 'doctor']) await this.question(name);
    await this.question('init', 'bash');
    if (!this.hasCoverage) return;
    await this.question('coverage');
    await this.question('cfg', this.site.target);
  }

  async editHarmlessly() {
    const { site } = this;
    await this.expect('Save to verdict', RUN, 'green', () => {
      this.save(site.right);
      return this.json('status', '--wait=tests');
    });
    if (this.hasCoverage) await this.command(RUN, 'changes');
    await this.expect('`repair`, when green', RUN, 'green', () => this.json('repair'));
    await this.expect('`rerun`', FIRST_RUN, 'green', () => this.json('rerun'));
    if (this.writesTests) await this.command(RUN, 'amplify', site.target, '--anyway');
  }

  async mutate() {
    await this.daemon.rest();
    const { ms, value } = await timed(() => this.json('mutants', this.site.target));
    const { mutants } = value.files[this.site.file];
    const run = mutants.filter(({ status }) => /Killed|Survived|Timeout/.test(status));
    this.note('`mutants`, for each one', RUN, ms / run.length);
  }

  async slipAndMend() {
    const { fixes } = await this.expect('Save to fix', RUN, 'red', () => {
      this.save(this.site.wrong);
      return this.json('status', '--wait=fix');
    });
    assert.ok(fixes.length > 0, 'the slip got no fix');
    for (const name of ['fixes', 'show', 'why']) await this.question(name);
    await this.command(GLANCE, 'apply');
    await this.command(GLANCE, 'undo');
    await this.command(GLANCE, 'pause');
    await this.command(GLANCE, 'resume');
    this.save(this.site.right);
  }

  async useEditor() {
    const { copy, site } = this;
    const { file } = site;
    const line = this.original.split(site.right)[0].split('\n').length - 1;
    const about = { textDocument: { uri: undefined }, position: { line, character: 8 } };
    const offered = () => editor.until(() => editor.found(file, 'fix')[0]);
    let editor;

    await this.time('LSP: start, to the verdict', GLANCE, async () => {
      editor = new Editor(copy);
      await editor.initialize();
      editor.type(file);
      await editor.until(() => editor.status?.state === 'green');
    });
    about.textDocument.uri = editor.uri(file);
    await this.ask('LSP: lenses', () => editor.ask('codeLens', file));
    if (this.hasCoverage) {
      await this.ask('LSP: coverage', () => editor.call('darn/coverage', about));
      await this.ask('LSP: graph', () => editor.call('darn/graph', about));
    }
    await this.time('LSP: save to fix', RUN, () => {
      this.save(site.wrong);
      editor.type(file);
      return offered();
    });
    await this.ask('LSP: hover', () => editor.ask('hover', file, line));
    await this.ask('LSP: actions', () => editor.ask('codeAction', file, line));
    for (const which of ['the first', 'the next']) {
      this.save(site.right);
      editor.type(file);
      await editor.until(() => editor.status.state === 'green' && !editor.status.unsaved);
      await this.time(`LSP: unsaved text to fix, ${which}`, RUN, () => {
        editor.type(file, this.textWith(site.wrong));
        editor.execute('darn.checkFile').catch(() => {});
        return editor.until(() => editor.status.unsaved && editor.found(file, 'fix')[0]);
      });
    }
    await editor.quit();
  }

  /** What a slip leaves to decide, if anything: an instance of a model, or a change of behaviour. */
  async decide({ instances: [instance] = [] }) {
    if (instance) {
      await this.command(GLANCE, 'mark', instance.id, 'unwanted');
      await this.json('undo');
    }
    await this.daemon.rest();
    const { changes } = await this.json('changes');
    const change = changes.find(({ verdict }) => verdict === 'changed');
    if (!change) return;
    await this.command(GLANCE, 'reject', change.id);
    await this.json('undo');
    await this.daemon.rest();
    await this.json('changes');
    await this.command(GLANCE, 'accept', change.id);
  }

  /** Last of the slips, since the fix is then gone for good. */
  async dismiss() {
    this.save(this.site.wrong);
    await this.decide((await this.json('status', '--wait=fix')).fixes[0]);
    const { fixes } = await this.json('status', '--wait=fix');
    await this.command(GLANCE, 'dismiss', fixes[0].id);
    this.save(this.site.right);
  }

  async restart() {
    await this.command(GLANCE, 'stop');
    this.daemon = undefined;
    const verdict = () => this.json('status', '--wait=tests');
    await this.expect('Restart to verdict', RUN, 'green', verdict);
    await this.command(GLANCE, 'unwatch');
  }
}

/**
 * `site` is a project with its `test` command, a `file`, a `target` function there, the `right`
 * text of an expression and a `wrong` one. Resolves to a list of `{what, ms, against, baseline}`.
 */
async function tour(copy, site) {
  const one = new Tour(copy, site);
  await one.measureBaselines();
  await one.begin();
  await one.editHarmlessly();
  if (one.hasCoverage) await one.mutate();
  await one.slipAndMend();
  await one.useEditor();
  await one.dismiss();
  await one.restart();
  return one.steps;
}

module.exports = { tour };
