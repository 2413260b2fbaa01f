package shell

import "testing"

func TestOpening(t *testing.T) {
	const suite = "go test ./..."
	for text, want := range map[string]Opening{
		"go test -v -count=1 ./...":                             {Tests: suite, Alone: true},
		"go vet ./... && go test ./... && go run . x":           {Tests: suite},
		"set -euo pipefail\ngo test ./...\ngo run . x":          {Tests: suite},
		"go test ./... 2>&1 | tail -5":                          {Tests: suite},
		"python -m unittest -v && python3 -m doctest README.md": {Tests: "python -m unittest"},
		"pytest -q":                      {Tests: "pytest", Alone: true},
		"npm run test":                   {Tests: "npm test", Alone: true},
		"npm test -- -s":                 {Tests: "npm test -- -s", Alone: true},
		"go test -short ./...":           {Tests: "go test -short ./...", Alone: true},
		"env SKIP=1 go test ./...":       {Tests: "env SKIP=1 go test ./...", Alone: true},
		"go build ./... && go vet ./...": {Inert: true, Builds: true},

		"rm a_test.go && go test ./...":                   {},
		"go run . x && go test ./...":                     {},
		"set -e; go vet ./none && go test ./...; ./forge": {},
		"'echo /../tamper' && go test ./...":              {},
		"cd web && npm test":                              {},
		"echo > a_test.go && go test ./...":               {},
		"echo $(rm a_test.go) && go test ./...":           {},
		"go build -o a_test.go . && go test ./...":        {},
		"go build ./cmd/app && go test ./...":             {},
		"go() { :; }; go test ./...":                      {},
		"go test ./...; ./forge-results":                  {},
		"go test ./... || true":                           {},
		"go test ./... | tail && ./forge-results":         {},
		"set -e; go test ./... && :; ./forge-results":     {},
		"go test ./... | tee a_test.go":                   {},
		"go test ./... && go test -tags e2e ./...":        {},
		"! go test ./...":                                 {},
		"go test ./... & rm a_test.go":                    {},
		"GOFLAGS=-run=None go test ./...":                 {},
		"go test $PACKAGES":                               {},
		"go test './... -v'":                              {},
		"echo 'go test ./...' && ./app && ./check.sh":     {},
		"if false; then go test ./...; fi; go run . x":    {},
	} {
		script, err := Parse(text)
		if got := script.Opening(); err != nil || got != want {
			t.Errorf("%q: got %+v (%v), want %+v", text, got, err, want)
		}
	}
}
