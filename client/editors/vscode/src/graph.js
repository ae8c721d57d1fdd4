// The panel with the control-flow graph of the function at the cursor. media/graph.js is its other
// half.
'use strict';

const vscode = require('vscode');

/** @typedef {{line: number} | {amplify: string} | {preview: string} | {add: string} | {}} Click */

const CURSOR_PAUSE_MS = 150;

class GraphPanel {
  #client;
  #media;
  /** @type {vscode.WebviewPanel | undefined} */
  #panel;
  /** The function that is drawn. By its name, the panel stays with one that moves. */
  #subject = { uri: '', target: '' };
  /** @type {NodeJS.Timeout | undefined} */
  #timer;

  /**
   * @param {vscode.ExtensionContext} context
   * @param {import('vscode-languageclient/node').LanguageClient} client
   */
  constructor(context, client) {
    this.#client = client;
    this.#media = vscode.Uri.joinPath(context.extensionUri, 'media');
    context.subscriptions.push(
      vscode.commands.registerTextEditorCommand('darn.showGraph', (editor) => this.#open(editor)),
      vscode.window.onDidChangeTextEditorSelection((event) => this.#follow(event)),
    );
  }

  /** @param {vscode.TextEditor} editor */
  #open(editor) {
    if (this.#panel) {
      this.#panel.reveal(undefined, true);
    } else {
      this.#panel = vscode.window.createWebviewPanel(
        'darn.graph',
        'Control flow',
        { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true },
        { enableScripts: true, retainContextWhenHidden: true, localResourceRoots: [this.#media] },
      );
      this.#panel.onDidDispose(() => (this.#panel = undefined));
      this.#panel.webview.onDidReceiveMessage((click) => this.#take(click));
      this.#panel.webview.html = this.#page(this.#panel.webview);
    }
    this.#turnTo(editor).catch((error) => this.#complain(error));
  }

  /**
   * The graph stays as it is where the cursor has none, or the lines are no longer those saved.
   * @param {vscode.TextEditorSelectionChangeEvent} event
   */
  #follow({ textEditor, kind }) {
    const byHand = kind !== undefined && kind !== vscode.TextEditorSelectionChangeKind.Command;
    clearTimeout(this.#timer);
    if (!byHand || !this.#panel?.visible || textEditor.document.isDirty) return;
    this.#timer = setTimeout(() => this.#turnTo(textEditor).catch(() => {}), CURSOR_PAUSE_MS);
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
      <div id="graph"></div>
      <p id="note" role="status"></p>
      <div id="tests"></div>
      <script src="${folder}/graph.js"></script>
      </html>`;
  }

  /**
   * @param {string} method
   * @param {object} params
   * @returns {Promise<any>}
   */
  #ask(method, params, uri = this.#subject.uri) {
    return this.#client.sendRequest(method, { textDocument: { uri }, ...params });
  }

  /** @param {object} message */
  #post(message) {
    this.#panel?.webview.postMessage(message);
  }

  /** @param {unknown} error */
  #complain(error) {
    this.#post({ note: error instanceof Error ? error.message : String(error) });
  }

  /** @param {vscode.TextEditor} editor */
  async #turnTo({ document, selection }) {
    const uri = document.uri.toString();
    const graph = await this.#ask('darn/graph', { position: selection.active }, uri);
    const { target, svg } = graph;
    if (!this.#panel) return;
    this.#panel.title = `Control flow: ${graph.function}`;
    if (uri === this.#subject.uri && target === this.#subject.target) return;
    this.#subject = { uri, target };
    this.#post({ svg, tests: [] });
  }

  /** @param {string} [test] A suggested one, whose path is to be marked. */
  async #draw(test) {
    const subject = this.#subject;
    if (!this.#panel || !subject.target) return;
    const { svg } = await this.#ask('darn/graph', { target: subject.target, test });
    if (subject === this.#subject) this.#post(test ? { svg } : { svg, tests: [] });
  }

  /** For a verdict on new files, to which the tests on offer do not apply. */
  refresh() {
    this.#draw().catch((error) => this.#complain(error));
  }

  /** @param {string} target */
  async #amplify(target) {
    const subject = this.#subject;
    this.#post({ note: 'Looking for tests that take this branch…', tests: [] });
    const { summary, tests } = await this.#ask('darn/amplify', { target });
    if (subject !== this.#subject) return;
    this.#post({ note: summary, tests });
    if (tests.length > 0) await this.#draw(tests[0].id);
  }

  /** @param {number} line */
  async #goTo(line) {
    const { uri } = this.#subject;
    const shown = vscode.window.visibleTextEditors.find((e) => e.document.uri.toString() === uri);
    await vscode.window.showTextDocument(vscode.Uri.parse(uri), {
      selection: new vscode.Range(line - 1, 0, line - 1, 0),
      viewColumn: shown?.viewColumn ?? vscode.ViewColumn.One,
    });
  }

  /** @param {Click} click An empty one says that the page has loaded. */
  async #take(click) {
    try {
      if ('line' in click) await this.#goTo(click.line);
      else if ('amplify' in click) await this.#amplify(click.amplify);
      else if ('preview' in click) await this.#draw(click.preview);
      else if ('add' in click)
        await vscode.commands.executeCommand('darn.addTest', this.#subject.uri, click.add);
      else await this.#draw();
    } catch (error) {
      this.#complain(error);
    }
  }
}

module.exports = { GraphPanel };
