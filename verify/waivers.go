package verify

import (
	"context"
	"fmt"
	"sync"

	"github.com/proofmark/proofmark/verify/internal/rules"
	"github.com/proofmark/proofmark/verify/internal/waiver"
)

// ruling is what the reviewers make of some findings.
type ruling struct {
	granted waiver.Granted
	// blocking are the rules that block in spite of the waivers.
	blocking   []string
	howToWaive string
	notices    []string
}

// reviewers returns the function that rules on findings. It asks for the reviews only when one blocks, and only once.
func reviewers(ctx context.Context, in input) func([]rules.Finding) ruling {
	terms := func() waiver.Terms {
		return waiver.Terms{Pull: *in.options.Pull, Who: in.facts.Policy.Waiver, Head: in.change.Head.Commit}
	}
	ask := sync.OnceValue(func() (r ruling) {
		err := func() (err error) {
			defer catchPanic(&err)
			r.granted, r.notices, err = terms().Read(ctx)
			return err
		}()
		if err != nil {
			r.notices = append(r.notices, fmt.Sprintf("a waiver may have been missed, so run the job again if there is one: %v", err))
		}
		return r
	})
	return func(findings []rules.Finding) (r ruling) {
		if r.blocking = r.granted.Blocking(findings); len(r.blocking) > 0 && in.options.Pull != nil {
			r = ask()
			r.blocking = r.granted.Blocking(findings)
			r.howToWaive = terms().HowTo(r.blocking)
		}
		return r
	}
}
