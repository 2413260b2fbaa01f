package glmhammer

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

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
