package fakegithub

import (
	"net/http"
	"sync"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
	"github.com/getkin/kin-openapi/routers/gorillamux"

	"github.com/proofmark/proofmark/internal/testneed"
)

// description is loaded once for all the servers of a test binary.
var description struct {
	once   sync.Once
	router routers.Router
	err    error
}

func loadDescription(path string) (routers.Router, error) {
	document, err := openapi3.NewLoader().LoadFromFile(path)
	if err != nil {
		return nil, err
	}
	document.Servers = nil
	return gorillamux.NewRouter(document)
}

// validated holds each request against GitHub's API description. Without that file only a subtest skips, and the
// test itself goes on. A benchmark checks nothing.
func validated(tb testing.TB, next http.Handler) http.Handler {
	tb.Helper()
	t, isTest := tb.(*testing.T)
	if !isTest {
		return next
	}
	var router routers.Router
	t.Run("API description", func(t *testing.T) {
		path := testneed.Shared(t, "samples/github/openapi.json")
		description.once.Do(func() { description.router, description.err = loadDescription(path) })
		if description.err != nil {
			t.Fatal(description.err)
		}
		router = description.router
	})
	if router == nil {
		return next
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if err := validate(router, r); err != nil {
			t.Errorf("%s %s breaks GitHub's API description: %v", r.Method, r.URL, err)
			refuse(w, http.StatusUnprocessableEntity, "Invalid request")
			return
		}
		next.ServeHTTP(w, r)
	})
}

func validate(router routers.Router, r *http.Request) error {
	route, parameters, err := router.FindRoute(r)
	if err != nil {
		return err
	}
	return openapi3filter.ValidateRequest(r.Context(), &openapi3filter.RequestValidationInput{
		Request: r, PathParams: parameters, Route: route, Options: &openapi3filter.Options{SkipSettingDefaults: true},
	})
}
