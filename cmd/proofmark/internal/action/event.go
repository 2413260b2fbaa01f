package action

import (
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	gh "github.com/google/go-github/v60/github"
)

// The events that the action runs on.
const (
	onPullRequest = "pull_request"
	onTarget      = "pull_request_target"
	onQueue       = "merge_group"
	onDispatch    = "workflow_dispatch"
)

// subject is what an event asks to have verified.
type subject struct {
	number int
	// head is the commit that the job's own check is attached to: the pull request's head, or the queue's commit.
	// Verifying a newer one in its place would leave that commit green for work that it does not hold.
	head string
	// queueBranch is what a merge queue merges into, and queueBase the commit that it built head on. Both are empty
	// outside a queue.
	queueBranch, queueBase string
	// edited says that an edit of the description started the job.
	edited bool
}

func readEvent(s settings) (found subject, err error) {
	switch s.eventName {
	case onPullRequest, onTarget:
		found, err = pullRequestSubject(s.eventPath)
	case onQueue:
		found, err = queueSubject(s.eventPath)
	case onDispatch:
		if found.number = s.pullRequest; found.number == 0 {
			err = misuse("%q needs the number of a pull request; give the workflow an input \"pull-request\"", onDispatch)
		}
	case "workflow_run":
		err = misuse("the event %q gives a write token to a job that no required check counts; run this workflow on %q", s.eventName, onPullRequest)
	default:
		err = misuse("the event %q is not supported; run this workflow on %q, %q and %q", s.eventName, onPullRequest, onQueue, onDispatch)
	}
	if err == nil && s.pullRequest != 0 && s.pullRequest != found.number {
		err = misuse("the input \"pull-request\" is %d, but this job is the check of pull request %d; leave the input out", s.pullRequest, found.number)
	}
	return found, err
}

func pullRequestSubject(path string) (subject, error) {
	var event gh.PullRequestEvent
	if err := readPayload(path, &event); err != nil {
		return subject{}, err
	}
	found := subject{number: event.GetPullRequest().GetNumber(), head: event.GetPullRequest().GetHead().GetSHA()}
	found.edited = event.GetChanges().GetBody() != nil
	if found.number < 1 || !plumbing.IsHash(found.head) {
		return subject{}, fmt.Errorf("the event in %s names no pull request with a head commit", path)
	}
	return found, nil
}

// checkDispatchRef refuses a dispatch on an unrelated branch. The job has the required check's name and stands on that
// branch's tip, which must not turn green for another pull request's work.
func checkDispatchRef(path string, pull *gh.PullRequest) error {
	var event gh.WorkflowDispatchEvent
	if err := readPayload(path, &event); err != nil {
		return err
	}
	branch, usual := strings.TrimPrefix(event.GetRef(), "refs/heads/"), pull.GetBase().GetRepo().GetDefaultBranch()
	if branch == usual || branch == pull.GetHead().GetRef() {
		return nil
	}
	return misuse("the workflow was dispatched on %q, which would get the result of pull request %d; dispatch it on %q", branch, pull.GetNumber(), usual)
}

// queueRef is the only place where a queue names the pull request. The base's own name may look like the ending.
var queueRef = regexp.MustCompile(`^(?:refs/heads/)?gh-readonly-queue/.+/pr-([1-9][0-9]{0,8})-[0-9a-f]+$`)

func queueSubject(path string) (subject, error) {
	var event gh.MergeGroupEvent
	if err := readPayload(path, &event); err != nil {
		return subject{}, err
	}
	group := event.GetMergeGroup()
	match := queueRef.FindStringSubmatch(group.GetHeadRef())
	if match == nil {
		return subject{}, fmt.Errorf("the queue's branch %q names no pull request; it should end in \"/pr-NUMBER-COMMIT\"", group.GetHeadRef())
	}
	if !plumbing.IsHash(group.GetHeadSHA()) || !plumbing.IsHash(group.GetBaseSHA()) {
		return subject{}, fmt.Errorf("the event in %s lacks the queue's commit or its base", path)
	}
	number, err := strconv.Atoi(match[1])
	branch := strings.TrimPrefix(group.GetBaseRef(), "refs/heads/")
	return subject{number: number, head: group.GetHeadSHA(), queueBranch: branch, queueBase: group.GetBaseSHA()}, err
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
