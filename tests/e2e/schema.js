// Checks values against proto/socket.schema.json. A keyword that is not known here is a failure.
'use strict';

const assert = require('node:assert/strict');
const { $defs } = require('../../proto/socket.schema.json');

function typesOf(value) {
  if (value === null) return ['null'];
  if (Array.isArray(value)) return ['array'];
  return Number.isInteger(value) ? ['integer', 'number'] : [typeof value];
}

const KEYWORDS = {
  $ref: (ref, value, at) => check($defs[ref.replace('#/$defs/', '')], value, at),
  type: (types, value) => [types].flat().some((type) => typesOf(value).includes(type)),
  enum: (values, value) => values.includes(value),
  minimum: (least, value) => value >= least,
  required: (names, value) => names.every((name) => name in value),
  items: (schema, value, at) => value.every((item, i) => check(schema, item, `${at}[${i}]`)),
  properties: (schemas, value, at) =>
    Object.keys(schemas)
      .filter((name) => name in value)
      .every((name) => check(schemas[name], value[name], `${at}.${name}`)),
  additionalProperties: (allowed, value, _at, { properties = {} }) =>
    allowed || Object.keys(value).every((name) => name in properties),
};

function check(schema, value, at) {
  if (value === null && [schema.type].flat().includes('null')) return true;
  for (const [keyword, argument] of Object.entries(schema)) {
    const holds = KEYWORDS[keyword](argument, value, at, schema);
    assert.ok(holds, `${at} breaks "${keyword}": ${JSON.stringify(value)}`);
  }
  return true;
}

/** Asserts that a value fits the definition of this name, and returns it. */
function conforming(name, value) {
  check($defs[name], value, name);
  return value;
}

module.exports = { conforming };
