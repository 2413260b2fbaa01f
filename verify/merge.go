package verify

import (
	"cmp"
	"io/fs"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/control"
)

// MergeOptions say what to merge.
type MergeOptions struct {
	// Files hold the shards' results as JSON.
	Files []string
	// From holds the files. It may be nil for this machine's own.
	From fs.FS
	// Subject, if set, is what every shard must be of.
	Subject Subject
}

// Subject is what was verified: the commit Head, with the BaseName and the Replay of the Options.
type Subject struct{ Head, BaseName, Replay string }

// Merge joins the results of all shards into the one that a single verification gives. Like Verify, it has no error.
func Merge(options MergeOptions) Result {
	shards, strays, causes := readShards(options)
	r := Result{Schema: Schema, Head: options.Subject.Head, Findings: []Finding{}, Runs: []Run{}, Steps: []Step{}, NotExecuted: "no shard was read"}
	claimed := ""
	if len(shards) > 0 {
		r, claimed = joined(shards, strays), shards[0].Shard.Claimed
	}
	// A shard's own cause comes first, since it may well be why its lines differ.
	r.Causes = append(r.Causes, causes...)
	r.Verdict = verdictOf(r)
	r.Headline = headline(r, claimed)
	return r
}

func verdictOf(r Result) Verdict {
	switch {
	case countLevel(r.Findings, Block) > 0:
		return Blocked
	case len(r.Causes) > 0:
		return Unverified
	}
	return Pass
}

func joined(shards, strays []shardFile) Result {
	r, all := shards[0].Result, slices.Concat(shards, strays)
	r.Shard, r.Causes, r.Notices, r.Steps, r.HowToWaive = nil, nil, nil, []Step{}, ""
	for _, shard := range all {
		r.Causes, r.Notices = union(r.Causes, shard.Causes, itself), union(r.Notices, shard.Notices, itself)
		r.Steps, r.Projects = union(r.Steps, shard.Steps, withoutTrace), union(r.Projects, shard.Projects, itself)
		// The longest names the most rules.
		if len(shard.HowToWaive) > len(r.HowToWaive) {
			r.HowToWaive = shard.HowToWaive
		}
	}
	lines, findings := joinLines(shards), joinFindings(all)
	whole := speaker(shards, lines, func(Line) bool { return true }, func(s shardFile) Proof { return s.Proof })
	r.Proof, r.ProofDetail = whole.Proof, whole.ProofDetail
	if areUnseen(lines, r.Proof) && !slices.ContainsFunc(r.NewTests, func(test NewTest) bool { return test.State == TestUnrun }) {
		for i, line := range lines {
			if line.State == LineUnrun {
				lines[i].State, lines[i].Why = LineUnmeasured, control.Unseen
			}
		}
		findings = slices.DeleteFunc(findings, func(f Finding) bool { return f.Rule == LineRule })
	}
	r.Findings, r.Notices = shortened(findings, r.Notices)
	if countLevel(r.Findings, Block) == 0 {
		r.HowToWaive = ""
	}
	r.Runs = joinRuns(shards, lines, findings)
	return r.withLines(lines)
}

// union adds the items whose keys a list lacks.
func union[T any, K comparable](list, more []T, key func(T) K) []T {
	known := map[K]bool{}
	for _, item := range list {
		known[key(item)] = true
	}
	return append(list, slices.DeleteFunc(slices.Clone(more), func(item T) bool { return known[key(item)] })...)
}

func itself[T any](item T) T { return item }

// withoutTrace makes equal the steps that every shard runs alike.
func withoutTrace(step Step) Step {
	step.Seconds, step.Output = 0, ""
	return step
}

type linePlace struct {
	path string
	line int
}

// joinLines takes each line from the shard that measured it. That shard leaves out a line which turns out to need no proof.
func joinLines(shards []shardFile) (lines []Line) {
	measured, listed := map[linePlace]bool{}, map[linePlace]int{}
	for _, shard := range shards {
		for _, line := range shard.Lines {
			place := linePlace{line.Path, line.Line}
			if listed[place]++; line.Why != control.OtherShard && !measured[place] {
				measured[place], lines = true, append(lines, line)
			}
		}
	}
	// What all shards list and none has measured is an absent shard's.
	for _, line := range shards[0].Lines {
		if place := (linePlace{line.Path, line.Line}); !measured[place] && listed[place] == len(shards) {
			lines = append(lines, line)
		}
	}
	slices.SortStableFunc(lines, func(a, b Line) int { return cmp.Or(strings.Compare(a.Path, b.Path), a.Line-b.Line) })
	return lines
}

// areUnseen says that a check notices the work and yet ran none of its lines, which no shard can tell by itself.
func areUnseen(lines []Line, whole Proof) bool {
	return (whole == Proven || whole == Partly) && !slices.ContainsFunc(lines, func(line Line) bool {
		return line.State == LineProven || line.State == LineRun || line.Why == control.OtherShard
	})
}

// speaker picks the shard whose proof of a piece of work stands: one that found it wanting, or else the one that has
// its first proven line, which may be all the proof that there is.
func speaker(shards []shardFile, lines []Line, isOwn func(Line) bool, proof func(shardFile) Proof) shardFile {
	at := slices.IndexFunc(shards, func(s shardFile) bool { return proof(s) == Unproven })
	if first := slices.IndexFunc(lines, func(line Line) bool { return isOwn(line) && line.State == LineProven }); at < 0 && first >= 0 {
		at = slices.IndexFunc(shards, func(s shardFile) bool { return slices.Contains(s.Lines, lines[first]) })
	}
	return shards[max(0, at)]
}

// joinRuns calls a task refuted if a block that one shard saw in it still stands.
func joinRuns(shards []shardFile, lines []Line, findings []Finding) []Run {
	runs := slices.Clone(shards[0].Runs)
	alike := slices.DeleteFunc(slices.Clone(shards), func(s shardFile) bool {
		return !slices.EqualFunc(s.Runs, runs, func(a, b Run) bool { return len(a.Tasks) == len(b.Tasks) })
	})
	for i := range runs {
		runs[i].Tasks = slices.Clone(runs[i].Tasks)
		for j, task := range runs[i].Tasks {
			of := func(s shardFile) Task { return s.Runs[i].Tasks[j] }
			blocked := slices.ContainsFunc(findings, func(f Finding) bool { return f.Task == task.ID && (f.Level == Block || f.Waiver != nil) })
			agreeing := slices.DeleteFunc(slices.Clone(alike), func(s shardFile) bool { return (of(s).Standing == Refuted) != blocked })
			isOwn := func(line Line) bool { return line.Run == i+1 && line.Task == task.ID }
			if len(agreeing) == 0 {
				agreeing = alike
			}
			runs[i].Tasks[j] = of(speaker(agreeing, lines, isOwn, func(s shardFile) Proof { return of(s).Proof }))
		}
	}
	return runs
}
