package cli

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/proofmark/proofmark/report"
	"github.com/proofmark/proofmark/verify"
)

// liveLine is one line of a terminal that says what is running.
type liveLine struct {
	out     io.Writer
	columns int

	mutex sync.Mutex
	// lead stands before the count of steps.
	lead, doing string
	steps       int
	began       time.Time
	stopped     chan struct{}
}

// watch has a verification's progress shown: as one line on a terminal, and else as a line for each step. The line is
// nil in the second case, and its methods then do nothing.
func (a App) watch(options *verify.Options) *liveLine {
	columns := a.columnsOf(a.Stderr)
	if columns == 0 {
		options.Progress = a.say
		return nil
	}
	line := &liveLine{out: a.Stderr, columns: columns, doing: "reading the change", began: time.Now(), stopped: make(chan struct{})}
	options.Live = func(doing string) { line.change(func() { line.steps, line.doing = line.steps+stepsIn(doing), doing }) }
	go func() {
		ticker := time.NewTicker(time.Second)
		defer ticker.Stop()
		for {
			select {
			case <-ticker.C:
				line.change(func() {})
			case <-line.stopped:
				return
			}
		}
	}()
	return line
}

// stepsIn tells the start of a step, which ends in its quoted command, from a word on one that lasts.
func stepsIn(doing string) int {
	if strings.HasSuffix(doing, `"`) {
		return 1
	}
	return 0
}

const wipe = "\r\x1b[K"

func (l *liveLine) change(edit func()) {
	if l == nil {
		return
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if edit(); l.out != nil {
		text := fmt.Sprintf("%sstep %d · %s · %s", l.lead, l.steps, time.Since(l.began).Round(time.Second), l.doing)
		fmt.Fprint(l.out, wipe+report.OneLine(text, l.columns-1))
	}
}

// above prints something that stays, with the line out of its way.
func (l *liveLine) above(write func()) {
	if l == nil {
		write()
		return
	}
	l.change(func() {
		fmt.Fprint(l.out, wipe)
		write()
	})
}

func (l *liveLine) close() {
	l.change(func() {
		fmt.Fprint(l.out, wipe)
		l.out = nil
		close(l.stopped)
	})
}
