package verify

import (
	"os"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/redact"
	"github.com/proofmark/proofmark/verify/internal/run/sandbox/host"
)

// secrets is the one list of the values that nothing may show, whatever the depth and the sandbox.
func (v *verification) secrets() []string {
	return slices.Concat(v.options.Secrets, []string{v.options.Origin.Token}, host.Credentials(), v.policySecrets())
}

// policySecrets are the values of the policy's env. A word that the committed policy spells out, such as "postgres",
// is not among them: every reader of the repository knows it, and it is part of the names of files and tests.
func (v *verification) policySecrets() (values []string) {
	for _, entry := range v.facts.Policy.Env {
		name, value, written := strings.Cut(entry, "=")
		switch {
		case !written:
			values = append(values, os.Getenv(name))
		case v.options.PolicyFile != "" || !redact.IsWord(value):
			values = append(values, value)
		}
	}
	return values
}

// redactOutput covers the two ways out of a verification: progress lines from now on, and the result, which goes
// through the function that it returns.
func (v *verification) redactOutput() func(Result) Result {
	if progress := v.options.Progress; progress != nil {
		v.options.Progress = func(line string) { progress(redact.New(v.secrets()).Text(line)) }
	}
	return func(result Result) Result {
		redact.Fields(redact.New(v.secrets()), &result)
		return result
	}
}
