// The daemon under systemd, and its replacement by a newer client.
'use strict';

const assert = require('node:assert/strict');
const { once } = require('node:events');
const fs = require('node:fs');
const net = require('node:net');
const path = require('node:path');
const readline = require('node:readline');
const test = require('node:test');
const { BIN, PROTOCOL, User, within } = require('./harness.js');
const { which } = require('./terminal.js');

async function hear(stream, text) {
  for (let heard = ''; !heard.includes(text);) heard += await within(once(stream, 'data'), text);
}

test('the units pass systemd-analyze verify', async (t) => {
  const user = new User(t);
  const service = fs.readFileSync(`${BIN}/../systemd/darn.service`, 'utf8');
  assert.match(service, /^ExecStart="\/.*\/darnd"$/m);
  const units = user.workspace(
    {
      'darn.service': service.replace(/(?<=^ExecStart=").*(?=\/darnd")/m, BIN),
      'darn.socket': fs.readFileSync(`${__dirname}/../../systemd/darn.socket`),
    },
    { packages: false },
  );
  const files = ['darn.service', 'darn.socket'].map((name) => units.path(name));
  const args = ['--user', '--man=no', 'verify', ...files];
  const { status, stdout, stderr } = await user.run(which('systemd-analyze'), args);
  assert.doesNotMatch(stdout + stderr, /darn\./);
  assert.equal(status, 0, stderr);
});

test('socket activation starts a daemon that reports readiness and repairs', async (t) => {
  const user = new User(t, { DARN_PROMPT_MS: '60000' });
  const project = user.example('range');
  project.edit('src/range.js', 'value <= end', 'value < end');
  fs.mkdirSync(path.dirname(user.socketPath), { mode: 0o700 });

  const notify = user.path('notify');
  const manager = user.spawn(which('socat'), ['-d', '-d', '-u', `UNIX-RECV:${notify}`, '-']);
  await hear(manager.stderr, 'starting data transfer');
  const passed = Object.keys(user.env).filter((name) => user.env[name] !== undefined);
  const service = user.spawn(which('systemd-socket-activate'), [
    `--listen=${user.socketPath}`,
    `--setenv=NOTIFY_SOCKET=${notify}`,
    ...passed.map((name) => `--setenv=${name}`),
    `${BIN}/darnd`,
  ]);
  await hear(service.stderr, 'Listening on');

  assert.equal((await project.darn('prompt')).stdout, '');
  assert.equal(user.log, '', 'the prompt starts no daemon, even here');

  const ready = hear(manager.stdout, 'READY=1');
  const report = await project.json('repair', '--first');
  assert.equal(report.fixes[0].description, 'replace `<` with `<=`');
  await ready;
  const link = await user.connect();
  const { pid, managed } = await link.call('hello', { protocol: PROTOCOL });
  assert.deepEqual([pid, managed], [service.pid, true]);

  await Promise.all([hear(manager.stdout, 'STOPPING=1'), user.darn('stop')]);
  assert.equal((await service.finished).status, 0);
  assert.ok(fs.existsSync(user.socketPath), "the socket is systemd's to remove");
});

test('a daemon whose program was upgraded gives way, and its folders stay watched', async (t) => {
  const user = new User(t);
  const project = user.workspace({}, { packages: false });
  fs.copyFileSync(`${BIN}/darnd`, user.path('darnd'));
  await user.run(user.path('darnd'), ['--detach']);
  const old = await user.connect();
  await project.json('watch');
  assert.equal((await user.connect()).pid, old.pid);

  fs.rmSync(user.path('darnd'));
  const { workspaces } = await project.json('list');
  assert.equal(workspaces[0].root, project.root);
  await old.closed();
  assert.notEqual((await user.connect()).pid, old.pid);
});

/** Stands in for a daemon of another version. Resolves to the methods that it was sent. */
async function impersonate(user, hello) {
  const methods = [];
  const server = net.createServer((socket) => {
    readline.createInterface({ input: socket }).on('line', (line) => {
      const { id, method } = JSON.parse(line);
      const answer = method === 'hello' ? hello : { result: { workspaces: [] } };
      methods.push(method);
      socket.write(`${JSON.stringify({ jsonrpc: '2.0', id, ...answer })}\n`);
      if (method !== 'stop') return;
      server.close();
      socket.end();
    });
  });
  fs.mkdirSync(path.dirname(user.socketPath), { mode: 0o700, recursive: true });
  await once(server.listen(user.socketPath), 'listening');
  const { status } = await user.darn('list');
  if (server.listening) server.close();
  await user.stop();
  return [status, ...methods];
}

test('a client replaces an older daemon, and only an older one', async (t) => {
  const user = new User(t);
  const meet = (result) => impersonate(user, { result: { protocol: PROTOCOL, ...result } });
  const refuse = (data) => impersonate(user, { error: { code: 2, message: 'other', data } });

  assert.deepEqual(await meet({ version: '0.0.9' }), [0, 'hello', 'stop']);
  assert.deepEqual(await meet({ version: '10.0.0' }), [0, 'hello', 'list']);
  assert.deepEqual(await meet({ version: '0.0.9', managed: true }), [0, 'hello', 'list']);
  assert.deepEqual(await refuse({ protocol: PROTOCOL - 1, version: '0.0.1' }), [
    0,
    'hello',
    'stop',
  ]);
  assert.deepEqual(await refuse({ protocol: PROTOCOL + 1, version: '10.0.0' }), [2, 'hello']);
});
