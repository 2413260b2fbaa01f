package waiver

import (
	"reflect"
	"testing"
)

func TestWaiveCommands(t *testing.T) {
	t.Parallel()
	const line = "/proofmark waive diff-mock it is the product"
	one := []waiveCommand{{rules: []string{"diff-mock"}, reason: "it is the product"}}
	for body, want := range map[string][]waiveCommand{
		line:                               one,
		"\ufeff" + line:                    one,
		"Fine.\r\n" + line + "\r\nThanks.": one,
		"> Why?\r\n\r\n  " + line:          one,
		"`" + line + "`":                   one,
		"/Proofmark  WAIVE\u00a0`Diff-Mock`: it is the product": one,
		"/proofmark waive diff-mock — it is the product":        one,
		line + "\n" + line: {one[0], one[0]},
		"/proofmark waive diff-mock,`plan-seal`, 意図した変更": {{rules: []string{"diff-mock", "plan-seal"}, reason: "意図した変更"}},
		"/proofmark waive diff-mock well-known `fake`":   {{rules: []string{"diff-mock"}, reason: "well-known `fake`"}},
		"/proofmark waive diff-mock plan-seel":           {{rules: []string{"diff-mock"}, unknown: []string{"plan-seel"}}},
		"/proofmark waive diff-mock ...\nbecause":        {{rules: []string{"diff-mock"}}},
		"/proofmark waive all of it":                     {{unknown: []string{"all"}, reason: "of it"}},
		"/proofmark waive":                               {{}},

		"> " + line:                        nil,
		"> You wrote:\n" + line:            nil,
		"```\r\n" + line + "\r\n```":       nil,
		"~~~\n\n" + line:                   nil,
		"    " + line:                      nil,
		"<!--\n" + line + "\n-->":          nil,
		"Do not write " + line:             nil,
		"/proofmark waived diff-mock once": nil,
	} {
		if got := waiveCommands(body); !reflect.DeepEqual(got, want) {
			t.Errorf("%q gives %+v, want %+v", body, got, want)
		}
	}
}
