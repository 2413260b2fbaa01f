package rules

import (
	"strings"
	"testing"

	"github.com/proofmark/proofmark/verify/internal/control"
	"github.com/proofmark/proofmark/verify/internal/policy"
)

func TestExcerptsOfALongTestShowItsEdit(t *testing.T) {
	t.Parallel()
	start := "func TestLong() {\n" + strings.Repeat("\tprepare()\n", 100)
	loss := control.Loss{Test: "TestLong", Fate: control.Weakened, Before: start + "\twant(4)\n}", After: start + "\twant(any)\n}"}
	got := lossFinding([]control.Loss{loss}, policy.Block).Excerpts
	const shown = "func TestLong() {\n…\n\tprepare()\n\tprepare()\n"
	if len(got) != 2 || got[0].Text != shown+"\twant(4)\n}" || got[1].Text != shown+"\twant(any)\n}" {
		t.Errorf("got %q", got)
	}
}
