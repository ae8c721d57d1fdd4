// A throwaway copy of a project, with a user, and so a daemon and a cache, of its own.
'use strict';

const assert = require('node:assert/strict');
const { execFileSync, spawn } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const { User } = require('../../e2e/harness.js');
const { quiet, timed } = require('./measure.js');
const { progress } = require('./report.js');

/** What to undo if the run is interrupted. A daemon that watches a folder would stay for ever. */
const cleanups = new Set();
let interrupted = false;

/** After an interruption nothing may start, and what was cut short must not pass for a result. */
const unlessInterrupted = () => interrupted && new Promise(() => {});

for (const signal of ['SIGINT', 'SIGTERM']) {
  process.once(signal, async () => {
    interrupted = true;
    await Promise.allSettled([...cleanups].map((cleanup) => cleanup()));
    process.kill(process.pid, signal);
  });
}

/**
 * Calls `work` with a workspace of the harness, and then removes it. `files` replace the project's
 * own before the only commit, so git knows no other version. `env` is added to the user's. A
 * project without a `tree` has only those, and the packages of the end-to-end tests.
 */
async function withCopy(project, { files = {}, env = {}, commit = true }, work) {
  await unlessInterrupted();
  let finish;
  const context = {
    after: (cleanup) => cleanups.add((finish = cleanup)),
    diagnostic: (text) => progress(`  ${text}`),
  };
  // Without the harness's slower allocator, and with all that a user gets.
  const user = new User(context, {
    G_SLICE: undefined,
    DARN_WITHOUT: undefined,
    ...project.env,
    ...env,
  });
  try {
    const copy = user.workspace({}, { name: project.name, packages: !project.tree });
    if (project.tree) execFileSync('cp', ['-a', '--reflink=auto', `${project.tree}/.`, copy.root]);
    for (const [file, text] of Object.entries(files)) copy.save(file, text);
    copy.git('init');
    if (commit) {
      copy.git('add', '--all');
      copy.git('-c', 'gc.auto=0', 'commit', '--quiet', '--message=Start');
    }
    return await work(copy);
  } finally {
    await unlessInterrupted();
    cleanups.delete(finish);
    await finish();
  }
}

/** What a framework's command needs beyond the user's environment. Its caches go with the copy. */
function toolEnv(copy) {
  fs.mkdirSync(copy.user.path('tmp'), { recursive: true });
  return {
    PATH: `${copy.path('node_modules/.bin')}:${copy.user.env.PATH}`,
    TMPDIR: copy.user.path('tmp'),
    npm_config_update_notifier: 'false',
  };
}

/** Runs tests without darn: `{ms, outcome}`, which is `passed`, `failed` or `hung`. */
async function plain(copy, [program, ...args], limitMs = 60_000) {
  await unlessInterrupted();
  const env = { ...copy.user.env, ...toolEnv(copy) };
  const { ms, value: outcome } = await timed(async () => {
    const child = spawn(program, args, { cwd: copy.root, env, stdio: 'ignore', detached: true });
    const kill = () => process.kill(-child.pid, 'SIGKILL');
    const timer = setTimeout(kill, limitMs);
    cleanups.add(kill);
    const [status, signal] = await once(child, 'exit').finally(() => {
      cleanups.delete(kill);
      clearTimeout(timer);
    });
    if (signal) return 'hung'; // Or ran out of memory.
    return status === 0 ? 'passed' : 'failed';
  });
  await unlessInterrupted();
  return { ms, outcome };
}

/** The milliseconds of a plain run that must end in this outcome. */
async function plainMs(copy, command, expected) {
  const { ms, outcome } = await plain(copy, command);
  assert.equal(outcome, expected, `${command.join(' ')} should have ${expected}, but ${outcome}`);
  return ms;
}

/** Has darn watch the copy, and follows its reports as an editor does. */
async function watch(copy) {
  await copy.json('watch');
  const connection = await copy.user.connect();
  await connection.call('subscribe', { dir: copy.root });
  let generation;
  return {
    pid: connection.pid,

    /** Waits for all work to end and for the runners to be warm. Returns the report. */
    async rest() {
      const report = await connection.call('status', { dir: copy.root, wait: 'idle' });
      await quiet(connection.pid);
      generation = report.generation;
      return report;
    },

    /** The first report since the rest that is `enough`, or else the last. */
    async next(enough) {
      const wanted = ({ method, params: report }) =>
        method === 'report' && report.generation > generation && (enough(report) || !report.busy);
      return (await connection.receive(wanted)).params;
    },
  };
}

const hasFix = (report) => report.fixes.length > 0;

/** Saves, and waits for the report that `ask` gets: `{ms, fix}`. No fix takes for ever. */
async function timeFix(save, ask) {
  const { ms, value: report } = await timed(() => (save(), ask()));
  assert.equal(report.state, 'red', `a slip left the state ${report.state}`);
  return { ms: hasFix(report) ? ms : Infinity, fix: report.fixes[0]?.description ?? 'none' };
}

module.exports = { hasFix, plain, plainMs, timeFix, toolEnv, watch, withCopy };
