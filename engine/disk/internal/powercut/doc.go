// Package powercut tests a whole queue manager on a simulated disk that loses power, fails or is damaged.
// It has only tests. docs/internals/reliability.md says what they show.
package powercut
