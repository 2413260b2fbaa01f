// Listens to the outermost Mocha of a process. With --parallel that is the one in each worker, which has the errors
// themselves, so the main process leaves the claim to them.
'use strict';
const causeOf = require('./cause.cjs');
const { hasFile, hasTest, real } = require('./only.cjs');

module.exports = function watchMocha(script, { claim, clock, describe, nowRunning, say }) {
  let prototype;
  try {
    const loaded = require('module').createRequire(real(script))('mocha');
    ({ prototype } = loaded.Mocha || loaded.default || loaded);
  } catch {
    return; // Another program has Mocha's name.
  }
  const { loadFiles, loadFilesAsync, run } = prototype;
  const nameOf = (test) => test.titlePath().join(' > ');
  const sayOf = (event, test, error) => say(event, test.file && real(test.file), nameOf(test), error && describe(error), error && causeOf(error));
  // A Mocha that is used while this one is was started by a test.
  let outer;
  const isOuter = (mocha) => (outer = outer || mocha) === mocha;

  // Every file is loaded, since any may hold hooks for all tests.
  function prune(suite) {
    suite.tests = suite.tests.filter((test) => hasTest(test.file, nameOf(test)));
    suite.suites.forEach(prune);
  }

  // Returns what to call when the files have loaded, and what when one has not.
  function loading(mocha) {
    let current;
    claim();
    mocha.suite.on('pre-require', (context, file) => { current = file; });
    return [() => prune(mocha.suite), (error) => {
      outer = undefined;
      say('broken', current && real(current), '', describe(error), causeOf(error));
      throw error;
    }];
  }

  prototype.loadFiles = function (...args) {
    if (!isOuter(this)) return loadFiles.apply(this, args);
    const [loaded, failed] = loading(this);
    try {
      loadFiles.apply(this, args);
    } catch (error) {
      failed(error);
    }
    return loaded();
  };
  prototype.loadFilesAsync = function (...args) {
    if (!isOuter(this)) return loadFilesAsync.apply(this, args);
    const handlers = loading(this);
    return loadFilesAsync.apply(this, args).then(...handlers);
  };

  function fail(failed, error) {
    const current = failed.ctx && failed.ctx.currentTest;
    if (failed.type === 'hook' && failed.title.startsWith('"before all"')) failed.parent.eachTest((test) => test.isPending() || sayOf('failed', test, error));
    else if (failed.type === 'test' || current) sayOf('failed', failed.type === 'test' ? failed : current, error);
    else say('broken', failed.file && real(failed.file), '', describe(error), causeOf(error));
  }

  prototype.run = function (...args) {
    if (!isOuter(this)) return run.apply(this, args);
    const parallel = this.options.parallel && !this.isWorker;
    if (parallel) this.files = this.files.filter(hasFile);
    say('runner');
    const runner = run.apply(this, args);
    runner.once('end', () => { outer = undefined; });
    if (parallel) return runner;
    return runner
      .on('suite', (suite) => nowRunning(suite.file))
      .on('suite end', (suite) => nowRunning(suite.parent && suite.parent.file))
      .on('test', (test) => nowRunning(test.file, nameOf(test)))
      .on('test end', (test) => clock(test.file, nameOf(test), test.duration))
      .on('test', (test) => sayOf('start', test))
      .on('pass', (test) => sayOf('passed', test))
      .on('pending', (test) => sayOf('skipped', test))
      .on('retry', (test) => sayOf('drop', test))
      .on('fail', fail);
  };
};
