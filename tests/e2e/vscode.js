// VS Code, as code-server serves it to a headless Chromium. `build-aux/setup --all` installs both.
'use strict';

const assert = require('node:assert/strict');
const { randomUUID } = require('node:crypto');
const { once } = require('node:events');
const fs = require('node:fs');
const { chromium } = require('../../build-aux/soak/node_modules/playwright-core');
const { BIN, within } = require('./harness.js');
const { TOOLS, which } = require('./terminal.js');

const PATIENCE_MS = 60_000;

const SETTINGS = {
  'darn.path': `${BIN}/darn`,
  'breadcrumbs.enabled': false,
  'chat.disableAIFeatures': true,
  'editor.autoClosingBrackets': 'never',
  'editor.minimap.enabled': false,
  'extensions.autoCheckUpdates': false,
  'files.autoSave': 'off',
  'git.enabled': false,
  'javascript.validate.enable': false,
  'telemetry.telemetryLevel': 'off',
  'typescript.disableAutomaticTypeAcquisition': true,
  'workbench.colorTheme': 'Default Light Modern',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.startupEditor': 'none',
};

/** Installs the extension for this user, and starts a server that only they can log in to. */
async function serve(user, vsix) {
  const data = user.path('code');
  const env = { PASSWORD: randomUUID(), EXTENSIONS_GALLERY: '{}' };
  const program = `${TOOLS}/bin/node`;
  const args = [`${TOOLS}/share/code-server/out/node/entry.js`, `--user-data-dir=${data}`];
  for (const scope of ['User', 'Machine']) {
    fs.mkdirSync(`${data}/${scope}`, { recursive: true });
    fs.writeFileSync(`${data}/${scope}/settings.json`, JSON.stringify(SETTINGS));
  }
  const installed = await user.run(program, [...args, `--install-extension=${vsix}`], { env });
  assert.equal(installed.status, 0, installed.stderr);

  const off = ['telemetry', 'update-check', 'workspace-trust', 'proxy'];
  args.push('--bind-addr=127.0.0.1:0', ...off.map((feature) => `--disable-${feature}`));
  const server = user.spawn(program, args, { env });
  for (let said = ''; ; said += await within(once(server.stdout, 'data'), 'code-server')) {
    const [, url] = /listening on (http:\S+)/.exec(said) ?? [];
    if (url) return { server, url, password: env.PASSWORD };
  }
}

class Code {
  /** Calls `work` with a window on the workspace, and then closes it. */
  static async with(workspace, vsix, work) {
    const { server, url, password } = await serve(workspace.user, vsix);
    const browser = await chromium.launch({
      executablePath: which('chromium'),
      args: ['--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1', '--no-proxy-server'],
    });
    try {
      const page = await browser.newPage({ viewport: { width: 1600, height: 680 } });
      page.setDefaultTimeout(PATIENCE_MS);
      await page.request.post(`${url}login`, { form: { password } });
      await page.goto(`${url}?folder=${encodeURIComponent(workspace.root)}`);
      await work(new Code(page));
    } finally {
      await browser.close();
      server.kill();
      await within(once(server, 'exit'), 'code-server to exit');
    }
  }

  constructor(page) {
    this.page = page;
  }

  /** The visible thing that has this text. */
  find(selector, hasText) {
    return this.page.locator(selector, { hasText }).filter({ visible: true }).first();
  }

  /** Waits until the status bar says this. */
  status(pattern) {
    return this.find('#darn\\.darn\\.status', pattern).waitFor();
  }

  async #pick(typed, shown) {
    await this.page.keyboard.press('F1');
    await this.find('.quick-input-box input').fill(typed);
    if (shown) await this.find('.quick-input-list .monaco-list-row', shown).click();
    else await this.page.keyboard.press('Enter');
  }

  command(title) {
    return this.#pick(`>${title}`, title);
  }

  async open(file, line = 1) {
    await this.#pick(`${file}:${line}`, file.split('/').at(-1));
    await this.find('.statusbar-item', `Ln ${line},`).waitFor();
  }

  /** Types over the end of a line, from `column` on. */
  async retype(line, column, text) {
    await this.#pick(`:${line}:${column}`);
    await this.find('.statusbar-item', `Ln ${line}, Col ${column}`).waitFor();
    await this.page.keyboard.press('Shift+End');
    await this.page.keyboard.press('Delete');
    await this.page.keyboard.insertText(text);
  }

  save() {
    return this.page.keyboard.press('Control+s');
  }

  /** The inside of the one webview. */
  get panel() {
    return this.page.frameLocator('iframe.webview').frameLocator('#active-frame');
  }

  /** Leaves a picture beside the build, for people to look at. */
  shoot(name) {
    return this.page.screenshot({ path: `${BIN}/../screenshots/${name}.png` });
  }
}

module.exports = { Code };
