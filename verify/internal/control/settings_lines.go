package control

import (
	"cmp"
	"encoding/json"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/markdown"
	"github.com/proofmark/proofmark/verify/internal/run/sandbox"
	"github.com/proofmark/proofmark/verify/internal/yamltree"
)

// settingsFile is a changed file with settings for checks.
type settingsFile struct {
	versions
	// shared says that it holds other things too, such as dependencies, which stay as they are at the head.
	shared bool
	lines  []lineEdit
}

// lineEdit is a line that was added, removed or replaced. The side that it lacks is zero.
type lineEdit struct {
	old, new change.Line
	// at is its number in the new file, or for a removed line that of the line which follows it.
	at int
}

// lineEdits pairs each removed line with the added one that sets the same key, or that alone takes its place.
func (v versions) lineEdits() (edits []lineEdit) {
	removed, added := v.Removed, v.Added
	run := func(lines []change.Line, from int) (taken, rest []change.Line) {
		n := 0
		for n < len(lines) && lines[n].Number == from+n {
			n++
		}
		return slices.Clone(lines[:n]), lines[n:]
	}
	for o, n := 1, 1; len(removed)+len(added) > 0; o, n = o+1, n+1 {
		var before, after []change.Line
		before, removed = run(removed, o)
		after, added = run(added, n)
		o, n = o+len(before), n+len(after)
		alone := len(before) == 1 && len(after) == 1
		for _, line := range after {
			edit := lineEdit{new: line, at: line.Number}
			if i := slices.IndexFunc(before, func(old change.Line) bool { return alone || keyOf(old) == keyOf(line) }); i >= 0 {
				edit.old = before[i]
				before = slices.Delete(before, i, i+1)
			}
			edits = append(edits, edit)
		}
		for _, line := range before {
			edits = append(edits, lineEdit{old: line, at: n})
		}
	}
	return edits
}

func keyOf(line change.Line) string {
	return strings.Trim(line.Text[:strings.IndexAny(line.Text+"=", ":=")], " \t,\uFEFF")
}

var remark = regexp.MustCompile(`^\s*(#|//|;|$)`)

// changedLines are the edits that may change a setting.
func (f settingsFile) changedLines() []lineEdit {
	before, after := headings(f.old), headings(f.new)
	return slices.DeleteFunc(f.lineEdits(), func(edit lineEdit) bool {
		if remark.MatchString(edit.old.Text) && remark.MatchString(edit.new.Text) || strings.TrimSpace(edit.old.Text) == strings.TrimSpace(edit.new.Text) {
			return true
		}
		heading := cmp.Or(after[edit.new.Number], before[edit.old.Number])
		if buildScript.MatchString(path.Base(f.Path)) || f.languages.Matches(lang.ScriptsHeading, heading) {
			return edit.old.Number == 0 || edit.new.Number == 0 || !aboutStrictness.MatchString(edit.old.Text+edit.new.Text)
		}
		return f.shared && !f.languages.Matches(lang.SettingsHeading, heading)
	})
}

var (
	sectionLine = regexp.MustCompile(`^\[+([^\]]+)\]`)
	keyLine     = regexp.MustCompile(`^(\s+)"([^"]+)"\s*:`)
)

// headings gives, by line number, the section of an INI or TOML file, or the outermost key of a JSON file.
func headings(data []byte) map[int]string {
	text, byKey := markdown.Text(data), isJSON(data)
	found := map[int]string{}
	var heading, indent string
	for i, line := range strings.Split(text, "\n") {
		if key := keyLine.FindStringSubmatch(line); byKey && key != nil && key[1] == cmp.Or(indent, key[1]) {
			indent, heading = key[1], key[2]
		} else if !byKey {
			heading = cmp.Or(lang.Capture(sectionLine, line), heading)
		}
		found[i+1] = heading
	}
	return found
}

func isJSON(data []byte) bool { return strings.HasPrefix(strings.TrimSpace(markdown.Text(data)), "{") }

func (f settingsFile) allPutBack() []sandbox.File {
	if !f.shared {
		return f.restored()
	}
	if data, parses := f.putBack(f.lines); parses {
		return []sandbox.File{written(f.New, data)}
	}
	return nil
}

// putBack is the new file with the edits undone. It is false if that no longer parses.
func (f settingsFile) putBack(edits []lineEdit) ([]byte, bool) {
	before, after := strings.Split(string(f.old), "\n"), strings.Split(string(f.new), "\n")
	restored, dropped := map[int][]string{}, map[int]bool{}
	for _, edit := range edits {
		dropped[edit.new.Number] = true
		if edit.old.Number > 0 {
			restored[edit.at] = append(restored[edit.at], before[edit.old.Number-1])
		}
	}
	var lines []string
	for i, line := range after {
		if lines = append(lines, restored[i+1]...); !dropped[i+1] {
			lines = append(lines, line)
		}
	}
	data := []byte(strings.Join(append(lines, restored[len(after)+1]...), "\n"))
	return data, f.parses(data) || !f.parses(f.new)
}

func (f settingsFile) parses(data []byte) bool {
	const mostYAML = 1 << 20
	text := []byte(markdown.Text(data))
	switch extension := strings.ToLower(path.Ext(f.Path)); {
	case f.languages.IsCode(f.Path):
		file, ok := f.languages.Parse(f.Path, data)
		return ok && !file.Broken
	case extension == ".toml":
		return toml.Unmarshal(text, &map[string]any{}) == nil
	case extension == ".yml" || extension == ".yaml":
		_, err := yamltree.Parse(text, mostYAML)
		return err == nil
	case !isJSON(f.new):
		return true
	}
	// A file that is strict JSON at the head may be read by a parser that allows nothing more.
	return json.Valid(text) || !json.Valid([]byte(markdown.Text(f.new))) && json.Valid(jsonExtras.ReplaceAll(text, []byte("$1$2")))
}

// jsonExtras finds the comments and closing commas that many tools allow in their settings. It keeps strings.
var jsonExtras = regexp.MustCompile(`("(?:[^"\\]|\\.)*")|//.*|(?s:/\*.*?\*/)|,(\s*[}\]])`)

func (f settingsFile) place(edits []lineEdit) claims.Place {
	if len(edits) == 0 {
		return claims.Place{Path: f.Path}
	}
	return claims.Place{Path: f.Path, Line: max(1, min(edits[0].at, strings.Count(strings.TrimSuffix(string(f.new), "\n"), "\n")+1))}
}
