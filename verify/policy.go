package verify

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/proofmark/proofmark/verify/internal/policy"
	"github.com/proofmark/proofmark/verify/internal/rules"
)

// Sandboxes are the values that Options.Sandbox may have.
func Sandboxes() []string { return slices.Clone(policy.Sandboxes) }

// Depths are the values that Options.Depth may have, the deepest last.
func Depths() []string { return slices.Clone(policy.Depths) }

// loadPolicy returns the policy in force with the options laid over it, and its sandbox and depth settled.
func (in input) loadPolicy() (p policy.Policy, notices []string, err error) {
	o, file := in.options, in.options.PolicyFile
	onBase, err := policy.Find(in.change.Base)
	if err != nil {
		return p, nil, fmt.Errorf("cannot read the policy: %w", err)
	}
	isTrial := o.TrialPolicy != ""
	if file == "" && (isTrial || o.WorkTree && len(onBase) == 0) {
		if file, err = in.localPolicy(); err != nil {
			return p, nil, err
		}
		if file != "" && !isTrial {
			notices = []string{"the base has no policy yet, so the work tree's was used"}
		}
	}
	if isTrial && file == "" {
		p, err = policy.Parse([]byte(o.TrialPolicy), rules.IDs())
	} else {
		p, err = readPolicy(onBase, file)
	}
	if err != nil {
		return p, nil, err
	}
	p, err = settled(p, o)
	return p, notices, err
}

// localPolicy is the path of the checkout's own policy, if it has one.
func (in input) localPolicy() (string, error) {
	work, err := in.workTree()
	if err != nil || work.top == "" {
		return "", err
	}
	name, err := policyIn(work.top)
	if _, absent := os.Stat(filepath.Join(work.top, name)); absent != nil || err != nil {
		return "", err
	}
	return filepath.Join(work.top, name), nil
}

func settled(p policy.Policy, o Options) (policy.Policy, error) {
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

// readPolicy wraps a *policy.BrokenError only for the base's own policy, which a pull request can repair.
func readPolicy(files []policy.File, replacement string) (p policy.Policy, err error) {
	if replacement != "" {
		data, err := readPolicyFile(replacement)
		if err != nil {
			return p, fmt.Errorf("cannot read the policy: %w", err)
		}
		if p, err = policy.Parse(data, rules.IDs()); err != nil {
			return p, fmt.Errorf("the policy %s is broken: %w", replacement, err)
		}
		return p, nil
	}
	p, err = policy.Read(files, rules.IDs())
	if broken, is := errors.AsType[*policy.BrokenError](err); is {
		return p, fmt.Errorf("the policy %s on the base is broken: %w", broken.Path, err)
	} else if err != nil {
		return p, fmt.Errorf("cannot read the policy: %w", err)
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
