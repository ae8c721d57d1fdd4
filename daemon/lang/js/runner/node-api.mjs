/** `node:test` as ES modules see it. */
import standIn from './node-api.js';

const { api } = standIn;

export default api;
export const { after, afterEach, before, beforeEach, describe, it, suite, test } = api;
export const { assert, expectFailure, mock, only, run, skip, snapshot, todo } = api;
