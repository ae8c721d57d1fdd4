/** `t.assert` of node:test. Snapshots are compared, and never written. */
'use strict';

const assert = require('node:assert');
const fs = require('node:fs');
const { runInNewContext } = require('node:vm');

/** Each is called with the test's context as `this`. @type {Map<string, Function>} */
const assertions = new Map(
  Object.entries(assert).filter(([name]) => /^[a-z]/.test(name) && name !== 'strict'),
);

/** @type {((value: any) => any)[]} */
let defaultSerializers = [(value) => JSON.stringify(value, null, 2)];
let locate = (/** @type {string} */ file) => `${file}.snapshot`;

/** How many snapshots each test has taken. @type {WeakMap<object, number>} */
const taken = new WeakMap();
/** By a snapshot file's text. @type {Map<string, Record<string, string>>} */
const parsed = new Map();

/**
 * @param {unknown} value
 * @param {{serializers?: typeof defaultSerializers}} [options]
 */
const serialize = (value, { serializers = defaultSerializers } = {}) =>
  String(serializers.reduce((text, serializer) => serializer(text), value));

/**
 * @this {{filePath: string, fullName: string}}
 * @param {unknown} value
 * @param {object} [options]
 */
function snapshot(value, options) {
  const source = fs.readFileSync(locate(this.filePath), 'utf8');
  const count = (taken.get(this) ?? 0) + 1;
  taken.set(this, count);
  if (!parsed.has(source)) {
    parsed.set(source, runInNewContext(`${source}\n;exports`, { exports: {} }));
  }
  const expected = parsed.get(source)?.[`${this.fullName} ${count}`];
  assert.strictEqual(`\n${serialize(value, options)}\n`, expected);
}

/**
 * @param {unknown} value
 * @param {string} file
 * @param {object} [options]
 */
function fileSnapshot(value, file, options) {
  assert.strictEqual(serialize(value, options), fs.readFileSync(file, 'utf8'));
}

/**
 * Node's own would quote the line that calls it, which here is not the test's.
 * @param {unknown} value
 * @param {string | Error} [message]
 */
function ok(value, message = 'The expression evaluated to a falsy value') {
  assert.ok(value, message);
}

assertions.set('ok', ok).set('snapshot', snapshot).set('fileSnapshot', fileSnapshot);

const snapshots = {
  /** @param {typeof defaultSerializers} serializers */
  setDefaultSnapshotSerializers(serializers) {
    defaultSerializers = [...serializers];
  },
  /** @param {typeof locate} resolve */
  setResolveSnapshotPath(resolve) {
    locate = resolve;
  },
};

module.exports = { assertions, snapshots };
