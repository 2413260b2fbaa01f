package lang

import (
	"slices"

	"github.com/Masterminds/semver/v3"
)

// Allowed keeps the releases, such as "22" or "3.12", of which a range allows some version. It keeps all if the range
// cannot be read.
func Allowed(constraint string, releases []string) []string {
	wanted, err := semver.NewConstraint(constraint)
	return slices.DeleteFunc(slices.Clone(releases), func(release string) bool {
		return err == nil && !slices.ContainsFunc([]string{release, release + ".99"}, func(text string) bool {
			version, err := semver.NewVersion(text)
			return err == nil && wanted.Check(version)
		})
	})
}
