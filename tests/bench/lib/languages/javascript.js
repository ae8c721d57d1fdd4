// What seeding needs of a language: the ending of its files, a `Source` with `nodes` and `edited`,
// `shapeOf`, and the `kinds` of slip as lib/slips.js describes them.
'use strict';

const { SLIPS } = require('../slips.js');
const { Source, shapeOf } = require('../source.js');

module.exports = { extension: '.js', Source, shapeOf, kinds: SLIPS };
