package github

import (
	"crypto/rand"
	"fmt"
	"io"
	"strconv"
	"strings"
	"sync"

	"github.com/sethvargo/go-githubactions"

	"github.com/proofmark/proofmark/report"
	"github.com/proofmark/proofmark/verify"
)

const (
	// A larger job summary is dropped whole.
	jobSummaryBytes = 1_000_000
	// The runner shows this many annotations of each level for a step.
	logAnnotationsPerLevel = 10
)

// Job writes to the running job: its log, its summary and the step's outputs. None of that needs a token, and no
// text that passes through it can issue a workflow command.
type Job struct {
	mutex  sync.Mutex
	log    io.Writer
	runner *githubactions.Action
}

// NewJob returns the job whose files getenv names and whose log is log.
func NewJob(getenv func(string) string, log io.Writer) *Job {
	return &Job{log: log, runner: githubactions.New(githubactions.WithGetenv(getenv), githubactions.WithWriter(log))}
}

// Progress adds a line to the log.
func (j *Job) Progress(line string) {
	// On a line of its own, a part of a command could pass for the verdict.
	line = strings.ReplaceAll(report.Plain(line), "\n", " ")
	j.write("the log", func() { j.runner.Infof("%s", report.Plain(line)) })
}

// Warn tells of something that went wrong without touching the verdict.
func (j *Job) Warn(text string) {
	j.write("the log", func() { j.runner.Warningf("%s", report.Plain(text)) })
}

// SetOutput sets an output of the step. The value must not come from the pull request.
func (j *Job) SetOutput(name, value string) {
	j.write("the output "+name, func() { j.runner.SetOutput(name, value) })
}

// Show puts the report in the log and in the job summary, and annotates the job with why it fails.
func (j *Job) Show(result verify.Result) {
	j.write("the log", func() {
		resume := rand.Text()
		j.runner.IssueCommand(&githubactions.Command{Name: "stop-commands", Message: resume})
		_ = report.Text(j.log, result, report.Style{}) // A log that cannot be written cannot be told so.
		j.runner.IssueCommand(&githubactions.Command{Name: resume})
		switch titled := j.runner.WithFieldsMap(map[string]string{"title": "Proofmark"}); {
		case result.Enforced() != verify.Pass:
			titled.Errorf("%s", headline(result))
		case result.Verdict != verify.Pass:
			titled.Warningf("%s", headline(result))
		}
	})
	j.write("the job summary", func() { j.runner.AddStepSummary(report.Markdown(result, jobSummaryBytes)) })
}

var logCommands = map[verify.Level]string{verify.Block: "error", verify.Warn: "warning", verify.Note: "notice"}

// Annotate marks the findings' lines through the log, for when there is no check run to do it.
func (j *Job) Annotate(findings []verify.Finding) {
	shown := map[verify.Level]int{}
	for _, finding := range findings {
		if shown[finding.Level]++; shown[finding.Level] > logAnnotationsPerLevel {
			continue
		}
		properties := githubactions.CommandProperties{"title": findingTitle(finding)}
		if finding.Path != "" {
			properties["file"] = report.Plain(finding.Path)
			properties["line"] = strconv.Itoa(max(finding.Line, 1))
		}
		command := &githubactions.Command{Name: logCommands[finding.Level], Message: findingText(finding), Properties: properties}
		j.write("the log", func() { j.runner.IssueCommand(command) })
	}
}

// write runs one of the library's commands, which panic when they cannot write. That must not cost the verdict.
func (j *Job) write(what string, command func()) {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	defer func() {
		if failure := recover(); failure != nil {
			message := report.Plain(fmt.Sprintf("could not write %s: %v", what, failure))
			fmt.Fprintln(j.log, &githubactions.Command{Name: "warning", Message: message})
		}
	}()
	command()
}
