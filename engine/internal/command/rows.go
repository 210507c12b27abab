package command

import (
	"github.com/emcue-mq/emcue/internal/admin"
	"github.com/emcue-mq/emcue/internal/admin/mqsc"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
)

// maxRowValues bounds the attributes in all the rows of a reply, to about as many as a frame holds.
const maxRowValues = 2_000_000

var valueTypes = map[attr.Type]int32{
	attr.Integer: mq.MQCFT_INTEGER, attr.IntegerList: mq.MQCFT_INTEGER_LIST,
	attr.String: mq.MQCFT_STRING, attr.StringList: mq.MQCFT_STRING_LIST, attr.ByteString: mq.MQCFT_BYTE_STRING,
}

// rowsOf returns what a DISPLAY shows of some objects, as typed values.
func rowsOf(command *admin.Command, objects []*attr.Object) ([]link.Row, mq.Result) {
	rows, values := make([]link.Row, len(objects)), 0
	for i, o := range objects {
		for _, definition := range command.Shown(o.Kind()) {
			rows[i] = append(rows[i], attributeOf(definition, o.Get(definition.ID)))
		}
		for _, keyword := range command.Untracked {
			rows[i] = append(rows[i], link.Attribute{Keyword: keyword, Type: mq.MQCFT_STRING, Texts: []string{""}})
		}
		values += len(rows[i])
		if values > maxRowValues {
			return nil, mq.Failf(mq.MQRC_RESOURCE_PROBLEM, "a reply holds at most %d values; ask for fewer objects or attributes", maxRowValues)
		}
	}
	return rows, mq.OK
}

func attributeOf(definition *attr.Definition, value attr.Setting) link.Attribute {
	a := link.Attribute{ID: definition.ID, Keyword: definition.Keyword, Type: valueTypes[definition.Type], Texts: mqsc.Items(definition, value)}
	switch definition.Type {
	case attr.Integer:
		a.Ints = []int32{value.Int()}
	case attr.IntegerList:
		a.Ints = value.Ints()
	case attr.ByteString:
		a.Bytes = []byte(value.Text())
	}
	return a
}
