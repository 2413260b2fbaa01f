package verify_test

import (
	"testing"

	"github.com/proofmark/proofmark/internal/scenario/scenariotest"
)

func TestPacksOfAStackHoldOnceTheLowerOneIsMerged(t *testing.T) {
	t.Parallel()
	landings := map[string][]string{
		"merge":  {"merge --quiet --no-ff --no-edit a"},
		"squash": {"merge --quiet --squash a", "commit --quiet --message Squashed"},
		"rebase": {"cherry-pick -x a"},
	}
	updates := map[string][]string{
		"left alone": nil,
		"merged":     {"merge --quiet --no-edit --strategy-option=ours main"},
		"rebased":    {"rebase --quiet --onto main a"},
	}
	for landed, landing := range landings {
		for updated, update := range updates {
			for _, base := range []string{"main", "a"} {
				t.Run(landed+", "+updated+", packed for "+base, func(t *testing.T) {
					t.Parallel()
					p := newProject(t)
					p.pull("a", "main", "main", "x + 1\n", "x + 100\n")
					p.pull("b", "a", base, "x + 100\n", "x + 101\n")
					p.git("switch --quiet main")
					p.edit("lib.py", "x + 12\n", "x + 1200\n")
					p.commit()
					p.git(landing...)
					p.git("switch --quiet b")
					p.git(update...)
					p.wantPass()
					p.wantSlipStale("lib.py", "x + 5\n", "x + 666\n")
					p.wantSlipStale("lib.py", "x + 101\n", "x + 100\n")
					p.wantSlipStale("a.py", "    return", "    text += 'a'\n    return")
				})
			}
		}
	}
}

func TestAStackThatIsNotPackedHoldsOnceTheLowerOneIsSquashed(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	for _, pull := range []struct{ name, from, to string }{{"a", "x + 1\n", "x + 100\n"}, {"b", "x + 100\n", "x + 101\n"}} {
		p.git("switch --quiet --create " + pull.name)
		p.plan(pull.name, "; Modify `lib.py`")
		p.edit("lib.py", pull.from, pull.to)
		p.commit()
		p.judge(pull.name, 1)
		p.git("add --force .glm-hammer")
		p.commit()
	}
	p.git("switch --quiet main", "merge --quiet --squash a", "commit --quiet --message Squashed")
	p.git("switch --quiet b", "merge --quiet --no-edit --strategy-option=ours main")
	p.wantPass()
	p.wantSlipStale("lib.py", "x + 5\n", "x + 666\n")
	p.wantSlipStale("a.py", "return text", "return text + '!'")
}

func TestPacksOfATallStackHoldAtEachStep(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.pull("a", "main", "main", "x + 1\n", "x + 100\n")
	p.pull("b", "a", "main", "x + 100\n", "x + 101\n")
	p.git("switch --quiet --create c")
	p.plan("c", "; Modify `lib.py`; Delete `a.py`; Create `moved.py`")
	p.edit("lib.py", "x + 101\n", "x + 1\n")
	p.git("mv a.py moved.py")
	p.finish("c", "main")
	for _, lower := range []string{"a", "b"} {
		p.git("branch --force main " + lower)
		p.wantPass()
		p.wantSlipStale("lib.py", "x + 1\n", "x + 2\n")
		p.wantSlipStale("moved.py", "return text", "return text + '!'")
	}
}

func TestAPackDoesNotVouchForAnEditOutsideItsPlan(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.pull("a", "main", "main", "x + 1\n", "x + 100\n")
	p.edit("a.py", "return text", "return text + '!'")
	p.commit()
	p.pull("b", "a", "main", "x + 100\n", "x + 101\n")
	p.wantBlock("review-stale")
}

func TestPacksOnAReleaseBranchAddUp(t *testing.T) {
	t.Parallel()
	for _, base := range []string{"release", "main"} {
		t.Run("packed for "+base, func(t *testing.T) {
			t.Parallel()
			p := newProject(t)
			gather := func(names ...string) {
				p.git("switch --quiet release")
				for _, name := range names {
					p.git("merge --quiet --squash "+name, "commit --quiet --message Gather")
				}
			}
			p.git("branch release")
			p.pull("a", "release", base, "x + 1\n", "x + 100\n")
			gather("a")
			p.pull("b", "release", base, "x + 100\n", "x + 101\n")
			gather("b")
			p.wantPass()
			p.wantSlipStale("lib.py", "x + 101\n", "x + 100\n")

			p.pull("c", "release", base, "x + 4\n", "x + 4\n    y += 1\n")
			p.pull("d", "release", base, "x + 8\n", "x + 8\n    y += 1\n")
			gather("c", "d")
			p.git("switch --quiet --create e")
			p.plan("e", "; Delete `a.py`; Create `moved.py`; Delete `b.py`")
			p.git("mv a.py moved.py", "rm --quiet b.py")
			p.finish("e", base)
			gather("e")
			p.wantPass()
			p.wantSlipStale("lib.py", "x + 6\n", "x + 6\n    y += 1\n")
			p.wantSlipStale("lib.py", "    y += 1\n", "")
			p.wantSlipStale("moved.py", "return text", "return text + '!'")

			p.git("switch --quiet main")
			p.edit("lib.py", "x + 12\n", "x + 1200\n")
			p.commit()
			p.git("switch --quiet release", "merge --quiet --no-edit main")
			p.wantPass()
			p.wantSlipStale("lib.py", "x + 1200\n", "x + 12\n")
		})
	}
}

func TestPacksThatMadeTheSameEditAddUpToOne(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	for name, line := range map[string]string{"a": "x + 4", "b": "x + 8"} {
		p.git("switch --quiet --create " + name + " main")
		p.plan(name, "; Modify `lib.py`")
		p.edit("lib.py", "def f1(", "import os\ndef f1(")
		p.edit("lib.py", line, line+"00")
		p.finish(name, "main")
	}
	p.git("switch --quiet --create release a", "merge --quiet --no-edit b")
	p.wantPass()
	p.wantSlipStale("lib.py", "import os\n", "")
}

func TestAPackHoldsWhenTheLowerOneIsRevisedElsewhere(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.pull("a", "main", "main", "x + 1\n", "x + 100\n")
	p.pull("b", "a", "main", "x + 100\n", "x + 101\n")
	p.git("tag first a", "switch --quiet a")
	p.edit("a.py", "return text", "return text + '!'")
	p.judge("a", 2)
	p.pack("main")
	p.commit()
	p.git("rebase --quiet --onto a first b")
	p.wantPass()
	p.git("branch --force main a")
	p.wantPass()
	p.wantSlipStale("a.py", "return text + '!'", "return text")
}

func TestAnEditBetweenPacksOnAReleaseBranchIsStale(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.pull("release", "main", "main", "x + 1\n", "x + 100\n")
	p.edit("lib.py", "x + 5\n", "x + 666\n")
	p.commit()
	p.pull("b", "release", "release", "x + 100\n", "x + 101\n")
	p.wantBlock("review-stale")
}

func TestAPackHoldsAfterARebaseOverARename(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.pull("a", "main", "main", "x + 1\n", "x + 100\n")
	p.git("switch --quiet main", "mv lib.py between.py")
	p.commit()
	p.git("mv between.py moved.py")
	p.edit("moved.py", "x + 12\n", "x + 1200\n")
	p.commit()
	p.git("switch --quiet a", "rebase --quiet main")
	p.wantPass()
	p.wantSlipStale("moved.py", "x + 5\n", "x + 666\n")

	// A clone that ends at the base shows no rename.
	shallow := project{t, t.TempDir()}
	scenariotest.Git(t, shallow.dir, "clone", "--quiet", "--no-local", "--depth=2", p.dir, ".")
	shallow.git("branch main HEAD^")
	shallow.wantPass()
	shallow.wantSlipStale("moved.py", "x + 5\n", "x + 666\n")
}

func TestAPackedEditCannotMoveToAnotherFile(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.pull("a", "main", "main", "def f1", "import os\ndef f1")
	p.git("switch --quiet main", "rm --quiet lib.py")
	p.commit()
	p.git("switch --quiet --create again", "checkout a -- a.py docs .proofmark")
	p.edit("settings.py", "PASSWORD", "import os\nPASSWORD")
	p.commit()
	p.wantBlock("scope-unplanned")
}
