package replay

import (
	"testing"

	"github.com/proofmark/proofmark/verify/internal/lang/all"
	"github.com/proofmark/proofmark/verify/internal/run/testresult"
)

const testFiles = "func TestMonthlyEmpty(t *testing.T) {}\n" +
	"def test_slug(self, text): ...\n" +
	"fn parses_cents() {}\n" +
	"test('doesn\\'t count blanks', () => {});\n" +
	"for (const n of bad) test(`rejects ${n} as a limit`, () => {});\n" +
	"it(\n  'keeps ' + name.trim() + ' whole',\n  () => {});\n" +
	"test.each(rows)('adds %i to $total', () => {});\n" +
	"for (const c of [{name: 'empty input'}]) test(`${c.name}`, () => {});\n"

func TestSourcesDeclareGeneratedNames(t *testing.T) {
	t.Parallel()
	sources := indexSources(all.Languages, testFiles)
	for _, c := range []struct {
		runner testresult.Runner
		name   string
		want   bool
	}{
		{"go test", "TestMonthlyEmpty/no_rows#01", true},
		{"go test", "TestMonthly", false},
		{"pytest", "TestSlugs::test_slug[a.b-test_c]", true},
		{"unittest", "SlugTests.test_slug_0_upper", true},
		{"unittest", "SlugTests.test_slug_unicode", false},
		{"cargo test", "tests::parses_cents::case_2", true},
		{"cargo test", "tests::parses_euros", false},
		{"node --test", "count > doesn't count blanks", true},
		{"node --test", "rejects -1 as a limit", true},
		{"jest", "keeps don't whole", true},
		{"vitest", "adds 1 to 3", true},
		{"node --test", "empty input", true},
		{"node --test", "rejects huge files", false},
	} {
		test := testresult.Test{Runner: c.runner, Name: c.name}
		if got := sources.declare(all.Languages.DeclaredName(test), all.Languages.Naming(test) == nil); got != c.want {
			t.Errorf("%s: got %t, want %t", c.name, got, c.want)
		}
	}
}

func TestRecordSaysThatTheWholeCommandPassed(t *testing.T) {
	t.Parallel()
	result := Result{Check: Check{Command: "go test ./..."}}
	for text, want := range map[string]bool{
		"$ go test ./...\r\nok  \texample.com/a\t0.1s\r\n":     true,
		"`go test ./...` (exit 0): 12 passed, 0 failed":        true,
		"$ go test ./... -run TestNew\nok\n":                   false,
		"$ go test ./...\nFAIL\texample.com/a\n":               false,
		"`go test ./...`: 11 passed, 1 failed, as on the base": false,
	} {
		if got := (Record{text: text}).SaysPassed(result); got != want {
			t.Errorf("%q: got %t, want %t", text, got, want)
		}
	}
}
