// The projects that the benchmarks run on. Each is a pinned archive with inputs/NAME laid over it,
// and the packages of the lock file there. It is put together once, in the cache.
//
// To change a project's packages, edit its package.json and run beside it:
//   npm install --package-lock-only --omit-lockfile-registry-resolved --legacy-peer-deps
'use strict';

const { execFileSync } = require('node:child_process');
const { createHash } = require('node:crypto');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { PYTHON, PYTHON_ENV } = require('../../e2e/python.js');
const { progress } = require('./report.js');

const CACHE = path.join(process.env.XDG_CACHE_HOME || `${os.homedir()}/.cache`, 'darn-bench');
const INPUTS = path.join(__dirname, '..', 'inputs');
const DEBIAN_RELEASE = 'bookworm';

/** Python would take a file for the one that it compiled in the same second. */
const PYTEST = [PYTHON, '-B', '-m', 'pytest', '-x', '--tb=no', '-pno:cacheprovider'];

/** Plain runs get the rewritten test modules that a user's would have cached. */
function cacheTests(tree) {
  run(tree, PYTHON, '-m', 'pytest', '--collect-only', '-pno:cacheprovider');
  for (const file of filesIn(tree)) {
    if (/(?<!-pytest-[\d.]+)\.pyc$/.test(file)) fs.rmSync(path.join(tree, file));
  }
}

const IN_PYTHON = {
  language: 'python',
  env: { ...PYTHON_ENV, PYTEST_DISABLE_PLUGIN_AUTOLOAD: '1' },
  prepare: cacheTests,
  test: PYTEST,
};

/** A slip that the compiler would point out is none for darn to find. */
const inC = (file) => ({
  language: 'c',
  code: [file],
  compiles: ['cc', '-xc', '-fsyntax-only', '-Werror', file],
});

/** It builds outside the tree, so that darn finds nothing built. */
const WITH_CMAKE = {
  language: 'c',
  test: [
    'sh',
    '-ec',
    `[ -d "$TMPDIR/build" ] || cmake -B "$TMPDIR/build"
     cmake --build "$TMPDIR/build" --parallel "$(nproc)"
     ctest --test-dir "$TMPDIR/build" --parallel "$(nproc)"`,
  ],
};

/**
 * - `debian` or `npm`: the package that has the `archive`
 * - `depth`: how many folders of the archive lie around the project; 1 by default
 * - `remove`: built output, and tests that need a server or a debugger
 * - `inputs`: the project whose inputs it shares
 * - `code`: the folder, or the files, in which to seed faults
 * - `spared`: the files among those that are not to get any
 * - `language`: a module of lib/languages; JavaScript by default
 * - `env`: variables for darn and the tests
 * - `prepare`: finishes the unpacked tree
 * - `compiles`: a command that a fault must pass
 * - `test`: the framework's command, which stops at the first failure if it can
 */
const PROJECTS = {
  judges: {}, // StrykerJS and c8
  single: { code: 'test', test: ['mocha', '--bail'] },
  'markdown-it': {
    debian: 'node-markdown-it',
    archive: 'node-markdown-it_22.2.3+dfsg+~12.2.3.orig.tar.xz',
    sha256: '807178efe123b0c1299de87b22f2ac3e223eb5098465c2b2add5b7ec663e4a93',
    remove: /^(dist|test\/babelmark-responder\.js)$/,
    code: 'lib',
    test: ['mocha', '--bail'],
  },
  qs: {
    npm: 'qs@6.13.0',
    archive: 'qs-6.13.0.tgz',
    sha256: 'abffeabbdedc8e466c1bd75227e14ceb76e77f61be475dfcee0d3bbe6dd608fd',
    remove: /^dist$/,
    code: 'lib',
    test: ['tape', 'test/**/*.js'],
  },
  minimist: {
    npm: 'minimist@1.2.8',
    archive: 'minimist-1.2.8.tgz',
    sha256: '350a76c115b393c19d24654834261e5dc9f0e8cc5e08f3937fa80140f3e4ce83',
    remove: /^examples?$/,
    inputs: 'qs',
    code: ['index.js'],
    test: ['tape', 'test/**/*.js'],
  },
  'shell-quote': {
    npm: 'shell-quote@1.8.1',
    archive: 'shell-quote-1.8.1.tgz',
    sha256: '556ccc57c32983fe4c1c593817b86ef8aa66ab5d11e3bd43bd8b9750cb18bf0d',
    remove: /^examples?$/,
    inputs: 'qs',
    code: ['parse.js', 'quote.js'],
    test: ['tape', 'test/**/*.js'],
  },
  traverse: {
    npm: 'traverse@0.6.8',
    archive: 'traverse-0.6.8.tgz',
    sha256: '9eb83109cb873c03137e732c95dfb04251b02fe409b8cefbe69a9bc7a3647942',
    remove: /^examples?$/,
    inputs: 'qs',
    code: ['index.js'],
    test: ['tape', 'test/**/*.js'],
  },
  'js-yaml': {
    debian: 'node-js-yaml',
    archive: 'node-js-yaml_4.1.0+dfsg+~4.0.5.orig.tar.xz',
    sha256: '28f939967d9f93c6d993f6ce0a3293646887c6216933de20db525e3e30f68a7c',
    remove: /^(benchmark|examples|support)$/,
    code: 'lib',
    test: ['mocha', '--bail'],
  },
  commander: {
    debian: 'node-commander',
    archive: 'node-commander_9.4.1.orig.tar.gz',
    sha256: '591ba7850546f51a710a776f9271f1401a08b0e2b831cbbc8354415273a9da12',
    remove: /^tests\/.*inspect.*\.test\.js$/i,
    code: 'lib',
    test: ['jest', '--coverage=false', '--bail'],
  },
  jsmn: {
    ...inC('jsmn.h'),
    debian: 'jsmn',
    archive: 'jsmn_1.1.0.orig.tar.gz',
    sha256: '5f0913a10657fe7ec8d5794ccf00a01000e3e1f2f1e1f143c34a0f7b47edcb38',
    remove: /^example$/,
    test: ['make', 'test'],
  },
  libcsv: {
    ...inC('libcsv.c'),
    debian: 'libcsv',
    archive: 'libcsv_3.0.3+dfsg.orig.tar.gz',
    sha256: '06fddfaca720a4be7603bad63eb1833bca5b6c5a69b42b1c518a02cda2a73aef',
    remove: /^examples$/,
    // As a person who works on it has it. The archive's own times would have make run aclocal.
    prepare: (tree) =>
      run(
        tree,
        'sh',
        '-c',
        'touch aclocal.m4 configure Makefile.in && ./configure --disable-static',
      ),
    test: ['sh', '-c', 'make && make check'],
  },
  sqlparse: {
    ...IN_PYTHON,
    debian: 'sqlparse',
    archive: 'sqlparse_0.4.2.orig.tar.gz',
    sha256: '0c00730c74263a94e5a9919ade150dfc3b19c574389985446148402998287dae',
    remove: /^(docs|sqlparse\.egg-info)$/,
    code: 'sqlparse',
  },
  toolz: {
    ...IN_PYTHON,
    debian: 'toolz',
    archive: 'toolz_0.12.0.orig.tar.gz',
    sha256: '04d555d7ccb3c84301eaad310dd27ba511ae3dcf331ada5828d7cc03942f2c2e',
    remove: /^(bench|doc|examples)$/,
    code: 'toolz',
    spared: /\/tests\/|_version\.py$/,
  },
  bytes: {
    debian: 'node-bytes',
    archive: 'node-bytes_3.1.2.orig.tar.gz',
    sha256: 'c95aa9c74e58721ab479c6858b1cdc6ffb887142f00acbf89096392a5d1ae9bb',
    remove: /^\.github$/,
    inputs: 'js-yaml',
    test: ['mocha'],
  },
  express: {
    debian: 'node-express',
    archive: 'node-express_4.18.2+~4.17.14.orig.tar.gz',
    sha256: 'a9ace1a92a2b0a7e3fcd7a7612553d6208a464561c15ad38f349fc3ab0d7cda0',
    // Its tests of JSON expect the messages of an older Node.js.
    remove: /^(benchmarks|examples|test\/(acceptance|express\.json\.js)|\.npmrc)$/,
    test: ['mocha', '--require', 'test/support/env', '--check-leaks'],
  },
  cjson: {
    ...WITH_CMAKE,
    debian: 'cjson',
    archive: 'cjson_1.7.15.orig.tar.gz',
    sha256: '5308fd4bd90cef7aa060558514de6a1a4a0819974a26e6ed13973c5f624c24b2',
    remove: /^\.github$/,
  },
  expat: {
    ...WITH_CMAKE,
    debian: 'expat',
    archive: 'expat_2.5.0.orig.tar.gz',
    sha256: 'ab00ee05c7067fd10a35c5d2a4922ebba746ddd50ff83b79c828da17bbdf1757',
    depth: 2,
    remove: /^(largefiles|benchmark|workflows)$/,
  },
  inflection: {
    ...IN_PYTHON,
    debian: 'inflection',
    archive: 'inflection_0.3.1.orig.tar.gz',
    sha256: '18ea7fb7a7d152853386523def08736aa8c32636b047ade55f7578c4edeb16ca',
    remove: /\.egg-info$/,
  },
  jinja: {
    ...IN_PYTHON,
    debian: 'jinja2',
    archive: 'jinja2_3.1.2.orig.tar.gz',
    sha256: '31351a702a408a9e7595a8fc6150fc3f43bb6bf7e319770cbc0db9df9437e852',
    remove: /^(artwork|docs|examples)$|\.egg-info$/,
    prepare(tree) {
      fs.writeFileSync(`${tree}/pytest.ini`, '[pytest]\ntestpaths = tests\npythonpath = src\n');
      cacheTests(tree);
    },
  },
  // The package has two major versions. This is version 3, which stands alone.
  zod: {
    npm: 'zod@3.25.76',
    archive: 'zod-3.25.76.tgz',
    sha256: '9e1f1a05f0dd0c1dab64ee91ceb9bf55cd44d35368c70edda80a2fdc70a88377',
    remove: /^(index\..*|v3|(src\/)?v4.*|src\/v3\/benchmarks)$/,
  },
};

const sha256 = (data) => createHash('sha256').update(data).digest('hex');
const readJson = (file) => (fs.existsSync(file) ? JSON.parse(fs.readFileSync(file)) : {});

function filesIn(folder) {
  const names = fs.readdirSync(folder, { recursive: true }).sort();
  return names.filter((name) => fs.statSync(path.join(folder, name)).isFile());
}

function run(cwd, program, ...args) {
  fs.mkdirSync(cwd, { recursive: true });
  return execFileSync(program, args, { cwd, encoding: 'utf8', stdio: ['ignore', 'pipe', 2] });
}

/** Asks this machine's Debian mirror, with lists of its own, and so needs no root. */
function fetchDebianSource({ debian, archive }, folder) {
  const apt = path.join(CACHE, 'apt');
  const aptGet = (...args) => run(folder, 'apt-get', ...args);
  const mirror = aptGet('indextargets', '--no-release-info', '--format', '$(REPO_URI)')
    .split('\n')
    .find((uri) => uri.endsWith('/debian/'));
  if (!mirror) throw new Error(`apt knows no Debian mirror; put ${archive} in ${folder}`);

  fs.mkdirSync(`${apt}/lists/partial`, { recursive: true });
  fs.writeFileSync(`${apt}/sources.list`, `deb-src ${mirror} ${DEBIAN_RELEASE} main\n`);
  const options = [
    `Dir::Etc::SourceList=${apt}/sources.list`,
    'Dir::Etc::SourceParts=-',
    `Dir::State::Lists=${apt}/lists`,
    `Dir::Cache=${apt}`,
    `APT::Sandbox::User=${os.userInfo().username}`,
  ].flatMap((option) => ['-o', option]);
  aptGet('-qq', ...options, 'update');
  aptGet('-qq', ...options, 'source', '--only-source', '--download-only', '--tar-only', debian);
}

function download(spec) {
  const folder = path.join(CACHE, 'downloads');
  const file = path.join(folder, spec.archive);
  if (!fs.existsSync(file)) {
    if (spec.npm) run(folder, 'npm', 'pack', '--loglevel=error', spec.npm);
    else fetchDebianSource(spec, folder);
  }
  if (sha256(fs.readFileSync(file)) !== spec.sha256) {
    throw new Error(`${file} does not have the pinned checksum; delete it and try again`);
  }
  return file;
}

function unpack(spec, tree) {
  const strip = `--strip-components=${spec.depth ?? 1}`;
  run(tree, 'tar', '-xf', download(spec), strip, '--no-same-owner');
  for (const name of fs.readdirSync(tree, { recursive: true })) {
    if (spec.remove.test(name)) fs.rmSync(`${tree}/${name}`, { recursive: true, force: true });
  }
}

function assemble(spec, overlay, tree) {
  if (spec.archive) unpack(spec, tree);
  spec.prepare?.(tree);
  if (spec.language) return;
  const manifest = {
    ...readJson(`${tree}/package.json`),
    devDependencies: undefined,
    ...readJson(`${overlay}/package.json`),
  };
  fs.cpSync(overlay, tree, { recursive: true });
  fs.writeFileSync(`${tree}/package.json`, JSON.stringify(manifest, null, 2));
  fs.appendFileSync(`${tree}/.gitignore`, '\nnode_modules/\n');
  const flags = ['--ignore-scripts', '--legacy-peer-deps', '--no-audit', '--loglevel=error'];
  run(tree, 'npm', 'ci', ...flags);
}

/** A row of PROJECTS, with its `name` and the path of its green `tree`, which is not to be changed. */
function project(name) {
  const spec = PROJECTS[name];
  const overlay = path.join(INPUTS, spec.inputs ?? name);
  const inputs = (fs.existsSync(overlay) ? filesIn(overlay) : []).map((file) =>
    fs.readFileSync(path.join(overlay, file)),
  );
  const digest = sha256([spec.sha256, spec.remove, ...inputs].join('\0')).slice(0, 12);
  const tree = path.join(CACHE, `${name}-${digest}`);
  if (!fs.existsSync(tree)) {
    progress(`  setting up ${name} in ${tree}`);
    fs.rmSync(`${tree}.part`, { recursive: true, force: true });
    assemble(spec, overlay, `${tree}.part`);
    fs.renameSync(`${tree}.part`, tree);
  }
  return { ...spec, name, tree };
}

const languageOf = ({ language = 'javascript' }) => require(`./languages/${language}.js`);

module.exports = { CACHE, filesIn, languageOf, project, readJson, sha256, unpack };
