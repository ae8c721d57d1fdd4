// A type error breaks a workspace exactly when it would fail the project's own test command.
'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { SOAK } = require('./harness');
const { manifest, settled, watched } = require('./projects');

const tsconfig = (options) =>
  JSON.stringify({
    compilerOptions: { module: 'commonjs', lib: ['es5'], types: [], outDir: 'out', ...options },
  });
const jest = (options) =>
  manifest('jest', { jest: { transform: { '\\.ts$': ['ts-jest', options] } } });
const mocha = (loader) => manifest(`mocha -r ${loader} 'test/*.ts'`);

const FILES = {
  'tsconfig.json': tsconfig(),
  'src/show.ts':
    'export function show(n: number) {\n  const text: string = String(n);\n  return text;\n}\n',
  'test/show.test.ts': `import { show } from '../src/show';
    declare const it: (title: string, body: () => void) => void;
    it('shows', () => { if (String(show(1)) !== '1') throw new Error('wrong'); });\n`,
};
const UNLOADED = { 'src/unloaded.ts': "export const n: number = '';\n" };

const CHECKED = {
  'ts-jest': { 'package.json': jest({}), ...UNLOADED },
  'ts-node': { 'package.json': mocha('ts-node/register'), ...UNLOADED },
  'a tsc build': { 'package.json': manifest('tsc && mocha out/test'), '.gitignore': 'out\n' },
};
const UNCHECKED = {
  'ts-jest without diagnostics': { 'package.json': jest({ diagnostics: false }) },
  'ts-jest that ignores it': { 'package.json': jest({ diagnostics: { ignoreCodes: [2322] } }) },
  'ts-node that only transpiles': {
    'package.json': mocha('./setup.js'),
    'setup.js': "require('ts-node').register({ transpileOnly: true });\n",
  },
};

for (const [name, files] of Object.entries(CHECKED)) {
  test(
    `a type error is broken under ${name}, even after a restart`,
    name === 'ts-jest' ? {} : SOAK,
    async (t) => {
      const project = await watched(t, { ...FILES, ...files });
      await settled(project, 'green');
      project.edit('src/show.ts', 'text: string', 'text: number');
      const [{ file, line, column, message }] = (await settled(project, 'broken')).problems;
      assert.deepEqual([file, line, column], ['src/show.ts', 2, 9]);
      assert.match(message, /not assignable/);
      assert.doesNotMatch(message, /show\.ts/);

      await project.user.stop();
      assert.equal((await settled(project, 'broken')).tests.ran, 0);
      project.edit('src/show.ts', 'text: number', 'text: string');
      await settled(project, 'green');
    },
  );
}

for (const [name, files] of Object.entries(UNCHECKED)) {
  test(`a type error is green under ${name}`, name.startsWith('ts-node') ? {} : SOAK, async (t) => {
    const source = FILES['src/show.ts'].replace('text: string', 'text: number');
    await settled(await watched(t, { ...FILES, ...files, 'src/show.ts': source }), 'green');
  });
}
