package tables

import "fmt"

// JMSConstant is a field of one of the JMS client's interfaces of constants.
// Its Value is a Java literal, or the name of the MQI constant that it equals.
type JMSConstant struct{ Interface, Name, Type, Value string }

// LoadJMS parses jms.tsv.
func LoadJMS() ([]JMSConstant, error) {
	var constants []JMSConstant
	err := eachRow("jms.tsv", func(r *row) {
		if source := r.text("source"); source != "read" && source != "recalled" {
			r.fail(fmt.Errorf("the source must be read or recalled, not %q", source))
		}
		constants = append(constants, JMSConstant{r.text("interface"), r.text("name"), r.text("type"), r.text("value")})
	})
	return constants, err
}
