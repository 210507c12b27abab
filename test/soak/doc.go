// Package soak tests a queue manager over time: real processes killed under load, and what long use leaves behind.
//
// go test runs short versions, and make soak the long ones. docs/internals/reliability.md describes them.
package soak
