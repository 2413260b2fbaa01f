// Package hook answers a coding agent that is about to stop. It is early feedback: the agent can edit its own settings.
package hook

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"github.com/proofmark/proofmark/internal/cache"
	"github.com/proofmark/proofmark/internal/words"
	"github.com/proofmark/proofmark/report"
	"github.com/proofmark/proofmark/verify"
)

const (
	// Timeout is what an agent's settings allow the hook.
	Timeout = 10 * time.Minute
	// Patience ends the hook while it can still say why.
	Patience = Timeout - 30*time.Second
	// mostInARow is how often an agent is sent back before it may stop, whatever still blocks.
	mostInARow   = 3
	mostWarnings = 3
)

// session is what the hook remembers of one conversation.
type session struct {
	// Answered is the fingerprint of the work that was last answered.
	Answered string
	// InARow counts the times that the agent was sent back since it last stopped, and Warned says that one was for warnings.
	InARow int
	Warned bool
	// Settled are the findings that the agent is not sent back for again.
	Settled []string
}

// Run judges the work tree and prints one JSON object or nothing. An error is a remark for standard error.
func Run(ctx context.Context, options verify.Options, in io.Reader, out io.Writer) error {
	e, err := readEvent(in)
	if err != nil || !e.isAnEnd() {
		return err
	}
	options.Repo = e.dir()
	work, err := verify.Fingerprint(ctx, options)
	if err != nil {
		return e.remark(out, "the work was not judged: "+err.Error())
	} else if work == "" {
		return nil
	}
	past, remember := recall(ctx, options.Cache, e)
	if past.Answered == work {
		remember(past)
		return nil
	}
	result := verify.Verify(ctx, options)
	if ctx.Err() != nil && result.Verdict == verify.Unverified {
		result.Headline = "it was stopped before it could finish; run `proofmark verify --worktree`, or give the hook `--depth replay`"
	}
	next, reason, remark := past.after(result)
	// Where nothing can be counted, the agent's own flag is all that keeps it from going round for ever.
	if next.Answered = work; !remember(next) && e.wasSentBack() {
		reason = ""
	}
	switch {
	case reason != "":
		return json.NewEncoder(out).Encode(e.sendBack(reason))
	case remark != "":
		return e.remark(out, remark)
	}
	return nil
}

// remark is for the agent's user. It is returned as an error where the agent shows none.
func (e event) remark(out io.Writer, text string) error {
	if !e.showsMessages() {
		return errors.New(text)
	}
	return json.NewEncoder(out).Encode(answer{ForUser: "Proofmark: " + report.Plain(text)})
}

// recall waits for the session's record, since two copies of the hook may be asked at once. remember lets go of it.
func recall(ctx context.Context, root string, e event) (past session, remember func(session) bool) {
	dir, _ := filepath.Abs(e.dir())
	for root != "" && ctx.Err() == nil {
		entry, err := cache.Open(root, cache.Key("session", e.session(), dir))
		if errors.Is(err, cache.ErrBusy) {
			time.Sleep(100 * time.Millisecond)
			continue
		} else if err != nil {
			break
		}
		past, _ = cache.Take[session](entry)
		return past, func(next session) bool { return errors.Join(cache.Keep(entry, next, 0), entry.Close()) == nil }
	}
	return past, func(session) bool { return false }
}

// after decides what a result asks of the agent: a reason to send it back, or else a remark for its user.
func (s session) after(result verify.Result) (next session, reason, remark string) {
	blocks, warnings := s.unsettled(result, verify.Block), s.unsettled(result, verify.Warn)
	warnings = warnings[:min(len(warnings), mostWarnings)]
	switch {
	case len(blocks) > 0 && s.InARow < mostInARow:
		s.InARow++
		return s, "Proofmark would block this work. Mend the following, then finish again. Do not weaken tests, and leave Proofmark's " +
			"policy alone. If a finding is wrong or only a maintainer can mend it, say so and stop.\n\n" + report.Advice(blocks) +
			"\n`proofmark verify --worktree` shows the whole report.", ""
	case result.Verdict == verify.Blocked:
		return session{Settled: s.settling(blocks)}, "", "the work is still blocked: " + result.Headline
	case result.Verdict == verify.Unverified:
		return session{Settled: s.Settled}, "", "the work is unverified: " + result.Headline
	case len(warnings) > 0 && !s.Warned:
		return session{InARow: s.InARow + 1, Warned: true, Settled: s.settling(s.unsettled(result, verify.Warn))},
			fmt.Sprintf("Proofmark passes this work, with %s that a reviewer will see. Mend what is worth it, or say why not. "+
				"You are told this only once.\n\n%s", words.Count(len(warnings), "warning"), report.Advice(warnings)), ""
	}
	return session{Settled: s.settling(s.unsettled(result, verify.Warn))}, "", ""
}

// nameOf leaves out the line and the counts, which move with any edit.
func nameOf(f verify.Finding) string {
	return fmt.Sprint(f.Level, f.Rule, f.Path, f.Task, quoted.FindString(f.Message))
}

var quoted = regexp.MustCompile(`"[^"]*"`)

func (s session) unsettled(result verify.Result, level verify.Level) []verify.Finding {
	return slices.DeleteFunc(slices.Clone(result.Findings), func(f verify.Finding) bool {
		// An edit of the gate is for a maintainer to read.
		return f.Level != level || f.Rule == "gate-edited" && level == verify.Warn || slices.Contains(s.Settled, nameOf(f))
	})
}

func (s session) settling(findings []verify.Finding) []string {
	for _, f := range findings {
		s.Settled = append(s.Settled, nameOf(f))
	}
	return s.Settled
}
