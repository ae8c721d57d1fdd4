// The daemon as any client sees it: through the socket alone. Every answer meets the schema.
'use strict';

const assert = require('node:assert/strict');
const { once } = require('node:events');
const fs = require('node:fs');
const net = require('node:net');
const path = require('node:path');
const { test } = require('node:test');
const { PROTOCOL, User, within } = require('./harness');
const { conforming } = require('./schema');

const SOURCE = 'src/range.js';
const HANG = "it('hangs', function () { this.timeout(0); for (;;); });\n";

const plantBug = (project) => project.edit(SOURCE, 'value <= end', 'value < end');
const removeBug = (project) => project.edit(SOURCE, 'value < end', 'value <= end');
const envOf = (variables) =>
  Object.entries(variables)
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => `${name}=${value}`);

/** A connection whose requests are about one folder, unless they name another. */
async function connect(user, project) {
  const link = await user.connect();
  const about = (params) => ({ dir: project?.root, ...params });
  return {
    link,
    start: (method, params) => link.start(method, about(params)),
    call: async (method, params) => conforming(method, await link.call(method, about(params))),
    refusal: async (method, params) =>
      conforming('error', (await link.request(method, about(params))).error),
    list: async () => conforming('list', await link.call('list')).workspaces,
    notification: async (method, wanted = () => true) =>
      conforming(
        method,
        (await link.receive((m) => m.method === method && wanted(m.params))).params,
      ),
  };
}

async function open(t, options) {
  const user = new User(t);
  const project = user.example('range', options);
  return { user, project, daemon: await connect(user, project) };
}

async function watchGreen(t, options) {
  const setup = await open(t, options);
  await setup.daemon.call('watch');
  const green = await setup.daemon.call('status', { wait: 'idle' });
  assert.equal(green.state, 'green');
  return { ...setup, green };
}

async function watchRed(t) {
  const setup = await watchGreen(t);
  plantBug(setup.project);
  const red = await setup.daemon.call('status', { wait: 'idle' });
  assert.ok(red.fixes.length > 0);
  return { ...setup, red };
}

/** Runs darnd in the foreground, and resolves once it listens. */
async function foreground(user, env) {
  const child = user.spawn('darnd', [], { env });
  await within(once(child.stderr, 'data'), 'the first line of the log');
  return child;
}

test('only the owner can reach the socket or read the log', async (t) => {
  const user = new User(t);
  await user.connect();
  const mode = (file) => fs.statSync(file).mode & 0o777;
  assert.equal(mode(user.socketPath), 0o600);
  assert.equal(mode(path.dirname(user.socketPath)), 0o700);
  assert.equal(mode(user.path('state/darn/log')), 0o600);
});

test('a runtime folder that others can enter is refused', async (t) => {
  const user = new User(t);
  fs.mkdirSync(user.path('run/darn'));
  fs.chmodSync(user.path('run/darn'), 0o755);
  const { status, stderr } = await user.run('darnd', ['--detach']);
  assert.equal(status, 2);
  assert.match(stderr, /mode 700/);
});

test('without XDG_RUNTIME_DIR the socket lies beside the state', async (t) => {
  const user = new User(t, { XDG_RUNTIME_DIR: undefined });
  await user.connect();
  assert.ok(fs.statSync(user.path('state/darn/run/socket')).isSocket());
});

test('nothing but stop works before a handshake of the same version', async (t) => {
  const user = new User(t);
  const link = await user.connect({ hello: false });
  assert.equal((await link.request('list')).error.code, 2);
  const { error } = await link.request('hello', { protocol: PROTOCOL + 1 });
  assert.match(error.message, /darn stop/);
  assert.equal((await link.request('list')).error.code, 2);
  conforming('hello', await (await user.connect()).call('hello', { protocol: PROTOCOL }));

  conforming('stop', await link.call('stop'));
  assert.ok(!fs.existsSync(user.socketPath));
  await link.closed();
});

test('each malformed request gets its error, and the connection goes on', async (t) => {
  const link = await new User(t).connect();
  const request = (method, params) => ({ jsonrpc: '2.0', id: 'x', method, params });
  const cases = [
    ['{"jsonrpc":', -32700],
    [Buffer.from([0x22, 0xff, 0x22]), -32700],
    ['\0', -32700],
    ['['.repeat(100_000), -32700],
    ['7', -32600],
    [[request('list')], -32600],
    [{ id: 'x', method: 'list' }, -32600],
    [{ ...request('list'), id: {} }, -32600],
    [request('é'.repeat(99)), -32601],
    [request('list', []), -32602],
    [request('list', { dir: '/' }), -32602],
    [request('status', {}), -32602],
    [request('status', { dir: 'relative' }), -32602],
    [request('status', { dir: [47, 0] }), -32602],
    [request('status', { dir: '/', wait: 'ever' }), -32602],
    [request('status', { dir: '/', timeout: -1 }), -32602],
    [request('repair', { dir: '/', env: [1] }), -32602],
    [request('status', { dir: 'x'.repeat(5 << 20) }), 6],
  ];
  for (const [line, code] of cases) {
    link.send(line);
    const { error } = await link.receive();
    assert.equal(conforming('error', error).code, code, error.message);
  }

  link.send('\r');
  link.send({ jsonrpc: '2.0', method: 'list' });
  link.send(`${JSON.stringify(request('list'))}\r`);
  assert.deepEqual(await link.receive(), { jsonrpc: '2.0', id: 'x', result: { workspaces: [] } });
});

test('a client that never reads is dropped', async (t) => {
  const user = new User(t);
  const other = await user.connect();
  const socket = net.connect(user.socketPath).on('error', () => {});
  const closed = new Promise((resolve) => socket.on('close', resolve));
  const line = `${JSON.stringify({ jsonrpc: '2.0', id: 'x'.repeat(1 << 20), method: 'list' })}\n`;
  socket.pause();
  for (let i = 0; i < 80; i++) socket.write(line);
  await within(closed, 'the daemon to hang up');
  assert.match(user.log, /does not read/);
  await other.call('list');
});

test('clients that start at once get one daemon', async (t) => {
  const user = new User(t);
  const links = await Promise.all([1, 2, 3, 4].map(() => user.connect()));
  assert.equal(new Set(links.map((link) => link.pid)).size, 1);
  assert.equal(user.log.match(/started as/g).length, 1);
  assert.match((await user.run('darnd')).stderr, /already running/);
});

test('the daemon exits on a signal, without its socket, and with nothing to do', async (t) => {
  const user = new User(t);
  const endings = [
    [{}, (child) => child.kill('SIGTERM'), /Terminated/],
    [{}, () => fs.rmSync(user.socketPath), /socket was removed/],
    [{ DARN_IDLE_SECONDS: '1' }, () => {}, /nothing to watch/],
  ];
  for (const [env, provoke, reason] of endings) {
    const child = await foreground(user, env);
    provoke(child);
    const { status, stderr } = await within(child.finished, 'the daemon to exit');
    assert.equal(status, 0);
    assert.match(stderr, reason);
    assert.ok(!fs.existsSync(user.socketPath));
  }
});

test('a full log is set aside', async (t) => {
  const user = new User(t);
  fs.mkdirSync(user.path('state/darn'));
  fs.writeFileSync(user.path('state/darn/log'), Buffer.alloc(1 << 20, '\n'));
  await user.connect();
  assert.match(user.log, /^\d{4}-\d\d-\d\d \d\d:\d\d:\d\d\.\d{3} /);
  assert.equal(fs.statSync(user.path('state/darn/log.old')).size, 1 << 20);
});

test('a workspace is found from any folder inside, and a nested project can have its own', async (t) => {
  const { user, project, daemon } = await open(t, { name: 'café project' });
  project.save('inner/package.json', '{}\n');
  fs.symlinkSync(project.path('src'), user.path('link'));
  const rootOf = async (method, dir) => (await daemon.call(method, { dir })).root;

  assert.equal(await rootOf('watch', project.path('src')), project.root);
  assert.equal(await rootOf('status', user.path('link')), project.root);
  assert.equal(await rootOf('status', project.path('inner')), project.root);
  assert.equal(await rootOf('watch', project.path('inner')), project.path('inner'));
  assert.equal(await rootOf('status', project.path('inner')), project.path('inner'));
  assert.equal((await daemon.list()).length, 2);

  project.remove('inner');
  assert.equal(await rootOf('unwatch', project.path('inner')), project.path('inner'));
  assert.equal((await daemon.list()).length, 1);
});

test('folders that cannot be workspaces are refused', async (t) => {
  const { user, project, daemon } = await open(t);
  fs.mkdirSync(user.path('home/.git'));
  assert.match((await daemon.refusal('watch', { dir: user.env.HOME })).message, /too wide/);
  assert.match((await daemon.refusal('repair', { dir: user.env.HOME })).message, /too wide/);
  assert.equal((await daemon.refusal('status', { dir: user.env.HOME })).code, 3);
  assert.equal((await daemon.refusal('watch', { dir: user.path('missing') })).code, 3);
  assert.equal((await daemon.refusal('watch', { dir: project.path(SOURCE) })).code, 3);
  assert.equal((await daemon.refusal('pause')).code, 3);
  assert.match((await daemon.refusal('repair', { paths: ['..'] })).message, /outside/);
  assert.match((await daemon.refusal('repair', { paths: ['nothing.js'] })).message, /nothing\.js/);
  assert.deepEqual(await daemon.list(), []);
});

test('a folder whose name is not UTF-8 can be watched', async (t) => {
  const user = new User(t);
  const folder = Buffer.from(user.path('caf\xe9'), 'latin1');
  fs.mkdirSync(folder);
  const daemon = await connect(user, { root: [...folder] });
  assert.equal((await daemon.call('watch')).root, user.path('caf\ufffd'));
  assert.equal((await daemon.call('unwatch')).watched, false);
  fs.rmdirSync(folder);
});

test('a long poll ends at a change of content, and not before', async (t) => {
  const { project, daemon, green } = await watchGreen(t);
  const poll = daemon.start('status', { after: green.generation, wait: 'tests' });
  project.save(SOURCE, project.read(SOURCE));
  assert.equal((await daemon.call('status', { wait: 'idle' })).generation, green.generation);
  assert.ok((await daemon.call('status', { after: green.generation, timeout: 0.01 })).timed_out);

  plantBug(project);
  const { result } = await daemon.link.reply(poll);
  assert.equal(result.state, 'red');
  assert.ok(result.generation > green.generation);

  const never = { after: Number.MAX_SAFE_INTEGER };
  for (let open = 0; open < 1024; open++) daemon.start('status', never);
  assert.match((await daemon.refusal('status', never)).message, /too many requests/);
});

test('a wait answers for the last of many saves', async (t) => {
  const { project, daemon } = await watchGreen(t);
  for (let round = 0; round < 3; round++) {
    plantBug(project);
    assert.notEqual((await daemon.call('fixes')).state, 'green');
    removeBug(project);
    const report = await daemon.call('status', { wait: 'tests' });
    assert.deepEqual([report.state, report.fixes], ['green', []]);
  }
  plantBug(project);
  assert.ok((await daemon.call('status', { wait: 'fix' })).fixes.length > 0);
});

test('a save cancels a job that hangs', async (t) => {
  const { project, daemon } = await watchGreen(t);
  project.save('test/hang.js', HANG);
  assert.equal((await daemon.call('fixes')).phase, 'testing');
  project.remove('test/hang.js');
  assert.equal((await daemon.call('status', { wait: 'idle' })).state, 'green');
});

test('a wait sees a change to an ignored file that a test reads', async (t) => {
  const { project, daemon } = await open(t, { git: true });
  project.save('.gitignore', 'node_modules\nlocal.json\n');
  project.save('local.json', 'true');
  project.save('test/extra.js', "it('is on', () => require('assert')(require('../local.json')));");
  await daemon.call('watch');
  const green = await daemon.call('status', { wait: 'idle' });
  project.save('local.json', 'false');
  const red = await daemon.call('status', { wait: 'tests' });
  assert.deepEqual([green.state, red.state], ['green', 'red']);
  assert.ok(red.generation > green.generation);
});

test('a subscriber gets each report until it unsubscribes', async (t) => {
  const { user, project, daemon } = await watchGreen(t);
  const editor = await connect(user, project);
  assert.equal((await editor.call('subscribe')).state, 'green');
  plantBug(project);
  const fixed = await editor.notification('report', (report) => report.fixes.length > 0);

  await editor.call('unsubscribe');
  removeBug(project);
  await daemon.call('status', { wait: 'idle' });
  await user.stop();
  assert.equal(await editor.link.receive((m) => m.params?.generation > fixed.generation), null);
});

test('a subscriber hears of each change of mode', async (t) => {
  const { user, project, daemon } = await watchGreen(t);
  const editor = await connect(user, project);
  await editor.call('subscribe');
  await daemon.call('pause');
  const { generation } = await editor.notification('report', (report) => report.paused);
  await daemon.call('resume');
  await editor.notification('report', (report) => report.generation > generation && !report.paused);
  await daemon.call('unwatch');
  await editor.notification('report', (report) => !report.watched);
});

test('a paused workspace tests nothing and shows nothing stale', async (t) => {
  const { project, daemon } = await watchGreen(t);
  assert.ok((await daemon.call('pause')).paused);
  plantBug(project);
  const paused = await daemon.call('status', { wait: 'idle' });
  assert.equal(paused.state, 'unknown');
  assert.match(paused.problems[0].message, /darn resume/);
  await daemon.call('resume');
  assert.equal((await daemon.call('status', { wait: 'tests' })).state, 'red');
});

test('a fix is shown, applied and undone', async (t) => {
  const { project, daemon, red } = await watchRed(t);
  const [{ id }] = red.fixes;
  const buggy = project.read(SOURCE);
  const shown = await daemon.call('show', { id: id.slice(0, -1) });
  assert.deepEqual([shown.id, shown.root], [id, project.root]);
  assert.equal((await daemon.refusal('show', { id: 'none' })).code, 4);
  assert.ok((await daemon.call('why')).suspects.length > 0);
  assert.ok((await daemon.call('doctor')).checks.length > 0);

  assert.equal((await daemon.call('apply')).fix.id, id);
  assert.deepEqual((await daemon.call('status')).fixes, []);
  assert.equal((await daemon.call('status', { wait: 'tests' })).state, 'green');

  const undone = await daemon.call('undo');
  assert.deepEqual([undone.id, undone.files, project.read(SOURCE)], [id, [SOURCE], buggy]);
  assert.equal((await daemon.refusal('undo')).code, 4);
});

test('a fix that a save has overtaken is refused', async (t) => {
  const { project, daemon, red } = await watchRed(t);
  removeBug(project);
  const saved = project.read(SOURCE);
  assert.equal((await daemon.refusal('apply', { id: red.fixes[0].id })).code, 5);
  assert.equal(project.read(SOURCE), saved);
});

test('watched folders and dismissals outlast a killed daemon', async (t) => {
  const user = new User(t);
  const project = user.example('range');
  const child = await foreground(user);
  const daemon = await connect(user, project);
  plantBug(project);
  await daemon.call('watch');
  const [{ id }] = (await daemon.call('status', { wait: 'fix' })).fixes;
  const offers = (report) => report.fixes.some((fix) => fix.id === id);
  await daemon.call('dismiss', { id });
  assert.ok(!offers(await daemon.call('status')));

  child.kill('SIGKILL');
  await child.finished;
  const again = await connect(user, project);
  const report = await again.call('status', { wait: 'fix' });
  assert.deepEqual([report.watched, report.state, offers(report)], [true, 'red', false]);
});

test('a secret is never stored, and a restart asks for it again', async (t) => {
  const { user, project, daemon } = await open(t);
  const secret = 'not-for-the-disk';
  const env = envOf({ ...user.env, SECRET_TOKEN: secret, SHLVL: '9' });
  project.save('test/extra.js', "it('signs', () => require('assert')(process.env.SECRET_TOKEN));");
  await daemon.call('watch', { env });
  assert.equal((await daemon.call('status', { wait: 'idle' })).state, 'green');
  await user.stop();
  for (const file of fs.readdirSync(user.path('state/darn'))) {
    assert.ok(!fs.readFileSync(user.path(`state/darn/${file}`)).includes(secret), file);
  }

  const again = await connect(user, project);
  const lost = JSON.stringify((await again.call('rerun')).problems);
  assert.match(lost, /SECRET_TOKEN/);
  assert.doesNotMatch(lost, /SHLVL|HOME/);
  assert.equal((await again.call('rerun', { env })).state, 'green');

  await user.stop();
  user.env.SECRET_TOKEN = secret;
  assert.equal((await (await connect(user, project)).call('rerun')).state, 'green');
});

test('repair leaves a folder unwatched, and its fixes outlast a restart', async (t) => {
  const { user, project, daemon } = await open(t);
  plantBug(project);
  assert.equal((await daemon.call('status', { wait: 'idle' })).state, 'unknown');
  const report = await daemon.call('repair', { progress: true, first: true });
  assert.deepEqual([report.state, report.watched, report.timed_out], ['red', false, false]);
  assert.equal((await daemon.notification('progress')).phase, 'testing');
  assert.deepEqual(await daemon.list(), []);

  await user.stop();
  const again = await connect(user, project);
  assert.equal((await again.call('apply')).fix.id, report.fixes[0].id);
  assert.equal((await again.call('status', { wait: 'idle' })).state, 'unknown');
});

test('repair answers at its timeout', async (t) => {
  const { project, daemon } = await open(t);
  project.save('test/hang.js', HANG);
  const report = await daemon.call('repair', { timeout: 0.3 });
  assert.ok(report.timed_out);
  assert.notEqual(report.state, 'green');
});

test('a client that hangs up cancels its own repair, and the next in line runs', async (t) => {
  const { user, project, daemon } = await open(t);
  project.save('test/hang.js', HANG);
  const leaver = await connect(user, project);
  leaver.start('repair', { progress: true, timeout: 3600 });
  await leaver.notification('progress');
  leaver.link.close();
  assert.equal((await daemon.call('status', { wait: 'idle' })).state, 'unknown');

  project.remove('test/hang.js');
  const repairs = [daemon.start('repair'), daemon.start('repair')];
  for (const id of repairs) assert.equal((await daemon.link.reply(id)).result.state, 'green');
});

test('a narrowed repair in a watched folder gives way to the whole suite', async (t) => {
  const { project, daemon, green } = await watchGreen(t);
  project.save('test/extra.js', "it('passes', () => {});\n");
  const narrow = await daemon.call('repair', { dir: project.path('test'), paths: ['range.js'] });
  assert.equal(narrow.tests.passed, green.tests.passed);
  const whole = await daemon.call('status', { wait: 'tests' });
  assert.equal(whole.tests.passed, green.tests.passed + 1);
});

test('a narrowed repair that passes is not recalled as the whole verdict', async (t) => {
  const { user, project, daemon } = await open(t);
  project.save('test/extra.js', "it('passes', () => {});\n");
  plantBug(project);
  assert.equal((await daemon.call('repair', { first: true })).state, 'red');
  assert.equal((await daemon.call('repair', { paths: ['test/extra.js'] })).state, 'green');
  await user.stop();
  assert.equal((await project.json('status')).state, 'red');
});

test('stop answers those who wait, though a test hangs', async (t) => {
  const { user, project, daemon } = await watchGreen(t);
  project.save('test/hang.js', HANG);
  const waiting = daemon.start('status', { wait: 'idle' });
  await daemon.call('fixes');
  await user.stop();
  assert.match((await daemon.link.reply(waiting)).error.message, /stopped/);
});
