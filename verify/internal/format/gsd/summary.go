package gsd

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/claims/plan"
	"github.com/proofmark/proofmark/verify/internal/format"
	"github.com/proofmark/proofmark/verify/internal/markdown"
)

// summary is the agent's own account of carrying a plan out.
type summary struct {
	title  string
	halted bool
	files  []claims.PlannedFile
	// commits are by the number of their task, or by "" where it is not given.
	commits map[string][]string
	// deviations is what it says was done otherwise than planned.
	deviations  string
	failedCheck claims.Statement
}

var (
	commitsHeading    = markdown.Vocabulary{"task commits", "commits"}
	deviationsHeading = markdown.Vocabulary{"deviations", "deviation"}
	selfCheck         = markdown.Vocabulary{"self check failed"}
	commitID          = regexp.MustCompile(`\b[0-9a-f]{7,40}\b`)
	taskNumber        = regexp.MustCompile(`(?i)\btask (\d+)`)
)

func parseSummary(data []byte) (summary, error) {
	head, text, err := split(data)
	if err != nil {
		return summary{}, err
	}
	document, err := markdown.Parse([]byte(text))
	if err != nil {
		return summary{}, err
	}
	s := summary{title: plan.Title(document), halted: strings.EqualFold(textOf(head.value("status")), "halted"), commits: map[string][]string{}}
	for _, kind := range []string{"created", "modified"} {
		for _, entry := range items(field(head.value("key_files"), kind)) {
			s.files = append(s.files, filesIn(markdown.Line{Text: textOf(entry)})...)
		}
	}
	for node := range document.All() {
		switch {
		case node.Kind != markdown.Heading:
		case selfCheck.Starts(node.Text):
			s.failedCheck = format.Say(claims.Place{Line: node.Line}, "the summary says %q", node.Text)
		case deviationsHeading.Starts(node.Text):
			s.deviations += plan.Prose(node)
		case commitsHeading.Is(node.Text):
			for line := range strings.Lines(plan.Prose(node)) {
				number := ""
				if m := taskNumber.FindStringSubmatch(line); m != nil {
					number = m[1]
				}
				s.commits[number] = append(s.commits[number], commitID.FindAllString(line, -1)...)
			}
		}
	}
	return s, nil
}

// apply makes the plan's tasks claims. What the summary owns up to having done otherwise is promised no longer.
func (s summary) apply(p *claims.Plan, deferred map[string]string) {
	if len(p.Tasks) == 0 {
		return
	}
	isExcused := func(text string) bool { return text != "" && strings.Contains(s.deviations, text) }
	for i := range p.Tasks {
		task := &p.Tasks[i]
		task.Ticked, task.Commits = !s.halted, s.commits[task.ID]
		if len(task.Commits) == 0 {
			task.Commits = s.commits[""]
		}
		for j, file := range task.Files {
			if isExcused(file.Path) {
				task.Files[j].Action = claims.Listed
			}
		}
		for j, promise := range task.Promises {
			task.Promises[j].Mild = promise.Mild || isExcused(promise.Text)
		}
		if s.halted {
			format.Defer(p, i, "the summary says that the plan was halted")
		} else if why := deferred[task.ID]; why != "" {
			format.Defer(p, i, why)
		}
	}
	for _, file := range s.files {
		task := ownerOf(p.Tasks, file.Path)
		task.Files = plan.MergeFiles(append(task.Files, file))
	}
}

// parseVerification reads a verifier's judgement of a phase. One that leaves a check to a person has found no fault.
func parseVerification(data []byte) (claims.Receipt, error) {
	head, _, err := split(data)
	status := head.value("status")
	if err != nil || status == nil {
		return claims.Receipt{}, err
	}
	word := strings.ToUpper(textOf(status))
	verdict := claims.Verdict{Word: word, Good: !slices.Contains([]string{"GAPS_FOUND", "FAILED"}, word), Line: status.Line}
	basis := cmp.Or(textOf(head.value("score")), "its report")
	return claims.Receipt{Role: "verifier", Duty: claims.JudgesRun, Text: markdown.Text(data), Body: format.OneCheck(verdict, basis, "status: "+textOf(status))}, nil
}
