package docker

import (
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/proofmark/proofmark/verify/internal/run/sandbox"
)

// savedTop holds the saved copy of each file, under its full path.
const savedTop = top + "/saved"

// findLiveFormat defines `live`, a find over what Save covers. It leaves out download and build caches, which go by
// content, and what a user other than root could not put back.
const findLiveFormat = chooseHome + `mkdir -p "$HOME"
[ -d /tmp ] || mkdir -m 1777 /tmp
[ "$(id -u)" = 0 ] || foreign="-o ! -user $(id -u)"
makeFolder() {
  [ -d "$1" ] || { makeFolder "$(dirname "$1")" && mkdir "$1" && { [ -n "$foreign" ] || chown ` + userIDs + ` "$1"; }; }
}
installs=
for bin in %s; do
  if makeFolder "$bin" 2>/dev/null && [ -w "$bin" ]; then installs="$installs $bin"; fi
done
live() {
  for cache in .cache %s; do set -- -o -path "${HOME%%/}/$cache" "$@"; done
  find ` + top + ` /tmp "${HOME%%/}" $installs -mindepth 1 \( -path ` + savedTop + ` $foreign "$@"
}
`

const (
	otherwise     = `live \) -prune -o `
	listLive      = otherwise + describe + "\n"
	unlockFolders = otherwise + `-type d ! -perm -700 -exec chmod u+rwx {} \;` + "\n"
	// Root reads everything as it is.
	makeReadable = `[ -z "$foreign" ] || ` + otherwise + `! -type l \( ! -perm -400 -o -type d ! -perm -500 \) -exec chmod u+rX {} \;` + "\n"
)

// Save copies the workspace, /tmp and the home folder aside, inside the container.
func (w *workspace) Save(ctx context.Context) error {
	if err := w.handOver(ctx); err != nil {
		return err
	}
	live, err := w.list(ctx, w.box.findLive+makeReadable+listLive)
	if err == nil {
		text := fileFunctions + "remove " + savedTop + "\n"
		for parent, names := range byParent(live) {
			text += "mkdir -p " + quote(savedTop+parent) + "\n" + forAll("cp -a -t "+quote(savedTop+parent), names)
		}
		err = w.settle(ctx, text)
	}
	if err != nil {
		return fmt.Errorf("saving the workspace: %w", err)
	}
	w.savedClock = w.clock
	return nil
}

// Restore puts back only what differs.
func (w *workspace) Restore(ctx context.Context) error {
	if w.saved == nil {
		return sandbox.ErrNotSaved
	}
	live, err := w.list(ctx, w.box.findLive+unlockFolders+listLive)
	if err == nil {
		err = w.settle(ctx, restoreScript(w.saved, live))
	}
	if err != nil {
		return fmt.Errorf("restoring the workspace: %w", err)
	}
	w.clock = w.savedClock
	return nil
}

// settle runs a script that makes the live files equal the saved ones, and notes their stamps.
func (w *workspace) settle(ctx context.Context, text string) error {
	live, err := w.list(ctx, text+w.box.findLive+listLive)
	if err != nil {
		return err
	}
	w.saved = live
	if strings.Contains(live[w.Dir()].stamp, ".000000000") {
		time.Sleep(time.Second) // An older BusyBox shows whole seconds only.
	}
	time.Sleep(sandbox.Tick)
	return nil
}

func restoreScript(saved, live listing) string {
	surplus, missing := differing(live, saved), differing(saved, live)
	var text strings.Builder
	touched := map[string]bool{}
	for parent, names := range byParent(surplus) {
		text.WriteString(forAll("rm -rf", names))
		touched[parent] = true
	}
	for parent, names := range byParent(missing) {
		for i := range names {
			names[i] = savedTop + names[i]
		}
		text.WriteString(forAll("cp -a -t "+quote(parent), names))
		touched[parent] = true
	}
	for _, name := range slices.Backward(saved.names()) {
		was := saved[name]
		if _, copied := missing[name]; copied || !was.isFolder() || was == live[name] && !touched[name] {
			continue
		}
		fmt.Fprintf(&text, "touch -r %s\n", quote(savedTop+name, name))
		if was.mode != live[name].mode {
			fmt.Fprintf(&text, "chmod %05o %s\n", was.mode&0o7777, quote(name))
		}
	}
	return text.String()
}

// differing returns the entries of these that those lack or have in another state. Any two folders are alike.
func differing(these, those listing) listing {
	found := maps.Clone(these)
	maps.DeleteFunc(found, func(name string, e entry) bool { return e == those[name] || e.isFolder() && those[name].isFolder() })
	return found
}

// byParent groups the outermost entries by the folder that they are in.
func byParent(entries listing) map[string][]string {
	groups := map[string][]string{}
	for _, name := range entries.names() {
		if parent := path.Dir(name); !entries[parent].isFolder() {
			groups[parent] = append(groups[parent], name)
		}
	}
	return groups
}
