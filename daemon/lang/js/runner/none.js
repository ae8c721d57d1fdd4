/** The adapter for a project without tests, whose modules can still be loaded and called. */
'use strict';

const { createRequire } = require('node:module');
const path = require('node:path');
const modules = require('./modules.js');

/** With the project's own compiler, if it has one and Node does not read TypeScript itself. */
function readTypeScript() {
  const fromProject = createRequire(path.resolve('package.json'));
  /** @type {(module: any, file: string) => void} */
  require.extensions['.ts'] ??= (module, fileName) => {
    const source = require('node:fs').readFileSync(fileName, 'utf8');
    const compilerOptions = { module: 'commonjs', target: 'es2022', esModuleInterop: true };
    const { transpileModule } = fromProject('typescript');
    module._compile(transpileModule(source, { fileName, compilerOptions }).outputText, fileName);
  };
}

/** @returns {import('./types.js').Adapter} */
function create() {
  if (!Object(process.features).typescript) readTypeScript();
  return {
    isolated: false,
    discover: async () => [],
    async load() {
      modules.forget();
      return {
        names: new Map(),
        errors: new Map(),
        support: [],
        async run() {},
        abort() {},
      };
    },
  };
}

module.exports = { create };
