package main

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/emcue-mq/emcue/internal/mq/tables"
)

const javaGeneratedFolder = "java/mqi/src/generated/java/"

// javaInterfaces lists the interfaces of constants, each with the C header whose constants it has.
var javaInterfaces = []struct{ pkg, name, extends, header, about string }{
	{pkg: "com.ibm.mq.constants", name: "CMQC", header: "cmqc.h", about: "The MQI's constants, and the keys of a connection's properties"},
	{pkg: "com.ibm.mq.constants", name: "CMQCFC", header: "cmqcfc.h", about: "The constants of PCF"},
	{pkg: "com.ibm.mq.constants", name: "CMQXC", header: "cmqxc.h", about: "The constants of channels and exits"},
	{pkg: "com.ibm.mq.constants", name: "CMQBC", header: "cmqbc.h", about: "The constants of the MQAI"},
	{pkg: "com.ibm.mq.constants", name: "CMQPSC", header: "cmqpsc.h", about: "The constants of queued publish/subscribe"},
	{pkg: "com.ibm.mq.constants", name: "CMQZC", header: "cmqzc.h", about: "The constants of installable services"},
	{pkg: "com.ibm.mq.constants", name: "MQPropertyIdentifiers", about: "The names of message properties"},
	{pkg: "com.ibm.mq", name: "MQC", extends: "com.ibm.mq.constants.CMQC, com.ibm.mq.constants.CMQXC", about: "The older home of the MQI's constants"},
	{pkg: "com.ibm.mq.pcf", name: "CMQC", extends: "com.ibm.mq.constants.CMQC", about: "The older home of the MQI's constants"},
	{pkg: "com.ibm.mq.pcf", name: "CMQCFC", extends: "com.ibm.mq.constants.CMQCFC", about: "The older home of the constants of PCF"},
	{pkg: "com.ibm.mq.pcf", name: "CMQXC", extends: "com.ibm.mq.constants.CMQXC", about: "The older home of the constants of channels"},
}

func javaPath(pkg, name string) string {
	return javaGeneratedFolder + strings.ReplaceAll(pkg, ".", "/") + "/" + name + ".java"
}

// javaConstants returns the source of each interface, under its path.
func javaConstants(abi *tables.ABI) map[string][]byte {
	inJavaTable := map[string]bool{}
	for _, c := range abi.Java {
		inJavaTable[c.Name] = true
	}
	files := map[string][]byte{}
	for _, i := range javaInterfaces {
		var o output
		o.line("// %s\npackage %s;\n\n/** %s. */", generatedMark, i.pkg, i.about)
		if i.extends != "" {
			o.line("public interface %s extends %s {", i.name, i.extends)
		} else {
			o.line("public interface %s {", i.name)
		}
		for _, c := range abi.Constants {
			if kind, value := javaLiteral(c); c.Header == i.header && kind != "" && !inJavaTable[c.Name] {
				o.line("  %s %s = %s;", kind, c.Name, value)
			}
		}
		for _, c := range abi.Java {
			if c.Interface == i.name && i.pkg != olderPCFPackage {
				o.line("  %s %s = %s;", c.Type, c.Name, c.Value)
			}
		}
		o.line("}")
		files[javaPath(i.pkg, i.name)] = o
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
