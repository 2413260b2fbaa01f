package fakegithub

import (
	"cmp"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
)

// Call is a request to the API or to git.
type Call struct {
	Method, Path string
}

// Breakage is a way for a connection to fail.
type Breakage int

// The ways.
const (
	// Hang says nothing until the client gives up.
	Hang Breakage = iota + 1
	// Drop closes the connection without an answer.
	Drop
	// BreakOff closes it in the middle of a successful answer.
	BreakOff
)

// Fault makes the server fail some requests.
type Fault struct {
	// Method and a part of the path choose the requests.
	Method, Path string
	// Skip of them succeed, and then Times of them fail.
	Skip, Times int

	// Status, Header and Message are the answer, unless there is a Breakage.
	Status   int
	Header   http.Header
	Message  string
	Breakage Breakage
	// Applied means that the request takes effect, and only the answer is lost.
	Applied bool
}

// Inject adds a fault.
func (s *Server) Inject(fault Fault) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.faults = append(s.faults, &fault)
}

// Calls returns every request so far, in order.
func (s *Server) Calls() []Call {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return slices.Clone(s.calls)
}

// Unspent returns the faults that have failures left.
func (s *Server) Unspent() []Fault {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	var left []Fault
	for _, fault := range s.faults {
		if fault.Times > 0 {
			left = append(left, *fault)
		}
	}
	return left
}

func (s *Server) faulty(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fault := s.takeFault(r)
		if fault == nil {
			next.ServeHTTP(w, r)
			return
		}
		if fault.Applied {
			next.ServeHTTP(httptest.NewRecorder(), r)
		}
		// Only with the body read does the server notice that the client has gone.
		_, _ = io.Copy(io.Discard, r.Body)
		switch fault.Breakage {
		case Hang:
			<-r.Context().Done()
		case BreakOff:
			_, _ = io.WriteString(w, "{")
			_ = http.NewResponseController(w).Flush()
			fallthrough
		case Drop:
			panic(http.ErrAbortHandler)
		default:
			maps.Copy(w.Header(), fault.Header)
			refuse(w, fault.Status, cmp.Or(fault.Message, http.StatusText(fault.Status)))
		}
	})
}

func (s *Server) takeFault(r *http.Request) *Fault {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.calls = append(s.calls, Call{r.Method, r.URL.Path})
	for _, fault := range s.faults {
		if fault.Times == 0 || fault.Method != r.Method || !strings.Contains(r.URL.Path, fault.Path) {
			continue
		}
		if fault.Skip--; fault.Skip < 0 {
			fault.Times--
			return fault
		}
	}
	return nil
}
