package admin

import (
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/format/pcf"
	"github.com/emcue-mq/emcue/internal/mq"
)

// authorityOptions gives the MQAUTHOPT_ bits that each authority inquiry takes.
var authorityOptions = map[int32]int32{
	mq.MQCMD_INQUIRE_AUTH_RECS: mq.MQAUTHOPT_ENTITY_EXPLICIT | mq.MQAUTHOPT_ENTITY_SET | mq.MQAUTHOPT_NAME_EXPLICIT |
		mq.MQAUTHOPT_NAME_ALL_MATCHING | mq.MQAUTHOPT_NAME_AS_WILDCARD | mq.MQAUTHOPT_EXCLUDE_TEMP,
	mq.MQCMD_INQUIRE_ENTITY_AUTH: mq.MQAUTHOPT_ENTITY_EXPLICIT | mq.MQAUTHOPT_CUMULATIVE,
}

// takeEntity reads what an authority inquiry spells differently in PCF: an entity's name and type stand for
// PRINCIPAL or GROUP, and MATCH is any valid set of option bits.
func (p *pcfParser) takeEntity(parameters []pcf.Parameter) (rest []pcf.Parameter, err *PCFError) {
	valid, inquires := authorityOptions[p.request.Command]
	if !inquires {
		return parameters, nil
	}
	options, rest := take(parameters, mq.MQIACF_AUTH_OPTIONS)
	name, rest := take(rest, mq.MQCACF_ENTITY_NAME)
	entityType, rest := take(rest, mq.MQIACF_ENTITY_TYPE)
	if options != nil {
		if options.Type != mq.MQCFT_INTEGER {
			return nil, misplaced(*options)
		}
		bits := int32(options.Ints[0])
		if bits&^valid != 0 || bits&mq.MQAUTHOPT_ENTITY_SET != 0 && bits&(mq.MQAUTHOPT_NAME_EXPLICIT|mq.MQAUTHOPT_NAME_AS_WILDCARD) != 0 {
			return nil, blame(mq.MQRC_OPTIONS_ERROR, options.ID)
		}
		p.Options["MATCH"] = attr.Int(options.ID, bits)
	}
	if name == nil {
		return rest, nil
	}
	if entityType == nil {
		return nil, blame(mq.MQRCCF_ENTITY_TYPE_MISSING, mq.MQIACF_ENTITY_TYPE)
	}
	row := attr.AuthRecord.Attribute(entityType.ID)
	value, err := checkedValue(row, *entityType, mq.MQRCCF_PARM_VALUE_ERROR)
	if err != nil {
		return nil, err
	}
	keyword, _ := row.WordFor(value.Int())
	p.Options[keyword], err = checkedValue(p.Form.Option(keyword), *name, 0)
	return rest, err
}

// PCFEcho returns what each reply to an authority inquiry has besides the record.
func (c *Command) PCFEcho(qmgrName string) []pcf.Parameter {
	if _, inquires := authorityOptions[c.Form.Code]; !inquires {
		return nil
	}
	return []pcf.Parameter{
		pcf.String(mq.MQCA_Q_MGR_NAME, padded(attr.QMgr.NameAttribute(), qmgrName)),
		pcf.Int(mq.MQIACF_AUTH_OPTIONS, c.Options["MATCH"].Int()),
	}
}
