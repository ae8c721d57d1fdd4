/** Turns whatever a test threw into what the daemon is told. */
'use strict';

const { existsSync } = require('node:fs');
const { fileURLToPath } = require('node:url');
const { inspect, stripVTControlCharacters } = require('node:util');
const { relative, root } = require('./effects.js');
const path = require('node:path');

const MAX_TEXT = 2000;
const MAX_FRAMES = 16;

/** It says who loaded a module first, which depends on what the runner has run before. */
const REQUIRE_STACK = /\nRequire stack:(\n- .*)*/;

/** A place in a stack trace or a compiler's message: `file:1:2`, `file(1,2)` or `file: … (1:2)`. */
const PLACES = [
  /(file:\/\/[^\s?]+?|\/(?:[^:?\n]|:(?! ))+?)(?:\?[^\s:]*)?:(\d+)(?::(\d+))?\)?$/gm,
  /^\s*([^\s:(]+\.\w+)[:(](\d+)[:,](\d+)/gm,
  /(\/[^:\n]+): .*\((\d+):(\d+)\)/g,
];

/**
 * @param {string} text
 * @returns {{file: string, line: number, column: number}[]} Those in the workspace's own files.
 */
function placesIn(text) {
  const found = PLACES.flatMap((pattern) => [...text.matchAll(pattern)]);
  found.sort((a, b) => Number(a.index) - Number(b.index));
  return found.flatMap(([, name, line, column]) => {
    const whole = name.startsWith('file:') ? fileURLToPath(name) : path.resolve(name);
    const file = relative(whole.slice(Math.max(whole.indexOf(root), 0)));
    if (file === undefined || /(^|\/)node_modules\//.test(file)) return [];
    return { file, line: Number(line), column: Number(column ?? 0) };
  });
}

/** @param {any} error */
const frames = (error) =>
  placesIn(stripVTControlCharacters(String(error?.stack ?? ''))).slice(0, MAX_FRAMES);

/** @param {unknown} value */
const show = (value) =>
  (typeof value === 'string' ? value : inspect(value, { depth: 4 })).slice(0, MAX_TEXT);

/** @param {any} error */
function message(error) {
  if (typeof error?.message !== 'string') return show(error);
  const named = typeof error.name === 'string' && !/^(Assertion)?Error$/.test(error.name);
  const text = error.message.replace(REQUIRE_STACK, '');
  return (named ? `${error.name}: ${text}` : text).slice(0, MAX_TEXT);
}

/** @param {any} error */
const isSyntaxError = (error) =>
  /^(TS|Transform)Error$/.test(error?.name) ||
  (error?.name === 'SyntaxError' && !/\bJSON\b|^Invalid regular expression/.test(error.message));

const ABSENCES = [
  /([\w$]+)\)? is not (?:a function|a constructor|defined)/,
  /(?:does not provide an export named|has no exported member|Named export) '([\w$]+)'/,
  /(?:Cannot find module|Failed to (?:load url|resolve import)) ['"]?([./][^\s'"]*)/,
];
const BUILT_IN = [Array, String, Number, Promise, Map, Set, Function, Date, RegExp];

/**
 * @param {any} error
 * @returns {string | undefined} The name or module whose absence the error is about.
 */
function missing(error) {
  const name = ABSENCES.map((pattern) => pattern.exec(message(error))?.[1]).find(Boolean);
  return name === undefined || BUILT_IN.some((kind) => name in kind.prototype) ? undefined : name;
}

/** @param {any} error */
function describe(error) {
  const compared = error?.expected !== undefined || error?.actual !== undefined;
  return {
    message: stripVTControlCharacters(message(error)).replaceAll(`${root}/`, '').trimEnd(),
    ...(compared && { expected: show(error.expected), actual: show(error.actual) }),
    frames: frames(error),
    syntax: isSyntaxError(error) && missing(error) === undefined,
    missing: missing(error),
  };
}

/** What to do about a command that the shell cannot find. */
const adviceOnCommand = () =>
  existsSync('package.json') ? 'run `npm install`' : 'install it, or correct darn.conf';

module.exports = { adviceOnCommand, describe, frames, message, placesIn };
