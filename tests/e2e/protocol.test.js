// Types the examples of proto/examples.md into socat.
'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const readline = require('node:readline');
const test = require('node:test');
const { User, within } = require('./harness.js');
const { conforming } = require('./schema.js');
const { which } = require('./terminal.js');

/** Whether `actual` has all that the page shows of it. */
function shows(shown, actual) {
  if (typeof shown !== 'object' || shown === null) return shown === actual;
  return Object.entries(shown).every(([key, value]) => shows(value, actual?.[key]));
}

test('the examples get the replies that the page shows, and those fit the schema', async (t) => {
  const user = new User(t);
  const project = user.example('range');
  project.edit('src/range.js', 'value <= end', 'value < end');
  await project.json('watch');
  await project.json('status', '--wait');

  const socat = user.spawn(which('socat'), ['-', `UNIX-CONNECT:${user.socketPath}`]);
  const replies = readline.createInterface({ input: socat.stdout })[Symbol.asyncIterator]();
  const page = fs.readFileSync(`${__dirname}/../../proto/examples.md`, 'utf8');
  const lines = page.replaceAll('"/src/range', `"${project.root}`).match(/^[→←] .*/gm);
  const methods = new Map();
  assert.ok(lines.length > 20);

  for (const line of lines) {
    const shown = JSON.parse(line.slice(2));
    if (line[0] === '→') {
      methods.set(shown.id, shown.method);
      socat.stdin.write(`${line.slice(2)}\n`);
      continue;
    }
    for (;;) {
      const actual = JSON.parse((await within(replies.next(), line)).value);
      const name = actual.error ? 'error' : (actual.method ?? methods.get(actual.id));
      conforming(name, actual.error ?? actual.result ?? actual.params);
      if (shows(shown, actual)) break;
      assert.ok(actual.method, `the page has ${line}, and the daemon ${JSON.stringify(actual)}`);
    }
  }
});
