package all_test

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/lang/all"
)

// Each line of logic ends in a comment with an arrow and the text of its first edit. No other line may have any.
var mutated = map[string]string{
	"a.go": `package a

const limit = 4 * 1024

func load(name string, n int) (int, error) {
	log.Printf("loading %s", name)
	defer mu.Unlock()
	data, err := read(name)
	if err != nil {
		return 0, fmt.Errorf("read: %w", err)
	}
	if err := check(data); err != nil { // => (removed)
		return 0, err
	}
	if n < 0 { // => if false {
		return 0, errors.New("negative") // => return 0, nil
	}
	for n > 0 {
		n--
		total += n // => (removed)
	}
	half := len(data) / 2 // => half := len(data) * 2
	return half, nil // => return half + 1, nil
}

func run() int {
	n, err := load("a", 1)
	if err != nil {
		complain(err)
		return 1
	}
	if err != nil { // => if false {
		return 40 // => return 41
	}
	return n // => return n + 1
}
`,
	"a.py": `"""A module."""
from __future__ import annotations
LIMIT = 4 * 1024

class Größe:
    def __init__(self, n=2 * 3):
        self.n = n

    def load(self, names):
        logger.info("loading %s", len(names) - 1)
        kept = [name for name in names if name]  # => kept = [name for name in names if False]
        kept.sort()  # => (removed)
        first = kept[0]
        first = first.strip()  # => (removed)
        label = "%s" % first
        return 404  # => return 405
`,
	"a.ts": `#!/usr/bin/env node
'use strict'
const limit: number = 4 * 1024
export class Store {
  constructor(n: number) {
    this.n = n
  }
  load(items: Item[]) {
    console.error('loading')
    const open = items.filter((item) => item.state !== 'done') // => const open = items.filter((item) => false)
    try {
      this.n++ // => (removed)
    } catch (error) {
      throw new Error('no', { cause: error })
    }
    return open // => return !open
  }
}
`,
	"a.rs": `const LIMIT: usize = 4 * 1024;
const fn twice(n: usize) -> usize { n * 2 }
fn load(pair: (u8, u8, u8), into: &mut Vec<u8>) -> Option<u8> {
    debug!("loading");
    into.push(pair.2); // => (removed)
    if let Some(n) = into.first() {
        return Some(*n); // => return None;
    }
    Some(pair.0 % 3) // => Some(pair.0 / 3)
}
#[cfg(test)]
mod tests {
    fn helper() -> u8 { 2 + 2 }
}
`,
	"A.java": `class A {
    static final int LIMIT = 4 * 1024;
    A(int n) {
        this.n = n;
    }
    boolean load(Object item) {
        LOG.fine("loading");
        if (item instanceof String name) {
            names.add(name); // => (removed)
        }
        String text = "item " + item;
        return names.contains(text); // => return !(names.contains(text));
    }
}
`,
}

var wantedEdit = regexp.MustCompile(`\s*(?://|#) => (.*)`)

func TestEachLineOfLogicHasOneTellingEdit(t *testing.T) {
	for name, marked := range mutated {
		for form, save := range map[string]func(string) string{
			"plain":        func(text string) string { return text },
			"CRLF and BOM": func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") },
		} {
			t.Run(name+" "+form, func(t *testing.T) {
				changed, lines := lang.Changed{Lines: map[int]bool{}, FirstSwitch: 1}, strings.Split(marked, "\n")
				want, got := make([]string, len(lines)), make([]string, len(lines))
				for i, line := range lines {
					changed.Lines[i+1], want[i] = true, lang.Capture(wantedEdit, line)
				}
				src := []byte(save(wantedEdit.ReplaceAllString(marked, "")))
				found := all.Languages.Mutate(name, src, changed)
				splices := found.Runtime
				for _, m := range found.Lines {
					got[m.Line-1], splices = cmp.Or(m.Edits[0].Text, "no edit"), append(splices, m.Splices...)
				}
				if !slices.Equal(got, want) {
					t.Errorf("the edits are\n%q, want\n%q", got, want)
				}
				woven := lang.Weave(src, splices)
				if file, read := all.Languages.Parse(name, woven); !read || file.Broken {
					t.Errorf("the copy with switches does not parse:\n%s", woven)
				}
			})
		}
	}
}
