package github_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/proofmark/proofmark/internal/fakegithub"
	"github.com/proofmark/proofmark/verify"
)

func TestUnprovenLinesAreAnnotatedInRangesAndOnce(t *testing.T) {
	t.Parallel()
	server, pull := openPull(t, fakegithub.WriteToken)
	result := passed
	result.Findings = []verify.Finding{
		{Rule: verify.LineRule, Level: verify.Warn, Path: "a.go", Line: 12, Message: "unnoticed", Remedy: "add a test", Excerpts: []verify.Excerpt{{Label: "after", Text: "if false {"}}},
		{Rule: "diff-todo", Level: verify.Note, Path: "a.go", Line: 41, Message: "a comment between two lines"},
	}
	add := func(path, function string, state verify.LineState, numbers ...int) {
		for _, n := range numbers {
			result.Lines = append(result.Lines, verify.Line{Path: path, Line: n, State: state, Function: function, Code: "n++", Edit: "n--", Test: "TestCount"})
		}
	}
	add("a.go", "f", verify.LineRun, 1, 2)
	add("a.go", "f", verify.LineProven, 3)
	add("a.go", "f", verify.LineRun, 4)
	add("a.go", "f", verify.LineUnrun, 5, 8)
	add("a.go", "f", verify.LineUnmeasured, 9)
	add("a.go", "f", verify.LineUnrun, 11, 12, 13, 13, 30)
	add("a.go", "g", verify.LineUnrun, 32, 40, 42)
	add("b.go", "g", verify.LineUnrun, 43)
	mustPost(t, pull, result)

	var got, messages []string
	for _, a := range server.CheckRuns()[0].Output.Annotations {
		got = append(got, fmt.Sprintf("%s %s:%d-%d", a.GetAnnotationLevel(), a.GetPath(), a.GetStartLine(), a.GetEndLine()))
		messages = append(messages, a.GetMessage())
	}
	want := []string{
		"warning a.go:12-12", "notice a.go:41-41", "notice a.go:1-2", "notice a.go:4-4", "notice a.go:5-8", "notice a.go:11-11",
		"notice a.go:13-13", "notice a.go:30-30", "notice a.go:32-32", "notice a.go:40-40", "notice a.go:42-42", "notice b.go:43-43",
	}
	if !slices.Equal(got, want) {
		t.Fatalf("got  %q\nwant %q", got, want)
	}
	for i, text := range map[int]string{0: "notices: if false {\nadd a test", 2: "line 2: n++  →  n--  (run by TestCount)", 4: "No check runs:\nline 5: n++\nline 8: n++"} {
		if !strings.HasSuffix(messages[i], text) {
			t.Errorf("%s says %q, want it to end in %q", got[i], messages[i], text)
		}
	}
}

func TestAnnotatedLinesStayTextAndWithinTheLimits(t *testing.T) {
	t.Parallel()
	server, pull := openPull(t, fakegithub.WriteToken)
	result := blocked(1)
	awkward := "\x1b[2J\u202e\r\n::error::x\n" + strings.Repeat("검증", 20_000)
	for n := range 30 {
		result.Lines = append(result.Lines, verify.Line{Path: "a.go", Line: n + 1, State: verify.LineRun, Code: awkward, Edit: awkward, Test: awkward, Function: awkward})
	}
	for n := range 1200 {
		result.Lines = append(result.Lines, verify.Line{Path: "b.go", Line: 10*n + 1, State: verify.LineUnrun})
	}
	mustPost(t, pull, result)

	annotations := server.CheckRuns()[0].Output.Annotations
	if len(annotations) != 1000 || annotations[0].GetAnnotationLevel() != "failure" {
		t.Fatalf("got %d annotations, the first a %s", len(annotations), annotations[0].GetAnnotationLevel())
	}
	if text := annotations[1].GetMessage(); strings.ContainsAny(text, "\x1b\u202e\r\uFFFD") || strings.Count(text, "\n") != 21 || !strings.HasSuffix(text, "and 10 more") {
		t.Errorf("the range says %q", text)
	}
}
