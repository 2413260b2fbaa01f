package glmhammer

import (
	"cmp"
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/claims"
)

// seals are the hashes of every plan ever sealed, by lower-case path.
type seals struct {
	byPlan   map[string]seal
	source   jsonFile
	readable bool
}

type seal struct {
	Sha256 string
	// PlanSha256 repeats Sha256 from version 0.6 on.
	PlanSha256 string
}

func (s seal) digest() string {
	return strings.ToLower(cmp.Or(s.Sha256, s.PlanSha256))
}

func (f *folder) seals() seals {
	var written map[string]seal
	refusals := len(f.Unreadable)
	source := decode(&f.Files, f.path(sealFile), &written)
	return seals{byPlan: byPlan(written), source: source, readable: len(f.Unreadable) == refusals}
}

// byPlan files entries under their sealKey. Where two keys spell one path, the one that the harness would read wins.
func byPlan[T any](written map[string]T) map[string]T {
	found := map[string]T{}
	for _, key := range slices.Sorted(maps.Keys(written)) {
		if _, taken := found[sealKey(key)]; !taken || key == sealKey(key) {
			found[sealKey(key)] = written[key]
		}
	}
	return found
}

func sealKey(plan string) string {
	return planPath(strings.ToLower(plan))
}

func (s seals) of(plan string, content []byte) *claims.Seal {
	if !s.readable {
		return nil
	}
	entry := s.byPlan[sealKey(plan)]
	found := &claims.Seal{Digest: entry.digest(), Place: s.source.placeOf(sealKey(plan))}
	if entry.PlanSha256 != "" {
		if fault := strictFault(string(content)); fault != "" {
			found.Lapsed = "glm-hammer 0.6 does not seal a plan that " + fault
		}
	}
	return found
}

// strayRuns counts the other plans that were sealed since an earlier state: runs that the folder also served, and that
// were never committed.
func (s seals) strayRuns(before seals, plan string) int {
	count := 0
	for key := range s.byPlan {
		if _, known := before.byPlan[key]; !known && key != sealKey(plan) && path.Dir(key) == plansFolder {
			count++
		}
	}
	return count
}

// sealOf is the seal file with one plan's entry alone.
func (f *folder) sealOf(plan string) []byte {
	var written map[string]json.RawMessage
	decode(&f.Files, f.path(sealFile), &written)
	entry, sealed := byPlan(written)[sealKey(plan)]
	if !sealed {
		return nil
	}
	data, _ := json.MarshalIndent(map[string]json.RawMessage{sealKey(plan): entry}, "", "  ")
	return append(data, '\n')
}
