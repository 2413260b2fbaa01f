package control

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/proofmark/proofmark/verify/internal/run"
)

// Run starts the controls in order, as many at once as the pool has jobs, for at most the budget. The outcomes are in
// the order of the controls. With an error, it returns those that it had.
func Run(ctx context.Context, pool *run.Pool, controls []Control, budget time.Duration) ([]Outcome, error) {
	c := &crew{controls: controls, turns: make([]turn, len(controls)), deadline: time.Now().Add(budget), spare: pool.Forks()}
	c.idle, c.news = []worker{{runner: c.runnerIn(pool)}}, make(chan func(), 1+len(c.spare))
	// A set-up that is still going when all controls have ended is of no more use.
	ctx, cancel := context.WithCancel(ctx)
	defer c.working.Wait()
	defer cancel()
	for c.assign(ctx); c.running > 0; c.assign(ctx) {
		(<-c.news)()
	}
	var outcomes []Outcome
	for _, turn := range c.turns {
		if turn.outcome != nil {
			outcomes = append(outcomes, *turn.outcome)
		}
	}
	return outcomes, c.err
}

// crew hands controls to workers. Only the goroutine of Run changes it: the others send it their news.
type crew struct {
	controls []Control
	turns    []turn
	deadline time.Time
	idle     []worker
	// spare are the pools in which nothing is set up yet.
	spare              []*run.Pool
	running, settingUp int
	// workers counts those that were added to the first.
	workers int
	news    chan func()
	working sync.WaitGroup
	err     error
}

// turn is how far a control has come. Its outcome is nil until it has ended.
type turn struct {
	started bool
	outcome *Outcome
}

// worker is a runner with the steps of its set-up, until an outcome has those.
type worker struct {
	*runner
	setup []Step
}

func (c *crew) runnerIn(pool *run.Pool) *runner {
	return &runner{pool: pool, deadline: c.deadline, alone: map[string]*run.Step{}, effects: map[run.StepID]Effect{}}
}

// assign gives each idle worker a control, and adds a worker for each control that is left waiting.
func (c *crew) assign(ctx context.Context) {
	if c.err != nil {
		return
	}
	due := c.due()
	for ; len(due) > 0 && len(c.idle) > 0; due, c.idle = due[1:], c.idle[1:] {
		c.start(ctx, c.idle[0], due[0])
	}
	for ; len(due) > c.settingUp && len(c.spare) > 0 && time.Now().Before(c.deadline); c.spare = c.spare[1:] {
		c.addWorker(ctx, c.spare[0], c.controls[due[0]].Head)
	}
}

// due lists the controls that can start. One that an earlier control may yet make needless waits for that.
func (c *crew) due() (due []int) {
	noticed, open, ended := map[string]bool{}, map[string]bool{}, map[string]*Outcome{}
	for i, control := range c.controls {
		unless := func(set map[string]bool) bool {
			return slices.ContainsFunc(control.Unless, func(id string) bool { return set[id] })
		}
		switch turn := c.turns[i]; {
		case provenAtAGlance(control, ended[control.Glance]) != "":
			noticed[control.ID] = true
		case turn.outcome != nil:
			noticed[control.ID], ended[control.ID] = turn.outcome.NoticedBy != "", turn.outcome
		case turn.started || !unless(noticed):
			if !turn.started && !unless(open) && !open[control.Glance] {
				due = append(due, i)
			}
			open[control.ID] = true
		}
	}
	return due
}

func (c *crew) start(ctx context.Context, w worker, i int) {
	c.turns[i].started = true
	c.running++
	c.aside(func() func() {
		outcome, err := w.run(ctx, c.controls[i])
		outcome.ID, outcome.CutShort, outcome.Steps = c.controls[i].ID, err != nil, append(w.setup, outcome.Steps...)
		return func() {
			c.running--
			c.turns[i].outcome, c.idle, c.err = &outcome, append(c.idle, worker{runner: w.runner}), cmp.Or(c.err, err)
		}
	})
}

// addWorker sets the head up before it takes a control, so that a set-up which is slow or fails holds none back.
func (c *crew) addWorker(ctx context.Context, pool *run.Pool, head string) {
	c.settingUp++
	c.workers++
	w, name := worker{runner: c.runnerIn(pool)}, fmt.Sprintf("head, job %d", c.workers+1)
	c.aside(func() func() {
		// If it fails, the progress says so and the other workers do all there is to do.
		tree, _, _ := pool.Shared(ctx, name, head)
		for _, step := range pool.Steps() {
			w.setup = append(w.setup, Step{Step: step})
		}
		return func() {
			if c.settingUp--; tree != nil {
				c.idle = append(c.idle, w)
			}
		}
	})
}

// aside does work in a goroutine, and sends what that returns to Run. A panic goes the same way, since only there can it be caught.
func (c *crew) aside(work func() func()) {
	c.working.Go(func() {
		defer func() {
			if fault := recover(); fault != nil {
				c.news <- func() { panic(fault) }
			}
		}()
		c.news <- work()
	})
}
