package fakegithub

import "net/http"

// BytesSent is the size of all answers so far, git's and the API's, without their headers.
func (s *Server) BytesSent() int64 {
	return s.sent.Load()
}

func (s *Server) counted(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		next.ServeHTTP(countingWriter{w, s}, r)
	})
}

type countingWriter struct {
	http.ResponseWriter
	server *Server
}

func (w countingWriter) Write(body []byte) (int, error) {
	w.server.sent.Add(int64(len(body)))
	return w.ResponseWriter.Write(body)
}
