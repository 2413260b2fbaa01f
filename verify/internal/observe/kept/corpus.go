package kept

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/policy"
	"github.com/proofmark/proofmark/verify/internal/project"
)

// corpus is the change's work, indexed for look-ups. Plans and their papers speak of work without being it.
type corpus struct {
	languages lang.Set
	c         *change.Change
	files     project.Files
	// changed has both names of each changed file that is not evidence.
	changed set
	// added and removed are the names in those lines, and addedStems the words of the added ones. Docs count only for the words.
	added, removed, addedStems set
	// byStem has the added names by each of their words.
	byStem map[string][]string
	// tests are the added lines of tests, in blocks that each hold at most one test.
	tests     []testBlock
	testStems set
	// inFiles has the names of the changed files as the head has them.
	inFiles set
	// numbers are those of the same files, inTests the names in the added tests, and declarers the source files that
	// declare each function. Each is read when it is first asked for.
	numbers   map[float64]bool
	inTests   set
	declarers map[string]set
	texts     map[string]string
	err       error
}

// testBlock is what a change adds to one test, or between two.
type testBlock struct {
	path, title string
	lines       []string
	stems       set
}

func newCorpus(languages lang.Set, c *change.Change, files project.Files) *corpus {
	w := &corpus{
		languages: languages, c: c, changed: set{}, added: set{}, removed: set{}, addedStems: set{}, byStem: map[string][]string{},
		testStems: set{}, inFiles: set{}, texts: map[string]string{},
	}
	for _, file := range files {
		if file.Class == policy.Evidence {
			continue
		}
		w.files = append(w.files, file)
		w.changed.add(file.Path, file.OldPath)
		if file.Class == policy.Docs {
			w.addedStems.add(stems(joined(file.Added))...)
			continue
		}
		w.added.add(name.FindAllString(joined(file.Added), -1)...)
		w.removed.add(name.FindAllString(joined(file.Removed), -1)...)
		w.inFiles.add(name.FindAllString(w.text(file.Path), -1)...)
		w.addTests(file)
	}
	for added := range w.added {
		for _, stem := range stems(added) {
			w.addedStems[stem], w.byStem[stem] = true, append(w.byStem[stem], added)
		}
	}
	return w
}

func joined(lines []change.Line) string {
	var text strings.Builder
	for _, line := range lines {
		text.WriteString(line.Text + "\n")
	}
	return text.String()
}

// text is a file at the head, or empty.
func (w *corpus) text(file string) string {
	text, known := w.texts[file]
	if !known {
		data, err := w.c.Head.ReadIfFile(file)
		text, w.err = string(data), cmp.Or(w.err, err)
		w.texts[file] = text
	}
	return text
}

func (w *corpus) addTests(file project.File) {
	if file.Class != policy.Test && !file.HasInlineTests() || len(file.Added) == 0 {
		return
	}
	parsed, _ := w.languages.Parse(file.Path, []byte(w.text(file.Path)))
	blocks := map[lang.Span]int{}
	for _, line := range file.Added {
		holds := func(span lang.Span) bool { return span.Start <= line.Number && line.Number <= span.End }
		if file.Class != policy.Test && !slices.ContainsFunc(parsed.TestOnly, holds) {
			continue
		}
		var test lang.Span
		after, _ := slices.BinarySearchFunc(parsed.Tests, line.Number+1, func(span lang.Span, number int) int { return span.Start - number })
		if after > 0 && holds(parsed.Tests[after-1]) {
			test = parsed.Tests[after-1]
		}
		if _, begun := blocks[test]; !begun {
			blocks[test], w.tests = len(w.tests), append(w.tests, testBlock{path: file.Path, title: test.Name})
		}
		w.tests[blocks[test]].lines = append(w.tests[blocks[test]].lines, line.Text)
	}
	for _, i := range blocks {
		words := stems(w.tests[i].title + " " + strings.Join(w.tests[i].lines, " "))
		w.tests[i].stems = setOf(words)
		w.testStems.add(words...)
	}
}

// mentions lists, for each text that some file of a tree holds as a whole word, those files. Markdown does not count.
func (w *corpus) mentions(ctx context.Context, tree *change.Tree, texts []string, isEvidence func(string) bool) map[string][]string {
	matches, err := tree.Grep(ctx, texts, ":(exclude,icase)*.md")
	w.err = cmp.Or(w.err, err)
	held := map[string][]string{}
	for _, match := range matches {
		if isEvidence(match.Path) || path.Base(match.Path) == ".gitignore" {
			continue
		}
		for _, text := range texts {
			if files := held[text]; (len(files) == 0 || files[len(files)-1] != match.Path) && holdsWord(match.Text, text) {
				held[text] = append(files, match.Path)
			}
		}
	}
	return held
}

func holdsWord(line, word string) bool {
	isPart := func(c byte) bool { return c == '_' || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z' }
	for from := 0; word != ""; from++ {
		at := strings.Index(line[from:], word)
		if at < 0 {
			break
		}
		from += at
		if end := from + len(word); (from == 0 || !isPart(line[from-1])) && (end == len(line) || !isPart(line[end])) {
			return true
		}
	}
	return false
}
