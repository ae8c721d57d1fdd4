// Emacs, Helix and Starship, each set up with the lines that the manual gives.
'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const test = require('node:test');
const { stripVTControlCharacters: plain } = require('node:util');
const { BIN, User } = require('./harness.js');
const { TOOLS, Terminal, which } = require('./terminal.js');

const SOURCE = 'src/range.js';
const MANUAL = fs.readFileSync(`${__dirname}/../../docs/editors.md`, 'utf8');

const snippet = (language) => MANUAL.split(`\`\`\`${language}\n`)[1].split('```')[0];

function setUp(t) {
  const user = new User(t, { PATH: `${BIN}:${process.env.PATH}:${TOOLS}/bin` });
  const project = user.example('range', { git: true });
  const good = project.read(SOURCE);
  project.edit(SOURCE, 'value <= end', 'value < end');
  return { user, project, good };
}

test('Emacs asks, shows the fix and applies it', async (t) => {
  const { user, project, good } = setUp(t);
  const args = ['--batch', '--funcall=package-initialize', `--eval=${snippet('elisp')}`];
  args.push(`--load=${__dirname}/editors/emacs.el`);
  const { status, stdout, stderr } = await user.run(which('emacs'), args, { cwd: project.root });
  assert.equal(status, 0, stderr);
  assert.match(stdout, /likely fix: replace `<` with `<=`/);
  assert.equal(project.read(SOURCE), good);
});

test('Helix shows the fix and applies it', async (t) => {
  const { user, project, good } = setUp(t);
  fs.mkdirSync(user.path('config/helix'));
  fs.writeFileSync(user.path('config/helix/languages.toml'), snippet('toml'));
  await project.json('watch');
  await project.json('status', '--wait');

  fs.writeFileSync(user.path('start'), `stty rows 40 cols 160; exec hx ${SOURCE}:7:33\n`);
  const helix = new Terminal(user, `sh ${user.path('start')}`, { cwd: project.root });
  await helix.until('(repairs');
  helix.type(' a');
  await helix.until('Dismiss');
  helix.type('\r');
  await helix.until('[+]');
  helix.type(':wq\r');
  await helix.finished;
  assert.equal(project.read(SOURCE), good);
});

test('Starship shows the segment in a watched folder, and only there', async (t) => {
  const { user, project } = setUp(t);
  const module = fs.readFileSync(`${BIN}/../share/darn/shell/starship.toml`, 'utf8');
  const look = 'format = "${custom.darn}$status> "\ncommand_timeout = 60000\n';
  const env = { STARSHIP_CONFIG: user.path('starship.toml'), DARN_PROMPT_MS: '60000' };
  fs.writeFileSync(env.STARSHIP_CONFIG, `${look}add_newline = false\n${module}`);
  fs.writeFileSync(user.path('home/.bashrc'), 'eval "$(starship init bash)"\n');
  await project.json('watch');
  await project.json('status', '--wait');

  const shell = new Terminal(user, 'bash -i', { cwd: project.root, env });
  const first = await shell.until('> ');
  assert.match(plain(first), /darn ✗ 1 → \d+ fix(es)? > $/);
  assert.ok(first.includes('\x1b[36mdarn'), 'fixes are cyan');
  shell.type('cd /\r');
  assert.doesNotMatch(await shell.until('> '), /darn/);
  shell.type('exit\r');
  await shell.finished;
});
