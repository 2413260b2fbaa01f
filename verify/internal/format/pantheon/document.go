package pantheon

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/markdown"
)

// document is one of a phase's files: its own fields, and a section for each task.
type document struct {
	own      *markdown.Node
	sections []section
}

// section is what a plan or a summary says about one task.
type section struct {
	*markdown.Node
	// id is the number where the section gives no other.
	id, number, title string
}

var (
	numbered = regexp.MustCompile(`^[^\pL\pN]*(?i:task|tarefa)[\s#]*(\d+(?:\.\d+)*)\b[\s:.)—–-]*(.*)`)
	tagged   = regexp.MustCompile(`^[^\pL\pN\[]*(?i:task\s*)?(?:\[([\pL\pN][\pL\pN._-]*)\]|(\pL+-?\d[\w.-]*)(?:\s*[:—–]|\s-))[\s:—–-]*(.*)`)
	// bare is an id with nothing but a space after it, and counted a number with no word before it.
	bare     = regexp.MustCompile(`^[^\pL\pN]*(?i:task\s+)?(T-?\d[\w-]*)(?:[\s.)]+(.*)|$)`)
	counted  = regexp.MustCompile(`^(\d+)[.):]\s+(.*)`)
	idLabels = markdown.Vocabulary{"id", "task id"}
	// taskLabels tell a task's section from a note with a like heading.
	taskLabels = markdown.Vocabulary{"id", "task id", "status", "files expected", "verification", "verification command", "verification commands", "verification result", "verify"}
)

func parseDocument(data []byte) (document, error) {
	root, err := markdown.Parse(data)
	if err != nil {
		return document{}, err
	}
	d := document{own: root}
	// A fast-track plan may have its tasks as a list, or under headings that only count.
	for _, find := range []finder{headedTask, looseTask} {
		if len(d.sections) == 0 {
			d.detach(root, find)
		}
	}
	return d, nil
}

// detach moves the tasks out of the outline, so that a task's status is never taken for the document's.
func (d *document) detach(parent *markdown.Node, find finder) {
	parent.Children = slices.DeleteFunc(parent.Children, func(node *markdown.Node) bool {
		found, isTask := find(node)
		if isTask {
			d.sections = append(d.sections, found)
		} else {
			d.detach(node, find)
		}
		return isTask
	})
}

// finder says whether a node is a task's section.
type finder func(*markdown.Node) (section, bool)

func headedTask(node *markdown.Node) (section, bool) {
	if node.Kind != markdown.Heading || node.Level == 1 {
		return section{}, false
	}
	return taskSection(section{Node: node, title: node.Text})
}

func looseTask(node *markdown.Node) (section, bool) {
	s := section{Node: node, title: node.Text}
	switch m := counted.FindStringSubmatch(node.Text); {
	case node.Kind == markdown.Heading && node.Level > 1 && m != nil && !markdown.Vocabulary{"tasks", "task log", "overview"}.Is(m[2]):
		s.number, s.title = m[1], m[2]
	case node.Kind == markdown.Item && node.Number > 0:
		s.number = strconv.Itoa(node.Number)
	case node.Kind != markdown.Item && node.Kind != markdown.Paragraph:
		return s, false
	}
	return taskSection(s)
}

func taskSection(s section) (section, bool) {
	heading := s.Node
	text := strings.ReplaceAll(heading.Text, "`", "")
	if m := numbered.FindStringSubmatch(text); m != nil {
		s.number, s.title, text = m[1], m[2], m[2]
	}
	if m := tagged.FindStringSubmatch(text); m != nil {
		s.id, s.title = m[1]+m[2], m[3]
	} else if m := bare.FindStringSubmatch(text); m != nil {
		s.id, s.title = m[1], m[2]
	}
	for _, child := range heading.Children {
		if idLabels.Is(child.Label) && len(tokens(child.Value)) > 0 {
			s.id = tokens(child.Value)[0]
		}
	}
	s.id = cmp.Or(s.id, s.number)
	return s, s.id != "" && s.id != "DEVIATION" && heading.Field(taskLabels) != nil
}

var token = regexp.MustCompile(`[\pL\pN](?:[\pL\pN._-]*[\pL\pN])?`)

func tokens(text string) []string { return token.FindAllString(text, -1) }

// key is an id as it is compared.
func key(id string) string { return strings.ToUpper(id) }

// field is a labelled value; the zero value is one that is not there.
type field struct {
	text string
	line int
}

// fieldOf reads the first of the labels that has a value, on its own line or just below it.
func fieldOf(node *markdown.Node, labels ...string) field {
	for _, label := range labels {
		found := node.Field(markdown.Vocabulary{label})
		if found != nil && found.Value == "" && len(found.Children) > 0 {
			found = found.Children[0]
			// A word alone in bold looks like a label.
			if found.Bold && found.Value == "" && found.Kind != markdown.Heading && !strings.HasSuffix(found.Text, ":") {
				return field{found.Text, found.Line}
			}
		}
		if found != nil && found.Value != "" {
			return field{found.Value, found.Line}
		}
	}
	return field{}
}

// says holds when the value opens with one of the whole words, and is no template's list of choices.
func (f field) says(words markdown.Vocabulary) bool {
	return words.Starts(strings.ReplaceAll(f.text, "`", "")) && !choices.MatchString(f.text)
}

var choices = regexp.MustCompile(`^\W*[A-Z_]+\s*[|/]\s*(?:FAIL|REJECTED|ESCALATED|UNSIGNED|PENDING)`)

// word is the value's first word, in upper case.
func (f field) word() string { return key(token.FindString(f.text)) }
