// The classic kinds of slip. A kind is a function from a node and its Source to the ways in which
// that node can go wrong, each a list of edits.
'use strict';

const ORDERS = ['<', '<=', '>', '>='];
const EQUALITIES = ['===', '!=='];

const edit = ({ start, end }, text) => ({ start, end, text });
const replacements = (node, texts) => texts.map((text) => [edit(node, text)]);
const others = (choices, chosen) => [...new Set(choices)].filter((choice) => choice !== chosen);
const isCall = (node) => ['CallExpression', 'NewExpression'].includes(node.type);
const isNumber = (node) => node.type === 'Literal' && typeof node.value === 'number';
const isOperation = (node, operators) =>
  node.type === 'BinaryExpression' && operators.includes(node.operator);

function exchange(a, b, source) {
  return [edit(a, source.textOf(b)), edit(b, source.textOf(a))];
}

/** A kind that replaces an operator with another from its group. */
function confusing(...groups) {
  return (node, source) => {
    const group = groups.find((operators) => operators.includes(node.operator));
    if (!group || node.type === 'UnaryExpression') return [];
    const from = node.prefix ? node.start : (node.left ?? node.argument).end;
    const start = source.text.indexOf(node.operator, from);
    const token = { start, end: start + node.operator.length };
    return replacements(token, others(group, node.operator));
  };
}

function negation(node, source) {
  if (node.operator === '!') return [[edit({ start: node.start, end: node.start + 1 }, '')]];
  if (node.slot !== 'test' || node.parent.type === 'SwitchCase') return [];
  const text = source.textOf(node);
  return replacements(node, [node.operator ? `!(${text})` : `!${text}`]);
}

function constant(node) {
  if (!isNumber(node) || node.slot === 'key') return [];
  const { value, raw } = node;
  const spell = (n) => (/^0x/i.test(raw) ? `0x${n.toString(16).toUpperCase()}` : `${n}`);
  const values = [0, 1, value - 1, value + 1, value * 2].filter((n) => n >= 0);
  return replacements(node, others(values, value).map(spell));
}

/** Loses a `+ 1` or `- 1`, or gains one on an index or a bound. */
function offByOne(node, source) {
  if (isOperation(node, ['+', '-']) && node.right.value === 1) {
    return replacements(node, [source.textOf(node.left)]);
  }
  if (!['Identifier', 'MemberExpression'].includes(node.type)) return [];
  const { parent, slot } = node;
  const counts =
    isOperation(parent, ORDERS) ||
    (slot === 'property' && parent.computed) ||
    (slot === 'arguments' && /^(slice|charCodeAt|charAt)$/.test(parent.callee.property?.name));
  const text = source.textOf(node);
  return counts ? replacements(node, [`${text} + 1`, `${text} - 1`]) : [];
}

function booleanLiteral(node) {
  return typeof node.value === 'boolean' ? replacements(node, [`${!node.value}`]) : [];
}

function swap(node, source) {
  if (isOperation(node, [...ORDERS, '-', '/', '%'])) {
    return [exchange(node.left, node.right, source)];
  }
  if (!isCall(node)) return [];
  return node.arguments.slice(1).map((item, i) => exchange(node.arguments[i], item, source));
}

/** Another local variable, or another member that this file uses on the same object. */
function wrongName(node, source) {
  if (node.type !== 'Identifier' || ['id', 'params', 'key', 'label'].includes(node.slot)) return [];
  if (node.slot === 'property' && !node.parent.computed) {
    const owner = source.textOf(node.parent.object);
    const members = source.nodes
      .filter(({ object, computed }) => object && !computed && source.textOf(object) === owner)
      .map(({ property }) => property.name);
    return replacements(node, others(members, node.name));
  }
  const locals = source.localsAt(node);
  return locals.includes(node.name) ? replacements(node, others(locals, node.name)) : [];
}

const SLIPS = {
  'relational operator': confusing(ORDERS, EQUALITIES, ['==', '!=']),
  'arithmetic operator': confusing(['+', '-', '*', '/', '%'], ['++', '--']),
  'logical operator': confusing(['&&', '||']),
  'assignment operator': confusing(['=', '+=', '-=']),
  negation,
  constant,
  'off by one': offByOne,
  'boolean literal': booleanLiteral,
  'swapped arguments or operands': swap,
  'wrong variable or member': wrongName,
};

module.exports = { SLIPS, edit, exchange, isCall, replacements };
