package all_test

import (
	"slices"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/lang/all"
)

func TestEveryRunnerSelectsWithAFileNameAsText(t *testing.T) {
	t.Parallel()
	const folder = "it's $(odd); a"
	for _, runner := range all.Languages.Runners() {
		if runner.Select == nil {
			continue
		}
		script := runner.Select(folder+"/b.x", lang.Selection{Names: []string{"test_one"}})
		file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
		if err != nil || len(file.Stmts) != 1 {
			t.Errorf("%s is not one command: %v", script, err)
			continue
		}
		var words []string
		syntax.Walk(file, func(node syntax.Node) bool {
			if word, ok := node.(*syntax.Word); ok {
				text, err := expand.Literal(nil, word)
				if err != nil {
					t.Errorf("%s: %v", script, err)
				}
				words = append(words, text)
			}
			return true
		})
		if !slices.ContainsFunc(words, func(word string) bool { return strings.Contains(word, folder) || strings.Contains(word, "test_one") }) {
			t.Errorf("%s names neither the file nor the test", script)
		}
	}
}
