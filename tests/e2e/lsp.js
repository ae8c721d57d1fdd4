// An editor, as far as `darn lsp` can tell.
'use strict';

const assert = require('node:assert/strict');
const { EventEmitter, once } = require('node:events');
const { pathToFileURL } = require('node:url');
const { within } = require('./harness.js');

const CAPABILITIES = {
  window: { workDoneProgress: true },
  workspace: { workspaceEdit: { documentChanges: true }, codeLens: { refreshSupport: true } },
  textDocument: { hover: { contentFormat: ['markdown'] } },
};

class Editor extends EventEmitter {
  /** Every message from the server, in order. */
  messages = [];
  /** The latest diagnostics, by URI, and the latest darn/status. */
  diagnostics = new Map();
  status;
  #input = Buffer.alloc(0);
  #lastId = 0;
  #versions = new Map();

  /** `root` is the editor's name for the workspace's folder. */
  constructor(workspace, root = workspace.root) {
    super();
    this.workspace = workspace;
    this.root = root;
    this.server = workspace.user.spawn('darn', ['lsp']);
    this.server.stdout.on('data', (text) => this.#read(text));
  }

  #read(text) {
    this.#input = Buffer.concat([this.#input, Buffer.from(text)]);
    for (let start; (start = this.#input.indexOf('\r\n\r\n') + 4) >= 4;) {
      const end = start + Number(/^Content-Length: (\d+)/.exec(this.#input.subarray(0, start))[1]);
      if (this.#input.length < end) return;
      this.#take(JSON.parse(this.#input.subarray(start, end)));
      this.#input = this.#input.subarray(end);
    }
  }

  #take(message) {
    const { id, method, params } = message;
    this.messages.push(message);
    if (method === 'textDocument/publishDiagnostics') {
      this.diagnostics.set(params.uri, params.diagnostics);
    }
    if (method === 'darn/status') this.status = params;
    if (/\/(create|refresh)$/.test(method)) this.send({ id, result: null });
    this.emit('message', message);
  }

  /** Sends a string as it is, and anything else as JSON-RPC. */
  send(message) {
    const body =
      typeof message === 'string' ? message : JSON.stringify({ jsonrpc: '2.0', ...message });
    this.server.stdin.write(`Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`);
  }

  /** Waits until `find` gives something, and returns that. */
  async until(find) {
    while (!find()) {
      await within(
        once(this, 'message'),
        `${find} after ${JSON.stringify(this.messages.slice(-3))}`,
      );
    }
    return find();
  }

  /** Takes the first message with this method out of `messages`, waiting for one if need be. */
  async take(method) {
    const message = await this.until(() => this.messages.find((m) => m.method === method));
    this.messages.splice(this.messages.indexOf(message), 1);
    return message;
  }

  request(method, params) {
    const id = `request ${++this.#lastId}`;
    this.send({ id, method, params });
    return this.until(() => this.messages.find((message) => message.id === id));
  }

  async call(method, params) {
    const reply = await this.request(method, params);
    assert.ifError(reply.error);
    return reply.result;
  }

  async initialize(settings = {}, capabilities = CAPABILITIES) {
    const result = await this.call('initialize', {
      capabilities,
      workspaceFolders: [{ uri: pathToFileURL(this.root).href, name: 'project' }],
      initializationOptions: { status: true, ...settings },
    });
    this.send({ method: 'initialized', params: {} });
    return result;
  }

  uri(file) {
    return pathToFileURL(`${this.root}/${file}`).href;
  }

  /** Opens a file or changes its text, and returns its new version. */
  type(file, text = this.workspace.read(file)) {
    const version = (this.#versions.get(file) ?? 0) + 1;
    const textDocument = { uri: this.uri(file), version };
    this.#versions.set(file, version);
    this.send(
      version === 1
        ? { method: 'textDocument/didOpen', params: { textDocument: { ...textDocument, text } } }
        : {
            method: 'textDocument/didChange',
            params: { textDocument, contentChanges: [{ text }] },
          },
    );
    return version;
  }

  close(file) {
    this.#versions.delete(file);
    this.send({
      method: 'textDocument/didClose',
      params: { textDocument: { uri: this.uri(file) } },
    });
  }

  /** The diagnostics of a file that have this code. */
  found(file, code) {
    return (this.diagnostics.get(this.uri(file)) ?? []).filter((item) => item.code === code);
  }

  /** A textDocument request about a line, which counts from 0. */
  ask(method, file, line = 0) {
    const position = { line, character: 0 };
    return this.call(`textDocument/${method}`, {
      textDocument: { uri: this.uri(file) },
      position,
      range: { start: position, end: position },
      context: { diagnostics: [] },
    });
  }

  execute(command, ...args) {
    return this.call('workspace/executeCommand', { command, arguments: args });
  }

  /** Ends the server in the orderly way, and resolves to its exit status. */
  async quit() {
    await this.call('shutdown');
    this.send({ method: 'exit' });
    return (await within(this.server.finished, 'the server to exit')).status;
  }
}

/** Applies TextEdits whose positions are in UTF-16. */
function applyEdits(text, edits) {
  const lines = text.split(/(?<=\n)/);
  const offset = ({ line, character }) => lines.slice(0, line).join('').length + character;
  return edits.reduceRight(
    (result, { range, newText }) =>
      result.slice(0, offset(range.start)) + newText + result.slice(offset(range.end)),
    text,
  );
}

module.exports = { CAPABILITIES, Editor, applyEdits };
