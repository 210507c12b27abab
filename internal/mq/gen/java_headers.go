package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/emcue-mq/emcue/internal/mq/tables"
)

const javaHeadersPackage = "com.ibm.mq.headers"

// javaHeader is a class of com.ibm.mq.headers. One that has more than fixed fields is written by hand, over a generated
// base. One that is versioned reads its older versions too. Its format and reason are Java source.
type javaHeader struct {
	name, format, reason, about string
	byHand, versioned           bool
}

var javaHeaderClasses = []javaHeader{
	{name: "MQCIH", format: "CMQC.MQFMT_CICS", reason: "MQRC_HEADER_ERROR", about: "The header for the CICS bridge", versioned: true},
	{name: "MQDH", format: "CMQC.MQFMT_DIST_HEADER", reason: "MQRC_DH_ERROR", about: "The header of a message for a distribution list"},
	{name: "MQDLH", format: "CMQC.MQFMT_DEAD_LETTER_HEADER", reason: "MQRC_DLH_ERROR", about: "The dead-letter header"},
	{name: "MQIIH", format: "CMQC.MQFMT_IMS", reason: "MQRC_IIH_ERROR", about: "The header for the IMS bridge"},
	{name: "MQMDE", format: "CMQC.MQFMT_MD_EXTENSION", reason: "MQRC_MDE_ERROR", about: "The fields that version 2 adds to a message descriptor"},
	{name: "MQSAPH", format: `"MQHSAP  "`, reason: "MQRC_HEADER_ERROR", about: "The header for the link to SAP R/3"},
	{name: "MQTM", format: "CMQC.MQFMT_TRIGGER", reason: "MQRC_TM_ERROR", about: "A trigger message"},
	{name: "MQWIH", format: "CMQC.MQFMT_WORK_INFO_HEADER", reason: "MQRC_WIH_ERROR", about: "The header for the z/OS workload manager"},
	{name: "MQEPH", format: "CMQC.MQFMT_EMBEDDED_PCF", reason: "MQRC_EPH_ERROR", byHand: true},
	{name: "MQMD", format: "CMQC.MQFMT_NONE", reason: "MQRC_MD_ERROR", byHand: true, versioned: true},
	{name: "MQRFH", format: "CMQC.MQFMT_RF_HEADER_1", reason: "MQRC_RFH_ERROR", byHand: true},
	{name: "MQRFH2", format: "CMQC.MQFMT_RF_HEADER_2", reason: "MQRC_RFH_ERROR", byHand: true},
	{name: "MQRMH", format: "CMQC.MQFMT_REF_MSG_HEADER", reason: "MQRC_RMH_ERROR", byHand: true},
	{name: "MQTMC2", format: "CMQC.MQFMT_NONE", reason: "MQRC_TMC_ERROR", byHand: true},
	{name: "MQXQH", format: "CMQC.MQFMT_XMIT_Q_HEADER", reason: "MQRC_XQH_ERROR", byHand: true},
}

// sapFields is the layout of MQSAPH, which no C header has.
var sapFields = []tables.Field{
	{Name: "StrucId", Type: "MQCHAR4", Size: 4, Default: `"SAPH"`},
	{Name: "Version", Type: "MQLONG", Size: 4, Default: "1"},
	{Name: "StrucLength", Type: "MQLONG", Size: 4, Default: "108"},
	{Name: "Encoding", Type: "MQLONG", Size: 4, Default: "0"},
	{Name: "CodedCharSetId", Type: "MQLONG", Size: 4, Default: "0"},
	{Name: "Format", Type: "MQCHAR8", Size: 8},
	{Name: "Flags", Type: "MQLONG", Size: 4, Default: "0"},
	{Name: "Client", Type: "MQCHAR3", Size: 3},
	{Name: "Language", Type: "MQCHAR", Size: 1, Default: "32"},
	{Name: "HostName", Type: "MQCHAR48", Size: 48},
	{Name: "UserId", Type: "MQCHAR12", Size: 12},
	{Name: "Password", Type: "MQCHAR8", Size: 8},
	{Name: "SystemNumber", Type: "MQCHAR2", Size: 2},
	{Name: "Reserved", Type: "MQBYTE2", Size: 2},
}

// javaHeaders returns the source of each header's class or base, under its path.
func javaHeaders(abi *tables.ABI) map[string][]byte {
	files := map[string][]byte{}
	for _, h := range javaHeaderClasses {
		fields := abi.Struct(h.name).Fields
		if h.name == "MQSAPH" {
			fields = sapFields
		}
		pkg, class := javaHeadersPackage, h.name
		if h.byHand {
			pkg, class = pkg+".internal", class+"Fields"
		}
		files[javaPath(pkg, class)] = h.render(pkg, class, fields)
	}
	return files
}

func (h javaHeader) render(pkg, class string, fields []tables.Field) []byte {
	var o output
	base := "FixedHeader"
	if slices.ContainsFunc(fields, func(f tables.Field) bool { return f.Name == "Format" }) {
		base = "ChainedHeader"
	}
	o.line("// %s\npackage %s;\n\nimport com.ibm.mq.constants.CMQC;", generatedMark, pkg)
	if h.byHand {
		o.line("\n/** The fixed fields of an %s. */\npublic abstract class %s extends %s {", h.name, class, base)
	} else {
		o.line("import %[1]s.internal.%[2]s;\nimport %[1]s.internal.Layout;", pkg, base)
		o.line("import java.io.DataInput;\nimport java.io.IOException;")
		o.line("\n/** %s. */\npublic class %s extends %s {", h.about, class, base)
	}
	length := 0
	for _, f := range fields {
		length += f.Size
	}
	o.line("  /** The length of the fixed part, in the newest version. */\n  public static final int SIZE = %d;\n", length)
	o.line("  private static final Layout LAYOUT =\n      new Layout(\n          %q,\n          %s,", h.name, h.format)
	var accessors output
	slots := []string{"CMQC." + h.reason}
	for _, f := range fields {
		kind, initial := javaField(f)
		if kind == "" {
			continue
		}
		version := 1
		if h.versioned {
			version = f.Version
		}
		slots = append(slots, fmt.Sprintf("new Layout.Slot(%q, %d, %s)", f.Name, version, initial))
		accessors.line("\n  public %[1]s get%[2]s() {\n    return (%[1]s) getValue(%[2]q);\n  }", kind, f.Name)
		if f.Name != "StrucId" && f.Name != "StrucLength" {
			accessors.line("\n  public void set%[2]s(%[1]s value) {\n    setValue(%[2]q, value);\n  }", kind, f.Name)
		}
	}
	o.line("          %s);\n", strings.Join(slots, ",\n          "))
	if h.byHand {
		o.line("  protected %s() {\n    super(LAYOUT);\n  }", class)
	} else {
		o.line(javaHeaderConstructors, class)
	}
	o = append(o, accessors...)
	o.line("}")
	return o
}

const javaHeaderConstructors = `  public %[1]s() {
    super(LAYOUT);
  }

  public %[1]s(DataInput message) throws MQDataException, IOException {
    this();
    read(message);
  }

  public %[1]s(DataInput message, int encoding, int characterSet) throws MQDataException, IOException {
    this();
    read(message, encoding, characterSet);
  }`

// javaField returns a field's type and initial value, or nothing for a structure inside a structure.
func javaField(f tables.Field) (kind, initial string) {
	switch {
	case f.Name == "Encoding" && f.Default != "0":
		return "int", "CMQC.MQENC_NATIVE"
	case f.Type == "MQLONG":
		return "int", f.Default
	case f.Type == "MQCHAR":
		return "char", "(char) " + f.Default
	case strings.HasPrefix(f.Type, "MQCHAR"):
		text, _ := tables.Unquote(f.Default)
		if strings.TrimSpace(text) == "" {
			return "String", fmt.Sprintf(`" ".repeat(%d)`, f.Size)
		}
		return "String", strconv.Quote(fmt.Sprintf("%-*s", f.Size, text))
	case strings.HasPrefix(f.Type, "MQBYTE"):
		return "byte[]", fmt.Sprintf("new byte[%d]", f.Size)
	}
	return "", ""
}
