package observe

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"maps"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/claims"
)

// fingerprint sums up the edit of one file, and counts the lines that the file has after it.
func fingerprint(repo *change.Repo, file change.File) (claims.Edit, map[string]int, error) {
	before, err := digestVersion(repo, file.Old)
	if err != nil {
		return claims.Edit{}, nil, err
	}
	after, err := digestVersion(repo, file.New)
	if err != nil {
		return claims.Edit{}, nil, err
	}
	edit := claims.Edit{Before: before.whole, After: after.whole, Lines: map[string]claims.LineCount{}}
	for _, side := range []digestedVersion{before, after} {
		for line := range side.lines {
			if before.lines[line] != after.lines[line] {
				edit.Lines[line] = claims.LineCount{Before: before.lines[line], After: after.lines[line]}
			}
		}
	}
	return edit, after.lines, nil
}

// sameEdit reports whether an edit is still the earlier one. current counts the lines of the file as it is now.
func sameEdit(e, earlier claims.Edit, current map[string]int) bool {
	switch {
	case earlier.Before == earlier.After:
		return e.Before == e.After
	case earlier.After == "":
		return e.After == ""
	case e.Before == earlier.Before:
		return e.After == earlier.After
	}
	// The base has edited the file too, so only the lines that the change itself adds and removes can be compared.
	lines := maps.Clone(earlier.Lines)
	maps.Copy(lines, e.Lines)
	for line := range lines {
		then, now := earlier.Lines[line], e.Lines[line]
		madeByBase := current[line] == then.After && min(0, then.Growth()) <= now.Growth() && now.Growth() <= max(0, then.Growth())
		if now.Growth() != then.Growth() && !madeByBase {
			return false
		}
	}
	return true
}

// digestedVersion is one version of a file.
type digestedVersion struct {
	whole string
	lines map[string]int
}

// digestVersion hashes a file as a whole and line by line. The file's kind counts as a line, so that a change of mode
// is an edit. Content that is not text counts as a single line.
func digestVersion(repo *change.Repo, entry change.Entry) (digestedVersion, error) {
	if entry.Kind == change.Absent {
		return digestedVersion{}, nil
	}
	text := []byte(entry.ID)
	if entry.IsFile() {
		content, err := repo.Blob(entry)
		switch {
		case err != nil && !errors.Is(err, change.ErrTooLarge):
			return digestedVersion{}, err
		case err == nil && !bytes.Contains(content, []byte{0}):
			text = bytes.TrimPrefix(content, []byte("\ufeff"))
		}
	}
	whole, lines := sha256.New(), map[string]int{}
	for line := range bytes.Lines(append([]byte{0, '0' + byte(entry.Kind), '\n'}, text...)) {
		if line = bytes.TrimRight(line, " \t\r\n"); len(line) > 0 {
			sum := sha256.Sum256(line)
			whole.Write(sum[:])
			lines[hex.EncodeToString(sum[:16])]++
		}
	}
	return digestedVersion{hex.EncodeToString(whole.Sum(nil)), lines}, nil
}
