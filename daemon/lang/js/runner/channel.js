/** The connection to the daemon: lines of JSON on a blocking descriptor. */
'use strict';

const { readSync, writeSync } = require('node:fs');

const DESCRIPTOR = 3;
const NEWLINE = 10;
const { parse, stringify } = JSON;

let unsent = '';

/** @returns {any} The next request, or undefined once the daemon has gone. */
function receive() {
  const chunks = [];
  for (;;) {
    const chunk = Buffer.allocUnsafe(1 << 16);
    const size = readSync(DESCRIPTOR, chunk);
    if (size === 0) return undefined;
    chunks.push(chunk.subarray(0, size));
    if (chunk[size - 1] === NEWLINE) return parse(Buffer.concat(chunks).toString());
  }
}

/**
 * Holds an event back until the next `send`.
 * @param {object} event
 */
function queue(event) {
  unsent += `${stringify(event)}\n`;
}

/** @param {object} event */
function send(event) {
  queue(event);
  // The daemon takes neither NUL nor half a surrogate pair, and JSON escapes just those.
  const text = unsent.includes('\\u')
    ? unsent.replace(/(\\\\)|\\u(?:0000|d[89a-f]..)/g, (_, backslash) => backslash ?? '\ufffd')
    : unsent;
  const bytes = Buffer.from(text);
  unsent = '';
  for (let at = 0; at < bytes.length; ) at += writeSync(DESCRIPTOR, bytes, at);
}

/** An error that ends a request, and that the user can act on. */
class Refusal extends Error {
  /**
   * @param {'missing' | 'broken'} kind
   * @param {string} message
   * @param {object[]} [frames]
   */
  constructor(kind, message, frames = []) {
    super(message);
    this.kind = kind;
    this.frames = frames;
  }
}

module.exports = { DESCRIPTOR, Refusal, queue, receive, send };
