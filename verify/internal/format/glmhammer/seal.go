package glmhammer

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"regexp"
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

// The lines of version 0.6's own plan grammar. Proofmark reads plans far more loosely; this only explains a seal.
var (
	strictDependencies = regexp.MustCompile(`^\*\*Dependencies:\*\* (None|Task \d+(, Task \d+)*)$`)
	strictFile         = regexp.MustCompile("^- (Create|Modify|Test): `[^`\\\\]+`$")
	strictCriterion    = regexp.MustCompile(`^- \[ \] \S`)
	strictStep         = regexp.MustCompile(`^\*\*Step 1:\*\* \S`)
	taskHeading        = regexp.MustCompile(`^#+ Task \d`)
)

// strictFault names one way in which a plan leaves the grammar, to follow "a plan that", or nothing.
func strictFault(plan string) string {
	if strings.HasPrefix(plan, "\ufeff") || strings.Contains(plan, "\r") {
		return "has a byte order mark or CRLF line ends"
	}
	tasks := strictTasks(plan)
	if len(tasks) == 0 {
		return `has no "### Task 1:" heading`
	}
	for i, lines := range tasks {
		switch {
		case !strings.HasPrefix(lines[0], fmt.Sprintf("### Task %d: ", i+1)):
			return fmt.Sprintf("has the heading %q", lines[0])
		case !slices.ContainsFunc(lines, strictDependencies.MatchString):
			return fmt.Sprintf("has no plain Dependencies line in task %d", i+1)
		case !listIs(lines, "**Files:**", strictFile):
			return fmt.Sprintf("lists task %d's files in another form than its own", i+1)
		case !listIs(lines, "**Acceptance Criteria:**", strictCriterion):
			return fmt.Sprintf("has anything but unticked boxes as task %d's criteria", i+1)
		case !slices.ContainsFunc(lines, strictStep.MatchString):
			return fmt.Sprintf("has no plain Step 1 line in task %d", i+1)
		}
	}
	return ""
}

// strictTasks gives each task's lines outside code fences, heading first.
func strictTasks(plan string) [][]string {
	var tasks [][]string
	fenced := false
	for line := range strings.SplitSeq(plan, "\n") {
		switch {
		case strings.HasPrefix(line, "```"):
			fenced = !fenced
		case fenced:
		case taskHeading.MatchString(line):
			tasks = append(tasks, []string{line})
		case len(tasks) > 0 && line != "":
			tasks[len(tasks)-1] = append(tasks[len(tasks)-1], line)
		}
	}
	return tasks
}

// listIs says whether a label is followed by bullets that all have one form.
func listIs(lines []string, label string, form *regexp.Regexp) bool {
	start := slices.Index(lines, label)
	if start < 0 {
		return false
	}
	items := 0
	for _, line := range lines[start+1:] {
		if !strings.HasPrefix(line, "- ") {
			break
		}
		if !form.MatchString(line) {
			return false
		}
		items++
	}
	return items > 0
}
