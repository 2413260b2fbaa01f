package run

import (
	"fmt"
	"strconv"
	"strings"
	"sync"
	"time"
)

const heartbeat = time.Minute

// announce reports that a step starts and that it lasts. The function that it returns reports the end.
func (p *Pool) announce(step *Step) func(error) {
	subject := fmt.Sprintf("%s (%s): %s", step.Kind, step.Tree, Brief(step.Command))
	p.tell(p.Live, subject)
	start, ticker, ended := time.Now(), time.NewTicker(heartbeat), make(chan struct{})
	var beating sync.WaitGroup
	beating.Go(func() {
		for {
			select {
			case <-ticker.C:
				p.tell(p.Progress, fmt.Sprintf("%s still running after %s", subject, time.Since(start).Round(time.Second)))
			case <-ended:
				return
			}
		}
	})
	return func(err error) {
		ticker.Stop()
		close(ended)
		beating.Wait()
		p.tell(p.Progress, fmt.Sprintf("%s %s after %.1fs", subject, ending(step, err), time.Since(start).Seconds()))
	}
}

func ending(step *Step, err error) string {
	switch {
	case err != nil:
		return "stopped"
	case step.TimedOut:
		return "timed out"
	case step.Kind == Control:
		// A check is meant to fail there, and only the control knows what that shows.
		return "done"
	case step.Failed():
		return "failed"
	}
	return "passed"
}

// Brief quotes the start of a command on one line.
func Brief(command string) string {
	const most = 100
	line, _, more := strings.Cut(strings.TrimSpace(command), "\n")
	if letters := []rune(line); len(letters) > most {
		line, more = string(letters[:most]), true
	}
	if more {
		line += " …"
	}
	return strconv.Quote(line)
}
