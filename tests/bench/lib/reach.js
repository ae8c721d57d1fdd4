// A Mocha plugin that writes reach.json: for each name, how many tests added it to `reached`.
'use strict';

const fs = require('node:fs');

const counts = {};
global.reached = new Set();

exports.mochaHooks = {
  beforeEach: () => global.reached.clear(),
  afterEach: () => global.reached.forEach((name) => (counts[name] = (counts[name] ?? 0) + 1)),
  afterAll: () => fs.writeFileSync('reach.json', JSON.stringify(counts)),
};
