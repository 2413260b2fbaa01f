// Package replay runs the work again in a clean checkout.
package replay

// Observed is what the replay saw.
type Observed struct{}
