import { fileURLToPath } from 'node:url';

// The tests import the package by name, which in its own repository leads to the source.
const source = fileURLToPath(new URL('src/v3/index.ts', import.meta.url));

export default { resolve: { alias: { 'zod/v3': source } } };
