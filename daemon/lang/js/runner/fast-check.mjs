/** The loader hook for fast-check as an ES module. */
import { hooked, isFastCheck } from './fast-check.js';

/** @type {import('node:module').LoadHook} */
export async function load(url, context, next) {
  const loaded = await next(url, context);
  if (loaded.format !== 'module' || !isFastCheck(url)) return loaded;
  return { ...loaded, source: hooked(String(loaded.source)) };
}
