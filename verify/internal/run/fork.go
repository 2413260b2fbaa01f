package run

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/proofmark/proofmark/verify/internal/run/testresult"
)

// common is what a pool shares with its forks.
type common struct {
	lastStep atomic.Int64
	reused   atomic.Bool
	// repository guards Checkout and Paths, which both read it and keep what they find.
	repository sync.Mutex
	progress   sync.Mutex
	names      testresult.Register
}

// Forks returns a pool for each job but the first. Each may be used at the same time as this one and the others, and
// has no checkout until it opens one. A reset would clear the state under another job's tests, so with one there are none.
func (p *Pool) Forks() (forks []*Pool) {
	if p.ResetCommand.Key != "" {
		return nil
	}
	for range p.Jobs - 1 {
		fork := *p
		fork.common, fork.steps, fork.shared, fork.outside = p.inCommon(), nil, nil, outside{}
		forks = append(forks, &fork)
	}
	return forks
}

func (p *Pool) inCommon() *common {
	if p.common == nil {
		p.common = &common{}
	}
	return p.common
}

func (p *Pool) nextStep() StepID { return StepID(p.inCommon().lastStep.Add(1)) }

func (p *Pool) checkOut(ctx context.Context, commit, dir string) error {
	p.inCommon().repository.Lock()
	defer p.common.repository.Unlock()
	return p.Checkout(ctx, commit, dir)
}

// Say tells how a step that lasts is getting on.
func (p *Pool) Say(line string) {
	p.tell(p.Live, line)
	p.tell(p.Progress, line)
}

func (p *Pool) tell(to func(string), line string) {
	if to != nil {
		p.inCommon().progress.Lock()
		defer p.common.progress.Unlock()
		to(line)
	}
}
