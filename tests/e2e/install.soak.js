// Installing as a user who is not root, and repairing projects once the sources are gone.
'use strict';

const assert = require('node:assert/strict');
const { execFileSync, spawnSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const test = require('node:test');
const { BIN, User } = require('./harness.js');

const BUILD = path.dirname(BIN);
const TOP = path.join(__dirname, '../..');
const { version: VERSION } = JSON.parse(execFileSync(`${BIN}/darn`, ['--version', '--json']));
const IS_ROOT = process.getuid() === 0;
const NOBODY = 65534;

/** Each has one slip. They need no package that the user would have to fetch. */
const PROJECTS = {
  JavaScript: {
    'package.json': '{ "scripts": { "test": "node --test" } }\n',
    'less.js': 'exports.less = (a, b) => a <= b;\n',
    'test/less.js': `require('node:test')('orders', () => require('node:assert').deepEqual(
      [1, 2, 3].map((a) => require('../less.js').less(a, 2)), [true, false, false]));\n`,
  },
  Python: {
    'pyproject.toml': '[project]\nname = "less"\n',
    'less.py': 'def less(a, b):\n    return a <= b\n',
    'test_less.py': `import unittest\nfrom less import less\n
class Less(unittest.TestCase):
    def test_orders(self):
        self.assertEqual([less(a, 2) for a in (1, 2, 3)], [True, False, False])\n`,
  },
  Java: {
    'darn.conf': `[java]\nsources = src\ntests = test
classpath = /usr/share/java/junit4.jar;/usr/share/java/hamcrest.jar\n`,
    'src/Less.java': 'class Less { static boolean less(int a, int b) { return a <= b; } }\n',
    'test/LessTest.java': `public class LessTest { @org.junit.Test public void orders() {
      org.junit.Assert.assertTrue(Less.less(1, 2) && !Less.less(2, 2) && !Less.less(3, 2)); } }\n`,
  },
  C: {
    Makefile: 'check: test_less\n\t./test_less\ntest_less: test_less.o less.o\n',
    'less.c': 'int less(int a, int b)\n{\n    return a <= b;\n}\n',
    'test_less.c': `int less(int a, int b);
int main(void) { return !(less(1, 2) && !less(2, 2) && !less(3, 2)); }\n`,
  },
  Alloy: {
    'list.als': `sig Node { link: lone Node }
pred Acyclic { all n: Node | n not in n.link }
check NoLoop { Acyclic iff no iden & ^link } for 3\n`,
  },
};

/** Runs a shell command as the one who runs the tests, and returns its output. */
function sh(script, options, prefix = []) {
  const [program, ...args] = [...prefix, 'sh', '-ec', `exec 2>&1; ${script}`];
  const { status, stdout } = spawnSync(program, args, { encoding: 'utf8', ...options });
  assert.equal(status, 0, `${script}\n${stdout?.slice(-4000)}`);
  return stdout;
}

/** A user who is not root, with a home of their own. */
class Stranger {
  constructor(t) {
    this.user = new User(t);
    this.home = this.user.env.HOME;
  }

  /** `offline` takes the network away, which without root needs a user namespace. */
  sh(script, { cwd = this.home, offline = false, env } = {}) {
    const prefix = offline ? ['unshare', '--net', ...(IS_ROOT ? [] : ['--map-current-user'])] : [];
    if (IS_ROOT) {
      execFileSync('chown', ['-hR', `${NOBODY}:${NOBODY}`, this.user.folder]);
      prefix.push('setpriv', `--reuid=${NOBODY}`, `--regid=${NOBODY}`, '--clear-groups');
    }
    return sh(script, { cwd, env: { ...this.user.env, ...env } }, prefix);
  }

  /** Builds in a folder of their home, installs in ~/.local, and removes the folder. */
  install(folder) {
    const configure = './configure --prefix="$HOME/.local" CFLAGS=-O0';
    const left = this.sh(
      `cd ${folder}
      { ${configure} && make -j"$(nproc)" install && make uninstall; } >log 2>&1 || cat log
      find "$HOME/.local" ! -type d -o -name darn
      make install >log && cd .. && rm -rf ${folder}`,
      { offline: true },
    );
    assert.equal(left, '', 'the build is clean, and uninstall leaves nothing');
    return `${this.home}/.local/bin`;
  }

  assertRepairs(bin) {
    const env = { PATH: `${bin}:${this.user.env.PATH}` };
    try {
      for (const [name, files] of Object.entries(PROJECTS)) {
        const { root: cwd } = this.user.workspace(files, { name, packages: false });
        assert.match(this.sh('darn repair --first || test $? = 1', { cwd, env }), / fix \w+: /);
        assert.match(this.sh('darn apply && darn repair', { cwd, env }), /^green/m, name);
      }
      assert.match(this.sh('darn init bash', { env }), /DARN_PROMPT/);
      assert.match(this.sh(`mandoc ${bin}/../share/man/man1/darn.1*`), /confirmed fix/);
    } finally {
      this.sh('darn stop', { env });
    }
  }
}

test('from the release archive, offline', (t) => {
  const stranger = new Stranger(t);
  sh(`make dist && cp darn-${VERSION}.tar.gz ${stranger.home}`, { cwd: BUILD });
  stranger.sh(`tar --extract --file=darn-${VERSION}.tar.gz`);
  stranger.assertRepairs(stranger.install(`darn-${VERSION}`));
});

test('from a clone of the last commit', { skip: !fs.existsSync(`${TOP}/.git`) }, (t) => {
  const stranger = new Stranger(t);
  const origin = stranger.user.path('origin.git');
  const env = { npm_config_registry: sh('npm config get registry').trim() };
  sh(`git clone --quiet --bare --no-hardlinks . ${origin}`, { cwd: TOP });
  stranger.sh(`git clone file://${origin} darn && darn/build-aux/setup`, { env });
  fs.rmSync(origin, { recursive: true });
  stranger.assertRepairs(stranger.install('darn'));
});

test('from the Debian package, which lintian finds clean', (t) => {
  const stranger = new Stranger(t);
  const env = {
    ...process.env,
    DEB_BUILD_OPTIONS: `nocheck ${process.env.DEB_BUILD_OPTIONS ?? ''}`,
  };
  const deb = `${stranger.home}/darn.deb`;
  sh(`make deb && cp darn_${VERSION}_*.deb ${deb}`, { cwd: BUILD, env });
  assert.equal(stranger.sh('lintian --fail-on=warning darn.deb'), '');
  sh(`apt-get --simulate install ${deb}`);
  stranger.sh('dpkg-deb --extract darn.deb root');
  stranger.assertRepairs(`${stranger.home}/root/usr/bin`);
});
