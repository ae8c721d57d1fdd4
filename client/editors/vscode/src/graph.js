// The panel with a function's control-flow graph. media/graph.js is its other half.
'use strict';

const vscode = require('vscode');

/** @typedef {{uri: string, position?: vscode.Position, target?: string}} Subject */

/** @typedef {{line: number} | {amplify: string} | {preview: string} | {add: string} | {ready: true}} Click */

class GraphPanel {
  #client;
  #media;
  /** @type {vscode.WebviewPanel | undefined} */
  #panel;
  /** @type {Subject} */
  #subject = { uri: '' };

  /**
   * @param {vscode.ExtensionContext} context
   * @param {import('vscode-languageclient/node').LanguageClient} client
   */
  constructor(context, client) {
    this.#client = client;
    this.#media = vscode.Uri.joinPath(context.extensionUri, 'media');
    context.subscriptions.push(
      vscode.commands.registerCommand('darn.showGraph', () => this.#open()),
    );
  }

  #open() {
    const editor = vscode.window.activeTextEditor;
    if (!editor) return;
    this.#subject = { uri: editor.document.uri.toString(), position: editor.selection.active };
    if (this.#panel) {
      this.#post({ tests: [] });
      this.#panel.reveal(undefined, true);
      this.refresh();
      return;
    }
    this.#panel = vscode.window.createWebviewPanel(
      'darn.graph',
      'Control flow',
      { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true },
      { enableScripts: true, localResourceRoots: [this.#media] },
    );
    this.#panel.onDidDispose(() => (this.#panel = undefined));
    this.#panel.webview.onDidReceiveMessage((click) => this.#take(click));
    this.#panel.webview.html = this.#page(this.#panel.webview);
  }

  /** @param {vscode.Webview} webview */
  #page(webview) {
    const source = webview.cspSource;
    const folder = webview.asWebviewUri(this.#media);
    return `<!DOCTYPE html>
      <html lang="en">
      <meta http-equiv="Content-Security-Policy"
            content="default-src 'none'; script-src ${source}; style-src ${source}">
      <link rel="stylesheet" href="${folder}/graph.css">
      <p id="note" role="status"></p>
      <div id="tests"></div>
      <div id="graph"></div>
      <script src="${folder}/graph.js"></script>
      </html>`;
  }

  /**
   * Asks the server about the subject's file. The panel shows an error in place of the answer.
   * @param {string} method
   * @param {object} params
   * @returns {Promise<any>}
   */
  async #ask(method, params) {
    try {
      const textDocument = { uri: this.#subject.uri };
      return await this.#client.sendRequest(method, { textDocument, ...params });
    } catch (error) {
      this.#post({ note: error instanceof Error ? error.message : String(error) });
    }
  }

  /** @param {object} message */
  #post(message) {
    this.#panel?.webview.postMessage(message);
  }

  /**
   * Draws the graph again.
   * @param {string} [test] A suggested one, whose path is to be marked.
   */
  async refresh(test) {
    const subject = this.#subject;
    const { position, target } = subject;
    const graph = this.#panel && (await this.#ask('darn/graph', { position, target, test }));
    if (!graph || !this.#panel || subject !== this.#subject) return;
    // By its name, the panel stays with a function that moves.
    subject.target = graph.target;
    this.#panel.title = `Control flow: ${graph.function}`;
    this.#post({ svg: graph.svg });
  }

  /** @param {Click} click */
  async #take(click) {
    if ('ready' in click) {
      await this.refresh();
    } else if ('line' in click) {
      const selection = new vscode.Range(click.line - 1, 0, click.line - 1, 0);
      const options = { selection, viewColumn: vscode.ViewColumn.One };
      await vscode.window.showTextDocument(vscode.Uri.parse(this.#subject.uri), options);
    } else if ('amplify' in click) {
      this.#post({ note: 'Looking for tests that take this branch…', tests: [] });
      const found = await this.#ask('darn/amplify', { target: click.amplify });
      if (found) this.#post({ note: found.summary, tests: found.tests });
      if (found?.tests.length > 0) await this.refresh(found.tests[0].id);
    } else if ('preview' in click) {
      await this.refresh(click.preview);
    } else {
      await vscode.commands.executeCommand('darn.addTest', this.#subject.uri, click.add);
      this.#post({ note: '', tests: [] });
    }
  }
}

module.exports = { GraphPanel };
