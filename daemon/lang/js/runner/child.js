/**
 * Preloaded into every process and worker that a test starts, since they too may load instrumented
 * code. It puts the current variant in force, and leaves its coverage for the runner.
 */
'use strict';

const fs = require('node:fs');
const path = require('node:path');
const runtime = require('./runtime.js');

const spool = process.env.DARN_SPOOL;

if (spool !== undefined && fs.existsSync(path.join(spool, 'variant'))) {
  const { sites, names, expression, fuel } = JSON.parse(
    fs.readFileSync(path.join(spool, 'variant'), 'utf8'),
  );
  runtime.install();
  runtime.refuel(fuel);
  const lens = expression === undefined ? () => undefined : runtime.compile(names, expression);
  runtime.choose(sites, (_, values) => lens(values));

  const { appendFileSync } = fs;
  process.on('exit', () => {
    const hits = runtime.takeHits();
    if (hits.some(Boolean)) appendFileSync(path.join(spool, 'hits'), `[${hits}]\n`);
  });
}
