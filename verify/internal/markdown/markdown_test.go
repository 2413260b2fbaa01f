package markdown_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/proofmark/proofmark/verify/internal/markdown"
)

// ticks lets a test write backticks as ´.
var ticks = strings.NewReplacer("´", "`")

func sketch(node *markdown.Node) string {
	var parts []string
	for _, child := range node.Children {
		text := child.Text
		if child.Label != "" {
			text = child.Label + "=" + child.Value
		}
		part := fmt.Sprintf("%c%d %s", "DHPICQTR"[child.Kind], child.Line, text)
		if len(child.Children) > 0 {
			part += "{" + sketch(child) + "}"
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, ", ")
}

func TestOutline(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ source, want string }{
		"headings nest":            {"# A\n## B: b\ntext\n## C", "H1 A={H2 B=b{P3 text}, H4 C=}"},
		"labels on adjacent lines": {"**A:** a\n**B**: b\nwraps", "P1 A=a, P2 B=b wraps"},
		"label with a remark":      {"**Command** (bash): ´x´", "P1 Command (bash)=´x´"},
		"plain labels":             {"A: a\nB: b\nsee main.go:12", "P1 A=a, P2 B=b see main.go:12"},
		"bold against Korean":      {"**파일:**없음", "P1 파일=없음"},
		"full-width colon":         {"**命令\uff1a**´x´", "P1 命令=´x´"},
		"label after a list":       {"**A:**\n- a\n**B:**\n- [x] b", "P1 A={I2 a}, P3 B={I4 b}"},
		"sub-bullets":              {"- a\n  - b\n- c", "I1 a{I2 b}, I3 c"},
		"wrapped item":             {"- a\n  Then: b", "I1 a Then=b"},
		"rule is no underline":     {"**A:** a\n---\n- b", "P1 A=a, I3 b"},
		"label after a quote":      {"> a\nB: b", "Q1 {P1 a}, P2 B=b"},
		"label after a table":      {"|a|b|\n|-|-|\n|´x|y´|z|\nB: b", "T1 a | b{R3 ´x|y´ | z}, P4 B=b"},
		"comment is hidden":        {"<!--\nA: a\n-->\nb <name>", "P4 b <name>"},
		"no link definitions":      {"[tag]: leak", "P1 [tag]=leak"},
		"paths keep their marks":   {"- pkg/__init__.py src/**/x.go a\\.git", "I1 pkg/__init__.py src/**/x.go a\\.git"},
		"fence hides headings":     {"´´´\n# a\n´´´\n# b", "C1 # a, H4 b="},
		"equal fences nest":        {"´´´md\n´´´sh\nx\n´´´\n# a\n´´´\n# b", "C1 ´´´sh\nx\n´´´\n# a, H7 b="},
		"bare fence nests in md":   {"´´´md\nso:\n´´´\n# a\n´´´\n´´´\n# b", "C1 so:\n´´´\n# a\n´´´, H7 b="},
		"unindented listing":       {"- a\n  ´´´go\nx\n  ´´´\n# b", "I1 a{C2 x}, H5 b="},
		"BOM and CRLF":             {"\ufeff# A\r\n\r\nb\r\n", "H1 A={P3 b}"},
		"pasted text":              {"\x1b[32m#\u00a0A\x1b[0m", "H1 A="},
		"empty first cells":        {"| |a|\n|-|-|\n||b|", "T1  | a{R3  | b}"},
		"UTF-16":                   {"\xff\xfe#\x00 \x00A\x00", "H1 A="},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			document, err := markdown.Parse([]byte(ticks.Replace(c.source)))
			if err != nil {
				t.Fatal(err)
			}
			if got, want := sketch(document), ticks.Replace(c.want); got != want {
				t.Errorf("got  %q\nwant %q", got, want)
			}
		})
	}
}

func TestLimits(t *testing.T) {
	t.Parallel()
	for want, source := range map[string]string{
		"1 MiB":          strings.Repeat("a", markdown.MaxBytes+1),
		"line 1 is nest": strings.Repeat(">", 5000) + " a",
		"line 2 is nest": "\n" + strings.Repeat("- ", 5000) + "a",
		"marks":          strings.Repeat("[a](\n", markdown.MaxMarks),
		"dense":          strings.Repeat(strings.Repeat("[a](", 1900)+"\n\n", 20),
		"columns":        "a|b\n" + strings.Repeat("-|", 500),
	} {
		if _, err := markdown.Parse([]byte(source)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error about %q", err, want)
		}
		if _, err := markdown.Parse([]byte("```\n" + source + "\n```")); err != nil && want != "1 MiB" {
			t.Errorf("%s inside a fence: %v", want, err)
		}
	}
}

func TestPieces(t *testing.T) {
	t.Parallel()
	var got []string
	for _, piece := range markdown.Pieces("a `f(` (b `)` (c)) `` ` `` ` d") {
		got = append(got, fmt.Sprint(piece.Code, piece.Remark, " ", piece.Text))
	}
	want := []string{"false false a ", "true false f(", "false false  ", "false true b `)` (c)", "false false  ", "true false `", "false false  ` d"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestField(t *testing.T) {
	t.Parallel()
	document, err := markdown.Parse([]byte("# Plan\n- **Phase ID (draft):** one\n"))
	if err != nil {
		t.Fatal(err)
	}
	if field := document.Field(markdown.Vocabulary{"phase id"}); field == nil || field.Value != "one" {
		t.Errorf("got %+v, want the value one", field)
	}
	if field := document.Field(markdown.Vocabulary{"phase"}); field != nil {
		t.Errorf("part of a label found %+v", field)
	}
}
