// The item in the status bar, and the menu behind it.
'use strict';

const vscode = require('vscode');

/**
 * The parameters of darn/status, for one workspace.
 * @typedef {object} Status
 * @property {string} uri
 * @property {string} summary
 * @property {'green' | 'red' | 'broken' | 'unknown'} state
 * @property {boolean} busy
 * @property {boolean} watched
 * @property {boolean} paused
 * @property {boolean} unsaved
 * @property {string} digest
 * @property {number} fixes
 * @property {number} changed
 * @property {string} problem
 */

const ICONS = { green: 'pass', red: 'error', broken: 'warning', unknown: 'circle-large-outline' };

/** @type {Record<string, (status: Status) => boolean>} when each command is in the menu */
const OFFERED = {
  'darn.apply': ({ fixes }) => fixes > 0,
  'darn.accept': ({ changed }) => changed > 0,
  'darn.watch': ({ watched }) => !watched,
  'darn.pause': ({ watched, paused }) => watched && !paused,
  'darn.resume': ({ paused }) => paused,
};

/** @param {Status} status */
function iconOf({ state, busy, paused, fixes, changed }) {
  if (fixes > 0) return 'lightbulb';
  if (changed > 0) return 'diff';
  if (busy) return 'sync~spin';
  return paused ? 'debug-pause' : ICONS[state];
}

class StatusItem {
  /** @type {Map<string, Status>} by the path of the workspace, with a final slash */
  #statuses = new Map();
  /** @type {Status | undefined} */
  #shown;
  #item = vscode.window.createStatusBarItem('status', vscode.StatusBarAlignment.Left);

  /** @param {vscode.ExtensionContext} context */
  constructor(context) {
    const { commands } = context.extension.packageJSON.contributes;
    this.#item.name = 'darn';
    this.#item.command = 'darn.menu';
    context.subscriptions.push(
      this.#item,
      vscode.window.onDidChangeActiveTextEditor(() => this.#show()),
      vscode.commands.registerCommand('darn.menu', () => this.#offer(commands)),
    );
  }

  /** @param {Status} status */
  take(status) {
    this.#statuses.set(`${vscode.Uri.parse(status.uri).path}/`, status);
    this.#show();
  }

  /** The innermost watched workspace around the file in front; with no file, any. */
  #choose() {
    const file = vscode.window.activeTextEditor?.document.uri.path;
    const around = [...this.#statuses].filter(([root]) => file?.startsWith(root) ?? true);
    around.sort(([a, x], [b, y]) => Number(y.watched) - Number(x.watched) || b.length - a.length);
    return around[0]?.[1];
  }

  #show() {
    const status = (this.#shown = this.#choose());
    if (!status) return this.#item.hide();
    const alarming = status.state === 'red' || status.state === 'broken';
    const colour = `statusBarItem.${status.fixes > 0 ? 'warning' : 'error'}Background`;
    this.#item.text = `$(${iconOf(status)}) darn: ${status.summary}${status.unsaved ? ' (unsaved)' : ''}`;
    this.#item.tooltip = status.problem || 'Show the commands of darn';
    this.#item.backgroundColor = alarming ? new vscode.ThemeColor(colour) : undefined;
    this.#item.show();
  }

  /** @param {{command: string, title: string}[]} commands */
  async #offer(commands) {
    const status = this.#shown;
    if (!status) return;
    const items = commands
      .filter(({ command }) => OFFERED[command]?.(status) ?? status.watched)
      .map(({ command, title }) => ({ label: title, command }));
    const chosen = await vscode.window.showQuickPick(items, { title: `darn: ${status.summary}` });
    if (chosen) await vscode.commands.executeCommand(chosen.command);
  }
}

module.exports = { StatusItem };
