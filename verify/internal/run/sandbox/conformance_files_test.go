//go:build linux

package sandbox_test

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"testing"

	"github.com/proofmark/proofmark/internal/scenario/scenariotest"
	"github.com/proofmark/proofmark/internal/testneed"
	"github.com/proofmark/proofmark/verify/internal/run/sandbox"
)

func TestWrite(t *testing.T) {
	inBoth(t, func(_ *testing.T, p place) {
		p.expect(`mkdir -p was-folder/sub; touch was-file; echo kept >original; ln original hard; chmod 555 was-folder src`, "")
		p.write(
			sandbox.File{Path: "new/deep/it's $(x)", Data: []byte("echo ran\n"), Mode: 0o755},
			sandbox.File{Path: "was-folder", Data: []byte("file\n")},
			sandbox.File{Path: "was-file/child", Data: []byte("child\n")},
			sandbox.File{Path: "hard", Data: []byte("changed\n")},
			sandbox.File{Path: "link", Data: []byte("original"), Mode: fs.ModeSymlink},
			sandbox.File{Path: "src/données 1.txt", Remove: true},
			sandbox.File{Path: "absent/too", Remove: true},
		)
		p.expect(`new/deep/*; cat was-folder was-file/child hard link; ls src; test ! -e absent; test ! -x hard`,
			"ran\nfile\nchild\nchanged\nkept\n")
	})
}

func TestWriteStaysInside(t *testing.T) {
	inBoth(t, func(t *testing.T, p place) {
		p.expect(`mkdir ~/out; echo safe >~/out/file; ln -s ~/out a; ln -s ~/out b; ln -s ~/out/file c`, "")
		p.write(sandbox.File{Path: "a/file"}, sandbox.File{Path: "b/file", Remove: true}, sandbox.File{Path: "c"})
		p.expect(`cat ~/out/file a/file c`, "safe\n")
		for _, files := range [][]sandbox.File{
			{{Path: p.Dir() + "/../home/file"}},
			{{Path: p.Dir() + "-beside/file"}},
			{{Path: "relative"}},
			{{Path: p.Dir(), Remove: true}},
			{{Path: p.Dir() + "/d", Data: []byte("../home"), Mode: fs.ModeSymlink}, {Path: p.Dir() + "/d/file"}},
		} {
			if err := p.Write(t.Context(), files); err == nil {
				t.Errorf("wrote %+v", files)
			}
		}
	})
}

func TestCollect(t *testing.T) {
	inBoth(t, func(t *testing.T, p place) {
		p.expect(`cd `+p.Scratch()+`; mkdir -p r/sub ~/out; touch ~/out/file; printf aa >r/a; ln r/a r/b; printf "$TOKEN" >r/c
			printf z >r/sub/z; ln -s a r/link; ln -s ~ away; mkfifo r/pipe`, "")
		for _, c := range []struct {
			dir   string
			limit int64
			want  []string
		}{
			{"r", 100, []string{"/r/a=aa", "/r/b=aa", "/r/c=" + secret, "/r/sub/z=z"}},
			{"r", 5, []string{"/r/a=aa", "/r/b=aa", "/r/sub/z=z"}},
			{"absent", 100, nil},
			{"absent/deeper", 100, nil},
			{"away", 100, nil},
			{"away/out", 100, nil},
		} {
			files, err := p.Collect(t.Context(), p.Scratch()+"/"+c.dir, c.limit)
			var got []string
			for _, file := range files {
				got = append(got, fmt.Sprintf("%s=%s", strings.TrimPrefix(file.Path, p.Scratch()), file.Data))
			}
			if err != nil || !slices.Equal(got, c.want) {
				t.Errorf("%s up to %d: got %q, %v; want %q", c.dir, c.limit, got, err, c.want)
			}
		}
	})
}

func TestRestore(t *testing.T) {
	const list = `{ find . ~/state -printf '%p %M %l\n'; find . -type f -printf '%Ts ' -exec cksum {} \; ; } | sort`
	inBoth(t, func(t *testing.T, p place) {
		if err := p.Restore(t.Context()); !errors.Is(err, sandbox.ErrNotSaved) {
			t.Errorf("got error %v before any Save", err)
		}
		p.expect(`mkdir -p deps/a empty ~/state; echo one >deps/a/f; echo one >same; touch -d 2020-01-01 same; chmod 555 deps/a`, "")
		for _, beforeSave := range []string{"true", "echo again >>tool; rm link; touch second"} {
			want := p.run(sandbox.Command{Script: beforeSave + "; " + list}).Stdout
			scenariotest.Must(t, p.Save(t.Context()))
			for range 2 {
				p.expect(`echo two >same; touch -d 2020-01-01 same; chmod -x tool; chmod u+w deps/a; rm -r deps src empty
					ln -s ~/state deps; touch src ~/state/new; mkdir -p new/deep; chmod 0 new`, "")
				scenariotest.Must(t, p.Restore(t.Context()))
				p.expect(list, want)
			}
		}
	})
}

func TestBuildToolsNoticeEveryEdit(t *testing.T) {
	testneed.Programs(t, "python3", "make")
	inBoth(t, func(t *testing.T, p place) {
		const build = `python3 -Sc 'import m'; make -s out; cat out`
		edit := func(digit string) {
			p.write(sandbox.File{Path: "m.py", Data: []byte("print(" + digit + ")\n")})
			p.expect(build, digit+"\nprint("+digit+")\n")
		}
		p.write(sandbox.File{Path: "Makefile", Data: []byte("out: m.py\n\tcp m.py out\n")})
		edit("1")
		scenariotest.Must(t, p.Save(t.Context()))
		edit("2")
		edit("3")
		scenariotest.Must(t, p.Restore(t.Context()))
		p.expect(build, "1\nprint(1)\n")
		scenariotest.Must(t, p.Restore(t.Context()))
		edit("4")
	})
}

// BenchmarkControl is what each control costs around its command, in a tree with 20,000 files of dependencies.
func BenchmarkControl(b *testing.B) {
	for _, kind := range kinds {
		b.Run(kind, func(b *testing.B) {
			p := open(b, kind)
			p.expect(`mkdir -p deps/{1..1000}; for d in deps/*; do for f in {1..20}; do printf %2000s >$d/$f; done; done`, "")
			b.ResetTimer()
			scenariotest.Must(b, p.Save(b.Context()))
			saving := b.Elapsed()
			for b.Loop() {
				p.write(sandbox.File{Path: "tool"})
				p.expect("true", "")
				scenariotest.Must(b, p.Restore(b.Context()))
			}
			b.ReportMetric(saving.Seconds(), "s/save")
		})
	}
}
