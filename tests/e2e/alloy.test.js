// Alloy models, from a save to a fix. One daemon and one workspace keep the Analyzer warm.
'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { SOAK, User } = require('./harness.js');
const { conforming } = require('./schema.js');

const added = (fix) => fix.diff.match(/^\+(?!\+\+).*/gm).map((line) => line.slice(1).trim());

test('Alloy models', async (t) => {
  const user = new User(t);
  const project = user.example('models', { packages: false, git: true, name: 'modèles 1' });
  const originals = Object.fromEntries(
    ['course.als', 'folders.als', 'lock.als'].map((file) => [file, project.read(file)]),
  );
  const settled = async (state) => {
    const report = conforming('report', await project.json('status', '--wait'));
    assert.equal(report.state, state, JSON.stringify(report.problems));
    return report;
  };
  /** Applies the best fix, and sees that every command then passes. */
  const mend = async () => {
    assert.equal((await project.darn('apply')).status, 0);
    await settled('green');
  };
  /** A part of the test, after which the models are as they were. */
  const part = (name, body, options = {}) =>
    t.test(name, options, async (t) => {
      t.after(() => {
        project.git('clean', '--force', '-d');
        for (const [file, text] of Object.entries(originals)) project.save(file, text);
      });
      await body();
    });

  await project.json('watch');
  assert.equal((await settled('green')).tests.passed, 8);
  assert.match((await project.darn('mutants')).stderr, /makes none of .* Alloy models/);

  await part('a slip in a fact is found, explained, fixed and undone', async () => {
    project.edit('folders.als', 'f not in f.^holds', 'f not in f.holds');
    const report = await settled('red');
    assert.deepEqual(
      report.failures.map(({ test, line }) => [test, line]),
      [['folders.als: check connected', 15]],
    );
    assert.match(report.failures[0].message, /^counterexample:\n(.*\n)*holds = \{/);
    assert.equal(report.tests.ran, 3);
    const [fix] = report.fixes;
    assert.equal(fix.description, 'insert `^` in fact `tree`');
    assert.deepEqual([fix.confidence, fix.partial, fix.line], ['likely', false, 10]);
    assert.equal((await project.json('why')).suspects[0].line, 10);
    assert.match((await project.darn('show')).stdout, /i\w{5}, a counterexample to connected/);
    assert.match((await project.darn('show', '--svg')).stdout, /<svg[^]*>Root\$0</);
    await mend();
    assert.equal(project.read('folders.als'), originals['folders.als']);
    await project.json('undo');
    assert.equal((await settled('red')).tests.ran, 0);
    await project.json('dismiss', fix.id);
    assert.ok((await settled('red')).fixes.every(({ id }) => id !== fix.id));
  });

  await part('faults in several paragraphs get one fix, which leaves oracles alone', async () => {
    const text = originals['course.als']
      .replace('all s: Student | s.takes.^needs in s.passed', 'some passed')
      .replace('#takes.c <= c.seats', '#passed.c < c.seats')
      .replace('  no takes & passed\n  all c: Course | c not in c.^needs\n', '  no needs\n');
    project.save('answer.als', text);
    const [fix] = (await settled('red')).fixes;
    assert.deepEqual([fix.confidence, fix.partial, fix.repairs.length], ['likely', false, 3]);
    assert.doesNotMatch(fix.diff, /^[-+].*(Teacher|check)/m);
    assert.ok(added(fix).includes('#takes.c <= c.seats'), fix.diff);
    await mend();
  });

  await part('a hint gives the place and withholds the patch', async () => {
    project.edit('course.als', 'c not in c.^needs', 'c not in c.needs');
    const report = await project.json('repair', '--hint', 'course.als');
    assert.deepEqual([report.fixes, report.withheld], [[], 1]);
    assert.deepEqual(
      report.suspects.map(({ line, column }) => [line, column]),
      [[18, 30]],
    );
    project.save('darn.conf', '[search]\nhints = true\n');
    assert.equal((await settled('red')).withheld, 1);
    assert.equal((await project.darn('apply')).status, 1);
  });

  await part('a command without an instance rests on one that the user can mark', async () => {
    project.save(
      'pairs.als',
      `sig Person { partner: lone Person }
fact { partner = ~partner and no partner & ~partner }
pred couple { some partner }
run couple for 2\n`,
    );
    const [fix] = (await settled('red')).fixes;
    const assumed = fix.instances.find((instance) => instance.assumed);
    assert.equal(fix.confidence, 'possible');
    assert.equal(fix.line, 2);
    conforming('mark', await project.json('mark', assumed.id, 'unwanted'));
    assert.match(project.read('pairs.als'), /run unwanted_i\w+ \{[^]*\} for 2 expect 0\n$/);
    const [next] = (await settled('red')).fixes;
    const other = next.instances.find((instance) => instance.assumed);
    assert.notEqual(other.text, assumed.text);
    await project.json('mark', other.id, 'wanted');
    assert.doesNotMatch(String((await settled('red')).fixes[0].evidence), /assumed/);
    await mend();
  });

  await part('a fix makes nothing vacuous, and an expectation is changed last', async () => {
    project.save(
      'vacuous.als',
      `sig A { f: set A }
pred ordered { some f }
check { ordered implies no iden & f }\n`,
    );
    project.save('wish.als', 'sig B {}\npred wish { some B and no B }\nrun wish\n');
    const { fixes } = await settled('red');
    const of = (file) => fixes.filter((fix) => fix.file === file);
    assert.ok(of('wish.als').length > 0);
    assert.ok(of('wish.als').every(({ confidence }) => confidence === 'possible'));
    project.remove('wish.als');
    await settled('red');
    await mend();
    project.save('vacuous.als', `${project.read('vacuous.als')}run ordered\n`);
    await settled('green');
  });

  await part('a fix elsewhere does not empty what a check supposes', async () => {
    const model = `sig A { f: set A }
fun links: A -> A { f }
pred looped { some iden & links }
check { looped implies no f }\n`;
    project.save('premise.als', model);
    const { fixes } = await settled('red');
    assert.ok(fixes.length > 0);
    for (const { id } of fixes) {
      project.save('premise.als', model);
      await settled('red');
      await project.json('apply', id);
      project.save('premise.als', `${project.read('premise.als')}run looped\n`);
      await settled('green');
    }
  });

  await part('nor does it make two premises contradict each other', async () => {
    project.save(
      'book.als',
      `sig Name, Addr {}\nsig Book { addr: Name -> lone Addr }
pred add[b, c: Book, n: Name, a: Addr] { c.addr = b.addr + n->a }
pred del[b, c: Book, n: Name] { c.addr = b.addr + n->Addr }
check { all b, c, d: Book, n: Name, a: Addr |
  no n.(b.addr) and add[b, c, n, a] and del[c, d, n] implies b.addr = d.addr }\n`,
    );
    assert.equal((await settled('red')).fixes[0].description, 'replace `+` with `-` in `del`');
  });

  await part('a closure goes before the parentheses that are there', async () => {
    const model = (
      closure,
    ) => `sig P { a, b: lone P }\npred mine { no p: P | p in p.${closure}(a + b) }
// darn: oracle\npred right { no iden & ^(b + a) }\ncheck { mine iff right }\n`;
    project.save('kin.als', model(''));
    await settled('red');
    await mend();
    assert.equal(project.read('kin.als'), model('^'));
  });

  await part('a fix is only possible if it moves an oracle, or fails one scope up', async () => {
    project.save(
      'shared.als',
      `sig A { f: set A }
pred base { some f }
pred mine { base }
// darn: oracle
pred right { base and some iden & f }
check { mine iff right }\n`,
    );
    project.save(
      'small.als',
      'sig B {}\npred few { no B }\ncheck { (few iff some B) and #B < 3 } for 2\n',
    );
    const { fixes } = await settled('red');
    const doubted = async (file, pattern, reason) => {
      const found = fixes.filter((fix) => fix.file === file && pattern.test(added(fix)[0]));
      for (const { id, confidence } of found) {
        assert.equal(confidence, 'possible');
        assert.match((await project.darn('show', id)).stdout, reason);
      }
      return found.length;
    };
    assert.ok(await doubted('shared.als', /pred base/, /that an oracle calls/));
    assert.ok(await doubted('small.als', /{ some B }/, /scope up/));
  });

  await part('either side of an unmarked equation could be the reference', async () => {
    project.save('twins.als', 'sig A {}\npred p { one A }\npred q { lone A }\ncheck { p iff q }\n');
    const { problems, fixes } = await settled('red');
    assert.match(problems[0].message, /either could be the reference.*`\/\/ darn: oracle`/);
    assert.ok(fixes.length > 0);
    for (const fix of fixes) {
      assert.equal(fix.confidence, 'possible');
      assert.match(added(fix)[0], /^pred [pq] \{ [^pq]*\}$/);
    }
  });

  await part('a temporal model is repaired through the Analyzer', async () => {
    project.edit('lock.als', 'always some p', 'eventually some p');
    const report = await settled('red');
    assert.match(report.failures[0].message, /state 1/);
    assert.equal(
      report.fixes[0].description,
      'replace `eventually` with `always` in fact `behaviour`',
    );
  });

  await part('opened modules are read and never edited, and encodings survive', async () => {
    project.save('lib/order.als', 'module lib/order\npred loopless[r: univ->univ] { no iden & r }');
    const model = (closure) => `// café\r\nopen lib/order\r\nsig Tâche { after_: set Tâche }\r
fact {\tloopless[${closure}after_] }\r\ncheck { all t: Tâche | t not in t.^after_ }`;
    project.save('latin.als', Buffer.from(model(''), 'latin1'));
    project.save('bom.als', `\ufeff${model('')}`);
    const { fixes, problems, models } = await settled('red');
    assert.deepEqual(problems, []);
    assert.ok(!models.some(({ file }) => file.startsWith('lib/')));
    for (const file of ['latin.als', 'bom.als']) {
      await settled('red');
      await project.json('apply', fixes.find((fix) => fix.file === file).id);
    }
    await settled('green');
    assert.equal(project.read('latin.als', 'latin1'), model('^'));
    assert.equal(project.read('bom.als'), `\ufeff${model('^')}`);
    project.edit('lib/order.als', 'no iden', 'lone iden');
    assert.ok((await settled('red')).fixes.every(({ file }) => !file.startsWith('lib/')));
  });

  await part('an oracle in an opened module is not called', async () => {
    project.save(
      'key.als',
      'module key\nsig A { f: set A }\n/* darn: oracle */ pred right { ^f in ~f and some f }\n',
    );
    project.save(
      'sheet.als',
      'open key\npred mine {}\ncheck { (mine implies right) and (right implies mine) }',
    );
    assert.doesNotMatch(added((await settled('red')).fixes[0]).join(), /right/);
  });

  await part('bad input is named, and each model is reported by itself', async () => {
    const bad = {
      'aunit.als': ['sig A {}\nval empty { no A }\n', 2, 1, /AUnit.*`pred NAME/],
      'bare.als': ['sig A {}\n', 0, 0, /no commands/],
      'syntax.als': ['sig A {}\n/* é */ run { some }\n', 2, 21, /possible tokens/],
      'types.als': ['sig A {}\nrun { A.B }\n', 2, 9, /"B" cannot be found/],
    };
    for (const [file, [text]] of Object.entries(bad)) project.save(file, text);
    project.save('song.als', Buffer.from([0x1f, 0x8b, 8, 0]));
    const { problems } = await settled('broken');
    assert.deepEqual(
      problems.map(({ file, line, column }) => [file, line, column]),
      Object.entries(bad).map(([file, [, line, column]]) => [file, line, column]),
    );
    problems.forEach(({ file, message }) => assert.match(message, bad[file][3]));
    assert.equal((await project.darn('repair', 'bare.als')).status, 2);
    project.edit('course.als', '<= c.seats', '< c.seats');
    const { status, stdout } = await project.darn('repair', 'course.als', 'lock.als', 'types.als');
    assert.equal(status, 1);
    assert.match(stdout, /red +course.als \(1 failed, fix found\)\ngreen +lock.als\nbroken +types/);
  });

  await part(
    'a command that is too large is cancelled, and blocks nothing else',
    async () => {
      project.save('darn.conf', '[search]\nbudget = 4\n');
      project.save(
        'huge.als',
        `sig A { f: A -> A -> A }
pred p { some A }
// darn: oracle
pred q { no A }
check { all a, b, c, d: A | a->b->c->d in f.f.A.A or some f } for 60
check { p iff q }\n`,
      );
      const { blocked, fixes } = await settled('red');
      assert.match(blocked[0].message, /too large/);
      assert.deepEqual(added(fixes[0]), ['pred p { no A }']);
    },
    SOAK,
  );

  await part("the user's own jar comes first", async () => {
    project.save('darn.conf', '[alloy]\njar = missing.jar\n');
    assert.match(
      (await settled('unknown')).problems[0].message,
      /missing\.jar; set `\[alloy\] jar`/,
    );
    assert.match((await project.darn('doctor')).stdout, /Alloy Analyzer.*missing\.jar/);
  });
});

test('models and code share a report', SOAK, async (t) => {
  const project = new User(t).example('range');
  project.save('model.als', 'sig A {}\nfact { some A }\ncheck { lone A }\n');
  project.edit('src/range.js', 'value <= end', 'value < end');
  const { fixes, models } = await project.json('repair', '--first');
  assert.deepEqual([...new Set(fixes.map(({ file }) => file))], ['src/range.js', 'model.als']);
  assert.ok(fixes.every(({ partial }) => partial));
  assert.equal(models.length, 1);
});
