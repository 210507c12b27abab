package authority_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/emcue-mq/emcue/engine/internal/security/authority"
	"github.com/emcue-mq/emcue/internal/admin/grant"
	"github.com/emcue-mq/emcue/internal/mq"
)

func putOnQ(user string) authority.Edit {
	key := grant.Key{Type: mq.MQOT_Q, Profile: "Q", Entity: grant.Entity{Name: user}}
	return authority.Edit{Record: grant.Record{Key: key, Rights: grant.Put}}
}

func TestAProfileLastsAsLongAsItsRecords(t *testing.T) {
	var table authority.Table
	table.Apply(putOnQ("cy"), putOnQ("ann"), putOnQ("bob"), putOnQ("ann"))
	removals := table.Removals(mq.MQOT_Q, "Q")
	var users []string
	for _, e := range removals {
		users = append(users, e.Entity.Name)
	}
	if !slices.Equal(users, []string{"ann", "bob", "cy"}) {
		t.Fatalf("the removals are for %v", users)
	}
	table.Apply(removals[1:]...)
	for user, want := range map[string]bool{"ann": false, "bob": true} {
		if got := table.CoveredForOthers(grant.Entity{Name: user}, mq.MQOT_Q, "Q", "OTHER"); got != want {
			t.Errorf("someone other than %s has a record: %t", user, got)
		}
	}
	if table.Apply(removals[0]); table.HasProfile(mq.MQOT_Q, "Q") || table.Len() != 0 {
		t.Errorf("%d records are left", table.Len())
	}
}

// The two sizes should cost about the same.
func BenchmarkChangeOneRecordOfAProfile(b *testing.B) {
	for _, users := range []int{100, authority.MaxRecords} {
		b.Run(fmt.Sprint(users), func(b *testing.B) {
			var table authority.Table
			for i := range users {
				table.Apply(putOnQ(fmt.Sprint("user", i)))
			}
			for b.Loop() {
				table.Apply(putOnQ("user0"))
			}
		})
	}
}
