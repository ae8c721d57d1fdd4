// The long form of the property in selection.test.js.
'use strict';

const { test } = require('node:test');
const { assertIncrementalIsCold } = require('./edits');

for (let seed = 1; seed <= 10; seed++) {
  test(`the incremental report equals a cold one, with seed ${seed}`, (t) =>
    assertIncrementalIsCold(t, seed, 40));
}
