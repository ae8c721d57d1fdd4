/** Takes back the globals that the workspace's code has set, which a new process would not have. */
'use strict';

const { readFileSync } = require('node:fs');

/** Each global so far, and whether it is the workspace's own. A package sets its globals once. */
const known = new Map(Object.getOwnPropertyNames(globalThis).map((name) => [name, false]));

/** @param {string} name */
const assignmentTo = (name) =>
  new RegExp(
    `(\\b(global|globalThis|self|window)\\.|^[ \\t]*)${name.replace(/\W/g, '\\$&')}\\s*[?|]*=(?!=)`,
    'm',
  );

/** @param {string} file */
function textOf(file) {
  try {
    return readFileSync(file, 'latin1');
  } catch {
    return '';
  }
}

/** @param {() => string[]} loaded Gives the workspace's modules. They must be as they were run. */
function attribute(loaded) {
  const fresh = Object.getOwnPropertyNames(globalThis).filter((name) => !known.has(name));
  const text = fresh.length > 0 ? loaded().map(textOf).join('\n') : '';
  for (const name of fresh) known.set(name, assignmentTo(name).test(text));
}

function forget() {
  for (const [name, isOwn] of known) if (isOwn) Reflect.deleteProperty(globalThis, name);
}

module.exports = { attribute, forget };
