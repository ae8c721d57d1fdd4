/** Loader hooks that give the workspace's ES modules a new URL in each generation. */

/** @type {{generation: Int32Array, root: string, imported: import('node:worker_threads').MessagePort}} */
let shared;
const told = new Set();

/** @type {import('node:module').InitializeHook} */
export function initialize(data) {
  shared = data;
}

/** @type {import('node:module').ResolveHook} */
export async function resolve(specifier, context, next) {
  const resolved = await next(specifier, context);
  const { url } = resolved;
  const generation = Atomics.load(shared.generation, 0);
  if (url.startsWith('file:') && !told.has(url)) {
    told.add(url);
    shared.imported.postMessage(url);
  }
  if (generation === 0 || !url.startsWith(shared.root)) return resolved;
  if (url.includes('/node_modules/', shared.root.length - 1)) return resolved;

  const renamed = new URL(url);
  renamed.searchParams.set('darn', String(generation));
  return { ...resolved, url: renamed.href };
}
