package anneal

import (
	"testing"

	"github.com/proofmark/proofmark/verify/internal/markdown"
)

func TestAnObservedResultIsNoVerdict(t *testing.T) {
	t.Parallel()
	for result, want := range map[string]int{"HTTP 200": 1, "OK": 1, "FAIL": 2, "PARTIAL": 2, "ERROR": 2} {
		document, err := markdown.Parse([]byte("# Trial\n\n**Verdict:** PASS\n\n## Journey\n\n- Result: " + result + "\n"))
		if err != nil {
			t.Fatal(err)
		}
		if got := readVerdict("verdict.md", document).verdicts; len(got) != want {
			t.Errorf("%q: verdicts = %v, want %d", result, got, want)
		}
	}
}

func TestSayingThatNothingFailedIsNoFailure(t *testing.T) {
	t.Parallel()
	for cause, want := range map[string]int{"No failures.": 0, "nil": 0, "No module named app": 1} {
		reply, err := parseXML("run.xml", "<fail_root_cause>"+cause+"</fail_root_cause>")
		if err != nil {
			t.Fatal(err)
		}
		if got := readReply("run.xml", "", reply).failures; len(got) != want {
			t.Errorf("%q: failures = %v, want %d", cause, got, want)
		}
	}
}
