// Says which test files PROOFMARK_ONLY chooses. The module itself is a filter for Jest.
'use strict';
const { realpathSync } = require('fs');
const { resolve } = require('path');

function real(file) {
  try {
    return realpathSync(file);
  } catch {
    return resolve(file);
  }
}

const entries = (process.env.PROOFMARK_ONLY || '').split(' ').filter(Boolean);
const files = entries.map((entry) => real(resolve(process.env.PROOFMARK_CHECKOUT, entry.split('::')[0])));
const isChosen = (file) => !files.length || !file || files.includes(real(file));

// Jest 30 looks for paths in the answer, and older versions for objects.
module.exports = (paths) => ({ filtered: paths.filter(isChosen).flatMap((test) => [test, { test }]) });
Object.assign(module.exports, { files, isChosen, real });
