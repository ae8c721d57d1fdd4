// An interactive program on a real terminal, which socat provides.
'use strict';

const { execFileSync } = require('node:child_process');
const { once } = require('node:events');
const { within } = require('./harness.js');

/** What `build-aux/setup --all` has installed from conda-forge. */
const TOOLS = `${__dirname}/../../build-aux/out/tools`;

/** The absolute path of a program on PATH. */
function which(program) {
  return execFileSync('sh', ['-c', 'command -v "$0"', program], { encoding: 'utf8' }).trim();
}

class Terminal {
  #child;
  #unread = '';

  /** `command` is split at spaces. */
  constructor(user, command, { cwd, env }) {
    const program = `EXEC:${command},pty,setsid,ctty,stderr`;
    this.#child = user.spawn(which('socat'), ['-', program], {
      cwd,
      env: { TERM: 'xterm', COLUMNS: '200', LINES: '50', ...env },
    });
    this.#child.stdout.on('data', (text) => (this.#unread += text));
  }

  type(keys) {
    this.#child.stdin.write(keys);
  }

  /** Waits until `text` appears, and returns all that has since the last call, up to its end. */
  async until(text) {
    while (!this.#unread.includes(text)) {
      const what = `${JSON.stringify(text)} after ${JSON.stringify(this.#unread)}`;
      await within(once(this.#child.stdout, 'data'), what);
    }
    const end = this.#unread.indexOf(text) + text.length;
    const read = this.#unread.slice(0, end);
    this.#unread = this.#unread.slice(end);
    return read;
  }

  get finished() {
    return within(this.#child.finished, 'the terminal to close');
  }
}

module.exports = { TOOLS, Terminal, which };
