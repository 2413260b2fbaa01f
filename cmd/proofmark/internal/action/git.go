package action

import (
	"context"
	"encoding/base64"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/proofmark/proofmark/report/github"
)

// repository is a bare repository that fetches from url. It has no remote, so neither address nor token is written down.
type repository struct {
	dir, url, token string
}

// fetchTip fetches the newest commit of a branch alone, and returns its id.
func (r repository) fetchTip(ctx context.Context, branch string) (string, error) {
	const local = "refs/fetched/base"
	if err := r.fetch(ctx, "refs/heads/"+branch+":"+local+"\n", "--depth=1"); err != nil {
		return "", err
	}
	return r.git(ctx, "", "rev-parse", "--verify", local)
}

// fetchCommits gives each commit a ref, by which later fetches tell the server what not to send again.
func (r repository) fetchCommits(ctx context.Context, ids []string, flags ...string) error {
	var refspecs strings.Builder
	for _, id := range ids {
		fmt.Fprintf(&refspecs, "%s:refs/fetched/%[1]s\n", id)
	}
	return r.fetch(ctx, refspecs.String(), flags...)
}

// hopeless matches what git says when the token or the commit is wrong, which another try will not mend.
var hopeless = regexp.MustCompile(`Authentication failed|could not read Username|not found|couldn't find remote ref|not our ref`)

func (r repository) fetch(ctx context.Context, refspecs string, flags ...string) error {
	always := []string{"fetch", "--quiet", "--stdin", "--no-tags", "--no-recurse-submodules", "--no-auto-gc", "--no-write-fetch-head"}
	return github.Retry(ctx, func() (bool, error) {
		_, err := r.git(ctx, refspecs, slices.Concat(always, flags, []string{"--", r.url})...)
		return err != nil && !hopeless.MatchString(err.Error()), err
	})
}

// userInfo matches the credentials in an address. git quotes a proxy's if it cannot use it.
var userInfo = regexp.MustCompile(`://\S*@`)

func (r repository) git(ctx context.Context, stdin string, args ...string) (string, error) {
	var stdout, stderr strings.Builder
	command := exec.CommandContext(ctx, "git", args...)
	command.Dir, command.Env = r.dir, r.environment(github.PatienceOf(ctx).Stall)
	command.Stdin, command.Stdout, command.Stderr = strings.NewReader(stdin), &stdout, &stderr
	command.WaitDelay = time.Second
	if err := command.Run(); err != nil {
		if ctx.Err() != nil {
			return "", context.Cause(ctx)
		}
		return "", fmt.Errorf("git %s: %w: %s", args[0], err, userInfo.ReplaceAllString(strings.Join(strings.Fields(stderr.String()), " "), "://"))
	}
	return strings.TrimSpace(stdout.String()), nil
}

// environment keeps the runner's proxy and certificate settings, but none that an earlier step left for git.
func (r repository) environment(stall time.Duration) []string {
	env := slices.DeleteFunc(os.Environ(), func(pair string) bool {
		return strings.HasPrefix(pair, "GIT_") && !strings.HasPrefix(pair, "GIT_SSL_")
	})
	config := [][2]string{
		{"http." + r.url + ".extraHeader", "Authorization: Basic " + basicCredential(r.token)},
		// After a redirect git would send that header to the new address.
		{"http.followRedirects", "false"},
		// A stalled transfer fails instead of hanging the check.
		{"http.lowSpeedLimit", "1"},
		{"http.lowSpeedTime", strconv.Itoa(int(stall.Seconds()))},
	}
	for i, entry := range config {
		env = append(env, fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", i, entry[0]), fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", i, entry[1]))
	}
	return append(env, fmt.Sprintf("GIT_CONFIG_COUNT=%d", len(config)),
		"LC_ALL=C", "GIT_DIR=.", "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1", "GIT_TERMINAL_PROMPT=0")
}

// basicCredential is the token as git sends it.
func basicCredential(token string) string {
	return base64.StdEncoding.EncodeToString([]byte("x-access-token:" + token))
}
