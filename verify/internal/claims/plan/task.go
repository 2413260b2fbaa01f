package plan

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/markdown"
)

// taskHeading captures the number, the separator and the title.
var taskHeading = regexp.MustCompile(`^(?:[^\pL\x60]|\[[xX]\])*(?i:task|태스크|작업|任务|タスク)[\s#-]*(\d+(?:\.\d+)*[a-zA-Z]?)\b` +
	`\s*(?:[(\x{ff08}\[][^)\x{ff09}\]]*[)\x{ff09}\]])?\s*([:\x{ff1a}.)\]·—–-]*)\s*(.*)$`)

var stageHeading = regexp.MustCompile(`(?i)^\W*` + stageWord + ` (\d+[a-z]?)\b`)

// section is the part of the outline that one task heading owns.
type section struct {
	id, title string
	node      *markdown.Node
	stage     string
}

// detachTasks takes the tasks out of the outline, which leaves what belongs to the plan as a whole. Only a plan with
// no task headings may open its tasks with labels.
func detachTasks(document *markdown.Node) []section {
	for _, kind := range []markdown.Kind{markdown.Heading, markdown.Paragraph} {
		finder := taskFinder{kind: kind, seen: map[string]bool{}}
		if finder.detach(document, ""); len(finder.sections) > 0 {
			return finder.sections
		}
	}
	return nil
}

type taskFinder struct {
	kind     markdown.Kind
	seen     map[string]bool
	sections []section
}

func (f *taskFinder) detach(parent *markdown.Node, stage string) {
	if m := stageHeading.FindStringSubmatch(parent.Text); m != nil {
		stage = strings.ToLower(m[1])
	}
	var kept []*markdown.Node
	var latest *markdown.Node
	for _, node := range parent.Children {
		found, isTask := f.task(node, topicOf(parent) == commentary)
		switch {
		case isTask:
			found.stage = stage
			f.sections, f.seen[found.id], latest = append(f.sections, found), true, node
		case latest != nil && continuesTask(latest, node):
			latest.Children = append(latest.Children, node)
		default:
			kept, latest = append(kept, node), nil
		}
		if node.Kind == markdown.Heading {
			f.detach(node, stage)
		}
	}
	parent.Children = kept
}

func (f *taskFinder) task(node *markdown.Node, inCommentary bool) (section, bool) {
	if node.Kind != f.kind || node.Label == "" {
		return section{}, false
	}
	m := taskHeading.FindStringSubmatch(node.Text)
	if m == nil {
		return section{}, false
	}
	id, separated, title := strings.ToLower(m[1]), m[2] != "", m[3]
	if len(id) > 1 && id[0] == '0' && unicode.IsDigit(rune(id[1])) {
		id = id[1:]
	}
	initial, _ := utf8.DecodeRuneInString(title)
	isNote := !separated && (f.seen[id] || unicode.IsLower(initial)) || inCommentary && f.seen[id]
	isRange := unicode.IsDigit(initial) && strings.Contains(node.Text, m[1]+m[2]+title)
	return section{id: id, title: title, node: node}, !isNote && !isRange
}

// continuesTask says that a node belongs to the task before it, though its heading is of the same level.
func continuesTask(task, node *markdown.Node) bool {
	if node.Kind != markdown.Heading {
		return true
	}
	about := topicOf(node)
	return node.Level == task.Level && node.Level > 2 && (about == criteriaList || about == step || fileWords.Is(node.Label))
}

var sameFiles = markdown.Vocabulary{"same", "as above", "동일", "同上"}

// readTasks joins tasks that repeat a number, since they share one set of receipts.
func readTasks(sections []section, criteria func(task *markdown.Node) []claims.Criterion) []claims.Task {
	var tasks []claims.Task
	var previous []claims.PlannedFile
	index := map[string]int{}
	for _, s := range sections {
		if _, repeated := index[s.id]; !repeated {
			index[s.id] = len(tasks)
			tasks = append(tasks, claims.Task{ID: s.id, Title: s.title, Line: s.node.Line, Stage: s.stage, Ticked: allTicked(s.node)})
		}
		task := &tasks[index[s.id]]
		previous = taskFiles(s.node, previous)
		task.Files = append(task.Files, previous...)
		task.Criteria = append(task.Criteria, criteria(s.node)...)
		task.Prose = strings.TrimSpace(task.Prose + "\n" + Prose(s.node))
		task.Code += codeOf(s.node, func(*markdown.Node) bool { return true })
		task.Snippets += codeOf(s.node, isSnippet)
	}
	for i := range tasks {
		tasks[i].Files = distinct(tasks[i].Files)
		tasks[i].Mentions = mentions(tasks[i])
	}
	return tasks
}

func allTicked(task *markdown.Node) bool {
	ticked := false
	for node := range task.All() {
		if node.Box && !node.Ticked {
			return false
		}
		ticked = ticked || node.Box
	}
	return ticked
}

// codeOf is the text of the wanted code blocks of a task, each ending in a line break.
func codeOf(task *markdown.Node, wanted func(*markdown.Node) bool) string {
	var code strings.Builder
	for node := range task.All() {
		if node.Kind == markdown.Code && wanted(node) {
			for line := range strings.Lines(node.Text) {
				code.WriteString(strings.TrimRightFunc(line, unicode.IsSpace) + "\n")
			}
		}
	}
	return code.String()
}

func isSnippet(code *markdown.Node) bool {
	return !slices.Contains(shellLanguages, code.Language) && !slices.Contains(plainLanguages, code.Language)
}

// fields are a task's own fields on a topic: not those inside its steps or criteria.
func fields(task *markdown.Node, about topic) []*markdown.Node {
	var found []*markdown.Node
	task.Walk(func(node *markdown.Node) bool {
		is := topicOf(node)
		if is == about {
			found = append(found, node)
			return false
		}
		return node.Kind == markdown.Heading || node.Kind == markdown.Paragraph && is != step
	})
	return found
}

var taskFileLabels = markdown.Vocabulary{
	"file", "files", "target files", "affected files", "changed files", "modified files", "new files", "new file", "test files",
	"파일", "대상 파일", "변경 파일", "수정 파일", "文件", "涉及文件",
}

func taskFiles(task *markdown.Node, previous []claims.PlannedFile) []claims.PlannedFile {
	var files []claims.PlannedFile
	lists := fields(task, fileList)
	if len(lists) == 0 {
		return bareEntries(task)
	}
	for _, field := range lists {
		if !taskFileLabels.Starts(field.Label) {
			continue
		}
		listed := Files(field)
		if len(listed) == 0 && sameFiles.Starts(field.Value) {
			for _, file := range previous {
				listed = append(listed, claims.PlannedFile{Path: file.Path, Action: claims.Listed, Line: field.Line})
			}
		}
		files = append(files, listed...)
	}
	return distinct(files)
}

var entryLabels = markdown.Vocabulary{"create", "modify", "delete", "move", "rename", "test"}

// bareEntries reads "Create:" and "Modify:" lines that stand in a task with no "Files" label above them.
func bareEntries(task *markdown.Node) []claims.PlannedFile {
	var files []claims.PlannedFile
	for _, node := range task.Children {
		if entryLabels.Is(node.Label) {
			files = append(files, Files(node)...)
		}
	}
	// A test alone says what to run, and would make every other file unplanned.
	if !slices.ContainsFunc(files, func(file claims.PlannedFile) bool { return file.Action != claims.Test }) {
		return nil
	}
	return distinct(files)
}
