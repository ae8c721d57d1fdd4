// The Python that tests and benchmarks use: one that has pytest and Hypothesis.
'use strict';

const path = require('node:path');

/** build-aux/setup gets those from the system's packages, which another Python would not see. */
const PYTHON = process.env.DARN_PYTHON ?? '/usr/bin/python3';

/** For a User's environment. */
const PYTHON_ENV = { PATH: `${path.dirname(PYTHON)}:${process.env.PATH}` };

module.exports = { PYTHON, PYTHON_ENV };
