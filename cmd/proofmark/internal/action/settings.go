package action

import (
	"cmp"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/sethvargo/go-githubactions"

	"github.com/proofmark/proofmark/verify"
)

// defaultOut repeats action.yml, for a workflow that runs the image directly.
const defaultOut = "proofmark-evidence"

// settings are the step's inputs and what the runner says about the job.
type settings struct {
	token string
	// pullRequest is 0 when the input is empty.
	pullRequest int
	comment     bool
	// sandbox is "host" where the step uses the job's own tools, and otherwise left to the policy.
	sandbox string
	// out is relative to the workspace.
	out string
	// shard is set in a job that measures a part of the lines. shards is set in the job that merges those: it is the
	// folder with their results, relative to the workspace.
	shard  verify.Shard
	shards string

	apiURL, serverURL    string
	owner, repo          string
	eventName, eventPath string
	workspace            string
	// runID, jobID and runner identify this job among the workflow's.
	runID, jobID, runner string
}

func readSettings(getenv func(string) string) (settings, error) {
	// No address has a default: a token for one server must never go to another.
	for _, name := range []string{
		"GITHUB_EVENT_NAME", "GITHUB_EVENT_PATH", "GITHUB_REPOSITORY", "GITHUB_API_URL", "GITHUB_SERVER_URL", "GITHUB_WORKSPACE",
	} {
		if getenv(name) == "" {
			return settings{}, misuse("%s is not set; outside a GitHub Actions job, use \"proofmark verify\"", name)
		}
	}
	s := settings{
		apiURL:    getenv("GITHUB_API_URL"),
		serverURL: strings.TrimRight(getenv("GITHUB_SERVER_URL"), "/"),
		eventName: getenv("GITHUB_EVENT_NAME"),
		eventPath: getenv("GITHUB_EVENT_PATH"),
		workspace: getenv("GITHUB_WORKSPACE"),
		runID:     getenv("GITHUB_RUN_ID"),
		jobID:     getenv("GITHUB_JOB"),
		runner:    getenv("RUNNER_NAME"),
	}
	repository := getenv("GITHUB_REPOSITORY")
	if s.owner, s.repo, _ = strings.Cut(repository, "/"); s.owner == "" || s.repo == "" {
		return settings{}, misuse("GITHUB_REPOSITORY is %q, not OWNER/NAME", repository)
	}
	err := s.readInputs(githubactions.New(githubactions.WithGetenv(getenv)).GetInput)
	return s, err
}

func (s *settings) readInputs(input func(name string) string) (err error) {
	if s.token = input("github-token"); s.token == "" {
		return misuse("the input \"github-token\" is empty; leave it out to use the job's own token")
	}
	if text := input("pull-request"); text != "" {
		if s.pullRequest, err = strconv.Atoi(strings.TrimPrefix(text, "#")); err != nil || s.pullRequest < 1 {
			return misuse("the input \"pull-request\" is %q; give the pull request's number, or leave it out", text)
		}
	}
	if s.comment, err = strconv.ParseBool(cmp.Or(input("comment"), "true")); err != nil {
		return misuse("the input \"comment\" is %q; write true or false", input("comment"))
	}

	if s.out, err = s.folder("out", cmp.Or(input("out"), defaultOut), defaultOut); err != nil {
		return err
	}
	switch shard, merge := input("shard"), input("merge"); {
	case shard != "" && merge != "":
		return misuse("the inputs \"shard\" and \"merge\" are both set; merge in a job of its own")
	case shard != "":
		if s.shard, err = verify.ParseShard(shard); err != nil {
			return misuse("the input \"shard\": %w", err)
		}
	case merge != "":
		s.shards, err = s.folder("merge", merge, "shards")
	}
	return err
}

// folder reads an input that names one. Other steps see the workspace at another path, so only a path inside it means
// the same to them.
func (s *settings) folder(input, text, example string) (path string, err error) {
	if path = filepath.Clean(text); filepath.IsAbs(path) {
		path, err = filepath.Rel(s.workspace, path)
	}
	if err != nil || !filepath.IsLocal(path) || path == "." || strings.ContainsAny(path, "\r\n") {
		return "", misuse("the input %q is %q; name a folder inside the workspace, such as %q", input, text, example)
	}
	return path, nil
}

func (s *settings) isShard() bool { return s.shard.Count > 0 }
