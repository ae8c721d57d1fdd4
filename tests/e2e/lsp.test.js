// The language server, driven as an editor drives it.
'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const test = require('node:test');
const { User } = require('./harness.js');
const { CAPABILITIES, Editor, applyEdits } = require('./lsp.js');
const { conforming } = require('./schema.js');

const SOURCE = 'src/range.js';
const TESTS = 'test/range.js';
const LOOP = 6;

const spoil = (text) => text.replace('value <= end', 'value < end');
const editsOf = (action) => action.edit.documentChanges[0].edits;
const settled = (editor, summary) =>
  editor.until(() => summary.test(editor.status?.summary) && !editor.status.busy);

test('a session in an editor', async (t) => {
  const user = new User(t);
  const project = user.example('range', { name: 'my [é] project' });
  const good = project.read(SOURCE);
  fs.symlinkSync(project.root, user.path('link [a](command:b)'));
  project.edit(TESTS, 'includes its end', 'includes ![its](http://x) <b>end');
  const editor = new Editor(project, user.path('link [a](command:b)'));

  await t.test('it asks before it runs anything', async () => {
    assert.equal((await editor.request('textDocument/hover', {})).error.code, -32002);
    const { capabilities } = await editor.initialize();
    assert.equal(capabilities.positionEncoding, 'utf-16');
    editor.type(TESTS);
    const question = await editor.take('window/showMessageRequest');
    assert.match(question.params.message, /Watch .*link \[a\] command/);
    editor.send({ id: question.id, result: { title: 'Not now' } });

    editor.type(SOURCE);
    await editor.execute('darn.checkFile', editor.uri(SOURCE));
    const again = await editor.take('window/showMessageRequest');
    const { state, watched } = await project.json('status', '--wait');
    assert.deepEqual([state, watched], ['unknown', false]);
    assert.ok(!editor.messages.some(({ method }) => method === 'window/showMessageRequest'));
    editor.send({ id: again.id, result: again.params.actions[0] });
    await settled(editor, /8 passed/);
    await editor.until(() => editor.messages.some(({ params }) => params?.value?.kind === 'end'));
    assert.equal((await editor.take('$/progress')).params.value.kind, 'begin');
  });

  await t.test('a saved bug gets diagnostics, ranked fixes, a hover and lenses', async () => {
    const version = editor.type(SOURCE, spoil(good));
    project.save(SOURCE, spoil(good));
    await settled(editor, /1 failed, \d+ fix/);
    const [fix] = editor.found(SOURCE, 'fix');
    assert.equal(fix.message, 'likely fix: replace `<` with `<=` (repairs 1 test)');
    assert.equal(fix.range.start.line, LOOP);
    const [failure] = editor.found(TESTS, 'failed');
    assert.deepEqual([failure.severity, failure.range.start.line], [1, 7]);

    const { fixes } = await project.json('status');
    for (const [file, line] of [
      [SOURCE, LOOP],
      [TESTS, 7],
    ]) {
      const actions = (await editor.ask('codeAction', file, line)).filter(({ edit }) => edit);
      assert.equal(actions.length, fixes.length);
      fixes.forEach(({ description }, i) => assert.ok(actions[i].title.endsWith(description)));
      assert.ok(actions[0].isPreferred);
      const { textDocument } = actions[0].edit.documentChanges[0];
      assert.deepEqual(textDocument, { uri: editor.uri(SOURCE), version });
      assert.equal(applyEdits(spoil(good), editsOf(actions[0])), good);

      const { value } = (await editor.ask('hover', file, line)).contents;
      assert.match(value, /```diff\n-.*\n\+ {2}for \(let value = start; value <= end/);
      assert.ok(value.includes('includes \\!\\[its\\](http://x) \\<b\\>end'), value);
    }
    assert.deepEqual(await editor.ask('codeAction', SOURCE, 0), []);
    const lenses = await editor.ask('codeLens', TESTS);
    assert.deepEqual(
      lenses.slice(0, 2).map(({ range, command }) => [range.start.line, command.title]),
      [
        [6, '✗ failed · Rerun'],
        [10, '✓ passed · Rerun'],
      ],
    );
    assert.equal(lenses.length, 8);
    assert.equal(await editor.ask('hover', SOURCE, 0), null);

    const [{ command }] = await editor.ask('codeLens', SOURCE);
    await editor.execute(command.command, ...command.arguments);
    const { params } = await editor.take('workspace/applyEdit');
    assert.equal(applyEdits(spoil(good), editsOf(params)), good);
    assert.equal(project.read(SOURCE), spoil(good), "the edit is the editor's to make");
  });

  await t.test('typing withdraws a fix, and moves a failure with its line', async () => {
    editor.type(SOURCE, `// more\n${spoil(good)}`);
    editor.type(TESTS, `// more\n${project.read(TESTS)}`);
    assert.deepEqual(await editor.ask('codeAction', TESTS, 8), []);
    assert.deepEqual(editor.found(SOURCE, 'fix'), []);
    assert.equal(editor.found(TESTS, 'failed')[0].range.start.line, 8);
    editor.type(SOURCE);
    editor.type(TESTS);
    await editor.until(() => editor.found(SOURCE, 'fix')[0]);
  });

  await t.test('a dismissed fix goes', async () => {
    const { command } = (await editor.ask('codeAction', SOURCE, LOOP)).at(-1);
    await editor.execute(command.command, ...command.arguments);
    await editor.until(() => !/`<` with `<=`/.test(editor.found(SOURCE, 'fix')[0]?.message));
    editor.type(SOURCE, good);
    project.save(SOURCE, good);
    await settled(editor, /8 passed/);
    assert.deepEqual([...editor.diagnostics.values()].flat(), []);
  });

  await t.test(
    'unsaved text is checked, and the disk and its verdict stay as they are',
    async () => {
      const unsaved = good.replace('a.start <= b.end', 'a.start < b.end');
      const before = fs.statSync(project.path(SOURCE)).ctimeMs;
      const link = await user.connect();
      await link.call('subscribe', { dir: project.root });
      editor.type(SOURCE, unsaved);
      await editor.execute('darn.checkAll');
      assert.match((await editor.take('window/showMessage')).params.message, /1 failed, \d+ fix/);
      assert.ok(editor.status.unsaved);
      const line = editor.found(SOURCE, 'fix')[0].range.start.line;
      const [best] = await editor.ask('codeAction', SOURCE, line);
      assert.equal(applyEdits(unsaved, editsOf(best)), good);

      assert.equal((await project.json('status', '--wait')).state, 'green');
      assert.equal(fs.statSync(project.path(SOURCE)).ctimeMs, before);
      const id = link.start('unsubscribe', { dir: project.root });
      for (let message; (message = await link.receive()).id !== id;) {
        assert.notEqual(message.params.state, 'red');
      }
      assert.equal(editor.found(TESTS, 'failed').length, 1, 'the check is still shown');
      editor.type(SOURCE, good);
      await editor.until(() => !editor.status.unsaved);
      assert.deepEqual([...editor.diagnostics.values()].flat(), []);
    },
  );

  await t.test('a fix for unsaved text goes when that text is discarded', async () => {
    editor.type(TESTS, `// more\n${project.read(TESTS)}`);
    editor.type(SOURCE, `// more\n${good.replace('a.start <= b.end', 'a.start < b.end')}`);
    await editor.execute('darn.checkAll');
    assert.match((await editor.take('window/showMessage')).params.message, /1 failed, \d+ fix/);
    editor.close(SOURCE);
    await editor.until(() => !editor.status.unsaved);
    assert.deepEqual([...editor.diagnostics.values()].flat(), []);
    editor.type(TESTS);
    editor.type(SOURCE);
  });

  await t.test('the pause of an editor that dies ends with it', async () => {
    const other = new Editor(project);
    await other.initialize({ runOnSave: false });
    other.type(SOURCE);
    await editor.until(() => editor.status.paused);
    other.server.kill('SIGKILL');
    await editor.until(() => !editor.status.paused);
  });

  await t.test('the settings say when tests run', async () => {
    const configure = (darn) =>
      editor.send({ method: 'workspace/didChangeConfiguration', params: { settings: { darn } } });
    configure({ runOnSave: false, runOnOpen: true });
    await editor.until(() => editor.status.paused);
    editor.type('test/new.js', `it('is new', () => require('assert').ok(false));\n`);
    await editor.until(() => editor.found('test/new.js', 'failed')[0]);
    assert.ok(!fs.existsSync(project.path('test/new.js')));

    configure({ runOnSave: true, runOnChange: true });
    editor.type('test/new.js', `it('is new', () => {});\n`);
    await settled(editor, /9 passed/);
    assert.deepEqual([editor.status.paused, editor.status.unsaved], [false, true]);
    configure({ runOnChange: false });
  });

  await t.test('it waits for a stopped daemon, and rejoins the next', async () => {
    await user.stop();
    await editor.until(() => editor.status.summary === 'not running');
    assert.ok(!fs.existsSync(user.socketPath));
    project.save(SOURCE, 'function (');
    editor.type(SOURCE);
    await project.json('status');
    assert.equal((await editor.until(() => editor.found(SOURCE, 'problem')[0])).severity, 1);
  });

  await t.test('bad messages get errors', async () => {
    editor.send('{"id": 1');
    await editor.until(() => editor.messages.find(({ error }) => error?.code === -32700));
    assert.equal((await editor.request('textDocument/rename', {})).error.code, -32601);
    editor.send({
      method: 'textDocument/didOpen',
      params: { textDocument: { uri: 'untitled:1' } },
    });
    editor.send({ method: 'textDocument/didChange', params: 7 });
    editor.send({ method: 'textDocument/didOpen', params: 'x'.repeat(2 ** 26) });
    await editor.until(() => editor.messages.find(({ params }) => /64 MiB/.test(params?.message)));
    assert.equal(await editor.call('textDocument/hover'), null);
    assert.equal(await editor.quit(), 0);

    const { status, stderr } = await user.run('darn', ['lsp'], { input: 'hello\r\n\r\n' });
    assert.equal(status, 2);
    assert.match(stderr, /Content-Length/);
  });
});

test('a change of behaviour and a missed branch each lead to a test', async (t) => {
  const source = 'exports.fee = (age) => {\n  if (age < 18) return 5;\n  return 9;\n};\n';
  const project = new User(t, { DARN_WITHOUT: undefined }).workspace({
    'fee.js': source,
    'test/fee.js': `const assert = require('assert');\nconst { fee } = require('../fee.js');
it('charges adults', () => assert.equal(fee(40), 9));\n`,
  });
  await project.json('watch');
  const editor = new Editor(project);
  const run = ({ command }) => editor.execute(command.command, ...command.arguments);
  const message = async () => (await editor.take('window/showMessage')).params.message;
  const save = (text) => (editor.type('fee.js', text), project.save('fee.js', text));
  await editor.initialize();
  editor.type('fee.js');
  await settled(editor, /1 passed/);

  const textDocument = { uri: editor.uri('fee.js') };
  const marks = await editor.call('darn/coverage', { textDocument });
  assert.equal(marks.find(({ line }) => line === 1).status, 'partial');
  const [lens] = await editor.ask('codeLens', 'fee.js');
  assert.equal(lens.command.title, '`age < 18` is never true · Add a test');
  editor.type('fee.js', `\n${source}`);
  const [action] = await editor.ask('codeAction', 'fee.js', 2);
  await run(action);
  assert.match(await message(), /save yours first/);
  editor.type('fee.js');
  await run(action);
  assert.match(await message(), /added a test at test\/fee.js/);
  await settled(editor, /2 passed/);
  const graph = await editor.call('darn/graph', { textDocument, position: { line: 1 } });
  assert.doesNotMatch(graph.svg, /class="[^"]*uncovered/);
  await editor.execute('darn.undo');
  assert.match(await message(), /took back/);
  await settled(editor, /1 passed/);

  save(source.replace('<', '<='));
  await settled(editor, /1 passed, 1 changed/);
  const [{ message: said, range }] = editor.found('fee.js', 'changed');
  assert.equal(said, 'behaviour changed: fee(18) now returns 5');
  assert.match((await editor.ask('hover', 'fee.js', 1)).contents.value, /Before: returns 9/);
  const prompt = await project.user.run('darn', ['prompt', '-C', project.root], {
    env: { DARN_PROMPT_MS: '60000' },
  });
  assert.match(prompt.stdout, /^darn ✓ Δ 1/);
  const [accept] = await editor.ask('codeAction', 'fee.js', range.start.line);
  await run(accept);
  await settled(editor, /1 passed$/);
  assert.deepEqual(editor.found('fee.js', 'changed'), []);

  save(source.replace('< 18', '< 21'));
  await settled(editor, /1 passed, 1 changed/);
  const actions = await editor.ask('codeAction', 'fee.js', 1);
  await run(actions.find(({ title }) => title.includes('the old behaviour')));
  assert.match(await message(), /added a test/);
  await settled(editor, /1 failed, \d+ fix/);
  assert.equal(await editor.quit(), 0);
});

test('positions hold in every encoding of the file and of the editor', async (t) => {
  const line = (word) => `exports.less = (a, b) => /* ${word} */ a <= b;`;
  const project = new User(t).workspace({
    'test/less.js': `const { less } = require('../less.js');
      it('orders', () => require('assert').deepEqual([less(1, 2), less(2, 2), less(3, 2)], [true, false, false]));`,
  });
  const files = [
    ['😀é', `${line('😀é')}\r\n`, (text) => `\ufeff${text}`],
    ['éé', `// ü\n${line('éé')}`, (text) => Buffer.from(text, 'latin1')],
  ];
  const units = {
    'utf-8': (text) => Buffer.byteLength(text),
    'utf-16': (text) => text.length,
    'utf-32': (text) => [...text].length,
  };
  for (const [word, text, encode] of files) {
    project.save('less.js', encode(text));
    await project.json('watch');
    await project.json('status', '--wait');
    for (const [encoding, count] of Object.entries(units)) {
      const editor = new Editor(project);
      const general = { positionEncodings: [encoding, 'utf-16'] };
      const { capabilities } = await editor.initialize({}, { ...CAPABILITIES, general });
      assert.equal(capabilities.positionEncoding, encoding);
      editor.type('less.js', text);
      const { range } = await editor.until(() => editor.found('less.js', 'fix')[0]);
      const character = count(line(word).split('= b;')[0]);
      assert.deepEqual([range.start.character, range.end.character], [character, character + 1]);
      const [best] = await editor.ask('codeAction', 'less.js', range.start.line);
      assert.deepEqual(editsOf(best), [{ range, newText: '' }]);

      if (encoding === 'utf-16') {
        editor.type('less.js', encode(text).toString());
        assert.deepEqual(
          editsOf((await editor.ask('codeAction', 'less.js', range.start.line))[0]),
          [{ range, newText: '' }],
        );

        const moved = `// ${word}\n${text}`;
        editor.type('less.js', moved);
        await editor.execute('darn.checkFile');
        await editor.take('window/showMessage');
        const [again] = await editor.ask('codeAction', 'less.js', range.start.line + 1);
        assert.equal(applyEdits(moved, editsOf(again)), moved.replace('<=', '<'));
        await project.json('status', '--wait');
      }
      assert.equal(await editor.quit(), 0);
    }
  }
});

test('a file in no project is picked up once its folder is watched', async (t) => {
  const user = new User(t);
  const folders = [1, 2].map(() => user.workspace({ 'a.js': '' }, { packages: false }));
  const [first, second] = folders.map((folder) => new Editor(folder));
  for (const editor of [first, second]) {
    await editor.initialize();
    editor.type('a.js');
    await editor.execute('darn.checkFile');
    assert.match((await editor.take('window/showMessage')).params.message, /in no project/);
  }
  await first.execute('darn.watch');
  await folders[1].json('watch');
  const textDocument = { uri: second.uri('a.js') };
  second.send({ method: 'textDocument/didSave', params: { textDocument } });
  for (const editor of [first, second]) {
    await editor.until(() => editor.status?.watched);
    assert.equal(await editor.quit(), 0);
  }
});

test('check refuses what it cannot run, and gives way to a save', async (t) => {
  const project = new User(t).example('range');
  const link = await project.user.connect();
  const dir = project.root;
  const refusal = async (texts) => (await link.request('check', { dir, texts })).error.code;
  assert.equal(await refusal({}), 3, 'the folder is not watched');

  await project.json('watch');
  for (const path of ['../out.js', '/etc/x.js', 'a/../b.js', '', 'node_modules']) {
    assert.equal(await refusal({ [path]: '' }), -32602, path);
  }
  assert.equal(await refusal({ 'a.js': 7 }), -32602);

  const stuck = {
    [TESTS]: `it('waits', function (done) { this.timeout(0); setTimeout(done, 1e6); });`,
  };
  const first = link.start('check', { dir, texts: stuck });
  const second = link.start('check', { dir, texts: stuck, progress: true });
  assert.equal((await link.reply(first)).error.code, 5);
  await link.receive(({ method }) => method === 'progress');
  project.edit(SOURCE, 'nearest', 'closest');
  assert.equal((await link.reply(second)).error.code, 5);

  const texts = { [SOURCE]: spoil(project.read(SOURCE)) };
  const report = conforming('check', await link.call('check', { dir, texts, first: true }));
  assert.equal(report.fixes[0].edits[0].line, LOOP + 1);
  project.save(SOURCE, texts[SOURCE]);
  assert.equal((await project.json('status', '--wait')).fixes[0].id, report.fixes[0].id);
});
