package syntax

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"
)

func newParser(t *testing.T) *parser {
	t.Helper()
	p := &parser{limit: timeLimit}
	t.Cleanup(func() {
		if p.child != nil {
			p.child.stop()
		}
	})
	return p
}

func mustParse(t *testing.T, p *parser, src string) *Tree {
	t.Helper()
	tree, err := p.parse(Python, []byte(src))
	if err != nil {
		t.Fatal(err)
	}
	return tree
}

func TestATreeHasKindsFieldsAndRanges(t *testing.T) {
	t.Parallel()
	// The parser is handed its text in pieces, and some of these letters lie across two.
	name := "x" + strings.Repeat("é", 2000)
	tree := mustParse(t, newParser(t), "\uFEFF# One.\r\ndef f():\r\n    return "+name+" + 1\r\n    # Two.\r\n")
	def := tree.Root.First()
	sum := def.Get("body").First().First()
	if !sum.Is("binary_operator") || sum.Get("left").Text() != name || sum.Get("operator").Named || sum.Around("function_definition") != def {
		t.Errorf("got %+v", sum)
	}
	if span := def.Span(""); span.Start != 2 || span.End != 3 || len(tree.Comments) != 2 || tree.Root.Broken {
		t.Errorf("got %v and %d comments", span, len(tree.Comments))
	}
}

func TestOneChildAnswersEachTextOnce(t *testing.T) {
	t.Parallel()
	p := newParser(t)
	mustParse(t, p, "a")
	first := p.child
	if mustParse(t, p, "b"); p.child != first {
		t.Error("a second file started a second child")
	}
	first.stop()
	if mustParse(t, p, "a"); p.child != first {
		t.Error("a known text was parsed again")
	}
	if tree := mustParse(t, p, "c"); tree.Root.Text() != "c" {
		t.Errorf("after the child had ended, got %+v", tree.Root)
	}
}

func TestAFailureCostsOneFile(t *testing.T) {
	t.Parallel()
	p := newParser(t)
	if _, err := p.parse("one that makes the child panic", []byte("a")); err == nil {
		t.Error("a crash gave a tree")
	}
	p.limit = time.Millisecond
	if _, err := p.parse(Python, []byte(strings.Repeat("a = 1\n", 500_000))); !errors.Is(err, errTooSlow) {
		t.Errorf("got %v, want the time limit", err)
	}
	p.limit = timeLimit
	if _, err := p.parse(Python, make([]byte, LargestFile+1)); err == nil {
		t.Error("a file beyond the limit gave a tree")
	}
	mustParse(t, p, "a")
}

func TestTheChildHasNoEnvironment(t *testing.T) {
	t.Parallel()
	if _, err := os.Stat("/proc/self/environ"); err != nil {
		t.Skip("needs /proc")
	}
	p := newParser(t)
	mustParse(t, p, "a")
	if environment, err := os.ReadFile(fmt.Sprintf("/proc/%d/environ", p.child.command.Process.Pid)); err != nil || len(environment) > 0 {
		t.Errorf("got %d bytes, %v", len(environment), err)
	}
}

// However the parent ends, the system closes its end of the pipe.
func TestTheChildEndsWithItsInput(t *testing.T) {
	t.Parallel()
	c, err := startChild()
	if err != nil {
		t.Fatal(err)
	}
	// Nobody reads the answer, so a child that went on with this file would wait for ever.
	if err := errors.Join(c.requests.Encode(request{Python, []byte(strings.Repeat("a = 1\n", 500_000))}), c.input.Close()); err != nil {
		t.Fatal(err)
	}
	if err := c.within(timeLimit, c.command.Wait); err != nil {
		t.Error(err)
	}
}

func TestAnAnswerThatIsNoTreeIsRefused(t *testing.T) {
	t.Parallel()
	good := []flatNode{{End: 2}, {End: 1, Depth: 1}}
	if _, err := (reply{[]string{"a"}, good}).tree("ab"); err != nil {
		t.Fatal(err)
	}
	for _, last := range []flatNode{{Start: 1, End: 3, Depth: 1}, {End: 2, Depth: 1}, {Start: 1, End: 2, Depth: 3}, {Start: 1, End: 2, Depth: 1, Kind: 1}, {}} {
		if _, err := (reply{[]string{"a"}, append(slices.Clone(good), last)}).tree("ab"); err == nil {
			t.Errorf("%+v was accepted", last)
		}
	}
}
