// Package password makes and checks the salted slow hashes that stand for users' passwords in commands and in the store.
package password

import (
	"crypto/pbkdf2"
	"crypto/rand"
	"crypto/sha512"
	"crypto/subtle"
	"encoding/base64"
	"errors"
	"fmt"
	"strconv"
	"strings"
)

const (
	// MaxLength is the most bytes in a password.
	MaxLength = 1024

	scheme = "pbkdf2-sha512"
	// rounds is OWASP's figure for this scheme. A hash states its own, so that it can rise.
	rounds                 = 210_000
	leastRounds, maxRounds = 1000, 10 * rounds
	saltLength, keyLength  = 16, 32
)

// Hash is a hashed password.
type Hash struct {
	rounds int
	salt   [saltLength]byte
	key    [keyLength]byte
}

// New hashes a password with a fresh salt.
func New(password string) (Hash, error) {
	if password == "" || len(password) > MaxLength || strings.Contains(password, "\x00") {
		return Hash{}, fmt.Errorf("a password has 1 to %d bytes, and no NUL", MaxLength)
	}
	h := Decoy()
	key, err := h.derive(password)
	copy(h.key[:], key)
	return h, err
}

// Decoy returns a hash that matches nothing, and takes as long to check as a real one.
func Decoy() Hash {
	h := Hash{rounds: rounds}
	rand.Read(h.salt[:])
	rand.Read(h.key[:])
	return h
}

func (h Hash) derive(password string) ([]byte, error) {
	return pbkdf2.Key(sha512.New, password, h.salt[:], h.rounds, keyLength)
}

// Matches reports, slowly, whether this is the password's hash.
func (h Hash) Matches(password string) bool {
	key, err := h.derive(password)
	// HMAC pads a short key with NULs, so trailing ones would not change the hash.
	return err == nil && subtle.ConstantTimeCompare(key, h.key[:]) == 1 && !strings.Contains(password, "\x00")
}

// Encode returns the form that Parse reads: scheme$rounds$salt$key.
func (h Hash) Encode() string {
	encode := base64.RawStdEncoding.EncodeToString
	return strings.Join([]string{scheme, strconv.Itoa(h.rounds), encode(h.salt[:]), encode(h.key[:])}, "$")
}

var errMalformed = errors.New("that is not a password hash; set a password with emcue user add")

// Parse reads an encoded hash. Its error never repeats the text, which may be a password given by mistake.
func Parse(text string) (Hash, error) {
	parts := strings.Split(text, "$")
	if len(parts) != 4 || parts[0] != scheme {
		return Hash{}, errMalformed
	}
	count, countErr := strconv.Atoi(parts[1])
	salt, saltErr := base64.RawStdEncoding.DecodeString(parts[2])
	key, keyErr := base64.RawStdEncoding.DecodeString(parts[3])
	if errors.Join(countErr, saltErr, keyErr) != nil || count < leastRounds || count > maxRounds || len(salt) != saltLength || len(key) != keyLength {
		return Hash{}, errMalformed
	}
	return Hash{count, [saltLength]byte(salt), [keyLength]byte(key)}, nil
}
