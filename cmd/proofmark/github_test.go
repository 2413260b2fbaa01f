package main

import (
	"os"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/proofmark/proofmark/internal/fakegithub"
)

// github serves the current folder on a stand-in, and sets the variables of a job on a branch's pull request to main:
// github BRANCH [THE MAINTAINER'S REVIEW]
func github(t *testing.T) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, _ bool, args []string) {
		server := fakegithub.New(t, ts.MkAbs("."))
		pull := server.Open(fakegithub.Pull{Base: "main", Head: args[0], Author: "contributor"})
		for _, body := range args[1:] {
			server.AddReview(pull, fakegithub.Review{By: fakegithub.Owner, Body: body})
		}
		for name, value := range server.JobEnv(pull) {
			ts.Setenv(name, value)
		}
	}
}

// windows saves files again with a byte order mark and CRLF: windows FILE...
func windows(ts *testscript.TestScript, _ bool, args []string) {
	for _, name := range args {
		ts.Check(os.WriteFile(ts.MkAbs(name), []byte("\ufeff"+strings.ReplaceAll(ts.ReadFile(name), "\n", "\r\n")), 0o644))
	}
}
