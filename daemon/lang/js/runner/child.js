/**
 * Preloaded into every process and worker that a test or a build starts, since they too may load
 * instrumented code. It puts the current variant in force, and leaves its coverage for the runner.
 */
'use strict';

const fs = require('node:fs');
const path = require('node:path');
const { isMainThread } = require('node:worker_threads');
const runtime = require('./runtime.js');

const spool = process.env.DARN_SPOOL;

runtime.install();
if (spool !== undefined && fs.existsSync(path.join(spool, 'variant'))) {
  const { sites, names, expression, lenses, fuel, plan } = JSON.parse(
    fs.readFileSync(path.join(spool, 'variant'), 'utf8'),
  );
  const properties = require('./properties.js');
  properties.begin(plan);
  // Loader hooks run in a thread, which would then start one more.
  if (isMainThread) require('./fast-check.js').hookFastCheck();
  runtime.refuel(fuel);
  const lens = expression === undefined ? () => undefined : runtime.compile(names, expression);
  runtime.choose(sites, (_, values) => lens(values));
  const observer = lenses && require('./observe.js').watchLenses(sites, lenses);

  const { appendFileSync } = fs;
  const leave = (/** @type {string} */ kind, /** @type {unknown} */ value) =>
    appendFileSync(path.join(spool, kind), `${JSON.stringify(value)}\n`);
  process.on('exit', () => {
    if (properties.shown.ran) leave('shown', properties.shown);
    const hits = runtime.takeHits();
    if (!hits.some(Boolean)) return;
    leave('hits', [...hits]);
    leave('fuel', { spent: runtime.fuelSpent(), dry: runtime.ranDry() });
    if (observer) leave('sightings', observer.report());
  });
}
