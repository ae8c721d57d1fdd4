/** The connection to the daemon: lines of JSON on a blocking descriptor. */
'use strict';

const { readSync, writeSync } = require('node:fs');

const DESCRIPTOR = 3;
const NEWLINE = 10;
const { parse, stringify } = JSON;

let unsent = '';
let unread = Buffer.alloc(0);

/**
 * @param {number} [most] How many bytes to read at a time. With 1, no later request is taken in.
 * @returns {any} The next request, or undefined once the daemon has gone.
 */
function receive(most = 1 << 16) {
  const chunks = [];
  let end;
  while ((end = unread.indexOf(NEWLINE)) < 0) {
    chunks.push(unread);
    const chunk = Buffer.allocUnsafe(most);
    unread = chunk.subarray(0, readSync(DESCRIPTOR, chunk));
    if (unread.length === 0) return undefined;
  }
  chunks.push(unread.subarray(0, end));
  unread = unread.subarray(end + 1);
  return parse(Buffer.concat(chunks).toString());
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
  for (let at = 0; at < bytes.length;) at += writeSync(DESCRIPTOR, bytes, at);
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
