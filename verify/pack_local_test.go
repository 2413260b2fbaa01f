package verify_test

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/proofmark/proofmark/internal/scenario/scenariotest"
	"github.com/proofmark/proofmark/verify"
	"github.com/proofmark/proofmark/verify/internal/pack"
)

const manifestOfA = ".proofmark/runs/a/manifest.json"

func TestAPackHoldsNothingOfWhatIsNotCommitted(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.git("switch --quiet --create a")
	p.plan("a", "; Create `service/`")
	p.write("service/run.py", "print('up')\n")
	p.judge("a", 1)
	p.pack("main")
	clean := p.read(manifestOfA)
	if !strings.Contains(clean, fmt.Sprintf("%.16x", sha256.Sum256([]byte("print('up')")))) {
		t.Fatalf("planned code that is untracked must be bound: %s", clean)
	}
	p.git("clean --quiet --force -d .proofmark")

	for _, name := range []string{".env", "scratch.py", "service/.env", "service/keys.json", "settings.py"} {
		p.write(name, "PASSWORD = 'Summer'\n")
	}
	p.judge("a", 1)
	packed := p.pack("main")
	if got := p.read(manifestOfA); got != clean {
		t.Errorf("local files changed the manifest to %s", got)
	}
	if want := []string{"a.py", "service/run.py"}; !slices.Equal(packed.Uncommitted, want) || packed.Withheld != 5 {
		t.Errorf("want only %q to be committed, got %+v", want, packed)
	}
	p.git("add a.py service/run.py docs .proofmark", "commit --quiet --message Work")
	p.wantPass()
	if p.pack("main").Changed {
		t.Error("packing again changed the pack")
	}
	p.commit()
	p.wantBlock("review-stale")
}

func TestAPackHoldsNothingOfALocalSecretInAPlannedFile(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.git("switch --quiet --create a")
	p.plan("a", "; Modify `settings.py`")
	p.write("settings.py", "PASSWORD = ''\nPORT = 80\n")
	p.git("add settings.py")
	const secret = "URL = 'postgres://app:k3Jq9vTz81@db.corp.test/app'"
	p.write("settings.py", p.read("settings.py")+secret+"\n")
	p.judge("a", 1)
	p.pack("main")
	if manifest := p.read(manifestOfA); strings.Contains(manifest, fmt.Sprintf("%.16x", sha256.Sum256([]byte(secret)))) {
		t.Errorf("the manifest has the secret's digest: %s", manifest)
	}
	p.git("add a.py docs .proofmark", "commit --quiet --message Work")
	p.wantPass()
}

func TestAPackBindsPlannedCodeThatOnlyHandlesSecrets(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.git("switch --quiet --create a")
	p.plan("a", "; Modify `settings.py`")
	p.write("settings.py", `PASSWORD = os.environ["DB_PASSWORD"]
password = request.form["password"]
token = make_token(user)
api_key = settings.API_KEY
secret = self.secret
connect(user=user, password=password)
def login(name: str, password: str) -> bool:
headers = {"Authorization": f"Bearer {token}"}
const apiKey = process.env.API_KEY;
	Password: cfg.Password,
`)
	p.finish("a", "main")
	p.wantPass()
}

func TestPackingAgainFollowsWhatIsStaged(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.write(".github/proofmark.yml", "rules: {scope-unplanned: warn}\n")
	p.commit()
	p.git("switch --quiet --create a")
	p.plan("a", "")
	p.write("helper.py", "HELP = 1\n")
	p.write(".env", "PASSWORD=Summer\n")
	p.git("add .env")
	p.judge("a", 1)
	wantBound := func(name string, want bool) {
		t.Helper()
		if got := strings.Contains(p.read(manifestOfA), `"`+name+`"`); got != want {
			t.Fatalf("%s is in the manifest: %t", name, got)
		}
	}
	p.pack("main")
	wantBound(".env", true)
	wantBound("helper.py", false)

	p.git("rm --quiet --cached .env")
	p.write("helper.py", "HELP = 2\n")
	p.git("add helper.py")
	if _, err := verify.Pack(t.Context(), p.dir, "main"); !errors.Is(err, verify.ErrNotPacked) {
		t.Fatalf("a file that was edited after the reviews must be refused, got %v", err)
	}

	p.write("helper.py", "HELP = 1\n")
	p.git("add helper.py")
	p.pack("main")
	wantBound(".env", false)
	p.git("add a.py docs .proofmark", "commit --quiet --message Work")
	p.wantPass()
}

func TestPacksAtOnceLoseNothing(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.pull("a", "main", "main", "x + 1\n", "x + 100\n")
	const notes = 200
	for i := range notes {
		p.write(fmt.Sprintf(".proofmark/runs/a/note-%d.md", i), "Mine\n")
	}
	for round := 2; round < 5; round++ {
		p.judge("a", round)
		var packs sync.WaitGroup
		for range 3 {
			packs.Go(func() {
				if _, err := verify.Pack(t.Context(), p.dir, "main"); err != nil {
					t.Error(err)
				}
			})
		}
		packs.Wait()
	}
	if kept, _ := filepath.Glob(filepath.Join(p.dir, ".proofmark/runs/a/note-*")); len(kept) != notes {
		t.Errorf("%d of %d notes are left", len(kept), notes)
	}
	p.commit()
	p.wantPass()
}

func TestPackWaitsForALockThatIsHeldAndNotForItsFile(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.pull("a", "main", "main", "x + 1\n", "x + 100\n")
	unlock, err := pack.Lock(t.Context(), filepath.Join(p.dir, ".git"))
	must(t, err)
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Second)
	defer cancel()
	if _, err := verify.Pack(ctx, p.dir, "main"); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("want a wait until the deadline, got %v", err)
	}
	unlock()
	p.read(".git/proofmark-pack.lock")
	p.pack("main")
}

func BenchmarkPackInALargeClone(b *testing.B) {
	for _, earlier := range []int{1, 40} {
		b.Run(fmt.Sprint(earlier, " earlier packs"), func(b *testing.B) {
			p := newProject(b)
			var blobs strings.Builder
			for i := range 100_000 {
				fmt.Fprintf(&blobs, "blob\ndata 6\n%06d\n", i)
			}
			for i := range earlier {
				name := fmt.Sprint("run", i)
				p.plan(name, "")
				p.finish(name, "main")
			}
			scenariotest.FeedGit(b, p.dir, blobs.String(), "fast-import", "--quiet")
			p.pull("a", "main", "main", "x + 1\n", "x + 100\n")
			for b.Loop() {
				p.pack("main")
			}
		})
	}
}
