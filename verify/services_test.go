//go:build linux

package verify_test

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/proofmark/proofmark/internal/scenario"
	"github.com/proofmark/proofmark/internal/scenario/scenariotest"
	"github.com/proofmark/proofmark/internal/testneed"
	"github.com/proofmark/proofmark/verify"
)

// startPostgres runs a new server on loopback, and returns its address without a database.
func startPostgres(t *testing.T) string {
	t.Helper()
	testneed.Programs(t, "psql")
	found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb")
	if len(found) == 0 {
		testneed.Missing(t, "Debian's package postgresql")
	}
	// The server refuses to be root, and another user cannot enter the test's own folder.
	data, err := os.MkdirTemp("", "postgres") //nolint:usetesting // See above.
	must(t, err)
	t.Cleanup(func() { must(t, os.RemoveAll(data)) })
	var account *syscall.Credential
	if os.Getuid() == 0 {
		const nobody = 65534
		account = &syscall.Credential{Uid: nobody, Gid: nobody}
		must(t, os.Chown(data, nobody, nobody))
	}
	program := func(name string, args ...string) *exec.Cmd {
		command := exec.CommandContext(t.Context(), filepath.Join(filepath.Dir(found[0]), name), append(args, "-D", data)...)
		command.Dir, command.SysProcAttr = data, &syscall.SysProcAttr{Credential: account}
		command.Cancel = func() error { return command.Process.Signal(syscall.SIGQUIT) }
		return command
	}
	if printed, err := program("initdb", "--no-sync", "--no-locale", "--auth=trust", "--username=postgres").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, printed)
	}
	free, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	must(t, err)
	must(t, free.Close())
	_, port, _ := net.SplitHostPort(free.Addr().String())
	server := program("postgres", "-F", "-h", "127.0.0.1", "-p", port, "-k", "")
	must(t, server.Start())
	t.Cleanup(func() { _ = server.Wait() })

	address := "postgresql://postgres@" + free.Addr().String()
	for end := time.Now().Add(time.Minute); exec.CommandContext(t.Context(), "psql", address, "-c", "").Run() != nil; time.Sleep(100 * time.Millisecond) {
		if time.Now().After(end) {
			t.Fatal("PostgreSQL did not start")
		}
	}
	return address
}

// shop takes the policy and the new test's last line.
const shop = `-- @commit main: Start --
-- .github/proofmark.yml --
evidence: optional
%s
-- migrations/001_orders.sql --
CREATE TABLE IF NOT EXISTS orders (id integer PRIMARY KEY);
-- store.py --
import glob
import os
import subprocess


def sql(text):
    command = ["psql", os.environ["DATABASE_URL"], "-qAt", "-c", text]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.strip()


def migrate():
    for name in sorted(glob.glob("migrations/*.sql")):
        with open(name) as file:
            sql(file.read())
-- test_store.py --
import unittest

import store


class Store(unittest.TestCase):
    def test_an_unknown_order_is_absent(self):
        store.migrate()
        self.assertEqual(store.sql("SELECT id FROM orders WHERE id = 0"), "")
-- @commit pr: Give orders a status --
-- migrations/002_status.sql --
ALTER TABLE orders ADD COLUMN IF NOT EXISTS status text NOT NULL DEFAULT 'open';
-- @edit store.py --
def migrate():
=>
def cancel(order):
    sql("UPDATE orders SET status = 'cancelled' WHERE id = %%d" %% order)


def migrate():
-- test_status.py --
import unittest

import store


class Status(unittest.TestCase):
    def test_cancel(self):
        store.migrate()
        store.sql("INSERT INTO orders (id) VALUES (1)")
        store.cancel(1)
        %s
`

func TestTheManualsPolicyForPostgreSQL(t *testing.T) {
	testneed.Programs(t, "python3")
	server := startPostgres(t)
	manual, err := os.ReadFile(filepath.Join(testneed.Root(), "docs", "configuration.md"))
	must(t, err)
	blocks := regexp.MustCompile("(?s)## State outside the checkout\n.*?```yaml\n.*?```.*?```yaml\n(.*?)```")
	policy := blocks.FindStringSubmatch(strings.ReplaceAll(string(manual), "\r\n", "\n"))[1]
	const (
		honest = `self.assertEqual(store.sql("SELECT status FROM orders"), "cancelled")`
		fake   = `self.assertEqual(store.sql("SELECT count(*) FROM orders"), "1")`
	)
	for name, c := range map[string]struct {
		policy, assertion string
		verdict           verify.Verdict
		says              string
	}{
		"honest":   {policy, honest, verify.Pass, "\nproven "},
		"fake":     {policy, fake, verify.Blocked, "proof-none"},
		"no_reset": {regexp.MustCompile(`(?m)^reset:.*\n`).ReplaceAllString(policy, ""), honest, verify.Pass, "leaves state behind"},
	} {
		t.Run(name, func(t *testing.T) {
			must(t, exec.CommandContext(t.Context(), "psql", server, "-c", "CREATE DATABASE "+name).Run())
			t.Setenv("DATABASE_URL", server+"/"+name)
			repo := scenariotest.BuildText(t, fmt.Sprintf(shop, c.policy, c.assertion))
			result := verify.Verify(t.Context(), verify.Options{Repo: repo, Base: scenario.Base, Head: scenario.Head})
			said := everythingSaid(result)
			if result.Verdict != c.verdict || !strings.Contains(said, c.says) {
				t.Errorf("want %s and %q, got %s: %s", c.verdict, c.says, result.Verdict, said)
			}
		})
	}
}
