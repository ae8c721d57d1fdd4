// The command line: usage, starting and stopping the daemon, and what people read.
'use strict';

const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const { describe, test } = require('node:test');
const { BIN, User, within } = require('./harness');

const ESCAPE = '\x1b';
const COMMANDS = `repair watch unwatch list pause resume status rerun fixes show apply undo dismiss
  why doctor log stop`.split(/\s+/);

/** The range example, with a bug that has a fix. */
function buggy(t, options) {
  const project = new User(t).example('range', options);
  project.edit('src/range.js', 'value <= end', 'value < end');
  return project;
}

/** Returns a function that waits until the child prints a match, after the previous one. */
function reader(child) {
  let unread = '';
  let check = () => {};
  child.stdout.on('data', (text) => {
    unread += text;
    check();
  });
  return (pattern) => {
    const found = new Promise((resolve) => {
      check = () => {
        const match = pattern.exec(unread);
        if (!match) return;
        unread = unread.slice(match.index + match[0].length);
        check = () => {};
        resolve(match);
      };
      check();
    });
    return within(found, `darn to print ${pattern}`);
  };
}

function shell(user, script, options = {}) {
  return user.run('/bin/sh', ['-c', script], { ...options, env: { DARN: `${BIN}/darn` } });
}

describe('usage', () => {
  test('every command has help, which starts no daemon', async (t) => {
    const user = new User(t);
    const overview = await user.darn('help');
    for (const command of COMMANDS) {
      assert.match(overview.stdout, new RegExp(`^  ${command} `, 'm'));
      const { status, stdout } = await user.darn(command, '--help');
      assert.equal(status, 0);
      assert.match(stdout, new RegExp(`^Usage: darn ${command} .*-C DIR.*--json`, 's'));
    }
    assert.match(
      (await user.darn('help', 'changes')).stdout,
      /--timeout SECONDS +search this long/,
    );
    assert.match((await user.darn('help', 'accept')).stdout, /--write +add a test of the new/);
    assert.match((await user.darn('--version')).stdout, /^darn \d+\.\d+\.\d+\n$/);
    assert.ok(!fs.existsSync(user.socketPath));
  });

  test('a mistake is named, as text or as JSON', async (t) => {
    const user = new User(t);
    const mistakes = {
      stauts: /did you mean `darn status`/,
      revert: /did you mean `darn undo`/,
      xyzzy: /`darn help` lists them/,
      'status --wiat': /did you mean `--wait`/,
      'status --wait fix': /did you mean `--wait=fix`/,
      'status --wait=soon': /tests, fix or idle/,
      'status --follow --wait': /neither/,
      'repair --timeout nan': /takes seconds/,
      'repair --timeout -1': /takes seconds/,
      'repair --timeout': /needs SECONDS/,
      'repair --first=1': /takes no value/,
      'apply --first': /apply takes no --first/,
      dismiss: /needs ID/,
      'watch src': /-C/,
      'status -C missing': /'missing': No such file/,
      'status -C .gitconfig': /Not a directory/,
      [`${ESCAPE}[2J`]: /'\\x1b\[2J'/,
    };
    for (const [line, message] of Object.entries(mistakes)) {
      const text = await user.darn(...line.split(' '));
      assert.deepEqual([text.status, text.stdout], [2, ''], line);
      assert.match(text.stderr, message);
      const json = await user.darn('--json', ...line.split(' '));
      assert.deepEqual([json.status, json.stderr], [2, ''], line);
      assert.match(JSON.parse(json.stdout).error.message, message);
    }
  });

  test('output that cannot be written is an error', async (t) => {
    const { status, stderr } = await shell(new User(t), '"$DARN" help >/dev/full');
    assert.equal(status, 2);
    assert.match(stderr, /cannot write the output/);
  });

  test('colour is for terminals, and NO_COLOR turns it off', async (t) => {
    const user = new User(t, { TERM: 'xterm' });
    const onTerminal = (prefix) => shell(user, `${prefix} script -qec '"$DARN" help' /dev/null`);
    assert.ok((await onTerminal('')).stdout.includes(ESCAPE));
    for (const run of [onTerminal('NO_COLOR=1'), onTerminal('TERM=dumb'), user.darn('help')]) {
      const { stdout } = await run;
      assert.match(stdout, /Commands:/);
      assert.ok(!stdout.includes(ESCAPE));
    }
  });

  test('the client links neither GLib nor SQLite', () => {
    const libraries = execFileSync('ldd', [`${BIN}/darn`], { encoding: 'utf8' });
    assert.match(libraries, /jansson/);
    assert.doesNotMatch(libraries, /libglib|sqlite|libevent/);
  });
});

describe('the daemon', () => {
  test('clients that start at once share one', async (t) => {
    const user = new User(t);
    const projects = [1, 2, 3, 4].map(() => user.workspace({}));
    const results = await Promise.all(projects.map((project) => project.darn('watch')));
    for (const { status, stderr } of results) assert.equal(status, 0, stderr);
    const { workspaces } = await projects[0].json('list');
    assert.deepEqual(
      workspaces.map(({ root }) => root),
      projects.map(({ root }) => root),
    );
  });

  test('it holds on to nothing of the client', async (t) => {
    const user = new User(t);
    assert.equal((await shell(user, '"$DARN" list 7>held')).status, 0);
    const { pid } = await user.connect();
    const open = fs.readdirSync(`/proc/${pid}/fd`).map((fd) => {
      return fs.statSync(`/proc/${pid}/fd/${fd}`, { throwIfNoEntry: false })?.ino;
    });
    assert.ok(!open.includes(fs.statSync(user.path('home/held')).ino));
    assert.equal(fs.readlinkSync(`/proc/${pid}/cwd`), '/');
    const session = (id) =>
      fs.readFileSync(`/proc/${id}/stat`, 'utf8').split(') ')[1].split(' ')[3];
    assert.notEqual(session(pid), session('self'));
  });

  test('stop waits for its end; stop and log start none', async (t) => {
    const user = new User(t);
    const json = async (command) => JSON.parse((await user.darn(command, '--json')).stdout);
    assert.deepEqual(await json('stop'), { stopped: false });
    assert.deepEqual((await json('log')).lines, []);
    assert.ok(!fs.existsSync(user.socketPath));

    const connection = await user.connect();
    assert.deepEqual(await json('stop'), { stopped: true });
    assert.ok(!fs.existsSync(user.socketPath));
    await connection.closed();
    assert.deepEqual((await json('log')).lines, user.log.split('\n').slice(0, -1));
  });

  test('one that was killed is replaced', async (t) => {
    const user = new User(t);
    const connection = await user.connect();
    process.kill(connection.pid, 'SIGKILL');
    await connection.closed();
    assert.match((await user.darn('list')).stdout, /No folder is watched/);
  });

  test('one that is missing or will not start is explained', async (t) => {
    const user = new User(t);
    const darn = user.path('darn');
    fs.copyFileSync(`${BIN}/darn`, darn);
    const missing = await user.run(darn, ['list']);
    assert.equal(missing.status, 2);
    assert.match(missing.stderr, /install darnd beside darn/);

    fs.writeFileSync(user.path('darnd'), '#!/bin/sh\necho no room >&2; exit 1', { mode: 0o755 });
    assert.match((await user.run(darn, ['list'])).stderr, /did not start: no room/);
  });

  test('a folder is watched, paused, resumed and, once deleted, unwatched', async (t) => {
    const user = new User(t);
    const project = user.workspace({}, { name: "Zoë's app" });
    assert.match((await user.darn('watch', '-C', project.root)).stdout, /-C '.*Zoë'\\''s app'$/m);
    await project.darn('pause');
    assert.match((await user.darn('list')).stdout, /Zoë's app +paused/);
    assert.equal((await project.json('resume')).paused, false);
    const connection = await user.connect();
    await connection.call('subscribe', { dir: project.root });
    fs.rmSync(project.root, { recursive: true });
    await connection.receive(({ params }) => /darn unwatch/.test(params?.problems[0]?.message));
    assert.match((await user.darn('list')).stdout, /app\n +the folder .* is gone.*darn unwatch/);
    assert.equal((await user.darn('unwatch', '-C', project.root)).status, 0);
    assert.match((await user.darn('list')).stdout, /No folder is watched/);
  });

  test('looking at an unwatched folder runs none of its code', async (t) => {
    const project = buggy(t);
    for (const args of [['status'], ['status', '--wait'], ['fixes'], ['why']]) {
      const { status, stdout } = await project.darn(...args);
      assert.equal(status, 2);
      assert.match(stdout, /`darn repair`.*^unknown: [^\n]*\n$/ms);
    }
    const following = await project.darn('status', '--follow');
    assert.equal(following.status, 2);
    assert.match(following.stderr, /darn watch/);
    assert.equal((await project.darn('undo')).status, 1);
    assert.deepEqual((await project.json('list')).workspaces, []);
  });
});

describe('fixes', () => {
  test('one is found, read, applied and undone from a subfolder', async (t) => {
    const project = buggy(t, { name: 'a b' });
    const darn = (...args) => project.user.run('darn', args, { cwd: project.path('test') });
    const original = project.read('src/range.js');

    const repair = await darn('repair', '--first');
    assert.equal(repair.status, 1);
    assert.match(repair.stdout, /^range[\w.]*js:\d+:(\d+:)? failed: range includes its end$/m);
    assert.match(repair.stdout, /^\.\.\/src\/range\.js:7:\d+: \w+ fix \w+: /m);
    const [, id] = /darn apply (\w+)$/m.exec(repair.stdout);
    assert.equal((await darn('fixes')).status, 0);
    assert.match((await darn('why')).stdout, /^\.\.\/src\/range\.js:\d+:.* suspect: /m);
    assert.match((await darn('show', id)).stdout, /^\.\.\/src\/range\.js:7:.*^\+ .*^Repairs:/ms);
    assert.equal((await darn('show', 'no-such-id')).status, 1);
    assert.equal(project.read('src/range.js'), original);

    assert.equal((await darn('apply', id)).status, 0);
    assert.equal((await darn('rerun')).status, 0);
    for (const args of [
      ['rerun', 'nosuch'],
      ['repair', '../src'],
    ]) {
      const { status, stdout, stderr } = await darn(...args);
      assert.deepEqual([status, stdout], [2, '']);
      assert.match(stderr, /^darn: error: no test/);
    }
    for (const args of [['reject'], ['accept', '--write']]) {
      const { status, stdout, stderr } = await darn(...args);
      assert.equal(status, 1);
      assert.match(stdout + stderr, /is no change to (reject|accept)/);
    }
    project.save('src/range.js', `// Mine.\n${project.read('src/range.js')}`);
    assert.match((await darn('undo')).stdout, /restored \.\.\/src\/range\.js/);
    assert.equal(project.read('src/range.js'), `// Mine.\n${original}`);
    assert.equal((await darn('undo')).status, 1);
  });

  test('one for a file that has changed is not applied', async (t) => {
    const project = buggy(t);
    const { fixes } = await project.json('repair', '--first');
    project.edit('src/range.js', 'value < end', 'end > value');
    const edited = project.read('src/range.js');
    const { status, stdout } = await project.darn('apply', fixes[0].id, '--json');
    assert.notEqual(status, 0);
    assert.match(JSON.parse(stdout).error.message, /changed/);
    assert.equal(project.read('src/range.js'), edited);
  });

  test('a dismissed one is no longer listed', async (t) => {
    const project = buggy(t);
    const [{ id }] = (await project.json('repair', '--first')).fixes;
    assert.equal((await project.darn('dismiss', id)).status, 0);
    assert.ok(!(await project.json('fixes')).fixes.some((fix) => fix.id === id));
  });

  test('once the last is dismissed, a watched folder searches on', async (t) => {
    const project = buggy(t);
    await project.json('watch');
    const { fixes } = await project.json('status', '--wait');
    for (const { id } of fixes.slice(1)) await project.darn('dismiss', id);
    const { stdout } = await project.darn('dismiss', fixes[0].id);
    assert.match(stdout, /no other fix/);
    const after = await project.json('status', '--wait');
    assert.ok(after.search.cached > 0, JSON.stringify(after.search));
    assert.ok(!after.fixes.some(({ id }) => id === fixes[0].id));
  });

  test('without one, the report is short, safe and still of use', async (t) => {
    const user = new User(t);
    const project = user.workspace({
      'index.js': 'exports.name = (n) => String(n + 1);\n',
      'test/name.js': `const { name } = require('..');
        for (let n = 0; n < 9; n++)
          it('\\x1b]0;title\\x07' + n, () => { throw new Error('\\x9b2J' + name(n)); });`,
    });
    const { status, stdout } = await project.darn('repair');
    assert.equal(status, 1);
    assert.doesNotMatch(stdout.replaceAll('\n', ''), /\p{Cc}/u);
    assert.match(stdout, /failed: \\x1b\]0;title\\x070$/m);
    assert.match(stdout, /and 4 more failed/);
    assert.match(stdout, /^index\.js:1:.* suspect: .*^No fix among \d/ms);
  });

  test('--follow prints each verdict and fix, and Ctrl-C leaves the folder watched', async (t) => {
    const project = new User(t).example('range');
    const child = project.user.spawn('darn', ['watch', '--follow'], { cwd: project.root });
    const printed = reader(child);
    await printed(/green: 8 passed/);
    project.edit('src/range.js', 'value <= end', 'value < end');
    await printed(/red: 1 failed, 7 passed/);
    const [, id] = await printed(/darn apply (\w+)\n/);
    await project.darn('apply', id);
    await printed(/green: 8 passed/);
    child.kill('SIGINT');
    await within(child.finished, 'darn to exit');
    assert.equal((await project.json('status')).watched, true);
  });

  test('--follow --json prints a report on each line, until the daemon stops', async (t) => {
    const project = new User(t).workspace({});
    await project.darn('watch');
    const child = project.user.spawn('darn', ['status', '-f', '--json'], { cwd: project.root });
    const [line] = await reader(child)(/.*\n/);
    assert.equal(JSON.parse(line).root, project.root);
    await project.darn('stop');
    const { status, stdout } = await within(child.finished, 'darn to exit');
    assert.equal(status, 2);
    assert.match(JSON.parse(stdout.trim().split('\n').at(-1)).error.message, /has stopped/);
  });
});
