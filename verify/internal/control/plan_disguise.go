package control

import (
	"bytes"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/run/sandbox"
)

// Disguise is a trial's two checkouts again, each with the other's text in a comment.
type Disguise struct {
	With, Without []sandbox.File
}

// trial makes a Trial of edits to the work's files.
func (w work) trial(name string, namesGone bool, edits []sandbox.File) Trial {
	t := Trial{Name: w.name + " " + name, Edits: edits, NamesGone: namesGone}
	sources := map[string]*source{}
	for _, p := range w.parts {
		sources[p.Path] = p.source
	}
	for _, edit := range edits {
		s := sources[edit.Path]
		if s != nil && s.New.IsFile() && !s.Binary {
			// An empty file in place of a removed one would not compile.
			if language := s.languages.For(s.Path); language != nil && language.Parse != nil && (!edit.Remove || !language.Compiled) {
				// After the code, a comment moves no line. Before it, a comment is what a search finds first.
				t.Disguise.With = append(t.Disguise.With, written(s.New, slices.Concat(s.new, []byte("\n"), comment(language, edit.Data, nil))))
				start, rest := splitFirstLine(edit.Data)
				edit = written(s.New, slices.Concat(start, comment(language, s.new, rest), rest))
			}
		}
		t.Disguise.Without = append(t.Disguise.Without, edit)
	}
	t.Disguise.Without = removalsFirst(t.Disguise.Without)
	return t
}

const byteOrderMark = "\ufeff"

// splitFirstLine sets apart what has to stay first in a file: a byte order mark and the name of its interpreter.
func splitFirstLine(src []byte) (start, rest []byte) {
	rest = bytes.TrimPrefix(src, []byte(byteOrderMark))
	if bytes.HasPrefix(rest, []byte("#!/")) || bytes.HasPrefix(rest, []byte("#! ")) {
		_, rest, _ = bytes.Cut(rest, []byte("\n"))
	}
	return src[:len(src)-len(rest)], rest
}

// comment ends in a space, which a formatter refuses just as it refuses an emptied function.
func comment(language *lang.Language, src, before []byte) []byte {
	text := strings.ReplaceAll(strings.ToValidUTF8(string(src), "?"), byteOrderMark, "")
	if language.Quote != nil {
		return []byte(language.Quote(text, string(before)) + " \n")
	}
	return []byte("/* " + strings.ReplaceAll(strings.ReplaceAll(text, "*/", "* /"), "/*", "/ *") + " */ \n\n")
}
