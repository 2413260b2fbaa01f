package action

import (
	"encoding/json"
	"fmt"
	"os"

	"github.com/go-git/go-git/v5/plumbing"
	gh "github.com/google/go-github/v60/github"
)

// subject is what an event asks to have verified.
type subject struct {
	number int
	// head is the commit that the job's own check is attached to. Verifying a newer one in its place would leave
	// that commit green for work that it does not hold.
	head string
}

func readEvent(s settings) (subject, error) {
	switch s.eventName {
	case "pull_request":
		return pullRequestSubject(s)
	case "pull_request_target", "workflow_run":
		return subject{}, misuse("the event %q would run a fork's code in a job with a write token; run this workflow on \"pull_request\"", s.eventName)
	default:
		return subject{}, misuse("the event %q is not supported; run this workflow on \"pull_request\"", s.eventName)
	}
}

func pullRequestSubject(s settings) (subject, error) {
	var event gh.PullRequestEvent
	if err := readPayload(s.eventPath, &event); err != nil {
		return subject{}, err
	}
	found := subject{number: event.GetPullRequest().GetNumber(), head: event.GetPullRequest().GetHead().GetSHA()}
	if found.number < 1 || !plumbing.IsHash(found.head) {
		return subject{}, fmt.Errorf("the event in %s names no pull request with a head commit", s.eventPath)
	}
	if s.pullRequest != 0 && s.pullRequest != found.number {
		return subject{}, misuse("the input \"pull-request\" is %d, but this job is the check of pull request %d; leave the input out", s.pullRequest, found.number)
	}
	return found, nil
}

func readPayload[Event any](path string, event *Event) error {
	payload, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(payload, event)
	}
	if err != nil {
		return fmt.Errorf("reading the event: %w", err)
	}
	return nil
}
