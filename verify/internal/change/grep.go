package change

import (
	"context"
	"strconv"
	"strings"
)

// Match is a line that holds a word that was searched for.
type Match struct {
	Path string
	Line
}

// Grep finds the lines of text files that hold any of the words, in one process. It reads every file that the git
// pathspecs match, or the whole tree when there are none.
func (t *Tree) Grep(ctx context.Context, words []string, pathspecs ...string) ([]Match, error) {
	if len(words) == 0 {
		return nil, nil
	}
	if err := t.repo.fetchWhole(ctx, t); err != nil {
		return nil, err
	}
	args := []string{"grep", "-z", "-n", "-I", "-F", "--no-color", "--no-column", "--no-recurse-submodules", "-f", "-", t.Commit, "--"}
	out, err := t.repo.git.feed(ctx, strings.Join(words, "\n"), append(args, pathspecs...)...)
	if foundNothing(err) {
		return nil, nil
	}
	var matches []Match
	for out != "" {
		var path, number, text string
		path, out, _ = strings.Cut(out, "\x00")
		number, out, _ = strings.Cut(out, "\x00")
		text, out, _ = strings.Cut(out, "\n")
		line, _ := strconv.Atoi(number)
		matches = append(matches, Match{strings.TrimPrefix(path, t.Commit+":"), Line{line, strings.TrimSuffix(text, "\r")}})
	}
	return matches, err
}
