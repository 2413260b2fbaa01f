package mutate

import (
	"regexp"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/lang/syntax"
)

// No test is expected to notice these calls, so an edit of one would only waste a reviewer's time. A wrong guess here
// leaves a line out of the count, and blames nobody.
var (
	logging = regexp.MustCompile(`(?i)(^|[._:])(\w?log|logger|logging|tracing|warnings|metrics)(\(\))?[.:]|^(console|System\.err)\.|` +
		`(^|[.:_])(log|debug|trace|info|warn|warning|eprint)(f|ln)?$`)
	housekeeping = regexp.MustCompile(`(?i)(^|[.:])(r?lock|r?unlock|close|flush|sleep|cancel|done|wait|sync|drop|grow|reserve|helper)$`)
	sizing       = regexp.MustCompile(`^make$|with_capacity$`)
	toErrors     = regexp.MustCompile(`(?i)\bstderr\b`)
)

// isIdle is true of a call that only logs or tidies up, and of a branch with nothing else.
func (s *search) isIdle(n *syntax.Node) bool {
	if name := s.Callee(n); name != "" {
		if len(name) > 200 || !n.Up().Is(s.Blocks...) && !strings.HasSuffix(n.Kind, "statement") {
			return sizing.MatchString(name)
		}
		// A command line's answer goes through console.log.
		return logging.MatchString(name) && name != "console.log" || housekeeping.MatchString(name) ||
			toErrors.MatchString(n.Text()[:lineEnd(n.Text(), 0)])
	}
	body := n.Last()
	hasElse := body.Beside(-1).Is("else", "BlockStmt")
	return body.Is(s.Blocks...) && !hasElse && s.Condition(n) != nil && len(s.busy(body)) == 0
}

// busy are a block's statements that are not idle.
func (s *search) busy(block *syntax.Node) []*syntax.Node {
	return slices.DeleteFunc(block.Parts(), s.isIdle)
}

// PassesOn says whether a handler throws, and besides that only logs.
func (d Dialect) PassesOn(body *syntax.Node, throws string) bool {
	busy := (&search{Dialect: d}).busy(body)
	return len(busy) == 1 && busy[0].Is(throws)
}

var firstWord = regexp.MustCompile(`^[\pL\pN_$]+`)

// steersLoop is true of a simple statement about a name on which the loop around it depends. An edit of it would hang.
func (s *search) steersLoop(n *syntax.Node) bool {
	if !n.Up().Is(s.Blocks...) || !s.changed.Lines[n.Row()] || !IsShort(n) {
		return false
	}
	loop := n.Around(s.Loops...)
	condition := loop.Get("condition")
	if condition == nil {
		condition = loop.Get("Cond")
	}
	name := firstWord.FindString(n.Text())
	return condition.Holds(func(inner *syntax.Node) bool { return inner.Text() == name }) && name != "self" && name != "this"
}

var (
	exits = regexp.MustCompile(`(?i)(^|[.:])exit$`)
	// handsBack is a return of names alone, with nothing worked out.
	handsBack = regexp.MustCompile(`^return [\w$, ]+;?$`)
)

// leaves is true of a statement that ends the program, or that ends a function early with what is at hand.
func (s *search) leaves(site Site) bool {
	switch n := site.Node; {
	case site.Rejects:
		return false
	case site.Edits[0].Kind == lang.Dropped:
		return exits.MatchString(s.Callee(n))
	default:
		return site.Follows || s.guardOf(n) != nil && handsBack.MatchString(n.Text())
	}
}

var platform = regexp.MustCompile(`\b(runtime\.GO(OS|ARCH)|(sys|process)\.platform|os\.name|platform\.system|cfg!\()`)

// isByPlatform looks at the first line of each branch around a node.
func (s *search) isByPlatform(n *syntax.Node) bool {
	for ; n != nil && !n.Is(s.Functions...); n = n.Parent {
		if text := n.Text(); !n.Is(s.Blocks...) && n.Up() != nil && platform.MatchString(text[:lineEnd(text[:min(len(text), 200)], 0)]) {
			return true
		}
	}
	return false
}
