package glmhammer

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/harness/reader"
	"github.com/proofmark/proofmark/verify/internal/markdown"
	"github.com/proofmark/proofmark/verify/internal/pack"
)

// runState is what the run says of itself. Its counters are left out: the agent sets them, and they lag.
type runState struct {
	Plan         string
	Status       string
	Verification string
	Reviews      struct{ Security, QA string }
	Critics      *struct{}
	// RunID is set only in an armed run.
	RunID      string
	PlanSha256 string

	source jsonFile
}

// maxJSON is the size of a state or a seal.
const maxJSON = 2 << 20

// jsonFile is the text that a value was decoded from.
type jsonFile struct{ path, text string }

// placeOf finds the line of a key.
func (f jsonFile) placeOf(key string) claims.Place {
	lower := strings.ToLower(f.text)
	before, _, found := strings.Cut(lower, `"`+strings.ToLower(key)+`"`)
	if !found {
		return claims.Place{Path: f.path}
	}
	return claims.Place{Path: f.path, Line: strings.Count(before, "\n") + 1}
}

// decode reads a JSON object. An agent writes these by hand, so a field of an unexpected type is left empty.
func decode[T any](files *reader.Files, path string, into *T) jsonFile {
	data, ok := files.Merged(path)
	if len(data) > maxJSON {
		files.Refuse(claims.Place{Path: path}, fmt.Sprintf("it is larger than the limit of %d MiB", maxJSON>>20))
		return jsonFile{path: path}
	}
	file := jsonFile{path, markdown.Text(data)}
	if ok {
		file.decode(files, into)
	}
	return file
}

func (f jsonFile) decode(files *reader.Files, into any) bool {
	var syntax *json.SyntaxError
	if err := json.Unmarshal([]byte(f.text), into); errors.As(err, &syntax) {
		line := strings.Count(f.text[:syntax.Offset], "\n") + 1
		files.Refuse(claims.Place{Path: f.path, Line: line}, "it is not JSON: "+pack.NameLimit(syntax).Error())
		return false
	}
	if !strings.HasPrefix(strings.TrimSpace(f.text), "{") {
		files.Refuse(claims.Place{Path: f.path}, "it is not a JSON object")
		return false
	}
	return true
}

func (f *folder) state() runState {
	var state runState
	state.source = decode(&f.Files, f.path(stateFile), &state)
	return state
}

// stoppedStatuses are those in which a run has given up or waits for a person, with what each means.
var stoppedStatuses = map[string]string{
	"awaiting-user":      "it stopped to ask its user",
	"escalated":          "it stopped to ask its user",
	"ended-unverified":   "its user ended it without verification",
	"unverified":         "it ended without verification",
	"migration-required": "a restart interrupted it, and it was never verified",
}

func (s runState) unfinished() []claims.Statement {
	var said []claims.Statement
	say := func(key, format string, args ...any) {
		said = append(said, claims.Statement{Text: fmt.Sprintf(format, args...), Place: s.source.placeOf(key)})
	}
	status := strings.NewReplacer("_", "-", " ", "-").Replace(strings.ToLower(s.Status))
	if meaning, stopped := stoppedStatuses[status]; stopped {
		say("status", "the run's status is %q: %s", s.Status, meaning)
	} else if strings.EqualFold(s.Verification, "unverified") {
		say("verification", "the run's verification is %q", s.Verification)
	}
	for _, review := range [][2]string{{"security", s.Reviews.Security}, {"qa", s.Reviews.QA}} {
		if slices.Contains([]string{"fail", "failed"}, strings.ToLower(review[1])) {
			say(review[0], "the run records its %s review as %q", review[0], review[1])
		}
	}
	return said
}
