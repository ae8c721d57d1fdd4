// The long form of the property in selection.test.js: 1,000 steps in each language.
'use strict';

const { test } = require('node:test');
const { assertIncrementalIsCold } = require('./edits');

for (const [language, model] of Object.entries(require('./models'))) {
  for (let seed = 1; seed <= 25; seed++) {
    test(`the incremental report equals a cold one, in ${language} with seed ${seed}.`, (t) =>
      assertIncrementalIsCold(t, model, seed, 40));
  }
}
