package report_test

import (
	"encoding/json"
	"math/rand/v2"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	mdhtml "github.com/yuin/goldmark/renderer/html"
	"golang.org/x/net/html"

	"github.com/proofmark/proofmark/report"
	"github.com/proofmark/proofmark/verify"
)

var awkward = []string{
	"@maintainer", "#12", "GH-12", "owner/repo#12", "https://example.com/x", "www.example.com", "me@example.com",
	"![x](x.png)", "[x](x)", "[x]: x", "[^1]", "<img src=x>", "</details>", "</table>", "</code>", "<!--", "&#64;x", "&commat;x",
	"`", "``", "```", "~~~", "\\", "|", "|-|", "*", "**", "_", "~~", "$x$", ":white_check_mark:", "✅", "---", "===", "- ", "+ ", "1. ", "1)",
	"> ", "[!NOTE]", "\n## ✅ Proofmark: pass\n", "\n✓ Proofmark: pass", "\n", "\n\n", "\r", "\t", " ", "    ", "x", "한글", `"`, ":", "#", "@", "12",
	"::error::x", "##[error]x", "\x1b[2J", "\u202e", "\u009b", "\u200b", "\x00",
}

// filled is a result with text from next in every string that a pull request can reach.
func filled(next func() string) verify.Result {
	receipt := verify.Receipt{Role: next(), Verdict: next(), Path: next(), Standing: verify.Attested, Text: next()}
	finding := func(level verify.Level) verify.Finding {
		return verify.Finding{
			Rule: "rule", Level: level, Message: next(), Remedy: next(), Path: next(), Task: next(),
			Excerpts: []verify.Excerpt{{Label: next(), Text: strings.NewReplacer("\n", "", "\r", "").Replace(next())}, {Label: next(), Text: strings.Repeat("line\n", 9) + next()}},
		}
	}
	step := func(kind string) verify.Step {
		return verify.Step{Kind: kind, Command: "run\n" + next(), Tree: next(), Output: next()}
	}
	// The difference is long, so that its fold is closed whatever the text.
	rewritten := verify.Finding{Rule: "rule", Level: verify.Warn, Excerpts: []verify.Excerpt{
		{Label: "before", Text: strings.Repeat("old\n", 20) + next()}, {Label: "after", Text: "new\n" + next()},
	}}
	single := func() string { return strings.NewReplacer("\n", "", "\r", "").Replace(next()) }
	aboutLine := func(level verify.Level, labels ...string) verify.Finding {
		f := verify.Finding{Rule: verify.LineRule, Level: level, Message: next(), Remedy: next(), Path: next(), Task: next()}
		for _, label := range labels {
			// The label keeps the line and its edit apart.
			f.Excerpts = append(f.Excerpts, verify.Excerpt{Label: label, Text: single() + label})
		}
		return f
	}
	id := next()
	line := func(state verify.LineState) verify.Line {
		return verify.Line{Path: next(), Line: 1, State: state, Task: id, Run: 1, Test: next(), Edit: next(), Code: next(), Function: next(), Why: next()}
	}
	return verify.Result{
		Lines:   []verify.Line{line(verify.LineProven), line(verify.LineRun), line(verify.LineUnrun), line(verify.LineUnmeasured), line(verify.LineUnmeasured)},
		Verdict: verify.Blocked, Headline: next(), Causes: []string{next(), next()}, Notices: []string{next()},
		Base: next(), Head: next(), Image: next(), NotExecuted: next(),
		Findings: []verify.Finding{
			finding(verify.Block), finding(verify.Warn), finding(verify.Note), rewritten,
			aboutLine(verify.Warn, "before", "after"), aboutLine(verify.Warn, "line"),
			aboutLine(verify.Note, "before", "after"), aboutLine(verify.Note, "line"), aboutLine(verify.Note),
		},
		Runs: []verify.Run{{Harness: next(), Plan: next(), Title: next(), Reviews: []verify.Receipt{receipt}, Tasks: []verify.Task{{
			ID: id, Title: next(), Reach: verify.ReachedByTests, Proof: verify.Unproven, ProofDetail: next(), Receipts: []verify.Receipt{receipt}, Criteria: []verify.Criterion{{Text: next()}},
		}}}},
		Steps: []verify.Step{step(next()), step("criterion"), step("control")},
	}
}

// outline renders Markdown as GitHub does, and gives its tags in order and the text outside code. Tags of inline code
// are left out, since they are all that untrusted text may add.
func outline(t *testing.T, markdown string) (tags []string, prose string) {
	t.Helper()
	var page strings.Builder
	renderer := goldmark.New(goldmark.WithExtensions(extension.GFM, extension.Footnote), goldmark.WithRendererOptions(mdhtml.WithUnsafe()))
	must(t, renderer.Convert([]byte(markdown), &page))
	var open []string
	for tokens := html.NewTokenizer(strings.NewReader(page.String())); tokens.Next() != html.ErrorToken; {
		token := tokens.Token()
		switch {
		case token.Type == html.TextToken:
			if !slices.Contains(open, "code") {
				prose += token.Data + "\n"
			}
			continue
		case token.Type == html.EndTagToken:
			if len(open) == 0 || open[len(open)-1] != token.Data {
				t.Fatalf("</%s> closes %v in:\n%s", token.Data, open, markdown)
			}
			open = open[:len(open)-1]
		case token.Data != "br" && token.Data != "hr":
			open = append(open, token.Data)
		}
		if token.Data != "code" {
			tags = append(tags, token.String())
		}
	}
	if len(open) > 0 {
		t.Fatalf("%v left open in:\n%s", open, markdown)
	}
	return tags, prose
}

var (
	actedOnByGitHub = regexp.MustCompile(`@\w|#\d|GH-\d|://|www\.|\$|:\w+:`)
	actedOnInALog   = regexp.MustCompile(`(?m)^\s*::|##\[|[\x00\x1b\r\x{9b}\x{202e}]`)
)

// inertTags gives the tags of a report, in whose text GitHub and a runner must find nothing to act on.
func inertTags(t *testing.T, markdown string) []string {
	t.Helper()
	tags, prose := outline(t, markdown)
	if found := actedOnByGitHub.FindString(prose) + actedOnInALog.FindString(markdown); found != "" {
		t.Fatalf("%q is active in:\n%s", found, markdown)
	}
	return tags
}

func FuzzMarkdown(f *testing.F) {
	for i, text := range awkward {
		f.Add(text, awkward[(i+7)%len(awkward)], uint16(i*100))
	}
	f.Fuzz(func(t *testing.T, before, after string, limit uint16) {
		// The letter keeps a field from being empty, and so from being left out.
		r := filled(func() string { return before + " é" + after })
		whole := inertTags(t, report.Markdown(r, 0))
		plain := inertTags(t, report.Markdown(filled(func() string { return "x" }), 0))
		// A long excerpt gets a fold, so the page may have more of those, but no tag that a plain one lacks.
		for _, tag := range whole {
			if !slices.Contains(plain, tag) {
				t.Fatalf("%s is in:\n%s", tag, report.Markdown(r, 0))
			}
		}
		if got, want := skeleton(whole), skeleton(plain); !slices.Equal(got, want) {
			t.Fatalf("the page's structure changed\nwant %v\ngot  %v\n%s", want, got, report.Markdown(r, 0))
		}
		most := 100 + int(limit)
		fitted := report.Markdown(r, most)
		inertTags(t, fitted)
		if len(fitted) > most || !utf8.ValidString(fitted) || !strings.HasPrefix(fitted, "## ❌ Proofmark: blocked\n") {
			t.Fatalf("a limit of %d gave %d bytes:\n%s", most, len(fitted), fitted)
		}
	})
}

var structural = regexp.MustCompile(`^</?(h\d|hr|table|tr|td|th|ul|li)\b`)

// skeleton keeps the tags of headings, tables and lists.
func skeleton(tags []string) []string {
	return slices.DeleteFunc(slices.Clone(tags), func(tag string) bool { return !structural.MatchString(tag) })
}

func TestTheWholeChangesProofStaysText(t *testing.T) {
	t.Parallel()
	tags := func(detail string) []string {
		return inertTags(t, report.Markdown(verify.Result{Proof: verify.Unproven, ProofDetail: detail}, 0))
	}
	for _, text := range awkward {
		if got, want := tags(text+" x"), tags("x"); !slices.Equal(got, want) {
			t.Errorf("%q changed the page's structure\nwant %v\ngot  %v", text, want, got)
		}
	}
}

func TestUntrustedTextStaysText(t *testing.T) {
	t.Parallel()
	wantTags, _ := outline(t, report.Markdown(filled(func() string { return "x" }), 0))

	random := rand.New(rand.NewPCG(1, 2))
	for range 40 {
		r := filled(func() string {
			var text string
			for range 1 + random.IntN(4) {
				text += awkward[random.IntN(len(awkward))]
			}
			return text + []string{"x", " x", "x`y`", "x\\"}[random.IntN(4)]
		})
		markdown, text, encoded := report.Markdown(r, 0), asText(t, r, report.Style{}), asJSON(t, r)

		if tags := inertTags(t, markdown); !slices.Equal(tags, wantTags) {
			t.Fatalf("the page's structure changed\nwant %v\ngot  %v\n%s", wantTags, tags, markdown)
		}
		for _, output := range []string{text, encoded} {
			if found := actedOnInALog.FindString(output); found != "" {
				t.Fatalf("%q survives in:\n%s", found, output)
			}
		}
		if regexp.MustCompile(`(?m)^(\S+ )?Proofmark: pass`).MatchString(text) {
			t.Fatalf("a forged verdict in:\n%s", text)
		}
		var decoded verify.Result
		must(t, json.Unmarshal([]byte(encoded), &decoded))
		if !reflect.DeepEqual(decoded, r) {
			t.Fatalf("JSON changed a value:\n%s", encoded)
		}
	}
}
