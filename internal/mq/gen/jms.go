package main

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/emcue-mq/emcue/internal/mq/tables"
)

const jmsConstantsFolder = "java/jakarta/src/generated/java/"

// jmsInterfaces lists the interfaces that jms.tsv fills.
var jmsInterfaces = []struct{ pkg, name, extends, doc string }{
	{"com.ibm.msg.client.jakarta.jms", "JmsConstants", "", "The property names and values that do not depend on the provider."},
	{
		"com.ibm.msg.client.jakarta.wmq.common", "CommonConstants", " extends com.ibm.msg.client.jakarta.jms.JmsConstants",
		"The property names and values of connection factories and destinations.",
	},
	{"com.ibm.mq.jakarta.jms", "JMSC", "", "The names that programs used before WMQConstants."},
}

// addJMSConstants adds the source of each interface to files.
func addJMSConstants(files map[string][]byte, abi *tables.ABI) error {
	constants, err := tables.LoadJMS()
	if err != nil {
		return err
	}
	numbers := map[string]int{}
	for _, c := range abi.Constants {
		numbers[c.Name] = c.Number
	}
	for _, in := range jmsInterfaces {
		var o output
		o.line("// %s\npackage %s;\n", generatedMark, in.pkg)
		o.line("/** %s */\npublic interface %s%s {", in.doc, in.name, in.extends)
		for _, c := range constants {
			if c.Interface != in.name {
				continue
			}
			value, err := jmsLiteral(c, numbers)
			if err != nil {
				return err
			}
			o.line("  %s %s = %s;", c.Type, c.Name, value)
		}
		o.line("}")
		files[jmsConstantsFolder+strings.ReplaceAll(in.pkg, ".", "/")+"/"+in.name+".java"] = o
	}
	return nil
}

func jmsLiteral(c tables.JMSConstant, numbers map[string]int) (string, error) {
	if !strings.HasPrefix(c.Value, "MQ") {
		// In two parts, the text is out of the reach of the renaming that makes the javax source.
		return strings.ReplaceAll(c.Value, ".jakarta", `." + "jakarta`), nil
	}
	number, known := numbers[c.Value]
	if !known {
		return "", fmt.Errorf("jms.tsv: %s is %s, which constants.tsv lacks", c.Name, c.Value)
	}
	return strconv.Itoa(number), nil
}
