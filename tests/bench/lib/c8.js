// Coverage by c8, of a library's own suite, run without darn.
'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const { toolEnv } = require('./copy.js');
const { project, readJson } = require('./projects.js');

/** The ranges that never ran: `{file, start, end, isBranch}`. */
async function unrun(copy, { name, code, test }) {
  const folder = copy.user.path('c8');
  fs.rmSync(folder, { recursive: true, force: true });
  const args = [
    ...[code].flat().map((at) => `--include=${at}`),
    '--reporter=json',
    `--reports-dir=${folder}`,
  ];
  const { status, stdout, stderr } = await copy.user.run(
    `${project('judges').tree}/node_modules/.bin/c8`,
    [...args, `--temp-directory=${folder}/raw`, ...test],
    { cwd: copy.root, env: toolEnv(copy) },
  );
  assert.equal(status, 0, `the suite of ${name} fails:\n${(stdout + stderr).slice(-4000)}`);
  return Object.entries(readJson(`${folder}/coverage-final.json`)).flatMap(([path, counts]) => {
    const file = path.slice(copy.root.length + 1);
    const never = (map, hits, isBranch) =>
      Object.keys(map).flatMap((id) =>
        [hits[id]].flat()[0] === 0 ? { file, ...map[id].loc, isBranch } : [],
      );
    return [...never(counts.branchMap, counts.b, true), ...never(counts.fnMap, counts.f, false)];
  });
}

module.exports = { unrun };
