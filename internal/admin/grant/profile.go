package grant

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/emcue-mq/emcue/internal/mq"
)

// The profiles that name no object.
const (
	// SelfProfile is the queue manager's.
	SelfProfile = "self"
	// ClassProfile holds crt, which applies to a whole type of object.
	ClassProfile = "@class"
)

// Generic reports whether a profile has wildcards.
func Generic(profile string) bool { return strings.ContainsAny(profile, "*?") }

// CheckProfile checks the profile of a new record.
func CheckProfile(profile string) mq.Result {
	if profile == ClassProfile {
		return mq.OK
	}
	if !mq.ValidName(strings.NewReplacer("*", "A", "?", "A").Replace(profile)) {
		return mq.Failf(mq.MQRCCF_PROFILE_NAME_ERROR,
			"a profile is an object's name, of 1 to 48 of A-Z a-z 0-9 . / _ %% and the wildcards ? * **, and never a topic string: %q", profile)
	}
	if many := strings.Count(profile, "**"); many > 1 || many == 1 && !slices.Contains(strings.Split(profile, "."), "**") {
		return mq.Failf(mq.MQRCCF_PROFILE_NAME_ERROR, "** can appear once in a profile, as a whole qualifier between dots: %q", profile)
	}
	return mq.OK
}

// Covers reports whether a profile applies to an object. ? is one character and * any within a
// qualifier; ** is any number of whole qualifiers.
func Covers(profile, name string) bool {
	if !Generic(profile) {
		return profile == name
	}
	patterns, qualifiers := strings.Split(profile, "."), strings.Split(name, ".")
	if at := slices.Index(patterns, "**"); at >= 0 {
		patterns = slices.Delete(patterns, at, at+1)
		spare := len(qualifiers) - len(patterns)
		if spare < 0 {
			return false
		}
		qualifiers = slices.Delete(qualifiers, at, at+spare)
	}
	return slices.EqualFunc(patterns, qualifiers, func(pattern, qualifier string) bool {
		// To path.Match a slash is special, and a name cannot hold the character that stands in for it.
		matched, _ := path.Match(strings.ReplaceAll(pattern, "/", "|"), strings.ReplaceAll(qualifier, "/", "|"))
		return matched
	})
}

// MoreSpecific orders profiles, the most specific first. At their first difference from the left, a
// character beats ?, which beats *, which beats **. A profile with no wildcard beats them all.
func MoreSpecific(a, b string) int {
	if Generic(a) != Generic(b) {
		if Generic(b) {
			return -1
		}
		return 1
	}
	return cmp.Or(slices.Compare(generality(a), generality(b)), strings.Compare(a, b))
}

func generality(profile string) []byte {
	// A byte's rank is its place here, and 0 for any other. NUL stands for **, and the blank for the profile's end.
	const wildcards = "?* \x00"
	ranks := []byte(strings.ReplaceAll(profile, "**", "\x00") + " ") // so that of two that start alike, the longer is the more specific
	for i, c := range ranks {
		ranks[i] = byte(strings.IndexByte(wildcards, c) + 1)
	}
	return ranks
}
