package shell_test

import (
	"regexp"
	"testing"

	"github.com/proofmark/proofmark/verify/internal/run/shell"
)

func TestRepeats(t *testing.T) {
	suite, _ := shell.Parse("go test ./...")
	for text, want := range map[string]bool{
		"go test -v ./...":                          true,
		"go vet ./... && go test ./... && go run .": true,
		"go test -short ./...":                      false,
		"go test ./pkg":                             false,
		"FAKE=1 go test ./...":                      false,
		"./prepare.sh && go test ./...":             false,
		"make lint && go test ./...":                false,
		"cd sub && go test ./...":                   false,
		"go test ./... || true":                     false,
		"go test ./... && go test -race ./...":      false,
	} {
		script, err := shell.Parse(text)
		if got := script.Repeats(suite, []*regexp.Regexp{regexp.MustCompile(`^-v$`)}); err != nil || got != want {
			t.Errorf("%q: %v, %v", text, got, err)
		}
	}
}
