package verify

import "github.com/proofmark/proofmark/verify/internal/change"

// MaxCommits is the most commits that a change may have. A caller that fetches a change can stop at this number.
const MaxCommits = change.MaxCommits
