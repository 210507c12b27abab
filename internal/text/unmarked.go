package text

import (
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Unmarked obeys and drops a byte-order mark. Data with none keeps every byte, as a password must:
// it is compared with what programs send, and with hashes that are already stored.
func Unmarked(data []byte) string {
	decoded, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data) // none of these decoders fails
	return string(decoded)
}
