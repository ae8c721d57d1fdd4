// Python as its own `ast` module sees it, through slips.py.
'use strict';

const { spawnSync } = require('node:child_process');
const { PYTHON } = require('../../../e2e/python.js');
const { SLIPS } = require('../slips.js');
const javascript = require('../source.js');

/** Null if the text does not parse. */
function ask(question, text) {
  const options = { input: text, encoding: 'utf8', maxBuffer: 1 << 28 };
  const { status, stdout } = spawnSync(PYTHON, ['-S', `${__dirname}/slips.py`, question], options);
  return status === 0 ? stdout : null;
}

class Source {
  edited = javascript.Source.prototype.edited;

  constructor(file, text) {
    this.file = file;
    this.text = text;
    /** For each node, from a kind to its ways of going wrong. */
    this.nodes = JSON.parse(ask('slips', text));
  }
}

module.exports = {
  extension: '.py',
  Source,
  shapeOf: (text) => ask('shape', text),
  kinds: Object.fromEntries(Object.keys(SLIPS).map((kind) => [kind, (node) => node[kind] ?? []])),
};
