// Package observe looks up in git what the static rules need to know beyond the claims.
package observe

// Evidence is what history says about the runs' plans and receipts.
type Evidence struct{}
