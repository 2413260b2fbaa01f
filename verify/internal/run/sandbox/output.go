package sandbox

import (
	"fmt"
	"io"
	"strings"
	"sync"
)

// OutputLimit is how many bytes of a stream are kept: half from its start and half from its end.
const OutputLimit = 4 << 20

// Capture gathers a command's output in bounded memory. Each stream takes writes from one goroutine at a time.
type Capture struct {
	Stdout, Stderr io.Writer

	stdout, stderr, both ends
}

// NewCapture returns an empty Capture.
func NewCapture() *Capture {
	c := &Capture{}
	c.Stdout, c.Stderr = io.MultiWriter(&c.stdout, &c.both), io.MultiWriter(&c.stderr, &c.both)
	return c
}

// Finish completes outcome with the texts of both streams.
func (c *Capture) Finish(outcome Outcome) Outcome {
	outcome.Stdout, outcome.Stderr, outcome.Output = c.stdout.String(), c.stderr.String(), c.both.String()
	if outcome.TimedOut {
		outcome.ExitCode = TimeoutExitCode
	}
	return outcome
}

// ends keeps the start and the end of what is written to it.
type ends struct {
	mu         sync.Mutex
	head, tail []byte
	total      int64
}

const half = OutputLimit / 2

func (e *ends) Write(p []byte) (int, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.total += int64(len(p))
	room := min(len(p), half-len(e.head))
	e.head = append(e.head, p[:room]...)
	e.tail = append(e.tail, p[room:]...)
	if len(e.tail) > 2*half {
		e.tail = append(e.tail[:0], e.tail[len(e.tail)-half:]...)
	}
	return len(p), nil
}

func (e *ends) String() string {
	cut := ""
	if e.total > OutputLimit {
		cut = fmt.Sprintf("\n[%d bytes of output left out]\n", e.total-OutputLimit)
	}
	return strings.ToValidUTF8(string(e.head)+cut+string(e.tail[max(0, len(e.tail)-half):]), "\uFFFD")
}
