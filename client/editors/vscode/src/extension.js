// The extension. Diagnostics, fixes, hovers and lenses are the language server's; this adds what
// the protocol has no words for.
'use strict';

const { execFile } = require('node:child_process');
const vscode = require('vscode');
const { LanguageClient } = require('vscode-languageclient/node');
const { Gutter } = require('./coverage.js');
const { GraphPanel } = require('./graph.js');
const { StatusItem } = require('./status.js');

/** @type {LanguageClient | undefined} */
let client;

/**
 * @param {string} program
 * @returns {Promise<boolean>}
 */
const runs = (program) =>
  new Promise((resolve) => execFile(program, ['--version'], (error) => resolve(!error)));

/** @param {vscode.ExtensionContext} context */
async function activate(context) {
  const settings = vscode.workspace.getConfiguration('darn');
  const command = settings.get('path', 'darn');
  if (!(await runs(command))) {
    vscode.window.showErrorMessage(`Cannot run ${command}. Install darn, or set darn.path.`);
    return;
  }
  client = new LanguageClient(
    'darn',
    { command, args: ['lsp'] },
    {
      documentSelector: [{ scheme: 'file' }],
      initializationOptions: { ...settings, status: true },
      middleware: {
        // The item in the status bar says the same.
        handleWorkDoneProgress: () => {},
        // From the palette a command has no arguments, and means the file in front.
        executeCommand: (command, args, next) => {
          const active = vscode.window.activeTextEditor?.document.uri.toString();
          return next(command, args.length === 0 && active ? [active] : args);
        },
      },
      synchronize: { configurationSection: 'darn' },
    },
  );

  const status = new StatusItem(context);
  const gutter = new Gutter(context, client);
  const graph = new GraphPanel(context, client);
  /** @type {Map<string, string>} */
  const verdicts = new Map();
  client.onNotification('darn/status', (/** @type {import('./status.js').Status} */ news) => {
    status.take(news);
    // A search sends many reports, and none of them changes the coverage.
    const verdict = [news.digest, news.state, news.watched].join();
    if ((news.busy && news.state === 'unknown') || verdicts.get(news.uri) === verdict) return;
    verdicts.set(news.uri, verdict);
    gutter.refresh();
    graph.refresh();
  });
  await client.start();
}

function deactivate() {
  return client?.isRunning() ? client.stop() : undefined;
}

module.exports = { activate, deactivate };
