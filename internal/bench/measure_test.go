package bench

import (
	"encoding/json"
	"errors"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/proofmark/proofmark/internal/scenario"
	"github.com/proofmark/proofmark/internal/testneed"
	"github.com/proofmark/proofmark/verify"
)

var keep = flag.String("keep", "", "a folder that gets a copy of each repository that is verified, to profile with")

// proofmark is the path of the built binary.
type proofmark string

func build(b *testing.B) proofmark {
	b.Helper()
	path := filepath.Join(b.TempDir(), "proofmark")
	command := exec.CommandContext(b.Context(), "go", "build", "-o", path, "./cmd/proofmark")
	command.Dir = testneed.Root()
	timed(b, command)
	return proofmark(path)
}

// cost is what one command took.
type cost struct {
	time time.Duration
	// peakMiB is the most memory that any one of its processes held.
	peakMiB float64
}

// timed runs a command that must succeed.
func timed(b *testing.B, command *exec.Cmd) (output []byte, took cost) {
	b.Helper()
	if err := forgetPeak(); err != nil {
		b.Fatal(err)
	}
	began := time.Now()
	output, err := command.Output()
	took.time = time.Since(began)
	if exit, failed := errors.AsType[*exec.ExitError](err); failed {
		b.Fatalf("%s: %v\n%.4000s\n%.4000s", command, err, output, exit.Stderr)
	} else if err != nil {
		b.Fatal(err)
	}
	took.peakMiB = peakMiB(command.ProcessState)
	return output, took
}

// verify judges the repository's pull request, which must pass with no finding above a note: a run that ends early
// would look fast.
func (p proofmark) verify(b *testing.B, repo string, flags ...string) (verify.Result, cost) {
	b.Helper()
	if *keep != "" {
		if err := os.CopyFS(filepath.Join(*keep, b.Name(), filepath.Base(repo)), os.DirFS(repo)); err != nil && !errors.Is(err, os.ErrExist) {
			b.Fatal(err)
		}
	}
	args := []string{"verify", "--repo", repo, "--base", scenario.Base, "--head", scenario.Head, "--format", "json"}
	output, took := timed(b, exec.CommandContext(b.Context(), string(p), append(args, flags...)...))
	var result verify.Result
	if err := json.Unmarshal(output, &result); err != nil {
		b.Fatal(err)
	}
	if slices.ContainsFunc(result.Findings, func(f verify.Finding) bool { return f.Level != verify.Note }) {
		b.Fatalf("the pull request is not clean: %+v", result.Findings)
	}
	return result, took
}

// compare runs work and what it is compared with in turn, and reports their medians and the ratio.
func compare(b *testing.B, rounds int, atMost float64, work, beside func() cost) {
	b.Helper()
	var worked, compared []time.Duration
	peak := 0.0
	for range rounds {
		took := work()
		worked, compared, peak = append(worked, took.time), append(compared, beside().time), max(peak, took.peakMiB)
	}
	slices.Sort(worked)
	slices.Sort(compared)
	b.ReportMetric(peak, "peak-MiB")
	report(b, worked[rounds/2].Seconds(), compared[rounds/2].Seconds(), "s", atMost)
}

func report(b *testing.B, work, beside float64, unit string, atMost float64) {
	b.Helper()
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(work, unit)
	b.ReportMetric(beside, unit+"-beside")
	b.ReportMetric(work/beside, "times")
	if work/beside > atMost {
		b.Logf("missed: the aim is at most %g times", atMost)
	}
}
