package fakegithub

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/proofmark/proofmark/internal/testneed"
)

func TestValidationTellsGoodRequestsFromBad(t *testing.T) {
	t.Parallel()
	router, err := loadDescription(testneed.Shared(t, "samples/github/openapi.json"))
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		name, path, body string
		valid            bool
	}{
		{"a completed run", "check-runs", `{"name": "n", "head_sha": "a", "status": "completed", "conclusion": "success"}`, true},
		{"an unknown conclusion", "check-runs", `{"name": "n", "head_sha": "a", "status": "completed", "conclusion": "pass"}`, false},
		{"no head", "check-runs", `{"name": "n", "status": "completed", "conclusion": "success"}`, false},
		{"a comment", "issues/1/comments", `{"body": "text"}`, true},
		{"a comment without a body", "issues/1/comments", `{}`, false},
		{"an unknown operation", "receipts", `{}`, false},
	} {
		request := httptest.NewRequest(http.MethodPost, "/repos/"+Repository+"/"+c.path, strings.NewReader(c.body))
		request.Header.Set("Content-Type", "application/json")
		if err := validate(router, request); (err == nil) != c.valid {
			t.Errorf("%s: valid should be %t, and the error is %v", c.name, c.valid, err)
		}
	}
}
