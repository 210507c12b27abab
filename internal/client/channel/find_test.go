package channel

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/emcue-mq/emcue/internal/mq"
)

// MCL-020
func TestTheFirstSourceThatIsPresentWins(t *testing.T) {
	folder := func(name, channel string) string {
		return filepath.Dir(write(t, t.TempDir(), name, tableOf(entry(channel, "QM1", ""))))
	}
	tableInINI := "CHANNELS:\nChannelDefinitionFile=i.json\nChannelDefinitionDirectory=" + folder("i.json", "INI.TABLE")
	cno := &mq.CNO{Channel: newCD("MQCD", "a"), TableURL: "file://" + tableFile(t, entry("CCDTURL", "QM1", ""))}
	e := env{
		"MQSERVER":   "MQSERVER/TCP/a",
		"MQCLNTCF":   iniFile(t, tableInINI+"\nServerConnectionParms=INI.SERVER/tcp/a"),
		"MQCCDTURL":  tableFile(t, entry("MQCCDTURL", "QM1", "")),
		"MQCHLLIB":   "file://" + folder("e.json", "MQCHLLIB"),
		"MQCHLTAB":   "e.json",
		"EMCUE_DATA": folder("AMQCLCHL.TAB", "DEFAULT"),
	}
	for _, step := range []struct {
		winner string
		remove func()
	}{
		{"MQCD", func() { cno.Channel = nil }},
		{"CCDTURL", func() { cno.TableURL = "" }},
		{"MQSERVER", func() { delete(e, "MQSERVER") }},
		{"INI.SERVER", func() { e["MQCLNTCF"] = iniFile(t, tableInINI) }},
		{"MQCCDTURL", func() { delete(e, "MQCCDTURL") }},
		{"MQCHLLIB", func() { e["MQCHLLIB"], e["MQCHLTAB"] = "", "" }},
		{"INI.TABLE", func() { delete(e, "MQCLNTCF") }},
		{"DEFAULT", func() { e["EMCUE_DATA"] = t.TempDir() }},
	} {
		if got := channelNames(e.mustFind(t, "QM1", cno)); got != step.winner {
			t.Errorf("%s won over %s", got, step.winner)
		}
		step.remove()
	}
	_, result := e.find("QM1", cno)
	if want(t, result, mq.MQRC_Q_MGR_NAME_ERROR, "emcue run --listen"); !NoneDefined(result) {
		t.Error("no channel is defined")
	}
}

// MCL-021
func TestSettingsAreSoughtInOrder(t *testing.T) {
	place := func(channel string) string {
		return write(t, t.TempDir(), "mqclient.ini", "channels:\r\n serverconnectionparms="+channel+"/TCP/a\r\n")
	}
	order := []string{"NAMED", "WORKING", "DATA", "HOME"}
	files := []string{place(order[0]), place(order[1]), place(order[2]), place(order[3])}
	t.Chdir(filepath.Dir(files[1]))
	e := env{"MQCLNTCF": files[0], "EMCUE_DATA": filepath.Dir(files[2]), "HOME": filepath.Dir(files[3])}
	for i, file := range files {
		if got := channelNames(e.mustFind(t, "", new(mq.CNO))); got != order[i] {
			t.Errorf("%s came before %s", got, order[i])
		}
		if err := os.Remove(file); err != nil {
			t.Fatal(err)
		}
	}
	_, result := e.find("", new(mq.CNO))
	want(t, result, mq.MQRC_Q_MGR_NAME_ERROR, "MQCLNTCF has no effect")
}

// MCL-023
func TestBrokenSourcesAreExplained(t *testing.T) {
	for _, c := range []struct {
		env    env
		reason int32
		words  string
	}{
		{env{"MQSERVER": "A/LU62/a"}, mq.MQRC_Q_MGR_NAME_ERROR, "CHANNEL/TCP/host(port)"},
		{env{"MQSERVER": "A/TCP/a:1414"}, mq.MQRC_Q_MGR_NAME_ERROR, "a port goes in brackets"},
		{env{"MQSERVER": "A B/TCP/a"}, mq.MQRC_Q_MGR_NAME_ERROR, "cannot name a channel"},
		{env{"MQCLNTCF": iniFile(t, "CHANNELS:\nDefRecon=maybe")}, mq.MQRC_CHANNEL_CONFIG_ERROR, `client.ini": line 2: DefRecon: give NO`},
		{env{"MQCLNTCF": iniFile(t, "CHANNELS:\nReconDelay=(1,2,3)")}, mq.MQRC_CHANNEL_CONFIG_ERROR, "line 2: ReconDelay"},
		{env{"MQCLNTCF": iniFile(t, "TCP:\nConnect_Timeout=-1")}, mq.MQRC_CHANNEL_CONFIG_ERROR, "seconds"},
		{env{"MQCLNTCF": iniFile(t, "PreConnect:\nModule=m")}, mq.MQRC_CHANNEL_CONFIG_ERROR, "no exits"},
		{env{"MQCLNTCF": iniFile(t, "SSL:\nPasword=secret")}, mq.MQRC_Q_MGR_NAME_ERROR, "Pasword on line 2"},
		{env{"MQCLNTCF": t.TempDir()}, mq.MQRC_CHANNEL_CONFIG_ERROR, "not a plain file"},
		{env{"MQCHLLIB": t.TempDir()}, mq.MQRC_Q_MGR_NAME_ERROR, `AMQCLCHL.TAB" (MQCHLLIB) cannot be read: no such file`},
		{env{"MQCHLTAB": write(t, t.TempDir(), "B.TAB", "AMQR\x00")}, mq.MQRC_Q_MGR_NAME_ERROR, "binary table"},
		{env{"MQCCDTURL": tableFile(t, entry("A", "qm1", ""))}, mq.MQRC_Q_MGR_NAME_ERROR, `it has ["qm1"]`},
		{env{"MQCCDTURL": tableFile(t, entry("A", "QM1", ""), entry("?", "QM1", ""))}, mq.MQRC_Q_MGR_NAME_ERROR, `line 2: "?" cannot name`},
		{env{"MQCCDTURL": "ftp://me:secret@localhost/t"}, mq.MQRC_CCDT_URL_ERROR, "http or https"},
		{env{"MQCCDTURL": "http://me:a?secret%@localhost/t"}, mq.MQRC_CCDT_URL_ERROR, "not a valid URL"},
		{env{"MQCCDTURL": "file://etc/t.json"}, mq.MQRC_CCDT_URL_ERROR, "three slashes"},
	} {
		_, result := c.env.find("QM1", new(mq.CNO))
		want(t, result, c.reason, c.words)
	}
}

// MCL-004
func TestAnMQCDIsChecked(t *testing.T) {
	for words, spoil := range map[string]func(*mq.CD){
		"cannot name a channel": func(cd *mq.CD) { cd.Name = "" },
		"it is blank":           func(cd *mq.CD) { cd.ConnectionName = " " },
		"MQXPT_TCP":             func(cd *mq.CD) { cd.Transport = mq.MQXPT_LU62 },
		"MaxMsgLength is -1":    func(cd *mq.CD) { cd.MaxMsgLength = -1 },
		"the local address":     func(cd *mq.CD) { cd.LocalAddress = "(3,2)" },
	} {
		cno := &mq.CNO{Channel: newCD("A", "a")}
		spoil(cno.Channel)
		_, result := env{}.find("QM1", cno)
		want(t, result, mq.MQRC_CD_ERROR, words)
	}
	_, result := env{}.find("QM1", &mq.CNO{Options: mq.MQCNO_USE_CD_SELECTION})
	want(t, result, mq.MQRC_CD_ERROR, "need an MQCD")
}

// MCL-027
func TestReconnectionGoesByTheOptionsTheFileAndTheChannel(t *testing.T) {
	for _, c := range []struct {
		options, channel int32
		file             string
		want             int32
	}{
		{0, mq.MQRCN_NO, "", mq.MQRCN_NO},
		{0, mq.MQRCN_Q_MGR, "", mq.MQRCN_Q_MGR},
		{0, mq.MQRCN_DISABLED, "yes", mq.MQRCN_YES},
		{0, mq.MQRCN_YES, "NO", mq.MQRCN_NO},
		{mq.MQCNO_RECONNECT, mq.MQRCN_Q_MGR, "", mq.MQRCN_YES},
		{mq.MQCNO_RECONNECT_Q_MGR, mq.MQRCN_NO, "", mq.MQRCN_Q_MGR},
		{mq.MQCNO_RECONNECT, mq.MQRCN_DISABLED, "", mq.MQRCN_NO},
		{mq.MQCNO_RECONNECT, mq.MQRCN_YES, "DISABLED", mq.MQRCN_NO},
		{mq.MQCNO_RECONNECT_DISABLED, mq.MQRCN_YES, "QMGR", mq.MQRCN_NO},
	} {
		cno := &mq.CNO{Options: c.options, Channel: newCD("A", "a")}
		cno.Channel.DefReconnect = c.channel
		route := env{"MQCLNTCF": iniFile(t, "CHANNELS:\nMQReconnectTimeout=9\nReconDelay=(1000,200) (5)\nDefRecon="+c.file)}.mustFind(t, "", cno)
		route.used.Store(&connection{channel: route.channels[0]})
		got, delays := route.Reconnection(), []Delay{{time.Second, 200 * time.Millisecond}, {5 * time.Millisecond, 0}}
		if got.Mode != c.want || got.Timeout != 9*time.Second || !slices.Equal(got.Delays, delays) {
			t.Errorf("%+v gave %+v", c, got)
		}
	}
}
