package replay

import (
	"regexp"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/run"
	"github.com/proofmark/proofmark/verify/internal/run/testresult"
)

// Record is an agent's own record of running the work.
type Record struct {
	Path string
	Run  claims.RunID
	// Unknown are the tests that it shows passing, but that the replay does not report and no commit holds.
	Unknown []testresult.Test
	// Comparable says that the replay reported names of the same language as some unknown test.
	Comparable bool

	known  lang.Set
	text   string
	passed []testresult.Test
	// titles holds the title of each test that it shows passing.
	titles map[string]bool
}

// ReadRecords holds the runs' records against the replay's steps and the change's test files.
func ReadRecords(known lang.Set, c *change.Change, runs []claims.Run, steps []*run.Step) ([]Record, error) {
	// A criterion runs only a few tests, so its names are no list to hold a record against.
	steps = slices.DeleteFunc(slices.Clone(steps), func(step *run.Step) bool { return step.Kind == run.Criterion })
	reported, languages := map[string]bool{}, map[*lang.Language]bool{}
	for _, step := range steps {
		for _, test := range step.Report.Tests {
			reported[known.DeclaredName(test)] = true
			languages[known.Naming(test)] = true
		}
	}
	var written *testSources
	records := recordsOf(known, runs)
	for i := range records {
		record := &records[i]
		seen := map[string]bool{}
		for _, test := range record.passed {
			name := known.DeclaredName(test)
			if name == "" || reported[name] || seen[name] {
				continue
			}
			seen[name] = true
			if written == nil {
				var err error
				if written, err = readTestSources(known, c, steps); err != nil {
					return nil, err
				}
			}
			if !written.declare(name, known.Naming(test) == nil) {
				record.Unknown = append(record.Unknown, test)
				record.Comparable = record.Comparable || languages[known.Naming(test)]
			}
		}
	}
	return records, nil
}

func recordsOf(known lang.Set, runs []claims.Run) []Record {
	var records []Record
	for _, run := range runs {
		for _, receipt := range run.Receipts {
			if receipt.Duty != claims.RecordsRun || receipt.Missing {
				continue
			}
			record := Record{Path: receipt.Path, Run: run.ID, known: known, text: receipt.Text, titles: map[string]bool{}}
			record.passed = known.ParseOutput(receipt.Text).With(testresult.Passed)
			for _, test := range record.passed {
				record.titles[known.Title(test)] = true
			}
			records = append(records, record)
		}
	}
	return records
}

// Line is the first line of the record that names a test, or 0.
func (r Record) Line(test testresult.Test) int {
	before, _, found := strings.Cut(r.text, r.known.DeclaredName(test))
	if !found {
		return 0
	}
	return strings.Count(before, "\n") + 1
}

// admission is a record's word that something failed, as opposed to a count of zero or a test's title.
var admission = regexp.MustCompile(`FAIL|not ok|[✖✗✕❌]|(?i:[1-9]\d* fail|fail\w*[ =:]+[1-9]|pre-?existing|known fail|exit\D{1,8}[1-9])`)

// SaysPassed says whether the record shows a result's old failures passing: one of them by name, or the whole
// command with no word of a failure.
func (r Record) SaysPassed(result Result) bool {
	if slices.ContainsFunc(result.Old, func(test testresult.Test) bool { return r.titles[r.known.Title(test)] }) {
		return true
	}
	// The command must end there: with more arguments it may have run other tests.
	whole := regexp.MustCompile(`(?m)` + regexp.QuoteMeta(strings.TrimSpace(result.Command)) + "[ \t]*($|[\r`&;|(]|2>)")
	return whole.MatchString(r.text) && !admission.MatchString(r.text)
}
