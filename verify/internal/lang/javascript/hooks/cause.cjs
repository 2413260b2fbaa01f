// Says why an error ended a test or a program: "assertion", "load" or "crash". An error may come from another realm
// or process, so it is known by its fields and not by its class.
'use strict';

const missingModule = /^(ERR_)?MODULE_NOT_FOUND$|^ERR_(PACKAGE_(PATH_NOT_EXPORTED|IMPORT_NOT_DEFINED)|UNKNOWN_BUILTIN_MODULE|UNSUPPORTED_DIR_IMPORT|LOAD_URL)$/;
// The resolvers and compilers of Jest and Vite throw plain errors.
const refusedByTool = /^(Cannot find (module|package)|Could not locate module|Failed to (resolve import|load url|parse source)|Transform failed|Jest encountered an unexpected token)|\berror TS\d+/;
// To call what a call returned is to use a value, not a name.
const missingName = /(?<!\(\.\.\.\)) is not a (function|constructor)|^Class extends value undefined/;

function causeOf(error) {
  if (!error || typeof error !== 'object') return 'crash';
  const plain = (text) => String(text || '').replace(/\x1b\[[\d;]*m/g, '').trimStart();
  const stack = plain(error.stack);
  const [, printedName, printedMessage] = /^(\w*Error)\b[^:\n]*: (.*)/m.exec(stack) || [];
  const name = error.name || printedName;
  const message = plain(error.message || printedMessage || stack);
  // Jest rewrites the errors of node:assert, and a worker of its passes on only an error's text.
  const worded = /^(expect|assert)[\w.]*\((?!\.\.\.)/.test(message);
  if (/AssertionError$/.test(name) || error.code === 'ERR_ASSERTION' || error.matcherResult || worded) {
    // assert.throws holds the error that it got in the place of the one it wanted.
    return error.actual && error.actual.stack && causeOf(error.actual) === 'load' ? 'load' : 'assertion';
  }
  const lacks = {
    ReferenceError: / is not defined/.test(message),
    TypeError: missingName.test(message),
    // A built-in parser of other text, such as JSON.parse, is the first frame.
    SyntaxError: !/\(<anonymous>\)|parseJSON/.test((/^\s+at .*/m.exec(stack) || [''])[0]),
  };
  return lacks[name] === true || missingModule.test(error.code) || refusedByTool.test(message) ? 'load' : 'crash';
}

module.exports = causeOf;
