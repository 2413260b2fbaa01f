package bench

import (
	"encoding/base64"
	"fmt"
	"os"
	"os/exec"
	"testing"

	"github.com/proofmark/proofmark/internal/fakegithub"
	"github.com/proofmark/proofmark/internal/scenario"
)

func BenchmarkFetch(b *testing.B) {
	binary := build(b)
	b.Run("large-base", func(b *testing.B) { compareFetch(b, binary, usual.onLargeBase(b)) })
	b.Run("real-base", func(b *testing.B) { compareFetch(b, binary, usual.onRealBase(b)) })
}

// compareFetch counts what the server sends, once the base has moved on from where the pull request began.
func compareFetch(b *testing.B, binary proofmark, repo string) {
	const laterCommits = 200
	var h history
	h.Branch(scenario.Base, git(b, repo, "rev-parse", scenario.Base))
	for i := range laterCommits {
		h.Commit(scenario.Base, "Move on", files{fmt.Sprintf("later/file%d.go", i): code(fmt.Sprintf("Later%dStep", i), 8)})
	}
	h.Commit(scenario.Base, "Set the policy", files{".github/proofmark.yml": "depth: static\n"})
	h.AddTo(b, repo)

	server := fakegithub.New(b, repo)
	credential := base64.StdEncoding.EncodeToString([]byte("x-access-token:" + fakegithub.WriteToken))
	git(b, b.TempDir(), "-c", "http.extraHeader=Authorization: Basic "+credential,
		"clone", "--quiet", "--bare", "--depth=1", "--branch="+scenario.Head, server.URL+"/"+fakegithub.Repository+".git")
	cloned := server.BytesSent()

	action := exec.CommandContext(b.Context(), string(binary), "action")
	action.Env = os.Environ()
	for name, value := range server.JobEnv(server.Open(fakegithub.Pull{Base: scenario.Base, Head: scenario.Head})) {
		action.Env = append(action.Env, name+"="+value)
	}
	timed(b, action)
	report(b, float64(server.BytesSent()-cloned)/1e6, float64(cloned)/1e6, "MB", 1.5)
}
