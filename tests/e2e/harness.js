// What the end-to-end tests share. Each test gets a user of its own, and so a daemon of its own:
//
//   test('a saved bug turns the workspace red', async (t) => {
//     const project = new User(t).example('range');
//     await project.json('watch');
//     project.edit('src/range.js', 'value <= end', 'value < end');
//     assert.equal((await project.json('status', '--wait')).state, 'red');
//   });
//
// When the test ends the daemon is stopped, and the test fails if a sanitizer reported anything.
// DARN_BIN is the folder that holds darn and darnd. With DARN_KEEP=1 a test's files stay behind.
'use strict';

const assert = require('node:assert/strict');
const { execFileSync, spawn } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const net = require('node:net');
const path = require('node:path');
const readline = require('node:readline');
const { PassThrough } = require('node:stream');

assert.ok(process.env.DARN_BIN, 'set DARN_BIN to the folder of darn and darnd, or run `make e2e`');

const BIN = path.resolve(process.env.DARN_BIN);
const EXAMPLES = path.join(__dirname, '..', 'examples');
const PACKAGES = path.join(__dirname, '..', 'node_modules');
const PROTOCOL = 1;

/** Turns a hang into a failure. No passing test comes near it. */
const DEADLINE_MS = 120_000;

/** In the standard error of a program, or in the daemon's log. */
const FAULT = /(Address|Leak|Thread|UndefinedBehavior)Sanitizer|: runtime error: |-CRITICAL \*\*/;

/** Settles as `promise` does, or rejects at the deadline. */
function within(promise, what) {
  let timer;
  const deadline = new Promise((_, reject) => {
    timer = setTimeout(reject, DEADLINE_MS, new Error(`gave up waiting for ${what}`));
  });
  return Promise.race([promise, deadline]).finally(() => clearTimeout(timer));
}

function writeFile(file, content) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, content);
}

/** A connection to the daemon's socket. */
class Connection {
  #lines;
  #unread = [];
  #lastId = 0;

  constructor(socket) {
    this.socket = socket;
    // A daemon that hangs up on unread input causes a reset, which is one more way to be closed.
    const reader = readline.createInterface({ input: socket }).on('error', () => {});
    const lines = new PassThrough({ objectMode: true });
    reader.on('line', (line) => lines.write(line));
    socket.on('error', () => {}).on('close', () => lines.end());
    this.#lines = lines[Symbol.asyncIterator]();
  }

  /** Sends one line: a string or Buffer as it is, anything else as JSON. */
  send(message) {
    const raw = typeof message === 'string' || Buffer.isBuffer(message);
    this.socket.write(raw ? message : JSON.stringify(message));
    this.socket.write('\n');
  }

  /** The first message that `wanted` accepts, keeping the others; null once the daemon hangs up. */
  async receive(wanted = () => true) {
    for (;;) {
      const index = this.#unread.findIndex(wanted);
      if (index >= 0) return this.#unread.splice(index, 1)[0];
      const { value, done } = await within(this.#lines.next(), 'a message from the daemon');
      if (done) return null;
      this.#unread.push(JSON.parse(value));
    }
  }

  /** Sends a request and returns its id, for `reply`. This is how requests overlap. */
  start(method, params = {}) {
    this.send({ jsonrpc: '2.0', id: ++this.#lastId, method, params });
    return this.#lastId;
  }

  /** The whole reply to a request, with its `result` or `error`. */
  reply(id) {
    return this.receive((message) => message.id === id);
  }

  request(method, params) {
    return this.reply(this.start(method, params));
  }

  /** The result of a request that must succeed. */
  async call(method, params) {
    const reply = await this.request(method, params);
    assert.ok(reply?.result, `${method} answered ${JSON.stringify(reply)}`);
    return reply.result;
  }

  /** Resolves when the daemon has hung up. */
  async closed() {
    await this.receive(() => false);
  }

  close() {
    this.socket.destroy();
  }
}

/** A project's folder. File names are relative to `root`. */
class Workspace {
  constructor(user, root) {
    this.user = user;
    this.root = root;
  }

  path(file) {
    return path.join(this.root, file);
  }

  /** Pass a null encoding for a Buffer. */
  read(file, encoding = 'utf8') {
    return fs.readFileSync(this.path(file), encoding);
  }

  /** Writes in place, making folders as needed. */
  save(file, content) {
    writeFile(this.path(file), content);
  }

  /** Writes a new file and renames it over the old one, as many editors do. */
  saveByRename(file, content) {
    this.save(`${file}.new`, content);
    fs.renameSync(this.path(`${file}.new`), this.path(file));
  }

  /** Saves the file with its only `before` replaced by `after`. */
  edit(file, before, after) {
    const parts = this.read(file).split(before);
    assert.equal(parts.length, 2, `${file} should hold ${JSON.stringify(before)} exactly once`);
    this.save(file, parts.join(after));
  }

  remove(file) {
    fs.rmSync(this.path(file), { recursive: true });
  }

  /** Runs git, which must succeed, and returns its output. */
  git(...args) {
    const options = { cwd: this.root, env: this.user.env, encoding: 'utf8', stdio: 'pipe' };
    return execFileSync('git', args, options);
  }

  /** Runs darn here: `{status, stdout, stderr}`. */
  darn(...args) {
    return this.user.run('darn', args, { cwd: this.root });
  }

  /** Runs darn here with --json, and returns what it printed. */
  async json(...args) {
    const { status, stdout, stderr } = await this.darn(...args, '--json');
    this.user.lastAnswer = stdout;
    assert.ok(stdout, `darn ${args.join(' ')} exited with ${status} and no output: ${stderr}`);
    return JSON.parse(stdout);
  }
}

/** A home and XDG folders that last as long as one test. `env` may be changed between commands. */
class User {
  #children = new Set();
  #connections = [];
  #workspaces = 0;
  lastAnswer = '';

  /** `t` is the test's context. An undefined value in `env` unsets that variable. */
  constructor(t, env = {}) {
    // Not os.tmpdir(), which can be too long for a socket's address.
    this.folder = fs.realpathSync(fs.mkdtempSync('/tmp/darn-'));
    const make = (name) => fs.mkdirSync(this.path(name), { recursive: true, mode: 0o700 });
    const reports = `log_path=${make('sanitizers')}/report`;
    this.env = {
      PATH: process.env.PATH,
      LANG: 'C.UTF-8',
      HOME: make('home'),
      XDG_RUNTIME_DIR: make('run'),
      XDG_CACHE_HOME: make('cache'),
      XDG_STATE_HOME: make('state'),
      XDG_CONFIG_HOME: make('config'),
      // GCC's UBSan ignores log_path beside ASan, so it aborts and ASan reports that.
      ASAN_OPTIONS: `${reports}:handle_abort=1`,
      UBSAN_OPTIONS: `${reports}:abort_on_error=1:print_stacktrace=1`,
      TSAN_OPTIONS: reports,
      G_DEBUG: 'fatal-criticals',
      G_SLICE: 'always-malloc',
      GIT_CONFIG_NOSYSTEM: '1',
      DARN_POWER_SUPPLY: make('power'),
      DARN_DEBUG: process.env.DARN_DEBUG,
      // Comparing each save with the last starts three more runners, which most tests do not need.
      DARN_WITHOUT: 'changes',
      ...env,
    };
    writeFile(this.path('home/.gitconfig'), '[user]\nname = test\nemail = test@example.invalid\n');
    t.after(() => this.#finish(t));
  }

  path(name) {
    return path.join(this.folder, name);
  }

  get socketPath() {
    const { XDG_RUNTIME_DIR: runtime, XDG_STATE_HOME: state } = this.env;
    return runtime ? `${runtime}/darn/socket` : `${state}/darn/run/socket`;
  }

  /** The daemon's log so far. */
  get log() {
    const file = `${this.env.XDG_STATE_HOME}/darn/log`;
    return fs.existsSync(file) ? fs.readFileSync(file, 'utf8') : '';
  }

  /** Writes the user's own darn.conf. */
  configure(text) {
    writeFile(`${this.env.XDG_CONFIG_HOME}/darn/darn.conf`, text);
  }

  /**
   * A workspace of these files, given as `{path: content}`. Options:
   * - `name`: of its folder
   * - `packages`: false for no package.json, which otherwise runs Mocha, and no node_modules,
   *   which otherwise links to the pinned packages
   * - `git`: true for a repository with the files committed
   */
  workspace(files, { name = `project${++this.#workspaces}`, packages = true, git = false } = {}) {
    const workspace = new Workspace(this, this.path(name));
    fs.mkdirSync(workspace.root, { recursive: true });
    if (packages) {
      workspace.save('package.json', '{ "scripts": { "test": "mocha" } }\n');
      fs.symlinkSync(PACKAGES, workspace.path('node_modules'));
    }
    if (git) workspace.save('.gitignore', 'node_modules\n');
    for (const [file, content] of Object.entries(files)) workspace.save(file, content);
    if (git) {
      workspace.git('init', '--initial-branch=main');
      workspace.git('add', '--all');
      workspace.git('commit', '--message=Start');
    }
    return workspace;
  }

  /** A copy of a folder in tests/examples, with the options of `workspace`. */
  example(name, options) {
    const source = path.join(EXAMPLES, name);
    const files = fs
      .readdirSync(source, { recursive: true })
      .filter((file) => fs.statSync(path.join(source, file)).isFile())
      .map((file) => [file, fs.readFileSync(path.join(source, file))]);
    return this.workspace(Object.fromEntries(files), options);
  }

  /**
   * Starts `darn`, `darnd` or an absolute path. The child's `finished` resolves to
   * `{status, signal, stdout, stderr}`. If it outlives the test it is killed.
   */
  spawn(program, args = [], { cwd = this.env.HOME, env = {} } = {}) {
    const child = spawn(path.resolve(BIN, program), args, { cwd, env: { ...this.env, ...env } });
    const output = { stdout: '', stderr: '' };
    for (const stream of Object.keys(output)) {
      child[stream].setEncoding('utf8').on('data', (text) => (output[stream] += text));
    }
    child.stdin.on('error', () => {}); // It need not read its input.
    this.#children.add(child);
    child.finished = once(child, 'close').then(([status, signal]) => {
      assert.doesNotMatch(output.stderr, FAULT);
      return { status, signal, ...output };
    });
    return child;
  }

  /** As `spawn`, but gives it `options.input` and waits for its end. */
  run(program, args = [], options = {}) {
    const child = this.spawn(program, args, options);
    child.stdin.end(options.input);
    return within(child.finished, `${program} ${args.join(' ')}`);
  }

  /** Runs darn in the home folder, outside any workspace. */
  darn(...args) {
    return this.run('darn', args);
  }

  /** Connects, starting the daemon if need be. The connection's `pid` is set by the handshake. */
  async connect({ hello = true } = {}) {
    let connection = await this.#dial();
    if (!connection) {
      const { status, stderr } = await this.run('darnd', ['--detach']);
      assert.equal(status, 0, stderr);
      connection = await this.#dial();
    }
    if (hello) connection.pid = (await connection.call('hello', { protocol: PROTOCOL })).pid;
    return connection;
  }

  /** Stops the daemon, if one is running, and waits until it has exited. */
  async stop() {
    const connection = await this.#dial();
    if (!connection) return;
    const hello = await connection.request('hello', { protocol: PROTOCOL });
    connection.start('stop');
    try {
      await connection.closed();
    } catch (error) {
      process.kill(hello.result.pid, 'SIGKILL');
      throw error;
    }
  }

  async #dial() {
    const socket = net.connect(this.socketPath);
    try {
      await once(socket, 'connect');
    } catch {
      return null;
    }
    this.#connections.push(new Connection(socket));
    return this.#connections.at(-1);
  }

  async #finish(t) {
    if (t.error) t.diagnostic(`${this.lastAnswer.slice(0, 2000)}\n${this.log.slice(-2000)}`);
    try {
      await this.stop();
      const folder = this.path('sanitizers');
      const reports = fs.readdirSync(folder).map((file) => fs.readFileSync(`${folder}/${file}`));
      if (reports.length > 0 || FAULT.test(this.log)) assert.fail(reports.join('\n') + this.log);
    } finally {
      for (const connection of this.#connections) connection.close();
      for (const child of this.#children) child.kill('SIGKILL');
      if (process.env.DARN_KEEP) t.diagnostic(`kept ${this.folder}`);
      else fs.rmSync(this.folder, { recursive: true, force: true });
    }
  }
}

/** The options of a test that only varies a quicker one, and so is left to `make soak`. */
const SOAK = { skip: !process.env.DARN_SOAK && 'in make soak' };

module.exports = { BIN, PACKAGES, PROTOCOL, SOAK, User, within };
