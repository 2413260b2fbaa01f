package shell

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// The statuses with which a shell reports a program that it could not start, and one whose reader went away.
const (
	cannotExecute = 126
	NotFound      = 127
	pipeClosed    = 141
)

// prelude defines the wrappers. It is one line of POSIX sh, so that a script keeps its line numbers, and has no single
// quote, so that it fits inside "sh -c". The redirections keep "set -x" out of what a script captures.
var prelude = strings.Join([]string{
	`__watch() { {`,
	`__call=$1; shift; __status=0; "$@" 2>&7 7>&- || __status=$?;`,
	fmt.Sprintf(`[ $__status != %d ] || __status=0;`, pipeClosed),
	`echo "$__call $__status" >>"${PROOFMARK_STATUS_LOG-/dev/null}" || :;`,
	`case " ${PROOFMARK_FORGIVEN-} " in *" $__call "*) return 0;; esac;`,
	`return $__status; } 7>&2 2>/dev/null; };`,
	`__drain() { __read=0; "$@" || __read=$?; cat >/dev/null; return $__read; };`,
	`__sip() { __read=0; "$@" || __read=$?; timeout 30 head -c 16000000 >/dev/null 2>&1 || :; return $__read; }; `,
}, " ")

const (
	drainer      = "__drain "
	briefDrainer = "__sip "
)

func watcher(index int) string {
	return fmt.Sprintf("__watch %d ", index)
}

// edit puts text at an offset of the script, in place of as many bytes as it replaces.
type edit struct {
	at, replaces int
	text         string
}

// Launched is a script that, when it is Watched, has a launcher's words before each chosen program. The launcher must
// have no single quote.
func (s Script) Launched(launcher string, chosen func(program string) bool) Script {
	s.edits = slices.Clone(s.edits)
	for _, program := range s.programs {
		if chosen(program.text) {
			s.edits = append(s.edits, edit{at: program.at, text: launcher})
		}
	}
	return s
}

// Watched returns a script that behaves like s and appends each call's exit status to the file log, with the
// variables that it needs. To the rest of the script, the forgiven calls seem to pass.
func (s Script) Watched(log string, forgiven []Exit) (script string, env []string) {
	edits := slices.Clone(s.edits)
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Compare(a.at, b.at) })
	var text, indexes strings.Builder
	done := 0
	for _, e := range edits {
		text.WriteString(s.Text[done:e.at])
		text.WriteString(e.text)
		done = e.at + e.replaces
	}
	text.WriteString(s.Text[done:])
	for _, exit := range forgiven {
		fmt.Fprint(&indexes, exit.Index, " ")
	}
	return text.String(), []string{"PROOFMARK_STATUS_LOG=" + log, "PROOFMARK_FORGIVEN=" + indexes.String()}
}

// Exit is a status with which a call ended.
type Exit struct {
	Call
	Code int
	// Index is the call's position in its script.
	Index int
}

// Exits reads the log of a watched script. A call that ran in a loop appears once for each status that it had.
func (s Script) Exits(log string) []Exit {
	var exits []Exit
	seen := map[Exit]bool{}
	for line := range strings.Lines(log) {
		var exit Exit
		if _, err := fmt.Sscan(line, &exit.Index, &exit.Code); err != nil || exit.Index < 0 || exit.Index >= len(s.Calls) {
			continue
		}
		if exit.Call = s.Calls[exit.Index]; !seen[exit] {
			seen[exit] = true
			exits = append(exits, exit)
		}
	}
	return exits
}

func (c Call) mustPass() bool {
	return c.Kind == Test || c.Kind == Build
}

// Failed says that the call failed and that the script cannot have meant it to.
func (e Exit) Failed() bool {
	switch {
	case e.Code == 0 || e.Fate >= handled:
		return false
	case e.mustPass():
		return true
	case e.Kind == Lint:
		return e.Fate <= paged
	case e.Kind == Look:
		return e.Fate == dropped
	case e.Kind == Artifact:
		return (e.Fate == paged && !e.stopped()) || (e.Fate == dropped && (e.Code == NotFound || e.Code == cannotExecute))
	}
	return false
}

// Doubtful says that the call failed unheeded, but is of a kind that a script may run to show an error.
func (e Exit) Doubtful() bool {
	return e.Code != 0 && e.Fate <= excused && (e.Kind == Artifact || e.Kind == Lint) && !e.Failed() && !e.stopped()
}

// stopped says that timeout or kill ended the call, as a script ends a server.
func (e Exit) stopped() bool {
	const timedOut, interrupted, killed, terminated = 124, 130, 137, 143
	return slices.Contains([]int{timedOut, interrupted, killed, terminated}, e.Code)
}

// Demanded says that the call failed and that the script wants it to.
func (e Exit) Demanded() bool {
	return e.Code != 0 && e.Fate == demanded
}

// Optional says that the script is written to carry on when the call fails.
func (e Exit) Optional() bool {
	return !e.Failed() && (e.Fate == excused || e.Fate == handled)
}
