package observe

// Diff is what the trees and history say about the changed files.
type Diff struct{}
