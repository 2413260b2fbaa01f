// Package syntax parses source with tree-sitter and gives a plain tree. The parser is written in C and reads a pull
// request's text, so it runs in a child process that has no environment, under a time limit.
package syntax

import (
	"crypto/sha256"
	"errors"
	"sync"
	"time"
)

// Grammar names a tree-sitter grammar. Its node-types.json lists the kinds and fields of its nodes.
type Grammar string

// The grammars. That of JavaScript includes JSX.
const (
	Python     Grammar = "python"
	JavaScript Grammar = "javascript"
	TypeScript Grammar = "typescript"
	TSX        Grammar = "tsx"
	Rust       Grammar = "rust"
	Java       Grammar = "java"
)

const (
	// LargestFile is the most bytes that are parsed.
	LargestFile = 4 << 20
	// DeepestNesting is the depth at which a node loses its children and counts as broken, so any walk may recurse.
	DeepestNesting = 1000

	timeLimit = 20 * time.Second
	// cachedNodes take about 60 MB.
	cachedNodes = 2_000_000
)

var shared = parser{limit: timeLimit}

// Parse reads a file. A syntax error is part of the tree. It is an error if the file is too large, or if the parser
// crashed or ran out of time on it. Parse panics if no parser can be started, since then no file could be read.
func Parse(grammar Grammar, src []byte) (*Tree, error) { return shared.parse(grammar, src) }

// parser keeps one child for all files, and its answers, since callers ask about the same file many times.
type parser struct {
	limit time.Duration

	mutex   sync.Mutex
	child   *child
	answers map[question]answer
	held    int
}

type question struct {
	grammar Grammar
	digest  [sha256.Size]byte
}

type answer struct {
	reply reply
	err   error
}

func (p *parser) parse(grammar Grammar, src []byte) (*Tree, error) {
	if len(src) > LargestFile {
		return nil, errors.New("the file is too large to parse")
	}
	got := p.answer(request{grammar, src})
	if got.err != nil {
		return nil, got.err
	}
	return got.reply.tree(string(src))
}

func (p *parser) answer(r request) answer {
	key := question{r.Grammar, sha256.Sum256(r.Source)}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	got, known := p.answers[key]
	if known {
		return got
	}
	wasRunning := p.child != nil
	// A child that had run before may have ended for a reason that has nothing to do with this file.
	if got = p.ask(r); got.err != nil && wasRunning && !errors.Is(got.err, errTooSlow) {
		got = p.ask(r)
	}
	if p.answers == nil || p.held > cachedNodes {
		p.answers, p.held = map[question]answer{}, 0
	}
	p.answers[key], p.held = got, p.held+len(got.reply.Nodes)+1
	return got
}

func (p *parser) ask(r request) (got answer) {
	if p.child == nil {
		started, err := startChild()
		if err != nil {
			panic("the parser could not be started: " + err.Error())
		}
		p.child = started
	}
	if got.reply, got.err = p.child.ask(r, p.limit); got.err != nil {
		p.child.stop()
		p.child = nil
	}
	return got
}
