// Jest's runner announces files and tests through one event emitter, whichever reporters are configured.
'use strict';
const { readFileSync, writeFileSync } = require('fs');
const causeOf = require('./cause.cjs');
const only = require('./only.cjs');

function listenersFor({ say, describe, clock }) {
  const nameOf = (test) => [...test.ancestorTitles, test.title].join(' > ');
  return {
    'test-file-start': (file) => say('start', file.path),
    'test-case-start': (path, test) => say('start', path, nameOf(test)),
    // Only the file's result is final, since a failed test may be retried.
    'test-case-result': (path, test) => say(test.status === 'passed' ? 'passed' : 'drop', path, nameOf(test)),
    'test-file-failure': (file, error) => say('broken', file.path, '', describe(error), causeOf(error)),
    'test-file-success': (file, result) => {
      for (const test of result.testResults) {
        const skipped = only.hasTest(file.path, nameOf(test)) ? 'skipped' : 'drop';
        const event = test.status === 'passed' || test.status === 'failed' ? test.status : skipped;
        const [error] = test.failureDetails || [];
        say(event, file.path, nameOf(test), test.failureMessages.join('\n'), causeOf({ ...error, stack: test.failureMessages[0] }));
        clock(file.path, nameOf(test), test.duration);
      }
      const error = result.testExecError;
      say(error ? 'broken' : 'drop', file.path, '', error && describe(error), causeOf(error));
    },
  };
}

// Ends this process when the time that it was last told is up. It has a thread of its own, since an edit may loop for ever.
function watchdog() {
  const thread = new (require('worker_threads').Worker)(`let timer;
    require('worker_threads').parentPort.on('message', (limit) => {
      clearTimeout(timer);
      if (limit) timer = setTimeout(() => process.kill(process.pid, 'SIGKILL'), limit);
    });`, { eval: true });
  thread.unref();
  return (limit) => thread.postMessage(limit);
}

// Each test file loads the project's code anew, with the switches as they are then. So one start of Jest can play many rounds.
function playRounds(prototype, { switches, rounds }, record) {
  const { runTests } = prototype;
  prototype.runTests = async function (tests, ...rest) {
    const slack = 2000, factor = 3, options = rest.pop(), config = this._globalConfig, allow = watchdog(), off = readFileSync(switches);
    let longest = 0;
    for (const [index, round] of rounds.entries()) {
      const chosen = only.choose(round.only), began = Date.now();
      writeFileSync(switches, round.on);
      this._globalConfig = { ...config, testNamePattern: chosen.pattern };
      allow(index && slack + factor * longest);
      await record(index, () => runTests.call(this, tests.filter((test) => chosen.hasFile(test.path)), ...rest, { ...options, serial: true }));
      longest = Math.max(longest, Date.now() - began);
    }
    allow(0);
    writeFileSync(switches, off);
  };
}

module.exports = function watchJest(hook) {
  const listeners = listenersFor(hook);
  const script = process.env.PROOFMARK_ROUNDS && JSON.parse(readFileSync(process.env.PROOFMARK_ROUNDS, 'utf8'));
  const Module = require('module');
  const load = Module._load;
  let playing = false;
  Module._load = function intercept(request, parent, ...rest) {
    const loaded = load.call(this, request, parent, ...rest);
    if (script && !playing && /(^|\/)jest-runner(\/build\/index\.js)?$/.test(request)) {
      playing = true;
      playRounds((loaded.default || loaded).prototype, script, hook.inRound);
    }
    if (request === 'emittery' && /jest-runner\/build\//.test(parent.filename)) {
      if (Module._load === intercept) Module._load = load;
      const { emit } = loaded.prototype;
      loaded.prototype.emit = function (event, data) {
        if (!Object.keys(listeners).includes(event)) return emit.call(this, event, data);
        listeners[event](...data);
        // Jest hears nothing of the rounds, since it may be set to stop at a failure.
        return playing ? Promise.resolve() : emit.call(this, event, data);
      };
    }
    return loaded;
  };
};
