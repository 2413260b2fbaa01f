package docker

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/proofmark/proofmark/verify/internal/run/sandbox"
)

// fileFunctions never follow a link. remove takes a path and its parents.
const fileFunctions = `cd ` + top + `
real() { [ -d "$1" ] && [ ! -L "$1" ]; }
folder() {
  if real "$1"; then [ -w "$1" ] || chmod u+w "$1"; return; fi
  if [ -e "$1" ] || [ -L "$1" ]; then rm -f "$1"; fi
  mkdir "$1"
}
remove() {
  target=$1; shift
  for parent; do real "$parent" || return 0; folder "$parent"; done
  if real "$target"; then chmod -R u+rwx "$target"; fi
  rm -rf "$target"
}
`

// Write goes through the shell, which answers many times faster than the engine's API.
func (w *workspace) Write(ctx context.Context, files []sandbox.File) error {
	edits, err := sandbox.Edits(top, files)
	if err != nil {
		return err
	}
	date, err := w.clock.Date(ctx, edits)
	if err != nil {
		return err
	}
	// The clock that dates files lags behind, and may still be in the second before.
	time.Sleep(time.Until(date.Truncate(time.Second).Add(sandbox.Tick)))
	text := fileFunctions + editScript(edits)
	if w.box.isRoot() {
		text += giveEdits(edits)
	}
	if _, err := w.chore(ctx, text); err != nil {
		return fmt.Errorf("writing files in the container: %w", err)
	}
	return nil
}

func editScript(edits []sandbox.Edit) string {
	var clearing, writing strings.Builder
	var names []string
	byMode := map[fs.FileMode][]string{}
	for _, edit := range edits {
		name, parents := path.Join(edit.Elements...), sandbox.Parents(edit.Elements)
		if edit.Remove {
			fmt.Fprintf(&clearing, "remove %s %s\n", quote(name), quote(parents...))
			continue
		}
		names = append(names, name)
		fmt.Fprintf(&clearing, "for each in %s; do folder \"$each\"; done; if real %[2]s; then remove %[2]s; fi\n", quote(parents...), quote(name))
		if edit.IsLink() {
			fmt.Fprintf(&writing, "ln -s -- %s\n", quote(string(edit.Data), name))
			continue
		}
		fmt.Fprintf(&writing, "printf '%s' >%s\n", printfFormat(edit.Data), quote(name))
		byMode[edit.Mode.Perm()] = append(byMode[edit.Mode.Perm()], name)
	}
	for mode, names := range byMode {
		writing.WriteString(forAll(fmt.Sprintf("chmod %o", mode), names))
	}
	return clearing.String() + forAll("rm -f", names) + writing.String()
}

// printfFormat spells any bytes so that every sh prints them back.
func printfFormat(data []byte) []byte {
	format := make([]byte, 0, len(data))
	for _, b := range data {
		if b < ' ' || b > '~' || strings.IndexByte(`\%'-`, b) >= 0 {
			format = append(format, '\\', '0'+b>>6, '0'+b>>3&7, '0'+b&7)
		} else {
			format = append(format, b)
		}
	}
	return format
}

func (w *workspace) Collect(ctx context.Context, dir string, limit int64) ([]sandbox.File, error) {
	elements, err := sandbox.Locate(top, dir)
	if err != nil {
		return nil, err
	}
	found, err := w.list(ctx, fmt.Sprintf("%sfor each in %s; do real \"$each\" || exit 0; done\n[ ! -d %[3]s ] || find %[3]s -type f -perm -400 %s",
		fileFunctions, quote(sandbox.Parents(elements)...), quote(path.Join(top, path.Join(elements...))), describe))
	if err != nil {
		return nil, fmt.Errorf("listing %q in the container: %w", dir, err)
	}
	var names []string
	for _, name := range found.names() {
		if size := found[name].size; size <= limit {
			names, limit = append(names, name), limit-size
		}
	}
	if len(names) == 0 {
		return nil, nil
	}
	contents, err := w.chore(ctx, forAll("cat", names))
	if err != nil {
		return nil, fmt.Errorf("reading %q in the container: %w", dir, err)
	}
	var files []sandbox.File
	for _, name := range names {
		size := found[name].size
		if size > int64(len(contents)) {
			return nil, fmt.Errorf("file %q in the container is shorter than listed", name)
		}
		files, contents = append(files, sandbox.File{Path: name, Data: []byte(contents[:size]), Mode: fs.FileMode(found[name].mode).Perm()}), contents[size:]
	}
	return files, nil
}

// describe is the action for find that list reads. No path holds two slashes in a row, so they can end an entry.
const describe = `-exec stat -c '%f|%s|%i %z|%n//' {} +`

// listing is files by their absolute path.
type listing map[string]entry

type entry struct {
	// mode is as in stat(2).
	mode uint32
	size int64
	// stamp is the inode and change time, which no command can set back.
	stamp string
}

func (e entry) isFolder() bool { return e.mode&0o170000 == 0o040000 }

// names has parents before their children.
func (l listing) names() []string { return slices.Sorted(maps.Keys(l)) }

// list runs a chore that prints with describe.
func (w *workspace) list(ctx context.Context, text string) (listing, error) {
	printed, err := w.chore(ctx, text)
	if err != nil {
		return nil, err
	}
	found := listing{}
	for line := range strings.SplitSeq(printed, "//\n") {
		if line == "" {
			continue
		}
		fields := strings.SplitN(line, "|", 4)
		if len(fields) < 4 {
			return nil, fmt.Errorf("stat printed %.100q", line)
		}
		mode, modeErr := strconv.ParseUint(fields[0], 16, 32)
		size, sizeErr := strconv.ParseUint(fields[1], 10, 63)
		if modeErr != nil || sizeErr != nil {
			return nil, fmt.Errorf("stat printed %.100q", line)
		}
		found[fields[3]] = entry{uint32(mode), int64(size), fields[2]}
	}
	return found, nil
}
