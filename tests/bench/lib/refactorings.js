// Kinds of refactoring, in the form that slips.js describes. None changes what the code does.
'use strict';

const { edit, replacements } = require('./slips.js');
const { functionsAround, isFunction } = require('./source.js');

const MIRRORS = { '<': '>', '<=': '>=', '>': '<', '>=': '<=', '===': '===', '!==': '!==' };
const NEW_NAME = 'extracted';

const inBlock = (node) => node.parent?.type === 'BlockStatement';
const within = (source, { start, end }) =>
  source.nodes.filter((node) => node.start >= start && node.end <= end);
const has = (source, node, pattern) => within(source, node).some(({ type }) => pattern.test(type));
const isPure = (source, node) => !has(source, node, /Call|New|Assignment|Update|Function/);
const isVariable = ({ type, slot, parent }) =>
  type === 'Identifier' && slot !== 'label' && (parent.computed || !/^(property|key)$/.test(slot));
const braced = (source, node) =>
  node.type === 'BlockStatement' ? source.textOf(node) : `{ ${source.textOf(node)} }`;

function invertIf(node, source) {
  if (node.type !== 'IfStatement' || !node.alternate) return [];
  const [yes, no] = [node.consequent, node.alternate].map((arm) => braced(source, arm));
  return replacements(node, [`if (!(${source.textOf(node.test)})) ${no} else ${yes}`]);
}

function deMorgan(node, source) {
  if (node.type !== 'LogicalExpression' || node.slot !== 'test') return [];
  const [left, right] = [node.left, node.right].map((side) => `!(${source.textOf(side)})`);
  return replacements(node, [`!(${left} ${node.operator === '&&' ? '||' : '&&'} ${right})`]);
}

function mirrorComparison(node, source) {
  if (!(node.operator in MIRRORS) || !isPure(source, node)) return [];
  const [left, right] = [node.left, node.right].map((side) => `(${source.textOf(side)})`);
  return replacements(node, [`${right} ${MIRRORS[node.operator]} ${left}`]);
}

function splitCondition(node, source) {
  if (node.type !== 'IfStatement' || node.alternate || node.test.operator !== '&&') return [];
  const [left, right] = [node.test.left, node.test.right].map((side) => source.textOf(side));
  return replacements(node, [`if (${left}) { if (${right}) ${braced(source, node.consequent)} }`]);
}

function expandAssignment(node, source) {
  if (!/^[-+*]=$/.test(node.operator) || !isPure(source, node.left)) return [];
  const [left, right] = [node.left, node.right].map((side) => source.textOf(side));
  return replacements(node, [`${left} = ${left} ${node.operator[0]} (${right})`]);
}

function ternaryToIf(node, source) {
  if (node.type !== 'ReturnStatement' || node.argument?.type !== 'ConditionalExpression') return [];
  const { test, consequent, alternate } = node.argument;
  const [when, yes, no] = [test, consequent, alternate].map((part) => source.textOf(part));
  return replacements(node, [`if (${when}) { return ${yes}; } else { return ${no}; }`]);
}

function forToWhile(node, source) {
  const plain = node.type === 'ForStatement' && node.test && node.update && inBlock(node);
  if (!plain || has(source, node, /Continue/) || /let|const/.test(node.init?.kind)) return [];
  const [init, test, update] = [node.init, node.test, node.update].map((part) =>
    part ? source.textOf(part) : '',
  );
  const body = braced(source, node.body);
  return replacements(node, [`${init}; while (${test}) { ${body} ${update}; }`]);
}

function extractVariable(node, source) {
  if (node.type !== 'IfStatement' || !inBlock(node)) return [];
  const declaration = `var ${NEW_NAME} = (${source.textOf(node.test)}); `;
  return [[edit({ start: node.start, end: node.start }, declaration), edit(node.test, NEW_NAME)]];
}

/** A condition becomes a function of the variables that it reads. */
function extractFunction(node, source) {
  if (node.slot !== 'test' || node.parent.type !== 'IfStatement' || !node.operator) return [];
  if (has(source, node, /Assignment|Update|Function|This/)) return [];
  if (/\b(arguments|typeof)\b/.test(source.textOf(node))) return [];
  const used = within(source, node).filter(isVariable);
  const names = [...new Set(used.map(({ name }) => name))].filter((name) => name !== 'undefined');
  const end = source.text.length;
  const helper = `\nfunction ${NEW_NAME}(${names}) {\n  return ${source.textOf(node)};\n}\n`;
  return [[edit(node, `${NEW_NAME}(${names})`), edit({ start: end, end }, helper)]];
}

function renameParameter(node, source) {
  if (!isFunction(node) || within(source, node).some(({ shorthand }) => shorthand)) return [];
  const renamed = node.params.filter(({ type }) => type === 'Identifier');
  return renamed.map(({ name }) =>
    within(source, node)
      .filter((use) => isVariable(use) && use.name === name && use !== node.id)
      .map((use) => edit(use, `${name}Given`)),
  );
}

function extractConstant(node, source) {
  const [home] = functionsAround(node).slice(-1);
  if (!home || typeof node.value !== 'number' || node.slot === 'key') return [];
  let top = home;
  while (top.parent.type !== 'Program') top = top.parent;
  const first = top.parent.body.find(({ directive }) => !directive);
  const declaration = `var EXTRACTED = ${source.textOf(node)};\n`;
  return [[edit({ start: first.start, end: first.start }, declaration), edit(node, 'EXTRACTED')]];
}

const REFACTORINGS = {
  'invert if': invertIf,
  'De Morgan': deMorgan,
  'mirror comparison': mirrorComparison,
  'split condition': splitCondition,
  'expand assignment': expandAssignment,
  'ternary to if': ternaryToIf,
  'for to while': forToWhile,
  'extract variable': extractVariable,
  'extract function': extractFunction,
  'rename parameter': renameParameter,
  'extract constant': extractConstant,
};

module.exports = { REFACTORINGS };
