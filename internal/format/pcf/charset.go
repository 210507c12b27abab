package pcf

import (
	"cmp"

	"github.com/emcue-mq/emcue/internal/format/charset"
	"github.com/emcue-mq/emcue/internal/mq"
)

// ConvertStrings puts every character string in another CCSID. ccsid and encoding are those that the message came with.
// After a failure the message is converted in part, and of no use.
func (m *Message) ConvertStrings(ccsid, encoding, toCCSID, toEncoding int32) mq.Result {
	to, result := charset.Target(toCCSID, toEncoding)
	if result.Failed() {
		return result
	}
	var convert func([]Parameter) mq.Result
	convert = func(parameters []Parameter) (result mq.Result) {
		for i := 0; i < len(parameters) && !result.Failed(); i++ {
			p := &parameters[i]
			if !shapes[p.Type].ccsid {
				result = convert(p.Members)
				continue
			}
			result = p.convertStrings(cmp.Or(p.CCSID, ccsid), encoding, to)
			if p.CCSID != mq.MQCCSI_DEFAULT {
				p.CCSID = toCCSID
			}
		}
		return result
	}
	return convert(m.Parameters)
}

func (p *Parameter) convertStrings(ccsid, encoding int32, to charset.Set) mq.Result {
	from, result := charset.Source(ccsid, encoding)
	if result.Failed() || from == to {
		return result
	}
	converted, width := make([][]byte, len(p.Strings)), 0
	for i, text := range p.Strings {
		if converted[i], result = charset.Append(nil, []byte(text), from, to); result.Failed() {
			return result
		}
		width = max(width, len(converted[i]))
	}
	for i, text := range converted {
		p.Strings[i] = string(to.Pad(text, width))
	}
	return mq.OK
}
