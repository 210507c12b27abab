// Package tables reads the facts of the MQI's binary interface, for generators and tests.
// README.md describes the columns.
package tables

import (
	"encoding/hex"
	"errors"
	"fmt"
)

// NoHeader is the Header of a constant that only the language bindings know.
const NoHeader = "none"

// ABI holds every table, in the tables' own order. A "-" in a table is "" here.
type ABI struct {
	Constants []Constant
	Types     []Type
	Structs   []Struct
	Functions []Function
	Java      []JavaConstant
}

// JavaConstant is a constant that only Java has, or that has another value there. Value is Java source.
type JavaConstant struct{ Interface, Name, Type, Value string }

// Constant is a named value: Number for the kinds int, int64 and char, and Text for the others.
type Constant struct {
	Header, Name, Kind      string
	Number                  int
	Text                    string
	Group, Lookup, CharList string
}

// IsInteger reports whether C sees the constant as an integer literal.
func (c Constant) IsInteger() bool { return c.Kind == "int" || c.Kind == "int64" }

// Type is a C typedef.
type Type struct {
	Header, Name, Kind, Base string
	Count, Size              int
}

// Struct is a C structure.
type Struct struct {
	Header, Name string
	Fields       []Field
}

// Field is a member of a Struct. Its defaults are as the table spells them.
type Field struct {
	Name, Type                   string
	Count, Offset, Size, Version int
	Default, ClientConnDefault   string
}

// Function is a C prototype.
type Function struct {
	Header, Name string
	Parameters   []Parameter
}

// Parameter is an argument of a Function.
type Parameter struct{ Name, Type, Direction, PointsTo string }

// Load parses the tables.
func Load() (*ABI, error) {
	abi := new(ABI)
	return abi, errors.Join(
		eachRow("constants.tsv", abi.addConstant),
		eachRow("types.tsv", abi.addType),
		eachRow("structs.tsv", abi.addField),
		eachRow("functions.tsv", abi.addParameter),
		eachRow("java.tsv", abi.addJavaConstant),
	)
}

// Struct returns the structure of that name. It has no fields if there is none.
func (abi *ABI) Struct(name string) Struct {
	for _, s := range abi.Structs {
		if s.Name == name {
			return s
		}
	}
	return Struct{}
}

// Unquote returns the text of a quoted value, and whether the value was quoted.
func Unquote(value string) (string, bool) {
	if len(value) < 2 || value[0] != '"' || value[len(value)-1] != '"' {
		return "", false
	}
	return value[1 : len(value)-1], true
}

func (abi *ABI) addConstant(r *row) {
	c := Constant{
		Header: r.text("header"), Name: r.text("name"), Kind: r.text("kind"),
		Group: r.text("group"), Lookup: r.text("lookup"), CharList: r.text("char_list"),
	}
	switch c.Kind {
	case "int", "int64", "char":
		c.Number = r.number("value")
	case "string", "pointer":
		var quoted bool
		c.Text, quoted = Unquote(r.text("value"))
		if !quoted {
			r.fail(fmt.Errorf("the value of %s needs double quotes", c.Name))
		}
	case "bytes":
		decoded, err := hex.DecodeString(r.text("value"))
		r.fail(err)
		c.Text = string(decoded)
	default:
		r.fail(fmt.Errorf("unknown kind %q", c.Kind))
	}
	abi.Constants = append(abi.Constants, c)
}

func (abi *ABI) addType(r *row) {
	t := Type{Header: r.text("header"), Name: r.text("name"), Kind: r.text("kind"), Base: r.text("base"), Count: r.number("count")}
	if r.text("size") != "" {
		t.Size = r.number("size")
	}
	abi.Types = append(abi.Types, t)
}

func (abi *ABI) addField(r *row) {
	if n := len(abi.Structs); n == 0 || abi.Structs[n-1].Name != r.text("struct") {
		abi.Structs = append(abi.Structs, Struct{Header: r.text("header"), Name: r.text("struct")})
	}
	s := &abi.Structs[len(abi.Structs)-1]
	s.Fields = append(s.Fields, Field{
		Name: r.text("field"), Type: r.text("type"),
		Count: r.number("count"), Offset: r.number("offset"), Size: r.number("size"), Version: r.number("version"),
		Default: r.text("default"), ClientConnDefault: r.text("client_conn_default"),
	})
}

func (abi *ABI) addParameter(r *row) {
	if r.number("position") == 1 || len(abi.Functions) == 0 {
		abi.Functions = append(abi.Functions, Function{Header: r.text("header"), Name: r.text("name")})
	}
	f := &abi.Functions[len(abi.Functions)-1]
	f.Parameters = append(f.Parameters, Parameter{r.text("parameter"), r.text("type"), r.text("direction"), r.text("points_to")})
}

func (abi *ABI) addJavaConstant(r *row) {
	abi.Java = append(abi.Java, JavaConstant{r.text("interface"), r.text("name"), r.text("type"), r.text("value")})
}
