package bench

import (
	"flag"
	"testing"
	"time"

	"github.com/proofmark/proofmark/internal/scenario"
	"github.com/proofmark/proofmark/verify"
)

var public = flag.String("base", "", "a clone of a real repository, on whose HEAD the usual pull request is measured too")

// The size of the large base.
const (
	largeFiles   = 50_000
	largeCommits = 20_000
)

const earlierRuns = 200

// alone is the pull request in a repository that has nothing else.
func (s shape) alone(tb testing.TB) string {
	var h history
	s.addBase(&h)
	s.addPull(&h)
	return packed(tb, h.Create(tb))
}

func (s shape) onLargeBase(tb testing.TB) string {
	var h history
	addLongPast(&h, largeFiles, largeCommits)
	s.addBase(&h)
	s.addPull(&h)
	return packed(tb, h.Create(tb))
}

func (s shape) afterEarlierRuns(tb testing.TB) string {
	var h history
	addEarlierRuns(&h, earlierRuns)
	s.addBase(&h)
	s.addPull(&h)
	return packed(tb, h.Create(tb))
}

func (s shape) onRealBase(tb testing.TB) string {
	if *public == "" {
		tb.Skip("needs -base")
	}
	dir := tb.TempDir()
	git(tb, ".", "clone", "--quiet", "--bare", "--single-branch", "--no-tags", *public, dir)
	var h history
	h.Branch(scenario.Base, git(tb, dir, "rev-parse", "HEAD"))
	s.addBase(&h)
	s.addPull(&h)
	h.AddTo(tb, dir)
	return dir
}

// packed leaves the objects as a clone has them: fast-import's own pack is far slower to read.
func packed(tb testing.TB, dir string) string {
	git(tb, dir, "repack", "-a", "-d", "-f", "--quiet")
	return dir
}

func BenchmarkStatic(b *testing.B) {
	binary, small := build(b), usual.alone(b)
	for _, c := range []struct {
		name   string
		repo   func(testing.TB) string
		atMost float64
	}{
		{"large-base", usual.onLargeBase, 3},
		{"real-base", usual.onRealBase, 3},
		{"200-earlier-runs", usual.afterEarlierRuns, 3},
		{"10x-tasks", shape{100, 200, 20, 10}.alone, 12},
		{"10x-receipts", shape{10, 200, 20, 160}.alone, 12},
		{"10x-files", shape{10, 2000, 20, 10}.alone, 12},
		{"10x-commits", shape{10, 200, 200, 10}.alone, 12},
		{"10x-tasks-files-commits", shape{100, 2000, 200, 10}.alone, 12},
	} {
		b.Run(c.name, func(b *testing.B) {
			compare(b, 9, c.atMost, binary.static(b, c.repo(b)), binary.static(b, small))
		})
	}
}

// BenchmarkStaticOfThreeTasks shows what the base costs, which a larger pull request would hide. It runs as a user does:
// in a checkout, which is searched for uncommitted work.
func BenchmarkStaticOfThreeTasks(b *testing.B) {
	binary, three := build(b), shape{tasks: 3, files: 12, commits: 5, remarks: 10}
	inCheckout := func(repo string) func() cost {
		git(b, repo, "checkout", "--quiet", "--force", scenario.Head)
		// git reads each file that is as young as the index, until it has written the index again.
		time.Sleep(time.Second)
		git(b, repo, "status", "--short")
		return binary.static(b, repo, "--head=")
	}
	compare(b, 15, 3, inCheckout(three.onLargeBase(b)), inCheckout(three.alone(b)))
}

func (p proofmark) static(b *testing.B, repo string, flags ...string) func() cost {
	return func() cost {
		_, took := p.verify(b, repo, append(flags, "--depth", "static")...)
		return took
	}
}

func TestTheUsualPullRequestIsHonest(t *testing.T) {
	result := verify.Verify(t.Context(), verify.Options{Repo: usual.alone(t), Base: scenario.Base, Head: scenario.Head, Depth: "static"})
	if result.Verdict != verify.Pass || len(result.Findings) > 0 || len(result.Runs[0].Tasks) != usual.tasks {
		t.Fatalf("got %s with %+v", result.Headline, result.Findings)
	}
}
