// The prompt and the completions, in the real shells, and the manual pages.
'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const test = require('node:test');
const { stripVTControlCharacters: plain } = require('node:util');
const { BIN, User } = require('./harness.js');
const { conforming } = require('./schema.js');
const { Terminal, which } = require('./terminal.js');

const COMPLETIONS = path.join(__dirname, '../../client/shell/completions');

/** The deadline is for people; a busy test machine needs longer. */
const PATIENT = { DARN_PROMPT_MS: '60000', PATH: `${BIN}:${process.env.PATH}` };

/** Each prompt ends in "[STATUS]> ". */
const SHELLS = {
  bash: {
    command: 'bash -i',
    file: 'home/.bashrc',
    script: `PS1='[$?]> '; source ${COMPLETIONS}/darn
      eval "$(darn init bash)"; eval "$(darn init bash)"`,
  },
  zsh: {
    command: 'zsh -d -i',
    file: 'home/.zshrc',
    script: `PROMPT='[%?]> '; fpath+=${COMPLETIONS}; autoload compinit; compinit -u -D
      eval "$(darn init zsh)"; eval "$(darn init zsh)"`,
  },
  fish: {
    command: 'fish -i',
    file: 'config/fish/config.fish',
    script: `function fish_prompt; printf '[%s]> ' $status; end; source ${COMPLETIONS}/darn.fish
      set fish_autosuggestion_enabled 0; darn init fish | source; darn init fish | source`,
  },
};

test('the prompt follows a workspace, in each shell', async (t) => {
  const user = new User(t, PATIENT);
  const trap = user.path('sprung');
  const project = user.example('range', { name: `%F{1}$(touch sprung) é` });
  const prompt = async (env) =>
    (await user.run('darn', ['prompt'], { cwd: project.path('src'), env })).stdout;

  assert.deepEqual(await project.darn('prompt'), {
    status: 0,
    signal: null,
    stdout: '',
    stderr: '',
  });
  assert.ok(!fs.existsSync(user.socketPath), 'it starts no daemon');
  const link = await user.connect();
  assert.equal(await prompt(), '', 'the folder is not watched');

  project.edit('test/range.js', 'includes its end', `$(touch ${trap}) \`touch ${trap}\``);
  await project.json('watch');
  await project.json('status', '--wait');
  assert.equal(await prompt(), 'darn ✓\n');
  assert.equal(await prompt({ LC_ALL: 'C' }), 'darn ok\n');
  assert.equal((await user.darn('prompt')).stdout, '');
  assert.equal((await user.darn('prompt', '-C', project.root)).stdout, 'darn ✓\n');
  assert.equal(conforming('glance', await project.json('prompt')).state, 'green');

  project.edit('src/range.js', 'value <= end', 'value < end');
  const { fixes } = await project.json('status', '--wait');
  const segment = `darn ✗ 1 → ${fixes.length} ${fixes.length === 1 ? 'fix' : 'fixes'}`;
  assert.equal(await prompt(), `${segment}\n`);

  // Otherwise fish starts a job that reads every manual page.
  fs.mkdirSync(user.path('home/.local/share/fish/generated_completions'), { recursive: true });
  for (const [name, { command, file, script }] of Object.entries(SHELLS)) {
    await t.test(name, async () => {
      fs.mkdirSync(path.dirname(user.path(file)), { recursive: true });
      fs.writeFileSync(user.path(file), `${script}\n`);
      const shell = new Terminal(user, command, { cwd: project.root });
      const first = await shell.until('[0]> ');
      assert.ok(plain(first).endsWith(`${segment} [0]> `), JSON.stringify(first));
      assert.equal(plain(first).split('darn ✗').length, 2, 'a second init adds nothing');
      assert.ok(first.includes('\x1b[36mdarn'), 'fixes are cyan');

      const completes = async (typed, whole) => {
        shell.type(`darn ${typed}\t\x01printf '<%s>' \r`);
        await shell.until(['darn', ...whole.split(' ')].map((word) => `<${word}>`).join(''));
        await shell.until('[0]> ');
      };
      await completes('unw', 'unwatch');
      await completes('repair --fi', 'repair --first');
      await completes('status --wait=f', 'status --wait=fix');
      await completes('init z', 'init zsh');
      await completes('repair package.j', 'repair package.json');
      await completes(`apply ${fixes[0].id.slice(0, -1)}`, `apply ${fixes[0].id}`);

      shell.type('cd /; false\r');
      const outside = plain(await shell.until('[1]> '));
      assert.doesNotMatch(outside.split('\n').at(-1), /darn/);
      shell.type('exit\r');
      await shell.finished;
    });
  }
  assert.ok(!fs.existsSync(trap) && !fs.existsSync(project.path('sprung')));

  project.save('src/range.js', 'function (');
  await project.json('status', '--wait');
  assert.equal(await prompt(), 'darn broken\n');

  await project.json('pause');
  assert.equal(await prompt(), 'darn paused\n');

  process.kill(link.pid, 'SIGSTOP');
  const frozen = await user
    .run('/usr/bin/timeout', ['5', `${BIN}/darn`, 'prompt'], {
      cwd: project.root,
      env: { DARN_PROMPT_MS: undefined },
    })
    .finally(() => process.kill(link.pid, 'SIGCONT'));
  assert.deepEqual([frozen.status, frozen.stdout], [0, '']);
});

test('the prompt shows work that has no verdict yet', async (t) => {
  const user = new User(t, PATIENT);
  const project = user.workspace({
    'test/slow.js': `it('waits', function (done) { this.timeout(0); setTimeout(done, 1e6); });`,
  });
  await project.json('watch');
  assert.equal((await project.darn('prompt')).stdout, 'darn …\n');
  assert.equal((await project.darn('prompt', 'zsh')).stdout, '%F{3}darn …%f\n');
  user.env.NO_COLOR = '1';
  assert.equal((await project.darn('prompt', 'bash')).stdout, 'darn …\n');
});

test('bad arguments get an error that names the choices', async (t) => {
  const user = new User(t);
  for (const command of ['init', 'prompt']) {
    const { status, stdout, stderr } = await user.darn(command, 'csh');
    assert.deepEqual([status, stdout], [2, '']);
    assert.match(stderr, /takes bash, zsh.* not 'csh'/);
  }
});

test('the manual page and the completions have every command and option', async (t) => {
  const user = new User(t);
  const pages = ['darn.1', 'darnd.1'].map((page) => path.join(BIN, '../client/man', page));
  const lint = await user.run(which('mandoc'), ['-Tlint', '-Wwarning', ...pages]);
  assert.deepEqual([lint.status, lint.stdout], [0, '']);

  const page = fs.readFileSync(pages[0], 'utf8').replaceAll('\\-', '-');
  const listed = (await user.darn('help')).stdout.match(/^ {2}[a-z]+/gm).map((name) => name.trim());
  const words = async (...typed) =>
    (await user.darn('complete', '--', ...typed)).stdout.match(/^\S+/gm);
  assert.deepEqual(await words(''), [...listed, 'help']);
  assert.ok(listed.includes('repair') && !listed.includes('complete'));
  for (const name of listed) {
    assert.ok(page.includes(`\\fBdarn ${name}`), name);
    for (const option of await words(name, '--')) assert.ok(page.includes(option), option);
  }
});
