package net

// concurrentThreadsLimit is how many calls of getaddrinfo may run at once. Each blocks one of the runtime's few workers.
func concurrentThreadsLimit() int { return 3 }
