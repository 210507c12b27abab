package player

import (
	"cmp"
	"encoding/hex"
	"fmt"
	"maps"
	"reflect"
	"strings"
)

func init() {
	maps.Copy(verbs, map[string]verb{
		"crtmh": {makes: 1, options: "MQCMHO_", prepare: crtmh},
		"dltmh": {uses: true, options: "MQDMHO_", prepare: dltmh},
		"setmp": {uses: true, options: "MQSMPO_", positional: []string{"Name", "Data"}, prepare: setmp},
		"inqmp": {uses: true, options: "MQIMPO_", positional: []string{"Name"}, prepare: inqmp},
		"dltmp": {uses: true, options: "MQDMPO_", positional: []string{"Name"}, prepare: dltmp},
		"props": {uses: true, positional: []string{"Name"}, prepare: listProperties},
		"rfh2":  {positional: []string{"Folders"}, prepare: buildRFH2},
	})
}

// property is a property as a scenario writes it: its value as text, and its type as Go names it.
type property struct {
	Name, Type string
	Data       body
}

var numericTypes = map[string]any{
	"bool": false, "int8": int8(0), "int16": int16(0), "int32": int32(0), "int64": int64(0), "float32": float32(0), "float64": float64(0),
}

func (p *property) value() (any, error) {
	switch p.Type {
	case "", "string":
		return string(p.Data), nil
	case "bytes":
		return hex.DecodeString(string(p.Data))
	case "null":
		return nil, nil //nolint:nilnil // nil is the value
	}
	zero, known := numericTypes[p.Type]
	if !known {
		return nil, fmt.Errorf("%s is not string, bytes, null, bool, or a sized int or float", p.Type)
	}
	value := reflect.New(reflect.TypeOf(zero))
	_, err := fmt.Sscan(string(p.Data), value.Interface())
	return value.Elem().Interface(), err
}

func describeProperty(name string, value any) property {
	switch v := value.(type) {
	case nil:
		return property{name, "null", ""}
	case []byte:
		return property{name, "bytes", body(fmt.Sprintf("%X", v))}
	}
	return property{name, fmt.Sprintf("%T", value), body(fmt.Sprint(value))}
}

func crtmh(c *call) (parts, func() error) {
	cmho := newCMHO()
	return parts{{"cmho", cmho}}, func() (err error) {
		c.handles[0].message, err = c.connection.CrtMH(cmho)
		return err
	}
}

// dltmh deletes through a copy, so that later steps give the library the stale handle.
func dltmh(c *call) (parts, func() error) {
	dmho, copied := newDMHO(), c.handles[0].message
	return parts{{"dmho", dmho}}, func() error { return copied.DltMH(dmho) }
}

func setmp(c *call) (parts, func() error) {
	smpo, pd, p := newSMPO(), newPD(), &property{}
	return parts{{"smpo", smpo}, {"pd", pd}, {"property", p}}, func() error {
		value, err := p.value()
		if err != nil {
			return err
		}
		return c.handles[0].message.SetMP(smpo, p.Name, pd, value)
	}
}

func inqmp(c *call) (parts, func() error) {
	impo, p := newIMPO(), &property{}
	return parts{{"impo", impo}, {"property", p}}, func() error {
		name, value, err := c.handles[0].message.InqMP(impo, newPD(), p.Name)
		*p = describeProperty(name, value)
		return err
	}
}

func dltmp(c *call) (parts, func() error) {
	dmpo, p := newDMPO(), &property{}
	return parts{{"dmpo", dmpo}, {"property", p}}, func() error { return c.handles[0].message.DltMP(dmpo, p.Name) }
}

// listProperties inquires until nothing is left.
func listProperties(c *call) (parts, func() error) {
	impo, p := newIMPO(), &property{}
	return parts{{"property", p}}, func() error {
		var listed []string
		for range maxGetAll {
			name, value, err := c.handles[0].message.InqMP(impo, newPD(), cmp.Or(p.Name, "%"))
			if hasReason(err, "MQRC_PROPERTY_NOT_AVAILABLE") {
				p.Data = body(strings.Join(listed, " "))
				return nil
			} else if err != nil {
				return err
			}
			listed, impo.Options = append(listed, name+"="+string(describeProperty(name, value).Data)), constant("MQIMPO_INQ_NEXT")
		}
		return fmt.Errorf("props stops after %d properties", maxGetAll)
	}
}
