/** Reads the tests out of a command's output, if it is in the Test Anything Protocol. */
'use strict';

const { namer } = require('./names.js');

const PLAN_OR_VERSION = /^(TAP version \d+|1\.\.\d+)/m;
const POINT = /^(not )?ok(?: +\d+)?(?: +(?! )(- )?(.*?))??(?:(?<![^-] ) +# *(skip|todo)\b.*)?$/i;

/**
 * @typedef {object} TapTest
 * @property {number} passed How many of its points did.
 * @property {number} failed
 * @property {string} details What was printed about the first that failed.
 */

/**
 * A top-level point is a test. But where points are single assertions, which tape and its kin
 * write without a dash, the comment above them is.
 * @param {string} output
 * @returns {Map<string, TapTest>} By name, in order. Empty if the output is not TAP.
 */
function parseTap(output) {
  /** @type {Map<string, TapTest>} */
  const tests = new Map();
  const nameFor = namer();
  const lines = PLAN_OR_VERSION.test(output) ? output.split(/\r?\n/) : [];
  /** @type {{title: string, test?: TapTest} | undefined} */
  let heading;
  let subtestsFrom = 0;

  for (const [at, line] of lines.entries()) {
    if (/^# (?!Subtest\b)/.test(line)) heading = { title: line.slice(2) };
    const [point, failed, dash, title, directive] = POINT.exec(line) ?? [];
    if (point === undefined) continue;

    const owner = (dash === undefined && heading) || { title: title || `test ${tests.size + 1}` };
    if (owner.test === undefined) {
      owner.test = { passed: 0, failed: 0, details: '' };
      tests.set(nameFor(owner.title), owner.test);
    }
    if (directive === undefined && failed === undefined) owner.test.passed++;
    if (directive === undefined && failed !== undefined && owner.test.failed++ === 0) {
      const inner = lines.slice(subtestsFrom, at).findIndex((text) => /^ +not ok\b/.test(text));
      owner.test.details = pointAt(lines, inner < 0 ? at : subtestsFrom + inner);
    }
    subtestsFrom = at;
  }
  return tests;
}

/**
 * @param {string[]} lines
 * @param {number} at
 * @returns {string} The point's title, and the diagnostics under it.
 */
function pointAt(lines, at) {
  let end = at + 1;
  while (end < lines.length && /^\s(?!\s*((not )?ok\b|\.\.\.$))/.test(lines[end])) end++;
  const details = lines.slice(at + 1, end).filter((line) => !/^\s*(---$|duration_ms:)/.test(line));
  return [lines[at].replace(/^\s*not ok( +\d+)? *(- )?/, ''), ...details].join('\n');
}

/**
 * @param {string} output
 * @returns {string | undefined} How it falls short, if it is TAP that stops before its end.
 */
function whyUnfinished(output) {
  const bail = /^Bail out!.*/m.exec(output)?.[0];
  // A plan that comes last only counts what ran.
  const planned = Number(/^(?:1\.\.(\d+)|(?:not )?ok\b)/m.exec(output)?.[1] ?? 0);
  // A test's own output may run into a point's line.
  const ran = output.match(/^(not )?ok\b|^\S.*ok \d/gim)?.length ?? 0;
  return (
    bail ?? (ran > 0 && ran < planned ? `planned ${planned} tests, but ran ${ran}` : undefined)
  );
}

module.exports = { parseTap, whyUnfinished };
