// Package acttest runs the real action.yml and Dockerfile under nektos/act, against the stand-in for GitHub. It needs
// the images of .ci/images and .ci/action-images.
package acttest
