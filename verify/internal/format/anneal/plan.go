package anneal

import (
	"cmp"
	"path"
	"regexp"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/claims/plan"
	"github.com/proofmark/proofmark/verify/internal/markdown"
)

var (
	phaseHeading = regexp.MustCompile(`(?i)^phase[ -]*(\d+[a-z]?)\b[\s·:.—–-]*(.*)`)
	phaseFile    = regexp.MustCompile(`(?i)^phase-(\d+[a-z]?)-?(.*)\.md$`)

	fileLabels     = markdown.Vocabulary{"related code files", "related files", "code files", "files", "read", "create", "modify", "delete"}
	criteriaLabels = markdown.Vocabulary{"success criteria", "acceptance criteria"}
)

// Plan reads a phase file, or a draft with phase headings. Other plans have phases too, so only one with anneal's
// file name or its "Related code files" is recognised.
func Plan(file string, data []byte) (read claims.Plan, recognised bool, err error) {
	named := phaseFile.MatchString(path.Base(file)) || strings.Contains(file, runsRoot)
	document, err := markdown.Parse(data)
	if err != nil {
		return claims.Plan{}, named, err
	}
	read = claims.Plan{Path: file, Title: title(document), Tasks: phases(file, document)}
	if len(read.Tasks) == 0 || !named && document.Field(markdown.Vocabulary{"related code files"}) == nil {
		return claims.Plan{}, false, nil
	}
	return read, true, plan.CheckCounts(read)
}

func title(document *markdown.Node) string {
	for node := range document.All() {
		if node.Kind == markdown.Heading {
			return node.Text
		}
	}
	return ""
}

func phases(file string, document *markdown.Node) []claims.Task {
	var tasks []claims.Task
	document.Walk(func(node *markdown.Node) bool {
		match := phaseHeading.FindStringSubmatch(node.Text)
		if node.Kind != markdown.Heading || match == nil {
			return true
		}
		tasks = append(tasks, phase(match[1], match[2], node))
		return false
	})
	if match := phaseFile.FindStringSubmatch(path.Base(file)); match != nil && len(tasks) <= 1 {
		task := phase(match[1], match[2], document)
		for _, headed := range tasks {
			task.Title, task.Line = cmp.Or(headed.Title, task.Title), headed.Line
		}
		return []claims.Task{task}
	}
	return tasks
}

func phase(id, title string, section *markdown.Node) claims.Task {
	task := claims.Task{ID: id, Title: title, Line: section.Line, Prose: plan.Prose(section)}
	section.Walk(func(node *markdown.Node) bool {
		switch label := markdown.Outside(node.Label); {
		case fileLabels.Is(label):
			unbracket(node)
			task.Files = append(task.Files, plan.Files(node)...)
		case criteriaLabels.Is(label):
			task.Criteria = append(task.Criteria, plan.Criteria(node)...)
		default:
			return true
		}
		return false
	})
	return task
}

// plan joins the phase files into one plan, which goes by the path of their index.
func (r *run) plan() claims.Plan {
	index := r.dir + "/plan/plan.md"
	overview := r.document(index)
	read := claims.Plan{Path: index, Title: title(overview)}
	if thesis := overview.Field(markdown.Vocabulary{"thesis", "overview", "goal"}); thesis != nil {
		read.Goal = strings.TrimSpace(thesis.Value + "\n" + plan.Prose(thesis))
	}
	for _, file := range r.list(r.dir + "/plan") {
		if !phaseFile.MatchString(path.Base(file)) {
			continue
		}
		if !r.Entry(read.Path).IsFile() {
			read.Path = file
		}
		for _, task := range phases(file, r.document(file)) {
			read.Tasks = append(read.Tasks, withoutLines(task))
		}
	}
	if len(read.Tasks) == 0 {
		read.Tasks = phases(index, overview)
	}
	if !r.Accept(read.Path, plan.CheckCounts(read)) {
		return claims.Plan{Path: read.Path}
	}
	if len(read.Tasks) == 0 {
		r.Refuse(claims.Place{Path: index}, "the run has no committed phase, such as plan/phase-01-name.md")
	}
	return read
}

// withoutLines drops a phase file's line numbers, which would point at the wrong lines of the index.
func withoutLines(task claims.Task) claims.Task {
	task.Line = 0
	for i := range task.Files {
		task.Files[i].Line = 0
	}
	for i := range task.Criteria {
		task.Criteria[i].Line = 0
	}
	return task
}

// unbracket takes Temper's square brackets off the lists of a field.
func unbracket(field *markdown.Node) {
	if list, opens := strings.CutPrefix(field.Value, "["); opens && strings.HasSuffix(list, "]") {
		field.Value = strings.TrimSuffix(list, "]")
		field.Text = strings.Replace(field.Text, "["+list, field.Value, 1)
	}
	for _, child := range field.Children {
		unbracket(child)
	}
}
