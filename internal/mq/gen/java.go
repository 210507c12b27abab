package main

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/emcue-mq/emcue/internal/mq/tables"
)

const javaConstantsFolder = "java/mqi/src/generated/java/com/ibm/mq/constants/"

// javaInterfaces names the interface that has each header's constants.
var javaInterfaces = map[string]string{
	"cmqc.h": "CMQC", "cmqcfc.h": "CMQCFC", "cmqxc.h": "CMQXC", "cmqbc.h": "CMQBC", "cmqpsc.h": "CMQPSC", "cmqzc.h": "CMQZC",
}

// javaValues has the constants that depend on the platform, which for Java is the virtual machine.
var javaValues = map[string]string{"MQENC_NATIVE": "273", "MQAT_DEFAULT": "28"}

// javaConstants returns the source of each interface, under its path.
func javaConstants(abi *tables.ABI) map[string][]byte {
	files := map[string][]byte{}
	for header, name := range javaInterfaces {
		var o output
		o.line("// %s\npackage com.ibm.mq.constants;\n", generatedMark)
		o.line("/** The constants that C has in %s. */\npublic interface %s {", header, name)
		for _, c := range abi.Constants {
			if kind, value := javaLiteral(c); c.Header == header && kind != "" {
				o.line("  %s %s = %s;", kind, c.Name, cmp.Or(javaValues[c.Name], value))
			}
		}
		o.line("}")
		files[javaConstantsFolder+name+".java"] = o
	}
	return files
}

// javaLiteral returns a constant's type and value, or nothing if Java has no such constant.
func javaLiteral(c tables.Constant) (kind, value string) {
	switch c.Kind {
	case "int":
		return "int", strconv.Itoa(int(int32(c.Number)))
	case "int64":
		return "long", fmt.Sprintf("%dL", c.Number)
	case "char":
		if c.Number < ' ' { // a type of accounting token or security id, which stands among bytes
			return "byte", strconv.Itoa(c.Number)
		}
		return "char", strconv.QuoteRune(rune(c.Number))
	case "string":
		return "String", strconv.Quote(c.Text)
	case "bytes":
		if strings.Trim(c.Text, "\x00") == "" {
			return "byte[]", fmt.Sprintf("new byte[%d]", len(c.Text))
		}
		var items []string
		for _, b := range []byte(c.Text) {
			items = append(items, strconv.Itoa(int(int8(b))))
		}
		return "byte[]", "{" + strings.Join(items, ", ") + "}"
	}
	return "", ""
}
