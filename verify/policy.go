package verify

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/policy"
	"github.com/proofmark/proofmark/verify/internal/rules"
)

// Sandboxes are the values that Options.Sandbox may have.
func Sandboxes() []string { return slices.Clone(policy.Sandboxes) }

// Depths are the values that Options.Depth may have, the deepest last.
func Depths() []string { return slices.Clone(policy.Depths) }

// loadPolicy returns the base's policy with the options laid over it, and its sandbox and depth settled.
func loadPolicy(base *change.Tree, o Options) (policy.Policy, error) {
	name := policy.Path + " on the base"
	data, err := base.Read(policy.Path)
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	if o.PolicyFile != "" {
		name = o.PolicyFile
		data, err = readPolicyFile(o.PolicyFile)
	}
	if err != nil {
		return policy.Policy{}, fmt.Errorf("cannot read the policy: %w", err)
	}
	p, err := policy.Parse(data, rules.IDs())
	if err != nil {
		return p, fmt.Errorf("the policy %s is broken: %w", name, err)
	}
	p.Sandbox = cmp.Or(o.Sandbox, p.Sandbox, o.DefaultSandbox, "host")
	p.Depth = cmp.Or(o.Depth, p.Depth, "proof")
	if !slices.Contains(policy.Sandboxes, p.Sandbox) {
		return p, fmt.Errorf("there is no sandbox %q", p.Sandbox)
	}
	if !slices.Contains(policy.Depths, p.Depth) {
		return p, fmt.Errorf("there is no depth %q", p.Depth)
	}
	return p, nil
}

// readPolicyFile reads no more than it takes to show that a file is too large.
func readPolicyFile(name string) ([]byte, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, policy.MaxSize+1))
}
