// Says which tests PROOFMARK_ONLY chooses. The module itself is a filter for Jest.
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

// An entry spells a test's title, with those of its groups before it, in letters, digits and underscores.
const plain = (title) => title.replace(/[^\p{L}\p{N}_]+/gu, '_');

function choose(entries) {
  const names = new Map();
  for (const [path, name = ''] of entries.split(' ').filter(Boolean).map((entry) => entry.split('::'))) {
    const file = real(resolve(process.env.PROOFMARK_CHECKOUT, path));
    names.set(file, [...(names.get(file) || []), name]);
  }
  const all = [...names.values()].flat();
  return {
    files: [...names.keys()],
    hasFile: (file) => !names.size || !file || names.has(real(file)),
    // A test may be chosen for one of its subtests.
    hasTest: (file, title) => !names.size || !file ||
      (names.get(real(file)) || []).some((name) => !name || `${name}_`.startsWith(plain(`${title} `))),
    // A runner takes one pattern for all files, so there is none if one of them is to run whole.
    pattern: all.length && all.every(Boolean) ? `(${all.join('|').replace(/_+/g, '[^a-zA-Z0-9]*')})$` : undefined,
  };
}

const chosen = choose(process.env.PROOFMARK_ONLY || '');

// Jest 30 looks for paths in the answer, and older versions for objects.
module.exports = (paths) => ({ filtered: paths.filter(chosen.hasFile).flatMap((test) => [test, { test }]) });
Object.assign(module.exports, chosen, { choose, real });
