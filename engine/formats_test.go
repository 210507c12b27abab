package engine_test

import (
	"bytes"
	"compress/gzip"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/emcue-mq/emcue/engine"
	"github.com/emcue-mq/emcue/engine/disk"
	"github.com/emcue-mq/emcue/engine/internal/store"
	"github.com/emcue-mq/emcue/internal/admin/backupfile"
	"github.com/emcue-mq/emcue/internal/testkit"
)

var writeFixture = flag.Bool("write-fixture", false, "write the listed stores and backups that testdata lacks; one that exists is never rewritten")

// fixture is a store as some release wrote it.
type fixture struct {
	dir string
	// holds pins how much is in it, so that a reader which passes over something fails.
	holds string
	// fill writes it with today's code, and is needed only until it is committed.
	fill  func(t *testing.T, dir string)
	check func(*rig)
	// checkStore takes the place of check, for a store that needs more than a plain start.
	checkStore func(*testing.T, *engine.Store)
}

var fixtures = []fixture{
	{dir: "testdata/format1", holds: "89 objects, 2 subscriptions, 4 messages and 1 retained publication", check: checkFirstFixture},
	{
		dir: "testdata/format1-channels", holds: "92 objects, 2 subscriptions, 5 messages and 1 retained publication",
		fill: fillChannelsFixture, check: checkChannelsFixture,
	},
	{
		dir: "testdata/format1-identities", holds: "87 objects, 1 subscription, 0 messages and 0 retained publications",
		fill: fillIdentitiesFixture, check: checkIdentitiesFixture,
	},
	{dir: "testdata/format1-dormant", holds: "90 objects, 0 subscriptions, 1 message and 0 retained publications", check: checkDormantFixture},
	{dir: "testdata/format1-marks", holds: "90 objects, 0 subscriptions, 1 message and 0 retained publications", fill: fillMarksFixture, check: checkMarksFixture},
	{
		dir: "testdata/format1-jms", holds: "88 objects, 2 subscriptions, 3 messages and 1 retained publication",
		fill: fillJMSFixture, check: checkJMSFixture,
	},
	{
		dir: "testdata/format1-delays", holds: "88 objects, 1 subscription, 3 messages and 0 retained publications",
		fill: fillDelaysFixture, check: checkDelaysFixture,
	},
	{
		dir: "testdata/format1-hierarchy", holds: "87 objects, 0 subscriptions, 0 messages and 0 retained publications",
		fill: fillHierarchyFixture, check: checkHierarchyFixture,
	},
	{
		dir: "testdata/format1-cluster", holds: "87 objects, 0 subscriptions, 1 message and 0 retained publications",
		fill: fillClusterFixture, checkStore: checkClusterFixture,
	},
	{
		dir: "testdata/format1-batches", holds: "91 objects, 0 subscriptions, 6 messages and 0 retained publications",
		fill: fillBatchesFixture, check: checkBatchesFixture,
	},
	{
		dir: "testdata/format1-hops", holds: "107 objects, 0 subscriptions, 3 messages and 0 retained publications",
		fill: fillHopsFixture, check: checkHopsFixture,
	},
}

// backupFixtures says which store the backup of each version was made from.
var backupFixtures = map[int]fixture{1: fixtures[1]}

func (f fixture) copy(t *testing.T) *engine.Store {
	t.Helper()
	if _, err := os.Stat(f.dir); *writeFixture && err != nil {
		f.fill(t, f.dir)
	}
	dir := t.TempDir()
	testkit.Must(t, os.CopyFS(dir, os.DirFS(f.dir)))
	return disk.At(dir)
}

// opensWhole checks every record and body, shows that a start drops none, and then uses them as a program would.
func (f fixture) opensWhole(t *testing.T, s *engine.Store) {
	contents, err := engine.CheckBackup(bytes.NewReader(backupOf(t, s)))
	if err != nil || !strings.HasPrefix(contents, f.holds) || strings.Contains(contents, "Note") {
		t.Errorf("it holds %s (%v), want %s", contents, err, f.holds)
	}
	before := contentOf(t, s)
	testkit.Must(t, start(t, s, "").qmgr.Stop())
	after := contentOf(t, s)
	for _, line := range before {
		if !slices.Contains(after, line) {
			t.Errorf("a start dropped or changed %.200s", line)
		}
	}
	if f.checkStore != nil {
		f.checkStore(t, s)
	} else {
		f.check(start(t, s, ""))
	}
}

func TestEveryStoreFixtureOpensWhole(t *testing.T) {
	for _, f := range fixtures {
		t.Run(f.dir, func(t *testing.T) { f.opensWhole(t, f.copy(t)) })
	}
}

func TestEveryFormatVersionHasAFixture(t *testing.T) {
	marks, err := filepath.Glob("testdata/*/EMCUE")
	testkit.Must(t, err)
	found := map[int]bool{}
	for _, path := range marks {
		if !slices.ContainsFunc(fixtures, func(f fixture) bool { return f.dir == filepath.Dir(path) }) {
			t.Errorf("no test opens %s; add it to fixtures", filepath.Dir(path))
		}
		mark, err := os.ReadFile(path)
		testkit.Must(t, err)
		var version int
		_, err = fmt.Sscanf(string(mark), "emcue store format %d", &version)
		testkit.Must(t, err)
		found[version] = true
	}
	for version := 1; version <= store.FormatVersion; version++ {
		if !found[version] {
			t.Errorf("no store in testdata has format version %d; add one to fixtures, and run go test ./engine -run Fixture -write-fixture", version)
		}
	}
}

// backupFixture is kept compressed, since it has a large body.
func backupFixture(t *testing.T, version int) []byte {
	t.Helper()
	path := fmt.Sprintf("testdata/backup%d.gz", version)
	if _, err := os.Stat(path); *writeFixture && err != nil {
		var packed bytes.Buffer
		packer := gzip.NewWriter(&packed)
		testkit.Must(t, errors.Join(engine.Backup(packer, backupFixtures[version].copy(t)), packer.Close()))
		testkit.Must(t, os.WriteFile(path, packed.Bytes(), 0o644))
	}
	packed, err := os.ReadFile(path)
	if err != nil {
		t.Fatalf("%v; add version %d to backupFixtures, and run go test ./engine -run Fixture -write-fixture", err, version)
	}
	unpacker, err := gzip.NewReader(bytes.NewReader(packed))
	testkit.Must(t, err)
	backup, err := io.ReadAll(unpacker)
	testkit.Must(t, err)
	return backup
}

func TestTheBackupFixtureOfEveryVersionRestoresWhole(t *testing.T) {
	for version := 1; version <= backupfile.Version; version++ {
		t.Run(fmt.Sprint(version), func(t *testing.T) {
			backup := backupFixture(t, version)
			if !bytes.HasPrefix(backup, fmt.Appendf(nil, "emcue backup %d\n", version)) {
				t.Fatalf("the fixture starts %.20q", backup)
			}
			backupFixtures[version].opensWhole(t, restoredInMemory(t, "", backup))
		})
	}
}
