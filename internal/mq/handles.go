package mq

// maxHandle keeps handles within the nine digits of a COBOL field.
const maxHandle = 999_999_999

// AddHandle puts v in table under the first free number after *last, which it updates and returns.
// Numbers go up and wrap round, so that a stale handle does not name something newer.
func AddHandle[H ~int32, V any](table map[H]*V, last *H, v *V) H {
	for {
		*last = *last%maxHandle + 1
		if table[*last] == nil {
			table[*last] = v
			return *last
		}
	}
}
