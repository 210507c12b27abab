// Package compat has only tests, which keep this build compatible with the releases before it.
// Some compare what it exports with the lists in testdata, to which make promises adds.
// Those with the tag releases run it against builds of those releases: make test-releases.
package compat
