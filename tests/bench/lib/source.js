// JavaScript as acorn sees it. Nothing that seeds or judges a fault comes from darn.
'use strict';

const acorn = require('acorn');

const parse = (text) => acorn.parse(text, { ecmaVersion: 'latest', allowHashBang: true });
const isFunction = (node) => /Function/.test(node.type);

/** The syntax tree, without layout, comments or redundant parentheses. Null if it does not parse. */
function shapeOf(text) {
  try {
    const keep = (key, value) => (['start', 'end', 'raw'].includes(key) ? undefined : value);
    return JSON.stringify(parse(text), keep);
  } catch {
    return null;
  }
}

function* walk(node, parent, slot) {
  const children = Object.entries(node);
  yield Object.assign(node, { parent, slot });
  for (const [key, value] of children) {
    for (const child of [value].flat()) {
      const isSuite = child?.callee?.name === 'describe';
      if (typeof child?.type === 'string' && !isSuite) yield* walk(child, node, key);
    }
  }
}

/** The functions around a node, innermost first. */
function functionsAround({ parent }) {
  if (!parent) return [];
  return [...(isFunction(parent) ? [parent] : []), ...functionsAround(parent)];
}

/** One file. Its `nodes` leave out any tests, and know their `parent` and their `slot` in it. */
class Source {
  constructor(file, text) {
    this.file = file;
    this.text = text;
    this.nodes = [...walk(parse(text))];
  }

  textOf(node) {
    return this.text.slice(node.start, node.end);
  }

  /** The parameters and variables of the innermost function that are declared before the node. */
  localsAt(node) {
    const [home] = functionsAround(node);
    const declares = ({ type, slot, parent }) =>
      type === 'Identifier' && (slot === 'params' || (slot === 'id' && !isFunction(parent)));
    this.declarations ??= this.nodes.filter(declares);
    return this.declarations
      .filter((name) => name.start < node.start && functionsAround(name)[0] === home)
      .map(({ name }) => name);
  }

  /** The text after these edits, each `{start, end, text}`. They may not overlap. */
  edited(edits) {
    const splice = (text, edit) => text.slice(0, edit.start) + edit.text + text.slice(edit.end);
    return [...edits].sort((a, b) => b.start - a.start).reduce(splice, this.text);
  }
}

module.exports = { Source, functionsAround, isFunction, shapeOf };
