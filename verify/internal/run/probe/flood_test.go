package probe_test

import (
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/proofmark/proofmark/verify/internal/lang/all"
	"github.com/proofmark/proofmark/verify/internal/run/probe"
	"github.com/proofmark/proofmark/verify/internal/run/sandbox"
	"github.com/proofmark/proofmark/verify/internal/run/sandbox/host"
)

const flooding = `-- go.mod --
module m
-- m_test.go --
package m

import ("bytes"; "os"; "testing")

func flood() { os.Stdout.Write(bytes.Repeat([]byte("x"), 20<<20)) }
func TestBefore(t *testing.T) { flood() }
func TestBetween(t *testing.T) { t.Fail() }
func TestAfter(t *testing.T) { flood() }
`

func TestAFloodHidesNoResultAndFillsNoDisk(t *testing.T) {
	t.Parallel()
	ws := open(t, host.New(host.Config{Tools: all.Languages.Tools()}), txtar.Parse([]byte(flooding)))
	script := `go test -v >/dev/null; find "$PROOFMARK_RESULTS" -size +8192k`
	outcome, report, err := probe.Run(t.Context(), all.Languages, ws, sandbox.Command{Script: script, Timeout: 3 * time.Minute})
	if err != nil || outcome.Output != "" {
		t.Errorf("got %.500q, %v", outcome.Output, err)
	}
	expect(t, report, []string{"passed m::TestBefore", "failed m::TestBetween", "passed m::TestAfter"})
}
