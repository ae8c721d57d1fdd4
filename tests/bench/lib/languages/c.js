// C as a row of tokens. A slip is made wherever the tokens look right for it, and the project's
// `compiles` command then weeds out those that are not C.
'use strict';

const javascript = require('../source.js');
const { edit, replacements } = require('../slips.js');

const TOKEN =
  /\/\*[^]*?\*\/|\/\/.*|^[ \t]*#(?:\\\r?\n|.)*|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|[\w$]+|->|\+\+|--|&&|\|\||<<=?|>>=?|[-+*/%&|^<>=!]=|\S/gm;
const KEYWORD =
  /^(if|else|for|while|do|switch|case|default|return|goto|sizeof|break|continue|void|char|short|int|long|float|double|signed|unsigned|const|static|struct|union|enum|\w+_t)$/;
const ORDERS = ['<', '<=', '>', '>='];
const OPENING = { '(': ')', '[': ']', '{': '}' };

const tokensOf = (text) =>
  [...text.matchAll(TOKEN)]
    .filter(([token]) => !/^\/[*/]/.test(token))
    .map(({ 0: text, index }) => ({ text, start: index, end: index + text.length }));

/** Without layout, comments or brackets that only group. */
const shapeOf = (text) =>
  tokensOf(text)
    .map((token) => token.text)
    .filter((token) => !'(){}'.includes(token))
    .join(' ');

const isName = (token) => /^[A-Za-z_]/.test(token.text) && !KEYWORD.test(token.text);
const isMember = (token) => ['.', '->'].includes(token.before.text);
const isVariable = (token) => isName(token) && !isMember(token) && token.after.text !== '(';
const endsValue = (token) => isName(token) || /^[\d')\]]/.test(token.text);
const others = (choices, chosen) => [...new Set(choices)].filter((choice) => choice !== chosen);

/** One file. Its `nodes` are the tokens in functions, each with its neighbours and its `partner`. */
class Source {
  edited = javascript.Source.prototype.edited;

  constructor(file, text) {
    this.file = file;
    this.text = text;
    const tokens = tokensOf(text).filter((token) => !/^\s*#/.test(token.text));
    const open = [];
    tokens.forEach((token, index) => {
      const none = { text: '' };
      Object.assign(token, { before: tokens[index - 1] ?? none, after: tokens[index + 1] ?? none });
      if (OPENING[open.at(-1)?.text] === token.text) (token.partner = open.pop()).partner = token;
      token.body = open.find(({ text, before }) => text === '{' && before.text === ')');
      if (OPENING[token.text]) open.push(token);
    });
    this.nodes = tokens.filter((token) => token.body);
  }

  textOf({ start, end }) {
    return this.text.slice(start, end);
  }
}

/** The name or number, with its members, subscripts and calls, that starts at a token; or null. */
function operandFrom(first) {
  if (!isName(first) && !/^\d/.test(first.text)) return null;
  let last = first;
  for (;;) {
    if (['.', '->'].includes(last.after.text)) last = last.after.after;
    else if (['(', '['].includes(last.after.text)) last = last.after.partner;
    else return { start: first.start, end: last.end, next: last.after };
  }
}

/** Only a whole operand, which no operator that binds more tightly has a claim on. */
const standsAlone = (first, operand) =>
  /^([(,;=?:[]|&&|\|\||return|[<>]=?)$/.test(first.before.text) &&
  /^([),;?:\]]|&&|\|\||[<>]=?)$/.test(operand.next.text);

function confusing(...groups) {
  return (token) => {
    const group = groups.find((operators) => operators.includes(token.text));
    const isBinary = endsValue(token.before) || ['++', '--'].includes(token.text);
    return group && isBinary ? replacements(token, others(group, token.text)) : [];
  };
}

function negation(token, source) {
  if (token.text === '!') return [[edit(token, '')]];
  if (token.text !== '(' || !['if', 'while'].includes(token.before.text)) return [];
  const whole = { start: token.start, end: token.partner.end };
  return replacements(whole, [`(!${source.textOf(whole)})`]);
}

function constant(token) {
  if (
    !/^(0x[\da-f]+|\d+)$/i.test(token.text) ||
    [token.before.text, token.after.text].includes('.')
  ) {
    return [];
  }
  const value = Number(token.text);
  const spell = (n) => (/^0x/i.test(token.text) ? `0x${n.toString(16)}` : `${n}`);
  const values = [0, 1, value - 1, value + 1, value * 2].filter((n) => n >= 0);
  return replacements(token, others(values, value).map(spell));
}

/** Loses a `+ 1` or `- 1`, or gains one on an index or a bound. */
function offByOne(token, source) {
  if (['+', '-'].includes(token.text) && endsValue(token.before) && token.after.text === '1') {
    return [[edit({ start: token.before.end, end: token.after.end }, '')]];
  }
  const operand = isVariable(token) && operandFrom(token);
  if (!operand || !standsAlone(token, operand)) return [];
  const counts = [...ORDERS, '['].includes(token.before.text) || ORDERS.includes(operand.next.text);
  const text = source.textOf(operand);
  return counts ? replacements(operand, [`${text} + 1`, `${text} - 1`]) : [];
}

/** Two operands of an operator that does not commute, or two arguments that follow each other. */
function swap(token, source) {
  const left = !isMember(token) && operandFrom(token);
  if (!left || ![...ORDERS, '-', '/', '%', ','].includes(left.next.text)) return [];
  const right = operandFrom(left.next.after);
  if (!right || !standsAlone(token, right)) return [];
  return [[edit(left, source.textOf(right)), edit(right, source.textOf(left))]];
}

/** Another variable of the function, or another member that this file uses on the same object. */
function wrongName(token, source) {
  const alike = isMember(token)
    ? (other) => isMember(other) && other.before.before.text === token.before.before.text
    : (other) => other.body === token.body && isVariable(other) && /[a-z]/.test(other.text);
  if (!isName(token) || !alike(token)) return [];
  const names = source.nodes.filter(alike).map(({ text }) => text);
  return replacements(token, others(names, token.text));
}

const kinds = {
  'relational operator': confusing(ORDERS, ['==', '!=']),
  'arithmetic operator': confusing(['+', '-', '*', '/', '%'], ['++', '--']),
  'logical operator': confusing(['&&', '||']),
  'bitwise operator': confusing(['&', '|'], ['<<', '>>']),
  'assignment operator': confusing(['=', '+=', '-=']),
  negation,
  constant,
  'off by one': offByOne,
  'swapped arguments or operands': swap,
  'wrong variable or member': wrongName,
};

module.exports = { extension: ['.c', '.h'], Source, shapeOf, kinds };
