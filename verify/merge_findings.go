package verify

import (
	"cmp"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/rules"
)

// joinFindings lists each finding once, at the heaviest level that a shard gave it, in the order of one verification.
func joinFindings(shards []shardFile) []Finding {
	var settled []Guess
	for _, shard := range shards {
		settled = append(settled, shard.Shard.Settled...)
	}
	type key struct {
		rule, path, task, message string
		line                      int
	}
	keyOf := func(f Finding) key { return key{f.Rule, f.Path, f.Task, f.Message, f.Line} }
	findings, heaviest := []Finding{}, map[key]Finding{}
	for i, shard := range shards {
		var fresh []Finding
		for _, f := range shard.Findings {
			known, repeated := heaviest[keyOf(f)]
			switch {
			case slices.ContainsFunc(settled, func(g Guess) bool { return g.is(f) }):
			case !repeated || i == 0:
				heaviest[keyOf(f)], fresh = f, append(fresh, f)
			case heavierFirst(f, known) < 0:
				heaviest[keyOf(f)] = f
			}
		}
		findings = interleaved(findings, fresh)
	}
	var ofLines []Finding
	for i, f := range findings {
		if findings[i] = heaviest[keyOf(f)]; f.Rule == LineRule {
			ofLines = append(ofLines, findings[i])
		}
	}
	findings = append(slices.DeleteFunc(findings, func(f Finding) bool { return f.Rule == LineRule }), mostTelling(ofLines)...)
	slices.SortStableFunc(findings, heavierFirst)
	return findings
}

// interleaved joins two lists of findings, and keeps the order within each.
func interleaved(a, b []Finding) []Finding {
	ids, all := rules.IDs(), []Finding{}
	for len(a) > 0 && len(b) > 0 {
		if cmp.Or(heavierFirst(a[0], b[0]), slices.Index(ids, a[0].Rule)-slices.Index(ids, b[0].Rule), byPlace(a[0], b[0])) <= 0 {
			all, a = append(all, a[0]), a[1:]
		} else {
			all, b = append(all, b[0]), b[1:]
		}
	}
	return append(append(all, a...), b...)
}

func byPlace(a, b Finding) int { return cmp.Or(strings.Compare(a.Path, b.Path), a.Line-b.Line) }

// mostTelling leaves only as many warnings as one verification has. A waived block is none of them.
func mostTelling(findings []Finding) []Finding {
	slices.SortStableFunc(findings, func(a, b Finding) int { return cmp.Or(b.Rank-a.Rank, byPlace(a, b)) })
	warnings := 0
	for i, f := range findings {
		if f.Level != Warn || f.Waiver != nil {
			continue
		}
		if warnings++; warnings > rules.TellingLines {
			findings[i].Level = Note
		}
	}
	return findings
}
