package waiver

import (
	"slices"
	"strings"
	"testing"

	"github.com/proofmark/proofmark/internal/fuzztest"
	"github.com/proofmark/proofmark/verify/internal/rules"
)

func FuzzWaiveCommands(f *testing.F) {
	f.Add("Fine.\n/proofmark waive diff-mock,`Plan-Seal`: it is the product\n\n> /proofmark waive all\n")
	f.Add("`/Proofmark  WAIVE\u00a0plan-seel — REASON`\n```\n/proofmark waive diff-mock a\n```")
	f.Fuzz(func(t *testing.T, body string) {
		commands, _ := fuzztest.File(t, body, func(text string) ([]waiveCommand, error) { return waiveCommands(text), nil })
		for _, command := range commands {
			for _, rule := range command.rules {
				if !slices.Contains(rules.IDs(), rule) || !strings.Contains(strings.ToLower(body), rule) {
					t.Errorf("the waiver of %q is invented", rule)
				}
			}
			if len(command.faults()) == 0 && (len(command.rules) == 0 || command.reason == "") {
				t.Errorf("%+v has no effect and no fault", command)
			}
		}
		if quoted := waiveCommands("> " + strings.NewReplacer("\n", "\n> ", "\r", "\r> ").Replace(body)); len(quoted) > 0 {
			t.Errorf("a quotation waives %+v", quoted)
		}
	})
}
