// Whatever becomes of the daemon or its cache, the user loses nothing and the next start is clean.
'use strict';

const assert = require('node:assert/strict');
const { randomUUID } = require('node:crypto');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { setTimeout: sleep } = require('node:timers/promises');
const { generator } = require('./edits');
const { SOAK, User, within } = require('./harness');
const { AGE, BUG, settled } = require('./projects');

const FILE = 'src/age.js';
const OLD = AGE[FILE];
const NEW = OLD.replace(BUG, 'age >= 18');

/** The processes that have this user's environment. Nothing announces the end of an orphan. */
async function assertNoProcessStays(user) {
  const isLeft = (pid) => {
    try {
      return fs.readFileSync(`/proc/${pid}/environ`, 'latin1').includes(user.folder);
    } catch {
      return false;
    }
  };
  const ended = async () => {
    while (fs.readdirSync('/proc').filter(Number).some(isLeft)) await sleep(10, 0, { ref: false });
  };
  await within(ended(), 'the processes of a killed daemon to end');
}

/** What is under way when the daemon is killed, and the most milliseconds that it gets. */
const MOMENTS = {
  apply: [20, (project, connection) => connection.start('apply', { dir: project.root })],
  undo: [
    20,
    async (project, connection) => {
      await connection.call('apply', { dir: project.root });
      connection.start('undo', { dir: project.root });
    },
  ],
  'a search': [500, (project, connection) => connection.start('rerun', { dir: project.root })],
  'a save': [50, (project) => project.save(FILE, NEW)],
};

async function killAtRandom(t, seed, count) {
  const random = generator(seed);
  const project = new User(t).workspace(AGE, { git: true });
  await project.json('watch');
  for (let round = 0; round < count; round++) {
    const [moment, [most, begin]] = Object.entries(MOMENTS)[round % 4];
    project.save(FILE, OLD);
    const connection = await project.user.connect();
    await connection.call('status', { dir: project.root, wait: 'fix' });
    await begin(project, connection);
    await sleep(random(most));
    process.kill(connection.pid, 'SIGKILL');
    await assertNoProcessStays(project.user);

    const text = project.read(FILE);
    assert.ok(text === OLD || text === NEW, `after ${moment}: ${text}`);
    const { state } = await project.json('status', '--wait=tests');
    assert.equal(state, text === OLD ? 'red' : 'green', `after ${moment}`);
    assert.equal(project.git('status', '--porcelain'), text === OLD ? '' : ` M ${FILE}\n`);
    if (text === NEW && moment !== 'a save') {
      assert.equal((await project.darn('undo')).status, 0, `after ${moment}`);
      assert.equal(project.read(FILE), OLD);
    }
  }
}

test('a killed daemon leaves whole files and no process', (t) => killAtRandom(t, 1, 4));
test('and so 200 times', SOAK, (t) => killAtRandom(t, 2, 200));

test('the next start removes a draft that a killed daemon had just named', async (t) => {
  const project = new User(t).workspace(AGE, { git: true });
  await project.json('repair', '--first');
  await project.json('apply');
  await project.user.stop();
  project.save(`src/.darn-${randomUUID()}.tmp`, NEW);
  await project.json('repair');
  await project.user.stop();
  assert.equal(project.git('status', '--porcelain'), ` M ${FILE}\n`);
});

/** What becomes of the cache's file, and what the log then says. */
const MISHAPS = {
  deleted: [(file) => fs.rmSync(file), /^/],
  corrupt: [(file) => fs.writeFileSync(file, 'x'.repeat(9000)), /replaced the cache/],
  newer: [
    // The user version is at this offset of an SQLite file.
    (file) => fs.writeFileSync(file, fs.readFileSync(file).fill(9, 63, 64)),
    /another version of darn wrote it/,
  ],
  unwritable: [(file) => (fs.rmSync(file), fs.mkdirSync(file)), /keeping one in memory/],
  'no folder': [
    (file) => {
      fs.rmSync(path.dirname(file), { recursive: true });
      fs.writeFileSync(path.dirname(file), '');
    },
    /cannot write in .*scratch/,
  ],
};

test('decisions outlive whatever becomes of the cache', async (t) => {
  const project = new User(t).workspace(AGE);
  await project.json('watch');
  const [dismissed] = (await settled(project, 'red')).fixes;
  await project.json('dismiss', dismissed.id);
  for (const [mishap, [befall, logged]] of Object.entries(MISHAPS)) {
    await project.user.stop();
    befall(`${project.user.env.XDG_CACHE_HOME}/darn/cache.db`);
    const { state, tests, fixes } = await project.json('status', '--wait=fix');
    assert.deepEqual([state, tests.ran], ['red', 3], mishap);
    assert.ok(!fixes.some(({ id }) => id === dismissed.id), mishap);
    assert.match(project.user.log, logged);
  }
});
