package grant

import (
	"os/exec"
	"slices"
	"testing"
)

func TestCovers(t *testing.T) { // OAM-001 to OAM-005
	for profile, names := range map[string]struct{ covered, others []string }{
		"AB.?D":       {[]string{"AB.CD", "AB.ED"}, []string{"AB.D", "AB.CCD"}},
		"ABC.*.JKL":   {[]string{"ABC.DEF.JKL", "ABC.G/I.JKL"}, []string{"ABC.JKL", "ABC.D.E.JKL"}},
		"ABC.DE*.JKL": {[]string{"ABC.DE.JKL", "ABC.DEGH.JKL"}, []string{"ABC.D.JKL"}},
		"**":          {[]string{"A", "A.B.C"}, nil},
		"DEV.**":      {[]string{"DEV", "DEV.A", "DEV.A.B"}, []string{"DEVICE", "dev.A"}},
		"A.**.Z":      {[]string{"A.Z", "A.B.C.Z"}, []string{"A", "A.B"}},
		"*":           {[]string{"A"}, []string{"A.B"}},
	} {
		for _, name := range slices.Concat(names.covered, names.others) {
			if want := slices.Contains(names.covered, name); Covers(profile, name) != want {
				t.Errorf("Covers(%s, %s) = %v", profile, name, !want)
			}
		}
	}
}

func TestTheMostSpecificProfileComesFirst(t *testing.T) { // OAM-006, OAM-007
	want := []string{"AB.CD", "AB.CD.**", "AB.C?", "AB.C*", "AB.?D", "AB.*", "AB.**", "*.CD", "**.CD", "**"}
	got := slices.Clone(want)
	slices.Reverse(got)
	if slices.SortFunc(got, MoreSpecific); !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestBadProfilesAreRefused(t *testing.T) {
	for _, profile := range []string{"", "A**", "**.A.**", "a b", "dev/#", "A[B]"} {
		if !CheckProfile(profile).Failed() {
			t.Errorf("%q is accepted", profile)
		}
	}
}

func TestShellWordsStayText(t *testing.T) {
	for _, text := range []string{"app", "", "o'brien", "$(true) `x` \"; *", "DEV.**"} {
		if out, err := exec.Command("sh", "-c", "printf %s "+ShellWord(text)).Output(); err != nil || string(out) != text {
			t.Errorf("%q came back as %q, %v", text, out, err)
		}
	}
}
