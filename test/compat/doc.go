// Package compat has only tests. They compare what a build exports with the lists in testdata,
// which hold everything that has been released and so must be kept. make promises adds to the lists.
package compat
