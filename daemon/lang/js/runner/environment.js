/** What the runner needs of its process. It is loaded first, so that builds inherit the result. */
'use strict';

const { execFileSync } = require('node:child_process');
const { register } = require('node:module');
const os = require('node:os');
const { Refusal } = require('./channel.js');

// Tools keep these in node_modules, and a run that writes in its view costs a runner.
const scratch = process.env.DARN_SCRATCH ?? os.tmpdir();
process.env.BABEL_CACHE_PATH = `${scratch}/babel-register.json`;
process.env.CACHE_DIR ??= `${scratch}/cache`;
process.env.npm_config_logs_max = '0';
process.env.npm_config_update_notifier = 'false';

const env = { ...process.env };

function checkNode() {
  if (register !== undefined) return;
  const message = `darn needs Node 18.19, 20.6 or later, not ${process.version}; upgrade Node`;
  throw new Refusal('missing', message);
}

/**
 * Expands the globs and variables of the test script against the view as it is now.
 * @param {import('./types.js').Start} start Its `args` are replaced.
 */
function expandArguments(start) {
  if (start.words === undefined) return;
  const script = `for word in ${start.words}; do printf '%s\\0' "$word"; done`;
  const words = execFileSync('/bin/sh', ['-c', script], { env, encoding: 'utf8' });
  start.args = words.split('\0').slice(0, -1);
}

module.exports = { checkNode, expandArguments };
