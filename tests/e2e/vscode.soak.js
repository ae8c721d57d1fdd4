// The extension, in VS Code itself. Screenshots are left in the build folder's screenshots/.
'use strict';

const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const test = require('node:test');
const { BIN, User } = require('./harness.js');
const { Code } = require('./vscode.js');

const SOURCE = 'src/ship.js';

const FILES = {
  [SOURCE]: `'use strict';

/** What it costs to ship a parcel, in cents. */
function cost(grams, express) {
  if (grams > 20000) {
    throw new RangeError('too heavy');
  }
  const base = grams <= 500 ? 450 : 900;
  if (express) {
    return base * 2;
  }
  return base;
}

module.exports = { cost };
`,
  'test/ship.js': `'use strict';

const assert = require('node:assert/strict');
const { cost } = require('../src/ship');

describe('cost', () => {
  it('is low up to 500 g', () => {
    assert.equal(cost(100, false), 450);
    assert.equal(cost(500, false), 450);
  });

  it('is high above that', () => {
    assert.equal(cost(501, false), 900);
  });
});
`,
};

/** From each line that has a mark in the gutter to the dashes of that mark. */
function gutter(code) {
  /* global document, getComputedStyle */
  return code.page.evaluate(() => {
    const marks = [...document.querySelectorAll('.glyph-margin-widgets > div')];
    const numbers = [...document.querySelectorAll('.line-numbers')];
    const top = (element) => element.getBoundingClientRect().top;
    return Object.fromEntries(
      marks.map((mark) => [
        numbers.find((number) => top(number) === top(mark))?.textContent,
        /dasharray="(.*?)"/.exec(
          atob(
            /base64,([^"]*)/.exec(decodeURIComponent(getComputedStyle(mark).backgroundImage))[1],
          ),
        )[1],
      ]),
    );
  });
}

async function session(t, code, project) {
  // Each builds on the last, so the first to fail ends the session.
  const step = async (name, work) => {
    await work().finally(() => code.shoot(name.replaceAll(' ', '-')));
    t.diagnostic(name);
  };
  const lens = (text) => code.find('.codelens-decoration a', text);

  await step('it asks before it watches', async () => {
    await code.status('not watched');
    await code.command('View: Toggle Primary Side Bar Visibility');
    await code.open(SOURCE);
    await code.find('.notification-toast .monaco-button', 'Watch').click();
    await code.status('2 passed');
  });

  await step('the gutter shows coverage', async () => {
    await lens('`express` is never true').waitFor();
    await code.find('.glyph-margin-widgets > div').waitFor();
    const marks = await gutter(code);
    assert.deepEqual([marks[5], marks[6], marks[8]], ['6 3', '2 2', '18']);
  });

  await step('unsaved text is checked', async () => {
    await code.retype(8, 22, '< 500 ? 450 : 900;');
    await code.command('darn: Check This File');
    await code.status(/1 failed, \d+ fix.*unsaved/);
    await code.find('.notification-toast', '1 failed').waitFor();
    assert.equal(project.read(SOURCE), FILES[SOURCE]);
  });

  await step('a saved bug gets a fix', async () => {
    await code.command('Notifications: Clear All Notifications');
    await code.command('darn: Show the Control-Flow Graph');
    await code.save();
    await code.status(/1 failed, \d+ fix(es)?\s*$/);
    await lens('Apply likely fix: replace `<` with `<=`').waitFor();
    await code.panel.locator('.branch.uncovered').first().waitFor();
    await code.find('.squiggly-warning').hover({ force: true });
    await code.find('.monaco-hover', 'Repairs: cost is low up to 500 g').waitFor();
    await code.find('.monaco-hover .monaco-tokenized-source', '+  const base').waitFor();
  });

  await step('its quick fix makes the tests pass', async () => {
    await code.page.keyboard.press('Control+.');
    await code.find('.action-widget .monaco-list-row', 'Likely fix').waitFor();
    await code.page.keyboard.press('Enter');
    await code.find('.tab.dirty').waitFor();
    await code.save();
    await code.status('2 passed');
    assert.equal(project.read(SOURCE), FILES[SOURCE]);
  });

  await step('a click on a branch offers tests', async () => {
    await code.panel.locator('.branch.uncovered[id*=":9:"] text').click();
    await code.panel
      .locator('#tests pre', { hasText: /cost\(.*true\)/ })
      .first()
      .waitFor();
    await code.panel.locator('.branch.new').waitFor();
  });

  await step('the test joins the suite', async () => {
    await code.panel.locator('#tests button').first().click();
    await code.find('.notification-toast', 'added a test at test/ship.js').waitFor();
    await code.status('3 passed');
    await lens('✓ passed').waitFor();
  });

  await step('a change of behaviour has a witness', async () => {
    await code.command('Notifications: Clear All Notifications');
    await code.find('.tab', 'Control flow: cost').click();
    await code.panel.locator('.branch.covered[id*=":9:"][id$="true"]').waitFor();
    await code.find('.view-line', 'use strict').click();
    await code.find('.tab', 'Control flow: (top level)').waitFor();
    await code.command('View: Close All Editors');
    await code.open(SOURCE);
    await code.retype(5, 13, '>= 20000) {');
    await code.save();
    await code.status('3 passed, 1 changed');
    await code.find('.squiggly-info').hover({ force: true });
    await code.find('.monaco-hover', /cost\(20000.*RangeError/s).waitFor();
  });

  await step('it can be accepted', async () => {
    await code.page.keyboard.press('Escape');
    await lens('Behaviour changed · Accept').click();
    await code.status(/3 passed\s*$/);
    await code.find('#darn\\.darn\\.status').click();
    await code.find('.quick-input-list .monaco-list-row', 'Pause').click();
    await code.status('paused');
  });
}

test('a session in VS Code', async (t) => {
  execFileSync('make', ['vsix', 'vsix=darn.vsix'], { cwd: `${BIN}/..`, stdio: 'pipe' });
  const project = new User(t, { DARN_WITHOUT: undefined }).workspace(FILES, { name: 'parcels' });
  await Code.with(project, `${BIN}/../darn.vsix`, (code) => session(t, code, project));
});
