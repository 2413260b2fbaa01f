package verify

import (
	"os"
	"slices"
	"strings"

	languages "github.com/proofmark/proofmark/verify/internal/lang/all"
	"github.com/proofmark/proofmark/verify/internal/redact"
	"github.com/proofmark/proofmark/verify/internal/run/sandbox/host"
)

// secrets is the one list of the values that nothing may show, whatever the depth and the sandbox.
func (in input) secrets() []string {
	return slices.Concat(in.options.Secrets, []string{in.options.Origin.Token}, host.Credentials(languages.Languages.Tools()), in.policySecrets())
}

// policySecrets are the values of the policy's env. A word that the committed policy spells out, such as "postgres",
// is not among them: every reader of the repository knows it, and it is part of the names of files and tests.
func (in input) policySecrets() (values []string) {
	for _, entry := range in.facts.Policy.AllEnv() {
		name, value, written := strings.Cut(entry, "=")
		switch {
		case !written:
			values = append(values, os.Getenv(name))
		case in.options.PolicyFile != "" || !redact.IsWord(value):
			values = append(values, value)
		}
	}
	return values
}

// redacted covers progress, one of the two ways out of a verification. The other is the result, which conclude redacts.
func (in input) redacted(say func(line string)) func(line string) {
	if say == nil {
		return nil
	}
	redactor := redact.New(in.secrets())
	return func(line string) { say(redactor.Text(line)) }
}
