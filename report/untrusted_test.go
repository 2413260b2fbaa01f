package report_test

import (
	"encoding/json"
	"math/rand/v2"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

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
	return verify.Result{
		Verdict: verify.Blocked, Headline: next(), Causes: []string{next(), next()}, Notices: []string{next()},
		Base: next(), Head: next(), Image: next(), NotExecuted: next(),
		Findings: []verify.Finding{finding(verify.Block), finding(verify.Warn), finding(verify.Note)},
		Runs: []verify.Run{{Harness: next(), Plan: next(), Title: next(), Reviews: []verify.Receipt{receipt}, Tasks: []verify.Task{{
			ID: next(), Title: next(), Proof: next(), Receipts: []verify.Receipt{receipt}, Criteria: []verify.Criterion{{Text: next()}},
		}}}},
		Steps: []verify.Step{{Kind: next(), Command: "run\n" + next(), Tree: next(), Output: next()}},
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

func TestUntrustedTextStaysText(t *testing.T) {
	t.Parallel()
	actedOnByGitHub := regexp.MustCompile(`@\w|#\d|GH-\d|://|www\.|\$|:\w+:`)
	actedOnInALog := regexp.MustCompile(`(?m)^\s*::|##\[|[\x00\x1b\r\x{9b}\x{202e}]`)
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

		tags, prose := outline(t, markdown)
		if !slices.Equal(tags, wantTags) {
			t.Fatalf("the page's structure changed\nwant %v\ngot  %v\n%s", wantTags, tags, markdown)
		}
		if found := actedOnByGitHub.FindString(prose); found != "" {
			t.Fatalf("%q is outside code in:\n%s", found, markdown)
		}
		for _, output := range []string{markdown, text, encoded} {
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
