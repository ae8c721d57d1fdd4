/** Loader hook that leads `import 'node:test'` to darn's stand-in. */

const url = new URL('./node-api.mjs', import.meta.url).href;

/** @type {import('node:module').ResolveHook} */
export const resolve = (specifier, context, next) =>
  specifier === 'node:test' ? { url, shortCircuit: true } : next(specifier, context);
