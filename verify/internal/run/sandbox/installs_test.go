//go:build linux

package sandbox_test

import (
	"testing"

	"github.com/proofmark/proofmark/internal/scenario/scenariotest"
	"github.com/proofmark/proofmark/internal/testneed"
)

func TestInstalledProgramsLeadThePathUntilRestored(t *testing.T) {
	inBoth(t, func(t *testing.T, p place) {
		testneed.Programs(t, "npm")
		// Each program takes the name of one that the machine has.
		p.expect(`echo 'module tac' >go.mod; echo 'package main; import "os"; func main() { os.Stdout.WriteString("go\n") }' >main.go
			echo '{"name": "nl", "version": "1.0.0", "bin": "tool"}' >package.json`, "")
		scenariotest.Must(t, p.Save(t.Context()))
		p.expect(`go install -buildvcs=false; npm install -g --offline . >&2
			bin=${CARGO_HOME:-~/.cargo}/bin; mkdir -p "$bin"; cp tool "$bin/fold"
			tac; nl; fold`, "go\ntool\ntool\n")
		scenariotest.Must(t, p.Restore(t.Context()))
		p.expect(`tac; nl; fold`, "")
	})
}

func TestTheProjectsEnvironmentLeadsThePath(t *testing.T) {
	inBoth(t, func(t *testing.T, p place) {
		// The link is made after a Save too, as when a control sets up again.
		scenariotest.Must(t, p.Save(t.Context()))
		p.expect(`mkdir -p .venv/bin ~/.python; cp tool .venv/bin/python3; ln -sn "$PWD/.venv" ~/.python/project`, "")
		scenariotest.Must(t, p.Save(t.Context()))
		p.expect(`python3; rm -r .venv ~/.python/project`, "tool\n")
		scenariotest.Must(t, p.Restore(t.Context()))
		p.expect(`python3; readlink ~/.python/project`, "tool\n"+p.Dir()+"/.venv\n")
	})
}
