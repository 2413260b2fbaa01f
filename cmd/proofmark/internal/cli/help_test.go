package cli_test

import (
	"os"
	"strings"
	"testing"

	"github.com/proofmark/proofmark/cmd/proofmark/internal/cli"
	"github.com/proofmark/proofmark/verify"
)

func output(t *testing.T, args ...string) string {
	t.Helper()
	var stdout, stderr strings.Builder
	app := cli.App{Stdout: &stdout, Stderr: &stderr, Getenv: func(string) string { return "" }}
	if code := app.Run(t.Context(), args); code != 0 {
		t.Fatalf("%v exits %d: %s", args, code, &stderr)
	}
	return stdout.String()
}

func TestEveryCommandHasAnExampleAndIsInTheManual(t *testing.T) {
	manual, err := os.ReadFile("../../../../docs/reference.md")
	if err != nil {
		t.Fatal(err)
	}
	commands := output(t, "__complete", "")
	if !strings.Contains(commands, "verify\t") {
		t.Fatalf("no commands in %q", commands)
	}
	for line := range strings.Lines(commands) {
		name, _, isCommand := strings.Cut(line, "\t")
		if !isCommand || name == "help" {
			continue
		}
		if _, examples, _ := strings.Cut(output(t, name, "--help"), "\nExamples:\n"); !strings.Contains(examples, "proofmark "+name) {
			t.Errorf("%s has no example", name)
		}
		if !strings.Contains(string(manual), "`"+name+"`") {
			t.Errorf("docs/reference.md does not list %s", name)
		}
	}
}

func TestExplainShowsEveryPartOfEveryRule(t *testing.T) {
	words := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	for _, rule := range verify.Rules() {
		shown := words(output(t, "explain", rule.ID))
		for _, part := range []string{rule.Finds, "Usual basis " + string(rule.Basis) + ":", rule.Why, rule.Innocent, rule.Remedy, rule.Example.Story, rule.Example.Finding} {
			if part == "" || !strings.Contains(shown, words(part)) {
				t.Errorf("explain %s lacks %q", rule.ID, part)
			}
		}
	}
}
