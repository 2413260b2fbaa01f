package fakegithub

import (
	"net/http"
	"net/http/httptest"
	"strings"
)

// Fault makes the server fail some requests.
type Fault struct {
	// Method and a part of the path choose the requests.
	Method, Path string
	// Times is how many of them fail.
	Times int

	Status     int
	RetryAfter string
	// Applied means that the request takes effect, and only the answer is lost.
	Applied bool
}

// Inject adds a fault.
func (s *Server) Inject(fault Fault) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.faults = append(s.faults, &fault)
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
		if fault.RetryAfter != "" {
			w.Header().Set("Retry-After", fault.RetryAfter)
		}
		refuse(w, fault.Status, http.StatusText(fault.Status))
	})
}

func (s *Server) takeFault(r *http.Request) *Fault {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, fault := range s.faults {
		if fault.Times > 0 && fault.Method == r.Method && strings.Contains(r.URL.Path, fault.Path) {
			fault.Times--
			return fault
		}
	}
	return nil
}
