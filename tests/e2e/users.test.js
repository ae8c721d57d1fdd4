// What needs a second user, and so root to become one.
'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { BIN, PROTOCOL, SOAK, User } = require('./harness');

const ROOT = { skip: process.getuid() !== 0 && 'only root can be another user' };

const asNobody = (user, command, options) =>
  user.run('/usr/bin/setpriv', ['--reuid=65534', '--regid=65534', '--clear-groups', ...command], {
    cwd: '/',
    ...options,
  });

test('another user gets no answer, even if the socket is opened to all', ROOT, async (t) => {
  const user = new User(t);
  await user.connect();
  const hello = { jsonrpc: '2.0', id: 1, method: 'hello', params: { protocol: PROTOCOL } };
  const command = ['socat', '-t', '60', '-', `UNIX-CONNECT:${user.socketPath},shut-none`];
  const ask = () => asNobody(user, command, { input: `${JSON.stringify(hello)}\n` });
  assert.match((await ask()).stderr, /Permission denied/);

  const opened = [user.socketPath, path.dirname(user.socketPath), user.path('run'), user.folder];
  for (const file of opened) fs.chmodSync(file, 0o777);
  const { stdout, stderr } = await ask();
  assert.doesNotMatch(stderr, /Permission denied/);
  assert.equal(stdout, '');
});

test('the sandbox holds for a user who is not root', SOAK.skip ? SOAK : ROOT, async (t) => {
  const user = new User(t);
  fs.chmodSync(user.folder, 0o755);
  for (const part of ['bin', 'libexec']) {
    fs.cpSync(path.join(BIN, '..', part), user.path(part), { recursive: true });
  }
  fs.chownSync(user.env.HOME, 65534, 65534);
  const command = ['env', '-i', 'PATH=/usr/bin:/bin', `HOME=${user.env.HOME}`];
  const { status, stdout, stderr } = await asNobody(user, [
    ...command,
    user.path('bin/sandbox_test'),
  ]);
  assert.equal(status, 0, stdout + stderr);
});
