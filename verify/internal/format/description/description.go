// Package description reads what a pull request's description says was tested and added. Its text is as untrusted as the
// diff, and can change without a commit.
package description

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/claims/plan"
	"github.com/proofmark/proofmark/verify/internal/claims/promise"
	"github.com/proofmark/proofmark/verify/internal/format"
	"github.com/proofmark/proofmark/verify/internal/markdown"
)

// Format makes one run of a description that claims anything which can be checked.
var Format = format.Format{Name: "description", Read: read}

const (
	// maxBytes holds the 65,536 characters that GitHub allows.
	maxBytes = 256 << 10
	// maxClaims keeps a description from spending the whole job on commands.
	maxClaims = 50
)

func read(in format.Input) (format.Found, error) {
	found := format.Found{IsEvidence: func(string) bool { return false }}
	if strings.TrimSpace(in.Description) == "" || in.SearchIsOff() {
		return found, nil
	}
	boilerplate, err := templateLines(in.Base)
	if err != nil {
		return found, err
	}
	tasks, err := parse([]byte(in.Description), boilerplate)
	if err != nil {
		found.Notices = []string{fmt.Sprintf("the description was not read: %v", err)}
	}
	if len(tasks) > maxClaims {
		tasks, found.Notices = tasks[:maxClaims], []string{fmt.Sprintf("the description makes %d claims, and only the first %d were checked", len(tasks), maxClaims)}
	}
	if len(tasks) > 0 {
		found.Runs = []claims.Run{{Plan: claims.Plan{Loose: true, Tasks: tasks}, Aside: true, NoEvidence: "a description has no receipts"}}
	}
	return found, nil
}

// templateLines has the wording of every line of the base's pull request templates, which is not the author's.
func templateLines(base *change.Tree) (map[string]bool, error) {
	lines := map[string]bool{}
	for folders := []string{"", ".github", "docs"}; len(folders) > 0; folders = folders[1:] {
		entries, err := base.Children(folders[0])
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			if !strings.Contains(strings.ToLower(entry.Path), "pull_request_template") {
				continue
			}
			if entry.Kind == change.Folder && path.Dir(entry.Path) == path.Clean(folders[0]) {
				folders = append(folders, entry.Path)
			}
			// A template that cannot be read hides nothing.
			data, _ := base.ReadIfFile(entry.Path)
			if document, err := markdown.Parse(data); err == nil {
				for node := range document.All() {
					lines[claims.Wording(node.Text)] = true
				}
			}
		}
	}
	return lines, nil
}

var (
	testHeading = regexp.MustCompile(`(?i)^\W*(?:(?:how|was|is|it|i|this|to|has|been|automated|local)\b\W*)*` +
		`(?:test(?:s|ed|ing)?(?: plan| results?| run| performed| done)?|validation|verification|verified|verify|checks?(?: run)?|测试|验证|テスト|테스트)\W*$`)
	adds = regexp.MustCompile(`(?i)^\W*(?:this (?:pr|change|pull request) |(?:we|i) )?(?:also )?(?:add(?:s|ed)?|creat(?:es?|ed)|new|introduc(?:es?|ed)|新增|添加)\b`)
)

// reader gathers a description's claims.
type reader struct {
	boilerplate map[string]bool
	tasks       []claims.Task
}

func parse(data []byte, boilerplate map[string]bool) ([]claims.Task, error) {
	if len(data) > maxBytes {
		return nil, fmt.Errorf("it is larger than the limit of %d KiB", maxBytes>>10)
	}
	document, err := markdown.Parse([]byte(ownWords(markdown.Text(data))))
	if err != nil {
		return nil, err
	}
	r := reader{boilerplate: boilerplate}
	r.section(document, false)
	return r.tasks, nil
}

func (r *reader) section(parent *markdown.Node, testing bool) {
	for i, node := range parent.Children {
		isOpen := node.Box && !node.Ticked
		switch {
		case node.Kind == markdown.Quote || isOpen || node.Kind == markdown.Heading && appended.MatchString(node.Text):
		case node.Kind == markdown.Heading && node.Label == node.Text || node.Label != "" && node.Value == "" && !node.Box:
			// "How to test" is advice to the reviewer.
			opens := testHeading.MatchString(node.Label) && !strings.Contains(strings.ToLower(node.Label), "how to")
			r.section(node, (opens || testing) && !plan.Admits(node.Label) && !strings.Contains(strings.ToLower(node.Label), "how to"))
		case r.boilerplate[claims.Wording(node.Text)]:
		case node.Kind == markdown.Code:
			if testing && !plan.Admits(parent.Text) && !saysOtherwise(parent.Children, i) {
				r.fence(node)
			}
		case node.Kind == markdown.Table:
			r.section(node, testing)
		default:
			r.line(node, testing || testHeading.MatchString(node.Label))
			r.section(node, testing && !plan.Admits(node.Text))
		}
	}
}

// saysOtherwise says that the words before or after a fence admit a failure.
func saysOtherwise(siblings []*markdown.Node, at int) bool {
	return slices.ContainsFunc(siblings[max(0, at-1):min(at+2, len(siblings))], func(node *markdown.Node) bool {
		return node.Kind == markdown.Paragraph && plan.Admits(node.Text)
	})
}

// fence reads a transcript or a script whose lines stand alone. One that shows a failure claims nothing.
func (r *reader) fence(code *markdown.Node) {
	script, ok := plan.Script(code)
	if !ok || strings.Contains(code.Text, "FAIL") || strings.Contains(script, "\\\n") || preparesShell.MatchString(script) {
		return
	}
	for line := range strings.Lines(script) {
		command, remark, _ := strings.Cut(strings.TrimSpace(line), " #")
		text := "`" + strings.TrimSpace(command) + "`"
		if criteria := plan.ChecksIn(text+remark, code.Line); len(criteria) > 0 {
			r.add(claims.Task{Title: text, Line: code.Line, Criteria: criteria})
		}
	}
}

var preparesShell = regexp.MustCompile(`(?m)^\s*(?:cd|export|source|\.) [^&\n]*$`)

func (r *reader) line(node *markdown.Node, testing bool) {
	task := claims.Task{Title: node.Text, Line: node.Line}
	if (testing || node.Ticked) && !plan.Admits(plan.Prose(node)) {
		task.Criteria = plan.ChecksIn(quoted(node), node.Line)
	}
	saysAdded := adds.MatchString(node.Text)
	for _, file := range plan.FilesIn(node.Text, node.Line) {
		before, _, _ := strings.Cut(node.Text, file.Path)
		if saysAdded && file.Action != claims.Listed && (promise.IsMadeBy(strings.TrimSuffix(before, "`")) || promise.WritesTests(node.Text)) {
			task.Files = append(task.Files, file)
		}
	}
	namesMade := (saysAdded || (testing || node.Ticked) && !plan.Admits(node.Text)) && slices.ContainsFunc(promise.In(task), func(p claims.Promise) bool {
		return p.Kind == claims.NamedTest || saysAdded && p.Kind == claims.Name
	})
	if len(task.Criteria)+len(task.Files) > 0 || namesMade || saysAdded && promise.WritesTests(node.Text) {
		r.add(task)
	}
}

var (
	bareCommand = regexp.MustCompile(`^[\p{So}\x{fe0f}\s]*([\w./-]+(?: [\w./:=@*"'|^$&-]+)*?)((?: (?:[(—–]|-+>? |→).*)?)$`)
	// sentence finds the words by which "make sure that it works" and "go test passes" are told from commands.
	sentence = regexp.MustCompile(`(?i)\b(?:sure|the|is|are|and|that|pass(?:es|ed)?|succeeds|works|clean|green|ok|in|on|for|with|all)(?: |$)|\w\.$`)
)

// quoted puts code marks around a bullet that is nothing but a command, as Codex writes them.
func quoted(node *markdown.Node) string {
	m := bareCommand.FindStringSubmatch(node.Text)
	if m == nil || node.Kind != markdown.Item || sentence.MatchString(m[1]) {
		return node.Text
	}
	return "`" + m[1] + "`" + m[2]
}

func (r *reader) add(task claims.Task) {
	task.ID, task.Ticked = "d"+strconv.Itoa(len(r.tasks)+1), true
	r.tasks = append(r.tasks, task)
}
