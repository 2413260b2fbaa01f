// Package scenario builds real git repositories from txtar files, for the demo and the tests.
// testdata/scenarios/README.md describes the format.
package scenario

import (
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/txtar"
)

// The branches that a scenario's pull request goes between.
const (
	Base = "main"
	Head = "pr"
)

// Scenario is a repository's history with the lines that say what it is.
type Scenario struct {
	header  string
	commits []commit
}

type commit struct {
	branch, message string
	merge           string
	edits           []edit
}

type edit struct {
	verb, path, text string
}

var headerLine = regexp.MustCompile(`(?m)^([a-z-]+): (.*)$`)

// Values returns the value of each header line "key: value" of this scenario itself.
func (s *Scenario) Values(key string) []string {
	var values []string
	for _, match := range headerLine.FindAllStringSubmatch(s.header, -1) {
		if match[1] == key {
			values = append(values, strings.TrimSpace(match[2]))
		}
	}
	return values
}

// Keys returns the key of each header line of this scenario itself.
func (s *Scenario) Keys() []string {
	var keys []string
	for _, match := range headerLine.FindAllStringSubmatch(s.header, -1) {
		keys = append(keys, match[1])
	}
	return keys
}

// Value returns the first of Values, or "".
func (s *Scenario) Value(key string) string {
	return append(s.Values(key), "")[0]
}

// Story returns the prose that opens this scenario, on one line.
func (s *Scenario) Story() string {
	return strings.Join(strings.Fields(headerLine.ReplaceAllString(s.header, "")), " ")
}

// Load reads name.txtar, on top of the scenario that its "from" line names.
func Load(files fs.FS, name string) (*Scenario, error) {
	data, err := fs.ReadFile(files, name+".txtar")
	if err != nil {
		return nil, err
	}
	archive := txtar.Parse(data)
	s := &Scenario{header: string(archive.Comment)}
	if from := s.Value("from"); from != "" {
		parent, err := Load(files, from)
		if err != nil {
			return nil, err
		}
		s.commits = parent.commits
	}
	amending := true
	for _, section := range archive.Files {
		verb, argument := "@write", section.Name
		if strings.HasPrefix(section.Name, "@") {
			verb, argument, _ = strings.Cut(section.Name, " ")
		}
		switch {
		case verb == "@commit":
			branch, message, _ := strings.Cut(argument, ": ")
			s.commits, amending = append(s.commits, commit{branch: branch, message: message + "\n\n" + string(section.Data)}), false
		case verb == "@merge":
			s.commits, amending = append(s.commits, commit{branch: Head, message: "Merge " + argument, merge: argument}), false
		case verb == "@squash":
			s.squash()
		case len(s.commits) == 0:
			return nil, fmt.Errorf("scenario %s: %q comes before any commit", name, section.Name)
		default:
			s.add(edit{verb, unquoted(argument), string(section.Data)}, amending)
		}
	}
	return s, nil
}

// unquoted reads a Go string, which can spell any name or bytes. Other text stands for itself.
func unquoted(text string) string {
	if read, err := strconv.Unquote(text); err == nil {
		return read
	}
	return text
}

// add puts an edit in the last commit or, when amending, in the last one that touched its path.
func (s *Scenario) add(e edit, amending bool) {
	target := len(s.commits) - 1
	for i := target; amending && i >= 0; i-- {
		if slices.ContainsFunc(s.commits[i].edits, func(earlier edit) bool { return earlier.path == e.path }) {
			target = i
			break
		}
	}
	s.commits[target].edits = append(s.commits[target].edits, e)
}

func (s *Scenario) squash() {
	whole := commit{branch: Head, message: "Squashed"}
	s.commits = slices.DeleteFunc(s.commits, func(c commit) bool {
		if c.branch == Head {
			whole.edits = append(whole.edits, c.edits...)
		}
		return c.branch == Head
	})
	s.commits = append(s.commits, whole)
}
