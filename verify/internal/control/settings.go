package control

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/project"
	"github.com/proofmark/proofmark/verify/internal/run/sandbox"
	"github.com/proofmark/proofmark/verify/internal/run/shell"
)

// Loosened is a check that passes at the head, and refuses it under some of the base's settings.
type Loosened struct {
	// Files are the settings that were put back, and Place is where they begin to differ.
	Files []string
	Place claims.Place
	// OneLine says that only the line at Place was put back.
	OneLine         bool
	Command, Output string
}

// variant is the head with some of the base's settings.
type variant struct {
	Loosened
	control Control
}

// mostLineVariants bounds the lines that are put back one at a time, since each runs the checks again.
const mostLineVariants = 4

var (
	// checkSettings names the settings of a checker of the project's own. Each language adds those of its tools.
	checkSettings = regexp.MustCompile(`(?i)^(\.[\w.-]*(lint|coverage)[\w.-]*|([\w-]+[._-])?(\w*lint|coverage)([._-]?(config|rc|rules|baseline|ignore))?\.(jsonc?|ya?ml|toml|ini|cfg|conf))$`)
	// aboutStrictness is a line of a script that may say how much a checker lets pass.
	aboutStrictness = regexp.MustCompile(`(?i)lint|cov|warning|strict|ignore|exclude`)
)

// holdsCheckSettings says whether a file may hold lint, type, coverage or runner settings, and whether it holds more.
func holdsCheckSettings(languages lang.Set, file project.File) (holds, shared bool) {
	name := path.Base(file.Path)
	if file.Binary || project.IsSample(file.Path) {
		return false, false
	}
	if buildScript.MatchString(name) || languages.Matches(lang.SharedSettings, name) {
		return file.Status == change.Modified, true
	}
	return checkSettings.MatchString(name) || languages.Matches(lang.CheckSettings, name), false
}

// settingsVariants puts back all changed settings, and then single lines, since one edit may tighten while another relaxes.
func (pl *planner) settingsVariants() []variant {
	checks := slices.DeleteFunc(slices.Clone(pl.checks.all), func(c Check) bool {
		return c.fails(c.AtHead) || !c.Script.Has(shell.Lint, shell.Build, shell.Test, shell.Artifact)
	})
	files := pl.changedSettings()
	if len(checks) == 0 || pl.checks.failed {
		return nil
	}
	var variants []variant
	add := func(name string, found Loosened, edits []sandbox.File) {
		v := variant{found, pl.experiment(&Experiment{Name: name, Edits: edits, Checks: againstThemselves(checks), Seeks: Refusal})}
		for _, earlier := range variants {
			v.control.Unless = append(v.control.Unless, earlier.control.ID)
		}
		variants = append(variants, v)
	}
	var whole Loosened
	var edits []sandbox.File
	lines := 0
	for _, f := range files {
		if restored := f.allPutBack(); len(restored) > 0 {
			edits, whole.Files, lines = append(edits, restored...), append(whole.Files, f.Path), lines+max(1, len(f.lines))
			whole.Place = cmp.Or(whole.Place, f.place(f.lines))
		}
	}
	if len(edits) > 0 {
		add("the base's settings", whole, removalsFirst(edits))
	}
	if lines == 1 && len(files) == 1 {
		return variants
	}
	for _, f := range files {
		for _, line := range f.lines {
			one := []lineEdit{line}
			if data, parses := f.putBack(one); parses && len(variants) <= mostLineVariants {
				found := Loosened{Files: []string{f.Path}, Place: f.place(one), OneLine: true}
				add(fmt.Sprintf("the base's setting at %s:%d", f.Path, found.Place.Line), found, []sandbox.File{written(f.New, data)})
			}
		}
	}
	return variants
}

func (pl *planner) changedSettings() []settingsFile {
	var files []settingsFile
	adopts := false
	for _, file := range pl.Files {
		holds, shared := holdsCheckSettings(pl.Languages, file)
		v, writable := pl.versions(file)
		switch f := (settingsFile{versions: v, shared: shared}); {
		case !holds || !writable || file.Status == change.Renamed:
		case file.Status == change.Added && !strings.HasSuffix(file.Path, "ignore"):
			// The base has no setting for a tool that the change brings in.
			adopts = true
		case file.Status != change.Modified:
			files = append(files, f)
		default:
			if f.lines = f.changedLines(); len(f.lines) > 0 {
				files = append(files, f)
			}
		}
	}
	return slices.DeleteFunc(files, func(f settingsFile) bool { return adopts && f.Status == change.Added })
}

// loosenedIn is the first variant that a check refuses, or nil.
func loosenedIn(languages lang.Set, variants []variant, outcomes map[string]Outcome) *Loosened {
	for _, v := range variants {
		e := v.control.Experiment
		for i, reading := range outcomes[v.control.ID].Readings {
			if e.confirms(languages, e.Checks[i], reading) {
				v.Command, v.Output = reading.First.Command, reading.First.Telling()
				return &v.Loosened
			}
		}
	}
	return nil
}
