// The plugins for Neovim and Vim, in the real editors. The sessions are in editors/.
'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const test = require('node:test');
const { BIN, SOAK, User } = require('./harness.js');
const { TOOLS, which } = require('./terminal.js');

const PLUGINS = path.join(__dirname, '../../client/editors');

function setUp(t) {
  const user = new User(t, { PATH: `${BIN}:${process.env.PATH}` });
  return [user, user.example('range', { name: 'my %{é} project' })];
}

async function neovimSession(t, program) {
  const [user, project] = setUp(t);
  const good = project.read('src/range.js');
  const args = ['--headless', '--clean', '-n', '--cmd', `set runtimepath+=${PLUGINS}/nvim`];
  args.push('-c', `luafile ${__dirname}/editors/nvim.lua`);
  const { stdout, stderr } = await user.run(program, args, { cwd: project.root });

  const { question, ...seen } = JSON.parse(stdout.trim().split('\n').at(-1));
  const diagnostic = [6, 'likely fix: replace `<` with `<=` (repairs 1 test)'];
  assert.deepEqual(seen, { diagnostic, left: 0, outside: '' }, `${stdout}${stderr}`);
  assert.ok(question.includes(`Watch ${project.root}?`), question);
  assert.equal(project.read('src/range.js'), good);
}

test('Neovim asks, checks unsaved text, and applies a quick fix', (t) =>
  neovimSession(t, which('nvim')));

test('so does a recent Neovim', SOAK, (t) => neovimSession(t, `${TOOLS}/bin/nvim`));

test('Vim polls for the status line and the quickfix list, across a restart', async (t) => {
  const [user, project] = setUp(t);
  await project.json('watch');
  const args = ['--clean', '--not-a-term', '-n', '--cmd', `set runtimepath+=${PLUGINS}/vim`];
  args.push('--noplugin', '-S', `${__dirname}/editors/vim.vim`);
  const env = { SEEN: user.path('seen') };
  await user.run(which('vim'), args, { cwd: project.root, env });

  const { problem, list, line, refusal } = JSON.parse(fs.readFileSync(env.SEEN));
  assert.ifError(problem);
  assert.match(list[0].join(':'), /^src\/range.js:7:likely fix \w+: replace `<` with `<=`$/);
  assert.match(list.at(-1).join(':'), /^test\/range.js:8:failed: range includes its end\n/);
  assert.match(refusal, /write yours first/);
  assert.match(line, /value <= end/);
});
