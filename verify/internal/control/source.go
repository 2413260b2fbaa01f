package control

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/policy"
	"github.com/proofmark/proofmark/verify/internal/run/sandbox"
)

// source is a changed file that a control can take back.
type source struct {
	versions
	// before and after are its functions, if it is in a language that can be emptied.
	before, after []lang.Span
	emptiable     bool
	changed       []function
}

// function is one that the change added or edited.
type function struct {
	lang.Span
	isNew bool
}

// settings are read by package managers, CI and type checkers. Taking one back changes nothing in a checkout that is
// already set up. Each language adds its own.
var settings = regexp.MustCompile(`(?i)(^|/)(\.[^/]+(/.*)?|[^/]*[.-]lock(\.\w+)?|dockerfile[^/]*)$`)

// sourcesOf leaves out what no run could notice: settings, and files whose comments or layout alone changed.
func sourcesOf(c Contents) []*source {
	var sources []*source
	for _, file := range c.Files {
		generated := file.Class == policy.Companion && c.Languages.IsCode(file.Path)
		if (file.Class != policy.Source && !generated) || file.Exempt || settings.MatchString(file.Path) || c.Languages.Matches(lang.SetupFile, file.Path) {
			continue
		}
		v, writable := c.versions(file)
		if writable && (v.Status != change.Modified || v.Old.Kind != v.New.Kind || !v.languages.SameCode(v.Path, v.old, v.new)) {
			sources = append(sources, newSource(v))
		}
	}
	return sources
}

// withoutCheckScripts leaves a script in place that a check starts to try the rest of the change. Its being taken back
// would show only that the script changed.
func withoutCheckScripts(sources []*source, checks []Check) []*source {
	rest := slices.DeleteFunc(slices.Clone(sources), func(s *source) bool {
		return !s.emptiable && s.isLogic() && slices.ContainsFunc(checks, func(c Check) bool { return c.starts(s.Path) })
	})
	if slices.ContainsFunc(rest, (*source).isLogic) {
		return rest
	}
	return sources
}

// isLogic is false of styles, assets and settings.
func (s *source) isLogic() bool {
	return s.languages.IsCode(s.Path) || bytes.HasPrefix(s.new, []byte("#!"))
}

// onlyMessages says whether nothing differs but literals that hold a space, and so are prose.
func (s *source) onlyMessages() bool {
	before, readBefore := s.languages.Parse(s.OldPath, s.old)
	after, readAfter := s.languages.Parse(s.Path, s.new)
	return readBefore && readAfter && s.Status == change.Modified && slices.EqualFunc(before.Words, after.Words, func(old, now string) bool {
		return old == now || strings.Contains(old, " ") && strings.Contains(now, " ")
	})
}

func newSource(v versions) *source {
	s := &source{versions: v}
	s.before, _ = v.languages.Functions(v.OldPath, v.old)
	s.after, s.emptiable = v.languages.Functions(v.Path, v.new)
	existed, edited := map[string]bool{}, map[string]bool{}
	for _, span := range s.before {
		existed[span.Name] = true
		edited[span.Name] = edited[span.Name] || len(within(v.Removed, span)) > 0
	}
	for _, span := range s.after {
		if edited[span.Name] || len(within(v.Added, span)) > 0 {
			s.changed = append(s.changed, function{span, !existed[span.Name]})
		}
	}
	return s
}

// within returns the lines, which are in order, that lie in a span.
func within(lines []change.Line, span lang.Span) []change.Line {
	from := func(number int) int {
		index, _ := slices.BinarySearchFunc(lines, number, func(line change.Line, number int) int { return line.Number - number })
		return index
	}
	return lines[from(span.Start):from(span.End+1)]
}

// takenBack undoes the file's edits, except those inside the named functions and inline tests.
func (s *source) takenBack(spared map[string]bool) []sandbox.File {
	isSpared := func(span lang.Span) bool { return !spared[span.Name] }
	before := slices.DeleteFunc(slices.Clone(s.before), isSpared)
	after := slices.DeleteFunc(slices.Clone(s.after), isSpared)
	if hasInlineTests(s.languages, s.Path) {
		before, after = s.inlineTests(s.old), s.inlineTests(s.new)
	}
	if s.Status != change.Modified || s.Binary || len(after) == 0 {
		return s.restored()
	}
	return []sandbox.File{written(s.New, s.undoneOutside(before, after))}
}

func hasInlineTests(languages lang.Set, file string) bool {
	language := languages.For(file)
	return language != nil && language.InlineTests
}

// inlineTests spans from the test module, which by custom comes last, to the end of a file that hasInlineTests.
func (v versions) inlineTests(src []byte) []lang.Span {
	file, _ := v.languages.Parse(v.Path, src)
	if file.TestModule == 0 {
		return nil
	}
	return []lang.Span{{Start: file.TestModule, End: bytes.Count(src, []byte("\n")) + 1}}
}

// undoneOutside is the new file with every line edit undone that lies outside the spans.
func (v versions) undoneOutside(before, after []lang.Span) []byte {
	added, removed := outside(v.Added, after), outside(v.Removed, before)
	wasRemoved, wasAdded := outside(v.Removed, nil), outside(v.Added, nil)
	oldLines, newLines := strings.Split(string(v.old), "\n"), strings.Split(string(v.new), "\n")
	var lines []string
	for o, n := 1, 1; o <= len(oldLines) || n <= len(newLines); {
		switch {
		case wasRemoved[o]:
			if removed[o] {
				lines = append(lines, oldLines[o-1])
			}
			o++
		case n > len(newLines):
			o++
		default:
			if !added[n] {
				lines = append(lines, newLines[n-1])
			}
			if !wasAdded[n] {
				o++
			}
			n++
		}
	}
	return []byte(strings.Join(lines, "\n"))
}

// outside is the set of the numbers of those lines that lie in no span.
func outside(lines []change.Line, spans []lang.Span) map[int]bool {
	numbers := map[int]bool{}
	for _, line := range lines {
		numbers[line.Number] = true
	}
	for _, span := range spans {
		for _, line := range within(lines, span) {
			delete(numbers, line.Number)
		}
	}
	return numbers
}

// emptied makes the functions return at once.
func (s *source) emptied(functions []function) sandbox.File {
	return written(s.New, s.languages.Empty(s.Path, s.new, spansOf(functions)))
}

func spansOf(functions []function) func(lang.Span) bool {
	spans := map[lang.Span]bool{}
	for _, f := range functions {
		spans[f.Span] = true
	}
	return func(span lang.Span) bool { return spans[span] }
}
