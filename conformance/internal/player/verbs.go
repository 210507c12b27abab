package player

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
)

// These do not depend on who runs the suite, when or where.
var stableFields = []string{"Data", "DataLength", "Format", "MsgType", "Report", "Feedback", "Priority", "Persistence", "BackoutCount"}

var verbs = map[string]verb{
	"conn":    {options: "MQCNO_", positional: []string{"QMgrName"}, prepare: conn},
	"disc":    {prepare: disc},
	"cmit":    {prepare: func(c *call) (parts, func() error) { return nil, c.connection.Cmit }},
	"back":    {prepare: func(c *call) (parts, func() error) { return nil, c.connection.Back }},
	"begin":   {prepare: func(c *call) (parts, func() error) { return nil, func() error { return c.connection.Begin(newBO()) } }},
	"stat":    {recorded: []string{"PutSuccessCount", "PutWarningCount", "PutFailureCount"}, prepare: stat},
	"open":    {makes: 1, options: "MQOO_", positional: []string{"ObjectName"}, prepare: open(newOD, "0")},
	"topic":   {makes: 1, options: "MQOO_", positional: []string{"ObjectString"}, prepare: open(newTopicOD, "MQOO_OUTPUT")},
	"close":   {uses: true, options: "MQCO_", prepare: closeHandle},
	"put":     {uses: true, options: "MQPMO_", positional: []string{"Data"}, prepare: put},
	"put1":    {options: "MQPMO_", positional: []string{"ObjectName", "Data"}, prepare: put1(newOD)},
	"publish": {options: "MQPMO_", positional: []string{"ObjectString", "Data"}, prepare: put1(newTopicOD)},
	"get":     {uses: true, options: "MQGMO_", recorded: stableFields, prepare: get},
	"cb":      {uses: true, options: "MQGMO_", prepare: consumer},
	"handler": {options: "MQCBDO_", prepare: eventHandler},
	"ctl":     {options: "MQOP_", prepare: ctl},
	"called":  {prepare: called},
	"pending": {prepare: pending},
	"getall":  {uses: true, options: "MQGMO_", prepare: getAll},
	"sub":     {makes: 2, options: "MQSO_", positional: []string{"ObjectString"}, prepare: sub},
	"subrq":   {uses: true, options: "MQSRO_", recorded: []string{"NumPubs"}, prepare: subrq},
	"psc":     {options: "MQPMO_", positional: []string{"Elements", "Data"}, prepare: putCommand},
	"inq":     {uses: true, selectors: true, prepare: inq},
	"set":     {uses: true, selectors: true, prepare: set},
}

const (
	defaultBufferLength = 1 << 16
	maxGetAll           = 10_000
)

// arguments are the parameters of a call that are in no structure.
type arguments struct {
	Options, Action, Type    int32
	QMgrName                 string
	Data                     body
	BufferLength, DataLength int32
	Hconn, Hobj              int32
}

func newTopicOD() *mqOD {
	od := newOD()
	od.Version, od.ObjectType = 4, constant("MQOT_TOPIC")
	return od
}

func disc(c *call) (parts, func() error) {
	args := &arguments{}
	return parts{{"args", args}}, func() error {
		err := c.connection.Disc()
		args.Hconn = c.connection.GetValue()
		return err
	}
}

func open(newDescriptor func() *mqOD, options string) func(*call) (parts, func() error) {
	return func(c *call) (parts, func() error) {
		od, args, h := newDescriptor(), &arguments{Options: constant(options)}, c.handles[0]
		return parts{{"od", od}, {"args", args}}, func() (err error) {
			h.object, err = c.connection.Open(od, args.Options)
			h.topic = topicOf(od)
			return err
		}
	}
}

func closeHandle(c *call) (parts, func() error) {
	args := &arguments{}
	return parts{{"args", args}}, func() error {
		err := c.handles[0].Close(args.Options)
		args.Hobj = c.handles[0].GetValue()
		return err
	}
}

func put(c *call) (parts, func() error) {
	pmo, args := newPMO(), &arguments{}
	return parts{{"md", c.md}, {"pmo", pmo}, {"args", args}}, func() error {
		c.noteRetained(pmo.Options, c.handles[0].topic)
		return c.handles[0].Put(c.md, pmo, []byte(args.Data))
	}
}

func put1(newDescriptor func() *mqOD) func(*call) (parts, func() error) {
	return func(c *call) (parts, func() error) {
		od, pmo, args := newDescriptor(), newPMO(), &arguments{}
		return parts{{"md", c.md}, {"pmo", pmo}, {"od", od}, {"args", args}}, func() error {
			err := c.connection.Put1(od, c.md, pmo, []byte(args.Data))
			c.noteRetained(pmo.Options, topicOf(od))
			return err
		}
	}
}

func get(c *call) (parts, func() error) {
	gmo, args, derived := newGMO(), &arguments{BufferLength: defaultBufferLength}, map[string]any{}
	return parts{{"md", c.md}, {"gmo", gmo}, {"args", args}, {"derived", derived}}, func() error {
		buffer := make([]byte, args.BufferLength)
		length, err := c.handles[0].Get(c.md, gmo, buffer)
		args.Data, args.DataLength = body(buffer[:max(0, min(length, len(buffer)))]), int32(length)
		if putAt, err := time.Parse("20060102150405", fmt.Sprintf("%s%.6s", c.md.PutDate, c.md.PutTime)); err == nil {
			derived["Age"] = int64(time.Since(putAt).Seconds())
		}
		if err == nil && strings.TrimSpace(c.md.Format) == "MQEVENT" {
			return describeEvent([]byte(args.Data), derived)
		}
		if err == nil && strings.TrimSpace(c.md.Format) == "MQADMIN" {
			describeActivity([]byte(args.Data), derived)
		}
		return err
	}
}

// getAll reads until nothing is left, with the same descriptor and options each time.
func getAll(c *call) (parts, func() error) {
	gmo, outputs := newGMO(), map[string]any{}
	return parts{{"md", c.md}, {"gmo", gmo}, {"outputs", outputs}}, func() error {
		var bodies []string
		buffer := make([]byte, defaultBufferLength)
		for range maxGetAll {
			md, options := *c.md, *gmo
			md.MsgId, md.CorrelId, md.GroupId = slices.Clone(md.MsgId), slices.Clone(md.CorrelId), slices.Clone(md.GroupId)
			length, err := c.handles[0].Get(&md, &options, buffer)
			if hasReason(err, "MQRC_NO_MSG_AVAILABLE") {
				outputs["Data"], outputs["Count"] = body(strings.Join(bodies, " ")), len(bodies)
				outputs["Sorted"] = body(strings.Join(slices.Sorted(slices.Values(bodies)), " "))
				return nil
			} else if err != nil {
				return err
			}
			bodies = append(bodies, string(buffer[:length]))
		}
		return fmt.Errorf("getall stops after %d messages", maxGetAll)
	}
}

func sub(c *call) (parts, func() error) {
	sd := newSD()
	return parts{{"sd", sd}}, func() (err error) {
		c.handles[0].object, err = c.connection.Sub(sd, &c.handles[1].object)
		return err
	}
}

func subrq(c *call) (parts, func() error) {
	sro, args := newSRO(), &arguments{Action: constant("MQSR_ACTION_PUBLICATION")}
	return parts{{"sro", sro}, {"args", args}}, func() error { return c.handles[0].Subrq(sro, args.Action) }
}

func stat(c *call) (parts, func() error) {
	sts, args := newSTS(), &arguments{Type: constant("MQSTAT_TYPE_ASYNC_ERROR")}
	return parts{{"sts", sts}, {"args", args}}, func() error { return c.connection.Stat(args.Type, sts) }
}

// inq asks for the selectors that the step names, on either side of the arrow.
func inq(c *call) (parts, func() error) {
	outputs := map[string]any{}
	return parts{{"outputs", outputs}}, func() error {
		var selectors []int32
		var selectorNames []string
		for _, term := range slices.Concat(c.step.Args[1:], c.step.Want) {
			name := cmp.Or(term.Field, term.Value)
			if selector, known := constants[name]; known && !slices.Contains(selectors, selector) {
				selectors, selectorNames = append(selectors, selector), append(selectorNames, name)
			}
		}
		values, err := c.handles[0].Inq(selectors)
		for i, selector := range selectors {
			if value := values[selector]; value != nil {
				outputs[selectorNames[i]] = value
			}
		}
		return err
	}
}

func set(c *call) (parts, func() error) {
	return nil, func() error {
		values := map[int32]any{}
		for _, arg := range c.step.Args[1:] {
			selector, err := number(arg.Field, "")
			if err != nil {
				return err
			}
			if strings.HasPrefix(arg.Field, "MQCA_") {
				values[selector] = arg.Value
			} else if values[selector], err = number(arg.Value, ""); err != nil {
				return err
			}
		}
		return c.handles[0].Set(values)
	}
}
