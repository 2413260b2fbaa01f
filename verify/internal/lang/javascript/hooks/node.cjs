// Preloaded into every Node process. In a test runner it appends one JSON line for each event.
'use strict';
const { appendFileSync, closeSync, existsSync, openSync, renameSync, writeSync } = require('fs');
const causeOf = require('./cause.cjs');
const only = require('./only.cjs');
const { stringify } = JSON;
const { uptime } = process;
const results = process.env.PROOFMARK_RESULTS;
const survey = process.env.PROOFMARK_SURVEY;
const script = process.argv[1] || '';
let log;

// Makes this process the outermost runner.
function claim() {
  process.env.PROOFMARK_RESULTS = '';
  if (survey) process.env.PROOFMARK_RUNNER = process.pid;
}

function emit(runner, event, suite, name, detail, cause) {
  try {
    log = log || openSync(`${results}/${process.pid}.events`, 'a');
    writeSync(log, stringify({ runner, event, suite, name, cause, detail: detail && detail.slice(0, 65536) }) + '\n');
  } catch {
    // A process that may not write there still has to run as it would have.
  }
}

// Gives the events of one round a file of their own, which gets its name when the round has ended.
async function inRound(index, play) {
  const outer = log, file = `${results}/${process.pid}-${index}`;
  log = openSync(file, 'w');
  await play();
  closeSync(log);
  log = outer;
  renameSync(file, `${file}.round`);
}

const placeOf = (file, name) => (file ? only.real(file) + (name ? `::${name.replace(/\s/g, ' ')}` : '') : '');

// Tells the switches in the project's code, and in the programs that a test starts, which test is running.
function nowRunning(file, name) {
  if (survey) process.env.PROOFMARK_TEST = placeOf(file, name);
}

function clock(file, name, milliseconds) {
  try {
    if (survey) appendFileSync(survey, `\x1ftime\t${((milliseconds || 0) / 1000).toFixed(3)}\t${placeOf(file, name)}\n`);
  } catch {
    // The test then counts as taking its share of the whole run.
  }
}

const hookOf = (runner) => ({ claim, clock, describe, inRound, nowRunning, say: (...fields) => emit(runner, ...fields) });

// Adds words to the runner's command line, less the options that it has already.
function addArguments(...words) {
  const end = process.argv.includes('--') ? process.argv.indexOf('--') : process.argv.length;
  const option = (word) => word.split('=')[0].replace(/-/g, '').toLowerCase();
  const given = process.argv.slice(2, end).filter((word) => word.startsWith('--')).map(option);
  process.argv.splice(end, 0, ...words.filter((word) => !given.includes(option(word))));
}

// Keeps Jest or Vitest to the chosen tests. The command's own pattern for titles stays as it is.
function narrow(...words) {
  if (only.pattern && !process.argv.some((word) => word.startsWith('-t'))) words.push(`--testNamePattern=${only.pattern}`);
  if (only.files.length) addArguments('--passWithNoTests', ...words);
}

function describe(error) {
  if (!error || typeof error !== 'object') return String(error);
  const title = `${error.name || 'Error'}: ${error.message}`;
  const stack = String(error.stack || '');
  return stack.includes(error.message) && stack.includes(error.name) ? stack : `${title}\n${stack}`;
}

// Reporters of node:test hear of a test too late to see it call process.exit, so this listens to the tests themselves.
function watchNodeTest(isTestFile) {
  const say = (...fields) => emit('node --test', ...fields);
  const fileOf = (test) => (process.execArgv.includes('--test') && !isTestFile && test.loc ? test.loc.file : script);
  const nameOf = (test) => (test.parent.parent ? `${nameOf(test.parent)} > ` : '') + test.name;
  const counts = (test) => test.parent && !/^(FileTest|TestHook)$/.test(test.constructor.name);
  const isSuite = (test) => test.constructor.name === 'Suite';
  const inSuitesOnly = (test) => !test.parent.parent || (isSuite(test.parent) && inSuitesOnly(test.parent));
  const isOutermost = (test) => !isSuite(test) && inSuitesOnly(test);
  const started = new WeakMap();
  const spared = new WeakSet();
  const ended = new WeakSet();
  const causeBelow = new WeakMap();
  let used = false, failed = false, drained = false, uncaught;

  function start(test) {
    claim();
    if (isOutermost(test) && !only.hasTest(fileOf(test), nameOf(test))) {
      spared.add(Object.assign(test, { fn() {}, skipped: true, expectedAssertions: undefined }));
      return;
    }
    started.set(test, uptime());
    if (!isSuite(test)) nowRunning(fileOf(test), nameOf(test));
    say('start', fileOf(test), nameOf(test));
  }

  function end(test) {
    ended.add(test);
    const { error } = test;
    let event = test.skipped || test.isTodo ? 'skipped' : test.passed ? 'passed' : 'failed';
    const kind = error && error.failureType;
    const plainSuite = isSuite(test) && (event === 'passed' || kind === 'subtestsFailed');
    const unreached = !started.has(test) && kind === 'cancelledByParent';
    if (plainSuite || unreached || spared.has(test) || test.filtered || test.message === 'test name does not match pattern') event = 'drop';
    failed = failed || event === 'failed';
    const cause = event === 'skipped' || !error ? '' : (kind === 'subtestsFailed' && causeBelow.get(test)) || causeOf(error.cause || error);
    if (cause && !causeBelow.has(test.parent)) causeBelow.set(test.parent, cause);
    say(event, fileOf(test), nameOf(test), error ? describe(error.cause || error) : '', cause);
    if (!started.has(test) || isSuite(test)) return;
    clock(fileOf(test), nameOf(test), 1000 * (uptime() - started.get(test)));
    nowRunning(fileOf(test), isOutermost(test) ? '' : nameOf(test.parent));
  }

  const hook = require('async_hooks').createHook({
    init(id, type, trigger, resource) {
      const prototype = type === 'Test' && Object.getPrototypeOf(resource);
      if (!prototype || !prototype.getRunArgs || !prototype.addReadySubtest) return;
      hook.disable();
      used = true;
      // Both return before any test code runs, so they show in no stack trace.
      const { getRunArgs, addReadySubtest } = prototype;
      prototype.getRunArgs = function (...args) {
        if (counts(this)) start(this);
        return getRunArgs.apply(this, args);
      };
      prototype.addReadySubtest = function (test) {
        if (counts(test) && !ended.has(test)) end(test);
        return addReadySubtest.call(this, test);
      };
    },
  }).enable();

  if (!isTestFile) return;
  if (!only.hasFile(script)) process.exit(0);
  claim();
  nowRunning(script);
  say('runner');
  process.on('uncaughtExceptionMonitor', (error) => { uncaught = error; });
  process.once('beforeExit', () => { drained = true; });
  process.on('exit', (code) => {
    if ((code || process.exitCode) && !failed) say('broken', script, '', uncaught ? describe(uncaught) : 'the file exited with an error', causeOf(uncaught));
    // To Node, a file of plain assertions is one test.
    else if (!used && drained) say('passed', script, require('path').basename(script));
  });
}

// The test runner starts Node for each file. For one that is not chosen, a shell that does nothing is much quicker.
function spareUnchosenFiles() {
  const { prototype } = require('child_process').ChildProcess;
  const { spawn } = prototype;
  prototype.spawn = function (options) {
    const file = options.args[options.args.length - 1];
    const spared = options.file === process.execPath && existsSync(file) && !only.hasFile(file) && existsSync('/bin/sh');
    return spawn.call(this, spared ? { ...options, file: '/bin/sh', args: ['sh', '-c', ':'] } : options);
  };
}

// A reporter added on Vitest's command line would displace the project's. Vitest keeps its tasks in a Map by id, so
// this waits for the first file to enter such a Map, and reads that at exit.
function watchVitest() {
  const say = (...fields) => emit('vitest', ...fields);
  const { set } = Map.prototype;
  const isFile = (task) => task && typeof task.filepath === 'string' && Array.isArray(task.tasks);

  function report(file, task, names) {
    const state = task.result ? task.result.state : task.mode;
    const name = names.join(' > ');
    const errors = (task.result && task.result.errors) || [];
    const failure = [errors.map(describe).join('\n'), causeOf(errors[0])];
    if (task.tasks) {
      if (state === 'fail' && errors.length) say(name ? 'failed' : 'broken', file, name, ...failure);
      for (const inner of task.tasks) report(file, inner, [...names, inner.name]);
    } else if (/^(pass|fail|run)$/.test(state) ? task.result : only.hasTest(file, name)) {
      const passed = task.fails ? 'skipped' : 'passed';
      clock(file, name, task.result && task.result.duration);
      say({ pass: passed, fail: 'failed', run: 'start' }[state] || 'skipped', file, name, ...failure);
    }
  }

  Map.prototype.set = function (key, value) {
    if (typeof key === 'string' && isFile(value) && value.id === key) {
      Map.prototype.set = set;
      process.on('exit', () => this.forEach((task) => isFile(task) && report(task.filepath, task, [])));
    }
    return set.call(this, key, value);
  };
  narrow(...only.files);
  claim();
}

// Makes a file if this program ends because it, or something that it uses, is not there.
function watchEnding(marker) {
  const markIfFailed = () => process.once('exit', (code) => {
    try {
      if (code || process.exitCode) closeSync(openSync(marker, 'a'));
    } catch {
      // The program has to end as it would have.
    }
  });
  let watching = false;
  process.on('uncaughtExceptionMonitor', (error) => {
    if (watching || causeOf(error) !== 'load') return;
    watching = true;
    markIfFailed();
  });
  // The test runner throws nothing for a file that it cannot find.
  if (process.execArgv.includes('--test') && process.argv.slice(1).some((file) => /^[^*?{[]+\.[cm]?[jt]s$/.test(file) && !existsSync(file))) markIfFailed();
}

// The switches in the project's code can import nothing, and Node before 20.16 has no getBuiltinModule.
if (!process.getBuiltinModule) process.proofmarkRequire = require;
if (process.env.PROOFMARK_UNLOADED && require('worker_threads').isMainThread) watchEnding(process.env.PROOFMARK_UNLOADED);
if (results && require('worker_threads').isMainThread) {
  if (process.env.NODE_TEST_CONTEXT) watchNodeTest(true);
  else if (process.execArgv.includes('--test')) {
    emit('node --test', 'runner');
    if (/isolation[= ]none/.test(process.execArgv.join(' '))) watchNodeTest(false);
    else if (only.files.length) spareUnchosenFiles();
  } else if (/\/jest(\.js)?$|react-scripts\/scripts\/test\.js$/.test(script)) {
    require('./jest.cjs')(hookOf('jest'));
    narrow(`--filter=${require.resolve('./only.cjs')}`);
    claim();
  } else if (/\/vitest(\.mjs)?$/.test(script)) watchVitest();
  else if (/\/(_?mocha(\.c?js)?|mocha\/lib\/(cli\/cli|nodejs\/worker)\.[cm]?js)$/.test(script)) {
    require('./mocha.cjs')(script, hookOf('mocha'));
  } else if (/test|spec/i.test(require('path').relative('.', script))) watchNodeTest(false);
}
