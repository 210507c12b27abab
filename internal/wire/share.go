package wire

import "github.com/emcue-mq/emcue/internal/host/capacity"

// memoryShare divides the most memory that the process may use, and returns that or most, whichever is less.
func memoryShare(divisor, most int) int {
	limit, err := capacity.Memory()
	if err != nil { // a queue manager does not start with such a setting
		return most
	}
	return int(min(limit.Bytes/int64(divisor), int64(most)))
}
