package checklist

import (
	"path"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/claims/plan"
	"github.com/proofmark/proofmark/verify/internal/markdown"
)

var (
	tasksHeading = markdown.Vocabulary{"tasks", "subtasks", "任务", "タスク"}
	fileList     = markdown.Vocabulary{"file list"}
	verification = markdown.Vocabulary{"verification"}
	commands     = markdown.Vocabulary{"commands"}
)

// storyTasks is the section that holds a story's tasks. Boxes elsewhere are a reviewer's.
func storyTasks(document *markdown.Node) *markdown.Node {
	for node := range document.All() {
		if node.Kind == markdown.Heading && node.Level > 1 && tasksHeading.Starts(node.Text) {
			return node
		}
	}
	return &markdown.Node{}
}

// addStoryFields hands out what a story says of all its tasks together: the files that were written, and the commands
// that verify it.
func addStoryFields(document *markdown.Node, tasks []claims.Task) {
	var done []*claims.Task
	for i := range tasks {
		if tasks[i].Deferred == nil {
			done = append(done, &tasks[i])
		}
	}
	if len(done) == 0 {
		return
	}
	if field := document.Field(fileList); field != nil {
		words := make([][]string, len(done))
		for i, task := range done {
			words[i] = markdown.Words(strings.ReplaceAll(task.Group+" "+task.Title, "`", ""))
		}
		for node := range field.All() {
			if files := plan.FilesIn(node.Text, node.Line); len(files) > 0 && node.Kind != markdown.Code {
				task := done[likeliest(words, files[0].Path)]
				task.Files = plan.MergeFiles(append(task.Files, files[0]))
			}
		}
	}
	if section := document.Field(verification); section != nil && section.Field(commands) != nil && len(done) == len(tasks) {
		last := done[len(done)-1]
		for node := range section.Field(commands).All() {
			if spans := markdown.Spans(node.Text); node.Kind == markdown.Item && len(spans) > 0 && spans[0].Code && !plan.Admits(node.Text) {
				last.Criteria = append(last.Criteria, plan.MarkedCheck(spans[0].Text, node.Line)...)
			}
		}
	}
}

// likeliest is the first of the tasks that has most of a path's words.
func likeliest(tasks [][]string, name string) (best int) {
	parts, most := markdown.Words(strings.TrimSuffix(name, path.Ext(name))), 0
	for i, words := range tasks {
		shared := 0
		for _, part := range parts {
			if slices.Contains(words, part) {
				shared++
			}
		}
		if shared > most {
			best, most = i, shared
		}
	}
	return best
}
