/** Runs the project's build step in the view. */
'use strict';

const { spawnSync } = require('node:child_process');
const { stripVTControlCharacters } = require('node:util');
const { Refusal, send } = require('./channel.js');
const { adviceOnCommand, placesIn } = require('./failure.js');

const MAX_OUTPUT = 2000;

/** The environment before the runner added its own to it. */
const env = { ...process.env };

/** @param {string} command */
function build(command) {
  send({ event: 'loading' });
  const { status, stdout, stderr } = spawnSync(command, {
    env,
    shell: true,
    encoding: 'utf8',
    maxBuffer: 1 << 26,
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  if (status === 0) return;

  const output = stripVTControlCharacters(`${stdout}${stderr}`).trim();
  const message = `\`${command}\` failed:\n${output.slice(0, MAX_OUTPUT)}`;
  // 127 is the shell's status for a command that it cannot find.
  if (status === 127) throw new Refusal('missing', `${message}; ${adviceOnCommand()}`);
  throw new Refusal('broken', message, placesIn(output).slice(0, 1));
}

module.exports = { build };
