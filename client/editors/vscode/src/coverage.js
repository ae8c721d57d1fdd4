// Coverage in the gutter of every editor in view.
'use strict';

const vscode = require('vscode');

/** @typedef {{line: number, status: keyof typeof LOOKS}} Mark One item of darn/coverage. */

/** The dashes differ too, for those who cannot tell the colours apart. */
const LOOKS = {
  covered: { colour: '#2da44e', dashes: '18' },
  partial: { colour: '#d4a72c', dashes: '6 3' },
  uncovered: { colour: '#e5534b', dashes: '2 2' },
};

/** @param {{colour: string, dashes: string}} look */
function decorationOf({ colour, dashes }) {
  const svg =
    '<svg xmlns="http://www.w3.org/2000/svg" width="18" height="18">' +
    `<path d="M12 0v18" stroke-width="4" stroke="${colour}" stroke-dasharray="${dashes}"/></svg>`;
  return vscode.window.createTextEditorDecorationType({
    gutterIconPath: vscode.Uri.parse(`data:image/svg+xml;base64,${btoa(svg)}`),
  });
}

const settings = () => vscode.workspace.getConfiguration('darn');

class Gutter {
  #client;
  #decorations = Object.entries(LOOKS).map(([status, look]) => ({
    status,
    type: decorationOf(look),
  }));

  /**
   * @param {vscode.ExtensionContext} context
   * @param {import('vscode-languageclient/node').LanguageClient} client
   */
  constructor(context, client) {
    this.#client = client;
    context.subscriptions.push(
      ...this.#decorations.map(({ type }) => type),
      vscode.window.onDidChangeVisibleTextEditors(() => this.refresh()),
      vscode.workspace.onDidChangeConfiguration(() => this.refresh()),
      vscode.commands.registerCommand('darn.toggleCoverage', () =>
        settings().update('coverage', !settings().get('coverage'), true),
      ),
    );
  }

  refresh() {
    for (const editor of vscode.window.visibleTextEditors) this.#paint(editor);
  }

  /** @param {vscode.TextEditor} editor */
  async #paint(editor) {
    const { version, uri } = editor.document;
    const wanted = settings().get('coverage') && this.#client.isRunning() && uri.scheme === 'file';
    const textDocument = { uri: uri.toString() };
    /** @type {Mark[]} */
    const marks = wanted ? await this.#client.sendRequest('darn/coverage', { textDocument }) : [];
    if (editor.document.version !== version) return;
    for (const { status, type } of this.#decorations) {
      const lines = marks.filter((mark) => mark.status === status).map(({ line }) => line);
      editor.setDecorations(
        type,
        lines.map((line) => new vscode.Range(line, 0, line, 0)),
      );
    }
  }
}

module.exports = { Gutter };
