// Kinds of fault that are wider than a slip, in the form that slips.js describes.
'use strict';

const { SLIPS, edit, exchange, isCall, replacements } = require('./slips.js');
const { functionsAround, isFunction } = require('./source.js');

const JUMP = /^(Return|Break|Continue|Throw)Statement$/;

/** A regular expression's escapes, ranges, anchors and repeats, each of which is easy to lose. */
const REGEX_PIECE = /\\u\w{4}|\\x\w\w|\\.|\w-\w|\{[\d,]+\}|(?<!\()[?*+^$]/g;

const siblingsOf = (node) => node.parent?.[node.slot];
const inBlock = (node) => node.parent?.type === 'BlockStatement';
const isEffect = (node) => node?.type === 'ExpressionStatement' && !node.directive;

/** Removes a statement, and the space back to what stands before it. */
function withoutStatement(node, source) {
  const start = source.text.slice(0, node.start).trimEnd().length;
  return [[edit({ start, end: node.end }, '')]];
}

/** Removes an item from a list of several, with its comma. */
function withoutItem(node) {
  const items = siblingsOf(node);
  const index = items.indexOf(node);
  if (items.length < 2) return [];
  const [start, end] = index > 0 ? [items[index - 1].end, node.end] : [node.start, items[1].start];
  return [[edit({ start, end }, '')]];
}

/** Whether a value only decides a branch. */
function isCondition({ slot, parent }) {
  const passesOn = parent.type === 'LogicalExpression' || parent.operator === '!';
  return slot === 'test' || (passesOn && isCondition(parent));
}

function droppedClause(node, source) {
  if (node.type !== 'LogicalExpression' || !isCondition(node)) return [];
  return replacements(node, [source.textOf(node.left), source.textOf(node.right)]);
}

function droppedGuard(node, source) {
  if (node.type !== 'IfStatement' || node.alternate || !inBlock(node)) return [];
  const { consequent } = node;
  const [first] = consequent.type === 'BlockStatement' ? consequent.body : [consequent];
  return JUMP.test(first?.type) ? withoutStatement(node, source) : [];
}

function droppedDefault(node, source) {
  const defaults =
    node.type === 'AssignmentPattern' ||
    (['||', '??'].includes(node.operator) && !isCondition(node) && !node.left.operator);
  return defaults ? replacements(node, [source.textOf(node.left)]) : [];
}

/** `f(x)` or `x.f()` becomes `x`. */
function droppedCall(node, source) {
  if (node.type !== 'CallExpression' || isEffect(node.parent)) return [];
  const [inner] = node.arguments.length > 0 ? node.arguments : [node.callee.object];
  const wraps = inner && node.arguments.length <= 1 && inner.type !== 'Literal';
  return wraps ? replacements(node, [source.textOf(inner)]) : [];
}

function damagedRegex(node) {
  if (!node.regex) return [];
  const { pattern, flags } = node.regex;
  const cut = (match) =>
    pattern.slice(0, match.index) + pattern.slice(match.index + match[0].length);
  return replacements(node, [
    ...[...pattern.matchAll(REGEX_PIECE)].map((match) => `/${cut(match)}/${flags}`),
    ...[...flags].map((flag) => `/${pattern}/${flags.replace(flag, '')}`),
  ]);
}

/** Loses a character. */
function damagedString(node) {
  if (node.type !== 'Literal' || typeof node.value !== 'string') return [];
  if (node.parent.directive || node.parent.callee?.name === 'require') return [];
  return [...node.raw.slice(1, -1).matchAll(/\\u\w{4}|\\x\w\w|\\.|./g)].map((match) => {
    const start = node.start + 1 + match.index;
    return [edit({ start, end: start + match[0].length }, '')];
  });
}

function movedStatement(node, source) {
  if (!isEffect(node) || !inBlock(node)) return [];
  const index = siblingsOf(node).indexOf(node);
  const neighbours = [siblingsOf(node)[index - 1], siblingsOf(node)[index + 1]];
  return neighbours
    .filter((other) => other && !JUMP.test(other.type))
    .map((other) => exchange(node, other, source));
}

/** The slips that leave an expression's shape alone, and so can stand beside each other. */
function tokenSlips(node, source) {
  const kinds = ['relational operator', 'arithmetic operator', 'logical operator', 'constant'];
  return kinds.flatMap((kind) => SLIPS[kind](node, source));
}

/** The same slip in both copies of an expression that a file has twice. */
function twinSlips(node, source) {
  if (node.type !== 'BinaryExpression') return [];
  const text = source.textOf(node);
  const twins = source.nodes.filter((other) => other.operator && source.textOf(other) === text);
  if (twins.length !== 2 || twins[0] !== node) return [];
  const theirs = tokenSlips(twins[1], source);
  return tokenSlips(node, source).map((edits, i) => [...edits, ...theirs[i]]);
}

function twoSlips(node, source) {
  if (!isFunction(node)) return [];
  const sites = source.nodes
    .filter((inner) => functionsAround(inner)[0] === node)
    .map((inner) => tokenSlips(inner, source))
    .filter((ways) => ways.length > 0);
  const pair = (a, b, i) => [...a[i % a.length], ...b[i % b.length]];
  return sites.flatMap((a, i) => sites.slice(i + 1).map((b, j) => pair(a, b, i + j)));
}

const MISTAKES = {
  'dropped clause': droppedClause,
  'dropped guard': droppedGuard,
  'dropped statement': (node, source) =>
    isEffect(node) && inBlock(node) ? withoutStatement(node, source) : [],
  'dropped default': droppedDefault,
  'dropped argument': (node) =>
    node.slot === 'arguments' && isCall(node.parent) ? withoutItem(node) : [],
  'dropped element': (node) =>
    ['elements', 'properties'].includes(node.slot) ? withoutItem(node) : [],
  'dropped call': droppedCall,
  'dropped await': (node, source) =>
    node.type === 'AwaitExpression' ? replacements(node, [source.textOf(node.argument)]) : [],
  'damaged regular expression': damagedRegex,
  'damaged string': damagedString,
  'moved statement': movedStatement,
  'twin slips': twinSlips,
  'two slips': twoSlips,
};

module.exports = { MISTAKES };
