package control

import (
	"bytes"
	"path"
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
	// unread says that some added line lies in code whose functions are not known.
	unread bool
}

// function is one that the change added or edited.
type function struct {
	lang.Span
	isNew bool
	// doubtful says that emptying may leave it working.
	doubtful bool
	// stub says that it is as good as empty already.
	stub bool
}

// settings are read by package managers, CI and type checkers. Taking one back changes nothing in a checkout that is
// already set up. Each language adds its own.
var settings = regexp.MustCompile(`(?i)(^|/)(\.[^/]+(/.*)?|[^/]*[.-]lock(\.\w+)?|dockerfile[^/]*)$`)

// sourcesOf leaves out what no run could notice: settings, and files whose comments or layout alone changed.
func sourcesOf(c Contents) []*source {
	var sources, following []*source
	for _, file := range c.Files {
		generated := file.Class == policy.Companion && c.Languages.IsCode(file.Path)
		if (file.Class != policy.Source && !generated) || file.Exempt || settings.MatchString(file.Path) || c.Languages.Matches(lang.SetupFile, file.Path) {
			continue
		}
		v, writable := c.versions(file)
		switch {
		case !writable || v.Status == change.Modified && v.Old.Kind == v.New.Kind && v.languages.SameCode(v.Path, v.old, v.new):
		case generated:
			following = append(following, newSource(v))
		default:
			sources = append(sources, newSource(v))
		}
	}
	// A finding points at the first, which should be one that people edit.
	return append(sources, following...)
}

// withoutCheckScripts leaves a script in place that a check starts to try the rest of the change. Its being taken back
// would show only that the script changed. So would that of a Makefile, which may list the new tests.
func withoutCheckScripts(sources []*source, checks []Check) []*source {
	rest := slices.DeleteFunc(slices.Clone(sources), func(s *source) bool {
		return buildScript.MatchString(path.Base(s.Path)) ||
			!s.emptiable && s.isLogic() && slices.ContainsFunc(checks, func(c Check) bool { return c.starts(s.Path) })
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
	file, read := v.languages.Parse(v.Path, v.new)
	s.emptiable = read
	s.unread = slices.ContainsFunc(file.Unread, func(span lang.Span) bool { return len(within(v.Added, span)) > 0 })
	// Overloads and anonymous functions share a name, so each name has a list of which of them lost lines.
	shortened, count, seen := map[string][]bool{}, map[string]int{}, map[string]int{}
	for _, span := range s.before {
		shortened[span.Name] = append(shortened[span.Name], len(within(v.Removed, span)) > 0)
	}
	for _, f := range file.Functions {
		s.after = append(s.after, f.Span)
		count[f.Name]++
	}
	for _, f := range file.Functions {
		was := shortened[f.Name]
		if len(was) == count[f.Name] {
			was = was[seen[f.Name]:][:1]
		}
		if seen[f.Name]++; slices.Contains(was, true) || len(within(v.Added, f.Span)) > 0 {
			s.changed = append(s.changed, function{f.Span, len(was) == 0, f.Doubtful, f.Stub})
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
		before, after = append(before, s.inlineTests(s.old)...), append(after, s.inlineTests(s.new)...)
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

// inlineTests is what a version of a source file holds only for its tests.
func (v versions) inlineTests(src []byte) []lang.Span {
	file, _ := v.languages.Parse(v.Path, src)
	return file.TestOnly
}

// besideInlineTests is the rest of that version.
func (v versions) besideInlineTests(src []byte) []lang.Span {
	var spans []lang.Span
	next := 1
	for _, tests := range v.inlineTests(src) {
		if tests.Start > next {
			spans = append(spans, lang.Span{Start: next, End: tests.Start - 1})
		}
		next = tests.End + 1
	}
	return append(spans, lang.Span{Start: next, End: bytes.Count(src, []byte("\n")) + 1})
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
