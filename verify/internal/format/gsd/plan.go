package gsd

import (
	"cmp"
	"errors"
	"fmt"
	"html"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/claims/plan"
	"github.com/proofmark/proofmark/verify/internal/format"
	"github.com/proofmark/proofmark/verify/internal/markdown"
)

// element is the text between two tags. A plan only looks like XML: its text holds bare "<" and "&".
type element struct {
	attributes, text string
	line             int
}

var tags = func() map[string]*regexp.Regexp {
	all := map[string]*regexp.Regexp{}
	for _, tag := range strings.Fields("objective task feature name files action behavior implementation verify automated acceptance_criteria done what-built") {
		all[tag] = regexp.MustCompile(`(?is)<` + tag + `((?:\s[^<>]*)?)>(.*?)(?:</` + tag + `\s*>|\z)`)
	}
	return all
}()

func (e element) all(tag string) (found []element) {
	line, done := e.line, 0
	for _, m := range tags[tag].FindAllStringSubmatchIndex(e.text, -1) {
		line, done = line+strings.Count(e.text[done:m[4]], "\n"), m[4]
		found = append(found, element{e.text[m[2]:m[3]], e.text[m[4]:m[5]], line})
	}
	return found
}

func (e element) first(tag string) element { return append(e.all(tag), element{line: e.line})[0] }

// lines are those with any text, each with its number.
func (e element) lines() (lines []markdown.Line) {
	for i, text := range strings.Split(e.text, "\n") {
		if text = strings.TrimSpace(text); text != "" {
			lines = append(lines, markdown.Line{Text: text, Number: e.line + i})
		}
	}
	return lines
}

func (e element) firstLine() string { return append(e.lines(), markdown.Line{})[0].Text }

var taskLabel = regexp.MustCompile(`(?i)^task \w+\s*[:.—–-]\s*`)

func parsePlan(file string, data []byte) (claims.Plan, error) {
	head, text, err := split(data)
	if err != nil {
		return claims.Plan{}, err
	}
	body := element{text: text, line: 1}
	read := claims.Plan{Path: file, Loose: true, Title: body.first("objective").firstLine()}
	parts := body.all("task")
	if len(parts) == 0 {
		parts = body.all("feature")
	}
	if err := plan.CheckTasks(len(parts)); err != nil {
		return claims.Plan{}, err
	}
	for i, part := range parts {
		read.Tasks = append(read.Tasks, taskOf(part, strconv.Itoa(i+1)))
		if strings.Contains(strings.ToLower(part.attributes), "checkpoint") {
			format.Defer(&read, i, "it is done by hand")
		}
	}
	if len(parts) == 0 {
		headed, err := plan.ParseAlone(file, []byte(text))
		if errors.Is(err, plan.ErrNoTasks) {
			err = fmt.Errorf("%w: it has no <task>, <feature> or task heading", plan.ErrNoTasks)
		}
		if err != nil {
			return claims.Plan{}, err
		}
		read.Title, read.Tasks = cmp.Or(read.Title, headed.Title), headed.Tasks
	}
	addMustHaves(head, read.Tasks)
	return read, plan.CheckCounts(read)
}

func taskOf(part element, id string) claims.Task {
	title := cmp.Or(part.first("name").firstLine(), part.first("what-built").firstLine())
	task := claims.Task{ID: id, Title: taskLabel.ReplaceAllString(title, ""), Line: part.line}
	for _, line := range part.first("files").lines() {
		task.Files = append(task.Files, filesIn(line)...)
	}
	task.Files = plan.MergeFiles(task.Files)
	// What a planner spells out may be done in other words, so it ties lines to the task and promises nothing.
	task.Code = part.first("behavior").text + "\n" + part.first("action").text + "\n" + part.first("implementation").text
	for _, check := range part.first("verify").all("automated") {
		task.Criteria = append(task.Criteria, plan.MarkedCheck(unescaped(check.text), check.line)...)
	}
	for _, line := range slices.Concat(part.first("acceptance_criteria").lines(), part.first("done").lines()) {
		// Without its code marks a criterion is never taken for a command to run.
		task.Criteria = append(task.Criteria, claims.Criterion{Text: asProse(line.Text), Line: line.Number})
	}
	return task
}

func asProse(text string) string { return strings.ReplaceAll(strings.TrimLeft(text, "-* "), "`", "") }

// entity leaves a shell's "2>&1" and "a&&copy" alone.
var entity = regexp.MustCompile(`&(?:amp|lt|gt|quot|apos|#\d+);`)

func unescaped(script string) string {
	script = strings.TrimSuffix(strings.TrimPrefix(strings.TrimSpace(script), "<![CDATA["), "]]>")
	return entity.ReplaceAllStringFunc(strings.Trim(script, "`"), html.UnescapeString)
}

var fileEntry = regexp.MustCompile(`(?:[^,(]|\([^)]*\)?)+`)

// filesIn reads entries that are parted by commas. One with a remark, such as "(if needed)", promises nothing.
func filesIn(line markdown.Line) (files []claims.PlannedFile) {
	for _, entry := range fileEntry.FindAllString(line.Text, -1) {
		name, remark, _ := strings.Cut(strings.TrimLeft(strings.TrimSpace(entry), "-* "), " ")
		for _, file := range plan.FilesIn("`"+strings.Trim(name, "`")+"`", line.Number) {
			if remark != "" {
				file.Action = claims.Listed
			}
			files = append(files, file)
		}
	}
	return files
}

// ownerOf is the last task with work that lists a file, or else the last with work.
func ownerOf(tasks []claims.Task, file string) *claims.Task {
	owner, lists := &tasks[len(tasks)-1], false
	for i, task := range tasks {
		has := slices.ContainsFunc(task.Files, func(f claims.PlannedFile) bool { return f.Path == file })
		if task.Deferred == nil && (has || !lists) {
			owner, lists = &tasks[i], has
		}
	}
	return owner
}

// addMustHaves makes a criterion of each. Those about files can be checked by reading.
func addMustHaves(head front, tasks []claims.Task) {
	add := func(file, text string, line int, promises ...claims.Promise) {
		task := ownerOf(tasks, file)
		task.Criteria = append(task.Criteria, claims.Criterion{Text: asProse(text), Line: line})
		for _, promise := range promises {
			promise.Line = line
			task.Promises = append(task.Promises, promise)
		}
	}
	mustHaves := head.value("must_haves")
	for _, truth := range items(field(mustHaves, "truths")) {
		if text := textOf(truth); text != "" {
			add("", text, truth.Line)
		}
	}
	for _, artifact := range items(field(mustHaves, "artifacts")) {
		files := filesIn(markdown.Line{Text: cmp.Or(textOf(field(artifact, "path")), textOf(artifact))})
		if len(files) == 0 || files[0].Action == claims.Listed {
			continue
		}
		file := files[0].Path
		text, promises := file+" exists", []claims.Promise{{Kind: claims.File, Text: file}}
		if pattern := textOf(field(artifact, "contains")); pattern != "" {
			text, promises = text+", holds "+pattern, append(promises, claims.Promise{Kind: claims.Pattern, Text: pattern, In: file})
		}
		for _, export := range items(field(artifact, "exports")) {
			if name := textOf(export); identifier.MatchString(name) {
				text, promises = text+", exports "+name, append(promises, claims.Promise{Kind: claims.Name, Text: name})
			}
		}
		if least := textOf(field(artifact, "min_lines")); least != "" {
			text, promises = text+", has at least "+least+" lines", append(promises, claims.Promise{Kind: claims.Length, Text: least, In: file, Mild: true})
		}
		add(file, text, artifact.Line, promises...)
	}
	for _, link := range items(field(mustHaves, "key_links")) {
		from, pattern := textOf(field(link, "from")), textOf(field(link, "pattern"))
		if text := from + " uses " + textOf(field(link, "to")); from != "" && pattern != "" {
			add(from, text+", as in "+pattern, link.Line, claims.Promise{Kind: claims.Pattern, Text: pattern, In: from, Mild: true})
		} else if from != "" {
			add(from, text, link.Line)
		}
	}
}

var identifier = regexp.MustCompile(`^[A-Za-z_]\w+$`)
