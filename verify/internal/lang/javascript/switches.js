function _proofmarkSUFFIX() {
  if (_proofmarkSUFFIX.switches) return _proofmarkSUFFIX.switches;
  var node = globalThis.process, passed = new Set(), listed = ['0'], fs;
  try {
    fs = (node.proofmarkRequire || node.getBuiltinModule)('fs');
    listed = fs.readFileSync('@PROOFMARK_SWITCHES@/on', 'utf8').split(/\s+/).filter(Boolean);
  } catch (inABrowser) {}
  var chosen = new Set(listed.map(Number)), append = fs && fs.appendFileSync;
  function place(file, title) {
    return file && title ? file + '::' + title : file;
  }
  function titleOf(task) {
    var group = task && !task.filepath && titleOf(task.suite);
    return !task || task.filepath ? '' : group ? group + ' ' + task.name : task.name;
  }
  function on(number) {
    if (chosen.size) return chosen.has(number);
    try {
      var worker = globalThis.__vitest_worker__, jest = globalThis[Symbol.for('$$jest-matchers-object')];
      var test = (worker && place(worker.filepath, titleOf(worker.current))) || (jest && place(jest.state.testPath, jest.state.currentTestName)) || node.env.PROOFMARK_TEST || '';
      if (passed.has(number + test)) return false;
      passed.add(number + test);
      append('@PROOFMARK_SWITCHES@/reach', '\x1f' + number + '\t' + (worker || jest || node.env.PROOFMARK_RUNNER === String(node.pid) ? '' : node.argv[1] || '') + '\t' + test.replace(/\s/g, ' ') + '\n');
    } catch (mocked) {}
    return false;
  }
  function vary(first, entered, value) {
    if (typeof value === 'boolean') return value !== on(first);
    if (typeof value === 'number') return on(first + 1) ? value + 1 : value;
    if (value === undefined || value === null || value === '' || (Array.isArray(value) && !value.length)) return on(first + 5), value;
    if (typeof value === 'string') return on(first + 2) ? '' : value;
    if (Array.isArray(value)) return on(first + 3) ? [] : value;
    return on(first + 4) ? null : value;
  }
  return (_proofmarkSUFFIX.switches = { on: on, vary: vary });
}
_proofmarkSUFFIX();
